package engine

import (
	"math"

	"github.com/vkblas/vkblas/internal/calllog"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

// logCall finds where the scalars are. To fetch their values waits for the device.
func (h *Handle) logCall(c *routine.Call) {
	if h.log == nil {
		return
	}
	e := calllog.Entry{Call: *c, AtomicsAllowed: h.atomicsAllowed}
	for i, name := range e.Routine.Scalars {
		s := &e.Scalars[i]
		if !s.OnDevice {
			continue
		}
		s.Value, e.Modes[i] = complex(math.NaN(), 0), calllog.ModeNull
		if _, err := s.Span.Claim(name, h.device); err != nil {
			continue
		}
		if e.Modes[i] = calllog.ModeDevice; s.PerBatch {
			e.Modes[i] = calllog.ModePerBatch
		}
		if size := s.Type.Size(); h.log.WantsValues() && size > 0 {
			if first := make([]byte, size); s.Span.Slice(0, 1, size).Read(h.ctx, first, size) == nil {
				s.Value = s.Type.Get(first)
			}
		}
	}
	h.log.Call(&e)
}

// Trace logs a call that is not a routine. A uintptr is written as a pointer, and a bool as an atomics mode.
func (h *Handle) Trace(name string, arguments ...any) {
	if h != nil {
		h.log.Trace(name, append(arguments, h.atomicsAllowed)...)
	}
}

// WriteProfile writes the calls that were counted since the last time, and
// reports the first write to any log that has failed. Close does the same.
func (h *Handle) WriteProfile() error {
	if h == nil {
		return status.Failed("write profile", h.usable())
	}
	return status.Failed("write profile", h.log.WriteProfile())
}
