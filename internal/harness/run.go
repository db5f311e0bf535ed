package harness

import (
	"errors"
	"fmt"

	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

// errTooLarge means that a case does not fit the device.
var errTooLarge = errors.New("too large for this device's memory")

// IsSkip reports whether an error only means that the device cannot take a case: it lacks the type, or the memory.
func IsSkip(err error) bool {
	return errors.Is(err, status.ErrUnsupported) || errors.Is(err, errTooLarge)
}

// Run makes a case's call and verifies it.
func Run(h *engine.Handle, c Case) (Deviation, error) { return RunWith(h, c, h.Run) }

// RunWith is Run with another way to make the call.
func RunWith(h *engine.Handle, c Case, run func(*routine.Call) error) (Deviation, error) {
	output, err := Execute(h, c, run)
	if err != nil {
		return Deviation{}, err
	}
	return output.Verify()
}

// Execute puts a case on the device, has run make its call, and reads the memory back.
func Execute(h *engine.Handle, c Case, run func(*routine.Call) error) (_ *Output, err error) {
	if info := h.Device(); c.Bytes() > min(info.MaxAllocation, info.Memory/2) {
		return nil, errTooLarge
	}
	library := NewOurs(h)
	defer func() { err = errors.Join(err, library.Close()) }()
	bound, err := Generate(c).Bind(library)
	if errors.Is(err, status.MemoryError) {
		return nil, errTooLarge
	} else if err != nil {
		return nil, err
	}
	switch err := run(bound.Call); {
	case status.Of(err) == c.Status:
		return bound.Fetch()
	case err == nil:
		return nil, fmt.Errorf("%w: the call succeeded, want %s", ErrWrong, c.Status.Name())
	default:
		return nil, err
	}
}

// Replayed returns a way to make a call: record it, then replay it. The case must have no host operand.
func Replayed(h *engine.Handle) func(*routine.Call) error {
	return func(call *routine.Call) error {
		recording, err := h.Record(func(r *engine.Handle) error { return r.Run(call) })
		if err != nil {
			return err
		}
		return errors.Join(h.Replay(recording), recording.Free())
	}
}
