package engine

import "github.com/vkblas/vkblas/internal/device"

// Queue is the device that the handle shares, for work that is never recorded.
func (h *Handle) Queue() *device.Device { return h.device }

// Fill queues the repeating of a word through s, which is whole aligned words.
func (h *Handle) Fill(s device.Span, word uint32) error {
	return h.operate("fill", nil, func() error { return h.perform(h.device.Fill(s, word)) })
}

// CopyRuns queues a copy of count runs of width bytes. Both sides hold that many, and there is at least one byte.
func (h *Handle) CopyRuns(dst, src device.Pitched, width, count int) error {
	return h.operate("copy", nil, func() error { return h.perform(h.device.CopyRuns(dst, src, width, count)) })
}
