package capi

import (
	"strings"

	"github.com/vkblas/vkblas/internal/device"
)

// transferEntries are rocblas_{set,get}_{vector,matrix}[_async][_64].
func transferEntries() (entries []Entry) {
	for _, kind := range []device.Strided{{Vector: true}, {Vector: true, ToHost: true}, {}, {ToHost: true}} {
		verb, noun, params := "set", "matrix", "INT rows,INT cols,INT elem_size,const void *a,INT lda,void *b,INT ldb"
		if kind.ToHost {
			verb = "get"
		}
		if kind.Vector {
			noun, params = "vector", "INT n,INT elem_size,const void *x,INT incx,void *y,INT incy"
		}
		plan := planner(func(l *Library, args []int) (work, error) { return l.planTransfer(kind, args) })
		for _, w := range widths {
			name, params := "rocblas_"+verb+"_"+noun, strings.ReplaceAll(params, "INT", w.integer)
			entries = append(entries,
				entry(name+w.suffix, params, onDevice(plan.blocking)),
				entry(name+"_async"+w.suffix, params+",hipStream_t stream", onDevice(plan.inStream)))
		}
	}
	return entries
}

func (l *Library) planTransfer(s device.Strided, args []int) (work, error) {
	if s.Rows = 1; !s.Vector {
		s.Rows, args = args[0], args[1:]
	}
	s.Cols, s.ElementSize, s.HostStep, s.DeviceStep = args[0], args[1], args[3], args[5]
	if s.Bytes(s.HostStep) == 0 {
		// Only the sizes are looked at: they are empty, or wrong.
		return work{}, l.memory.Load().Transfer(s)
	}
	side := func(pointer, step int) rows {
		return rows{pointer, device.Times(step, s.ElementSize), device.Times(s.Rows, s.ElementSize), s.Cols}
	}
	kind := hostToDevice
	if s.ToHost {
		kind = deviceToHost
	}
	return l.planCopy(side(args[4], args[5]), side(args[2], args[3]), kind)
}
