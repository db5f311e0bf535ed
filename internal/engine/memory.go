package engine

import (
	"cmp"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/status"
)

// Alloc returns count elements of zeros.
func (h *Handle) Alloc(count, elementSize int) (s device.Span, err error) {
	if err = h.usable(); err == nil {
		s, err = h.device.Alloc(h.ctx, count, elementSize)
	}
	return s, status.Failed("alloc", err)
}

// Upload returns a copy of data on the device.
func (h *Handle) Upload(data []byte) (s device.Span, err error) {
	if err = h.usable(); err == nil {
		s, err = h.device.Upload(h.ctx, data)
	}
	return s, status.Failed("upload", err)
}

// NewTable uploads the addresses of count members.
func (h *Handle) NewTable(count int, member func(i int) device.Span) (t *device.Table, err error) {
	if err = h.usable(); err == nil {
		t, err = h.device.NewTable(h.ctx, count, member)
	}
	return t, status.Failed("new batch", err)
}

// Memory returns how many bytes of the device are allocated, and how many more could be.
func (h *Handle) Memory() (used, free int, err error) {
	if err = h.usable(); err == nil {
		used, free, err = h.device.Memory()
	}
	return used, free, status.Failed("memory", err)
}

// Zero queues the clearing of s.
func (h *Handle) Zero(s device.Span) error {
	return h.operate("zero", s.CheckRange("the slice"), func() error { return h.perform(h.device.Zero("the slice", s)) })
}

// Copy queues a copy of src to dst, which is as long.
func (h *Handle) Copy(dst, src device.Span) error {
	return h.operate("copy", cmp.Or(dst.CheckRange("dst"), src.CheckRange("src")), func() error { return h.perform(h.device.Copy(dst, src)) })
}

// Transfer copies between host and device, in order with all queued work.
func (h *Handle) Transfer(s device.Strided) error {
	return h.operate(s.Name(), s.Device.CheckRange("the device operand"), func() error {
		if h.recorder != nil && s.Bytes(s.HostStep) > 0 {
			return status.Because(status.InvalidValue, "a transfer to or from the host cannot be recorded")
		}
		return h.device.Transfer(h.ctx, &s)
	})
}

// RunJob queues work that uses no memory but the workspace.
func (h *Handle) RunJob(job kernel.Job) error {
	return h.operate("job", nil, func() error { return h.perform(device.Task{Job: job}, nil) })
}

// Refuse reports a mistake that a front has found, as any call's: after the handle's own, and to the recording under way.
func (h *Handle) Refuse(operation string, mistake error) error {
	return h.operate(operation, mistake, nil)
}

// operate makes a call that is not a routine. A size query ignores it.
func (h *Handle) operate(operation string, badSlice error, do func() error) error {
	err := cmp.Or(h.usable(), badSlice)
	if err == nil && h.query == nil {
		err = do()
	}
	return h.finish(operation, err)
}

// perform queues or records a task, unless there is an error in its place.
func (h *Handle) perform(t device.Task, err error) error {
	switch {
	case err != nil:
	case h.recorder != nil:
		err = h.recorder.add(step{task: &t}, t)
	default:
		_, err = h.device.Queue(h.ctx, t, 0)
	}
	return err
}

// finish names the operation in its error, and tells the recording under way of the call.
func (h *Handle) finish(operation string, err error) error {
	if err = status.Failed(operation, err); h != nil && h.recorder != nil && (h.query == nil || err != nil) {
		return h.recorder.note(err)
	}
	return err
}
