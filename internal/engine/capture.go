package engine

import (
	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/status"
)

// Capture gathers calls as Record does, but from any handles of one device and with no function around them.
type Capture struct{ recorder recorder }

// NewCapture returns an empty one. Its calls are logged as they are made.
func NewCapture() *Capture { return &Capture{recorder{logsAtOnce: true}} }

// Into returns a handle whose calls go to c, and do not run.
func (h *Handle) Into(c *Capture) *Handle {
	return h.derive(func(d *Handle) { d.recorder, d.workspace = &c.recorder, device.Span{} })
}

// Encode makes a new recording of a capture's calls. No more may be added.
func (h *Handle) Encode(c *Capture) (*Recording, error) {
	sequence, err := h.device.NewSequence(h.ctx, c.recorder.tasks)
	if err != nil {
		return nil, status.Failed("record", err)
	}
	return &Recording{steps: c.recorder.steps, sequence: sequence}, nil
}
