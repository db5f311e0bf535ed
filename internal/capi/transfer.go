package capi

import (
	"strings"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/status"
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
		run := onDevice(func(l *Library, memory *engine.Handle, args []int) error { return l.transfer(memory, kind, args) })
		for _, w := range widths {
			name, params := "rocblas_"+verb+"_"+noun, strings.ReplaceAll(params, "INT", w.integer)
			entries = append(entries, entry(name+w.suffix, params, run), entry(name+"_async"+w.suffix, params+",hipStream_t stream", run))
		}
	}
	return entries
}

func (l *Library) transfer(memory *engine.Handle, s device.Strided, args []int) error {
	if !s.Vector {
		s.Rows, args = args[0], args[1:]
	}
	s.Cols, s.ElementSize = args[0], args[1]
	host, device, stream := args[2:4], args[4:6], args[6:]
	if s.ToHost {
		host, device = device, host
	}
	if len(stream) > 0 {
		if err := checkStream(stream[0]); err != nil {
			return err
		}
	}
	s.HostStep, s.DeviceStep, s.Device = host[1], device[1], l.span(device[0])
	if size := s.Bytes(s.HostStep); size > 0 {
		if s.Host = l.host(host[0], size); s.Host == nil {
			return fail(status.InvalidPointer, "%s", notHost(host[0], size))
		}
	}
	return memory.Transfer(s)
}
