package capi

import (
	"slices"

	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/status"
)

// modes is what a routine needs of a handle. It works on a copy, so no lock is held while it waits.
type modes struct {
	*engine.Handle
	// pointerMode is any number, as in rocBLAS. All but hostMode mean the device.
	pointerMode int32
	query       *engine.SizeQuery
	stream      *stream
	// Where not 0, these give each batch its own alpha or beta, if that is on the device.
	alphaStride, betaStride int
}

const hostMode = 0

// modeEntries are those that hipBLAS has too.
var modeEntries = slices.Concat(strideEntries("alpha"), strideEntries("beta"), []Entry{
	method("rocblas_set_pointer_mode", "rocblas_pointer_mode pointer_mode", func(_ *Library, h *handle, args []int) error {
		h.pointerMode = int32(args[0])
		h.Trace("rocblas_set_pointer_mode", h.pointerMode)
		return nil
	}),
	method("rocblas_get_pointer_mode", "rocblas_pointer_mode *pointer_mode", func(_ *Library, h *handle, args []int) error {
		h.Trace("rocblas_get_pointer_mode", h.pointerMode)
		return store("pointer_mode", args[0], h.pointerMode)
	}),
	method("rocblas_set_atomics_mode", "rocblas_atomics_mode atomics_mode", func(_ *Library, h *handle, args []int) error {
		h.Trace("rocblas_set_atomics_mode", args[0] != 0)
		h.Handle = h.WithAtomics(args[0] != 0)
		return nil
	}),
	method("rocblas_get_atomics_mode", "rocblas_atomics_mode *atomics_mode", func(_ *Library, h *handle, args []int) error {
		h.Trace("rocblas_get_atomics_mode", h.AtomicsAllowed())
		return store("atomics_mode", args[0], number(h.AtomicsAllowed()))
	}),
	method("rocblas_set_stream", "hipStream_t stream", func(l *Library, h *handle, args []int) error {
		h.Trace("rocblas_set_stream", uintptr(args[0]))
		s, err := l.stream(args[0])
		if err == nil {
			h.stream, h.streamToken = s, args[0]
		}
		return err
	}),
	method("rocblas_get_stream", "hipStream_t *stream", func(_ *Library, h *handle, args []int) error {
		h.Trace("rocblas_get_stream", uintptr(h.streamToken))
		return store("stream", args[0], h.streamToken)
	}),
	// xf32 only allows less precision. Like rocBLAS on a card without it, we take the call and keep the default.
	method("rocblas_set_math_mode", "rocblas_math_mode math_mode", func(_ *Library, h *handle, args []int) error {
		h.Trace("rocblas_set_math_mode", int32(args[0]))
		return checkEnum("math_mode", args[0], lastMathMode)
	}),
	method("rocblas_get_math_mode", "rocblas_math_mode *math_mode", func(_ *Library, h *handle, args []int) error {
		h.Trace("rocblas_get_math_mode", int32(0))
		return store("math_mode", args[0], int32(0))
	}),
	method("rocblas_set_workspace", "void *addr,size_t size", setWorkspace),
})

// strideOf finds the stride of a scalar. Those of other names have none.
func (m *modes) strideOf(scalar string) *int {
	switch scalar {
	case "alpha":
		return &m.alphaStride
	case "beta":
		return &m.betaStride
	default:
		return nil
	}
}

func strideEntries(scalar string) []Entry {
	// A kernel takes the step in bytes, in 32 bits.
	const most = 1 << 27
	name := scalar + "_stride"
	return []Entry{
		method("rocblas_set_batch_"+name, "rocblas_stride "+name, func(_ *Library, h *handle, args []int) error {
			if args[0] < 0 || args[0] > most {
				return fail(status.InvalidSize, "%s %d is not from 0 to 2^27", name, args[0])
			}
			*h.strideOf(scalar) = args[0]
			return nil
		}),
		method("rocblas_get_batch_"+name, "rocblas_stride *"+name, func(_ *Library, h *handle, args []int) error {
			return store(name, args[0], *h.strideOf(scalar))
		}),
	}
}

const lastMathMode, lastMetric = 1, 2

func checkEnum(name string, value, last int) error {
	if value < 0 || value > last {
		return fail(status.InvalidValue, "%s %d is not from 0 to %d", name, value, last)
	}
	return nil
}
