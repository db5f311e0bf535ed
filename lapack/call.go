package lapack

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/front"
	"github.com/vkblas/vkblas/internal/routine"
)

// call builds a routine.Call.
type call routine.Call

func plain(r *routine.Routine) *call { return inForm(r, routine.Plain, 1) }

func batched(r *routine.Routine, count int) *call { return inForm(r, routine.Batched, count) }

func strided(r *routine.Routine, count int) *call { return inForm(r, routine.StridedBatched, count) }

func inForm(r *routine.Routine, form routine.Form, count int) *call {
	return &call{Entry: routine.Entry{Routine: r, Form: form}, Ints: routine.Ints{Batch: count}}
}

// parameters holds each entry's, which take longer to list than a call takes to queue.
var parameters sync.Map

// run takes the arguments in the order of the routine's parameters, up to the batch count.
func (b *call) run(h *blas.Handle, args ...any) error {
	c := (*routine.Call)(b)
	params, known := parameters.Load(c.Entry)
	if !known {
		params, _ = parameters.LoadOrStore(c.Entry, c.Params())
	}
	var hostInfo []int32
	for i, arg := range args {
		switch p := &params.([]routine.Param)[i]; p.Kind {
		case routine.OperandParam:
			c.Operands[p.Index], hostInfo = operand(arg)
		case routine.ScalarParam:
			c.Scalars[p.Index] = routine.Scalar{Type: routine.AnyReal, Value: complex(arg.(float64), 0)}
		default:
			p.Set(c, int(reflect.ValueOf(arg).Int()))
		}
	}
	engine := front.Handle(h)
	if err := engine.Run(c); err != nil || hostInfo == nil || engine.IsQuery() {
		return err
	}
	return failures(c.Function(), c.Routine.Failure, hostInfo[:max(c.Batch, 0)])
}

// operand also returns the argument if it is on the host. Only the last one, the info, can be.
func operand(arg any) (o routine.Operand, host []int32) {
	switch arg := arg.(type) {
	case []int32:
		host = arg
	case *int32:
		if arg != nil {
			host = unsafe.Slice(arg, 1)
		}
	default:
		return front.Operand(arg), nil
	}
	return routine.Operand{Type: dtype.I32, Host: unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(host))), 4*len(host))}, host
}
