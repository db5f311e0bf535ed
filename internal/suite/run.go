package suite

import (
	"errors"
	"fmt"

	"github.com/vkblas/vkblas/internal/core"
)

// errTooLarge means that a case does not fit the device.
var errTooLarge = errors.New("too large for this device's memory")

// IsSkip reports whether an error only means that the device cannot take a case: it lacks the type, or the memory.
func IsSkip(err error) bool {
	return errors.Is(err, core.ErrUnsupported) || errors.Is(err, errTooLarge)
}

// Run makes a case's call and verifies it.
func Run(h *core.Handle, c Case) (Deviation, error) { return RunWith(h, c, h.Run) }

// RunWith is Run with another way to make the call.
func RunWith(h *core.Handle, c Case, run func(*core.Call) error) (Deviation, error) {
	output, err := Execute(h, c, run)
	if err != nil {
		return Deviation{}, err
	}
	return output.Verify()
}

// Execute puts a case on the device, has run make its call, and reads the memory back.
func Execute(h *core.Handle, c Case, run func(*core.Call) error) (_ *Output, err error) {
	if device := h.Device(); c.Bytes() > min(device.MaxAllocation, device.Memory/2) {
		return nil, errTooLarge
	}
	bound, err := Generate(c).Bind(h)
	if errors.Is(err, core.MemoryError) {
		return nil, errTooLarge
	} else if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, bound.Free()) }()

	switch err := run(bound.Call); {
	case core.StatusOf(err) == c.Status:
		return bound.Fetch()
	case err == nil:
		return nil, fmt.Errorf("%w: the call succeeded, want %s", ErrWrong, c.Status.Name())
	default:
		return nil, err
	}
}

// Replayed returns a way to make a call: record it, then replay it. The case must have no host operand.
func Replayed(h *core.Handle) func(*core.Call) error {
	return func(call *core.Call) error {
		recording, err := h.Record(func(r *core.Handle) error { return r.Run(call) })
		if err != nil {
			return err
		}
		return errors.Join(h.Replay(recording), recording.Free())
	}
}
