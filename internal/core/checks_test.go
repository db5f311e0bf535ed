package core_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/dtype"
)

// orderRow is a good call with some changes, such as "n=0 x=null", and what it must give.
type orderRow struct {
	changes string
	want    any
}

// The ways in which a call succeeds without computing.
const (
	leavesAll   = "writes nothing"
	zeroesAll   = "writes zeros to its results"
	computesAll = "computes"
)

var (
	reductionOrder = []orderRow{
		{"result=null n=0", core.InvalidPointer}, {"result=null batch_count=0", core.InvalidPointer},
		{"result=null batch_count=-1", core.InvalidPointer},
		{"n=0 x=null", zeroesAll}, {"n=-1 x=null", zeroesAll}, {"incx=0 x=null", zeroesAll}, {"incx=-1 x=null", zeroesAll},
		{"batch_count=0 x=null", leavesAll}, {"batch_count=-1 x=null", leavesAll}, {"x=null", core.InvalidPointer},
		{"types=bad n=0", zeroesAll}, {"types=bad x=null", core.InvalidPointer}, {"types=bad", core.NotImplemented},
		{"types=bad n=1000000 workspace=64", core.MemoryError}, {"x=null n=1000000 workspace=64", core.InvalidPointer},
	}
	dotOrder = []orderRow{
		{"batch_count=-1 n=0 result=null", core.InvalidSize}, {"batch_count=0 x=null y=null result=null", leavesAll},
		{"n=0 result=null", core.InvalidPointer}, {"n=0 x=null y=null", zeroesAll}, {"n=-1 x=null y=null", zeroesAll},
		{"x=null", core.InvalidPointer}, {"y=null", core.InvalidPointer}, {"result=null", core.InvalidPointer},
		{"incx=0 incy=-1", computesAll},
		{"types=bad n=0", zeroesAll}, {"types=bad y=null", core.InvalidPointer}, {"types=bad", core.NotImplemented},
		{"types=bad n=1000000 workspace=64", core.MemoryError}, {"x=null n=1000000 workspace=64", core.InvalidPointer},
	}
	pairOrder = []orderRow{
		{"n=0 all=null", leavesAll}, {"n=-1 all=null", leavesAll}, {"batch_count=0 all=null", leavesAll}, {"batch_count=-1 all=null", leavesAll},
		{"x=null", core.InvalidPointer}, {"y=null", core.InvalidPointer}, {"incy=0", core.InvalidValue},
	}
	valuesOrder = []orderRow{{"batch_count=0 all=null", leavesAll}, {"batch_count=-1 all=null", leavesAll}, {"all=null", core.InvalidPointer}}
	matrixOrder = []orderRow{
		{"m=-1 n=0", core.InvalidSize}, {"n=-1 m=0", core.InvalidSize}, {"batch_count=-1 n=0", core.InvalidSize}, {"lda=4 n=0 all=null", core.InvalidSize},
		{"m=0 all=null", leavesAll}, {"n=0 all=null", leavesAll}, {"batch_count=0 all=null", leavesAll},
		{"A=null", core.InvalidPointer}, {"x=null", core.InvalidPointer},
	}
	level2Order = append([]orderRow{
		{"m=0 lda=0", core.InvalidSize}, {"incx=0 n=0", core.InvalidSize}, {"incy=0 n=0", core.InvalidSize}, {"incx=0 alpha=0 beta=1", core.InvalidSize},
		{"alpha=null", core.InvalidPointer}, {"y=null", core.InvalidPointer}, {"alpha=0 beta=1 A=null x=null y=null", leavesAll},
	}, matrixOrder...)
)

var orders = map[*core.Routine][]orderRow{
	core.Nrm2: reductionOrder, core.Asum: reductionOrder, core.Iamax: reductionOrder, core.Iamin: reductionOrder, core.Amax: reductionOrder,
	core.Argmax: {{"index=null n=0", core.InvalidPointer}, {"value=null n=0", core.InvalidPointer}, {"incx=0 x=null", zeroesAll}, {"x=null", core.InvalidPointer}},
	core.Dot:    dotOrder, core.Dotc: dotOrder, core.Copy: pairOrder, core.Swap: pairOrder,
	core.Axpy: append([]orderRow{
		{"alpha=null", core.InvalidPointer}, {"alpha=0 x=null y=null", leavesAll}, {"alpha=0 alpha=device", leavesAll},
		{"alpha=0 alpha=device x=null", core.InvalidPointer},
		{"types=bad n=0", leavesAll}, {"types=bad alpha=null", core.InvalidPointer}, {"types=bad alpha=0", core.NotImplemented},
		{"types=bad x=null", core.NotImplemented},
	}, pairOrder...),
	core.Axpby:     append([]orderRow{{"beta=null", core.InvalidPointer}, {"alpha=0 x=null", computesAll}}, pairOrder...),
	core.DivOrZero: {{"n=0 all=null", leavesAll}, {"alpha=null", core.InvalidPointer}, {"z=null", core.InvalidPointer}},
	core.Scal: {
		{"n=0 all=null", leavesAll}, {"incx=0 all=null", leavesAll}, {"incx=-1 all=null", leavesAll}, {"batch_count=-1 all=null", leavesAll},
		{"alpha=null", core.InvalidPointer}, {"alpha=1 x=null", core.InvalidPointer}, {"alpha=1", leavesAll},
		{"types=bad n=0", leavesAll}, {"types=bad alpha=null", core.NotImplemented},
		{"types=ex alpha=null", core.InvalidPointer}, {"types=ex alpha=1 x=null", leavesAll}, {"types=ex x=null", core.InvalidPointer},
	},
	core.Rot: append([]orderRow{
		{"c=null", core.InvalidPointer}, {"s=null", core.InvalidPointer},
		{"types=bad n=0", leavesAll}, {"types=bad s=null", core.InvalidPointer}, {"types=bad", core.NotImplemented},
	}, pairOrder...),
	core.Rotg:  append([]orderRow{{"a=null", core.InvalidPointer}, {"s=null", core.InvalidPointer}}, valuesOrder...),
	core.Rotmg: append([]orderRow{{"y1=null", core.InvalidPointer}, {"param=null", core.InvalidPointer}}, valuesOrder...),
	core.Rotm: append([]orderRow{
		{"param=null", core.InvalidPointer}, {"form=plain flag=-2 x=null y=null", leavesAll}, {"form=plain flag=-1 x=null", core.InvalidPointer},
		{"form=strided flag=-2 stride_param=0 x=null", leavesAll}, {"form=strided flag=-2 x=null", core.InvalidPointer},
		{"form=strided flag=-1", core.NotImplemented}, {"form=batched flag=-2", core.NotImplemented},
	}, pairOrder...),
	core.Dgmm: append([]orderRow{
		{"side=143 m=-1", core.InvalidValue}, {"side=0 n=0", core.InvalidValue}, {"ldc=4 n=0", core.InvalidSize},
		{"m=0 lda=0 ldc=0", leavesAll}, {"C=null", core.InvalidPointer}, {"incx=0", computesAll},
	}, matrixOrder...),
	core.Gemv: append([]orderRow{
		{"trans=114 m=-1", core.InvalidValue}, {"trans=110 n=0", core.InvalidValue}, {"alpha=0 beta=null", core.InvalidPointer},
		{"alpha=0 y=null", core.InvalidPointer}, {"alpha=0 A=null x=null", computesAll},
	}, level2Order...),
	core.Ger: level2Order, core.Gerc: level2Order,
}

// change returns false if the call has nothing that the change could apply to.
func (p *problem) change(t *testing.T, h **core.Handle, name, value string) (applies bool) {
	number, _ := strconv.Atoi(value)
	switch name {
	case "form":
		return p.Form.String() == value
	case "types":
		if p.Ex, p.Exec = true, dtype.F32; value == "bad" {
			p.Exec = dtype.U8
		}
		return p.Routine.Ex != nil
	case "workspace":
		*h = (*h).WithWorkspace(uploadBytes(t, *h, make([]byte, number)))
	case "side":
		p.Side = core.Side(number)
	case "trans":
		p.Trans = core.Operation(number)
	case "flag":
		p.Operands[2] = core.Operand{Type: dtype.F32, Stride: 5, Host: bytesOf(dtype.F32, repeated(float64(number), 15)...)}
	default:
		return p.changeParam(t, name, value, number) || name == "beta"
	}
	return true
}

func (p *problem) changeParam(t *testing.T, name, value string, number int) (found bool) {
	for _, param := range p.Routine.Params(p.Form, false) {
		if param.Name != name && (name != "all" || param.Kind != core.OperandParam && param.Kind != core.ScalarParam) {
			continue
		}
		switch found = true; {
		case param.Kind == core.OperandParam:
			p.Operands[param.Index].Span, p.Operands[param.Index].Table = core.Span{}, nil
		case param.Kind != core.ScalarParam:
			*p.Number(core.Field{Param: param}) = number
		case value == "null":
			p.Scalars[param.Index].OnDevice = true
		case value == "device":
			p.scalarsToDevice(t, shared(t))
		default:
			p.Scalars[param.Index].Value = complex(float64(number), 0)
		}
	}
	return found
}

func TestOrderOfChecks(t *testing.T) {
	forEachRoutine(t, func(t *testing.T, r *core.Routine) {
		require.NotEmpty(t, orders[r], "every routine needs its order here")
		for _, row := range orders[r] {
			ran := false
			for _, form := range core.Forms {
				ran = checkOrderRow(t, r, form, row) || ran
			}
			assert.True(t, ran || strings.Contains(row.changes, "types=") && r.Ex == nil, "%s fits no form", row.changes)
		}
	})
}

func checkOrderRow(t *testing.T, r *core.Routine, form core.Form, row orderRow) (applies bool) {
	h := shared(t)
	p := smallProblem(t, h, r, form)
	for change := range strings.FieldsSeq(row.changes) {
		if name, value, _ := strings.Cut(change, "="); !p.change(t, &h, name, value) {
			return false
		}
	}
	label, want := form.String()+" "+row.changes, p.contents(t)
	status, _ := row.want.(core.Status)
	err := p.run(h)
	assert.Equal(t, status, core.StatusOf(err), "%s: %v", label, err)
	for i, spec := range r.Operands {
		if row.want == zeroesAll && spec.Kind == core.Result {
			clear(want[i])
		}
	}
	assert.Equal(t, row.want != computesAll, assert.ObjectsAreEqual(want, p.contents(t)), "%s: want that it %v", label, row.want)
	return true
}

func TestTheHandleIsCheckedFirst(t *testing.T) {
	closed := openHandle(t, core.Config{})
	require.NoError(t, closed.Close())
	forEachRoutine(t, func(t *testing.T, r *core.Routine) {
		for _, h := range []*core.Handle{nil, closed, closed.WithQuery(&core.SizeQuery{})} {
			assert.ErrorIs(t, h.Run(packedCall(r, core.Batched, -1, -1, -1)), core.InvalidHandle)
		}
	})
}
