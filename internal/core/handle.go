package core

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/vkblas/vkblas/vk"
)

// Handle holds options and a share of a device. It never changes: a mode is a
// derived copy, and all copies close together. It is safe for concurrent use.
type Handle struct {
	*opened
	ctx context.Context
	// workspace is null where the library manages it.
	workspace Span
	query     *SizeQuery
	recorder  *recorder
	// atomicsAllowed changes only what is logged: no kernel sums with atomics.
	atomicsAllowed bool
}

// opened is what a handle shares with those derived from it.
type opened struct {
	device   *device
	closed   atomic.Bool
	log      *logger // nil when every layer is off
	numerics numericsCheck
	// fixed is the workspace that New allocated.
	fixed Span
}

// New opens a handle.
func New(config Config) (*Handle, error) {
	h, err := open(&config)
	return h, failed("new", err)
}

// NewBare opens a handle that only keeps memory alive: no variable but VKBLAS_DEVICE affects it.
func NewBare() (*Handle, error) {
	d, err := acquire(&Config{})
	if err != nil {
		return nil, failed("new", err)
	}
	return &Handle{opened: &opened{device: d}, ctx: context.Background()}, nil
}

func open(config *Config) (*Handle, error) {
	numerics, numericsErr := newNumericsCheck(config)
	size, sizeErr := setting(config.WorkspaceSize, "workspace size", "ROCBLAS_DEVICE_MEMORY_SIZE", maxLength)
	atomicsAllowed, atomicsErr := envAtomicsAllowed()
	if err := errors.Join(numericsErr, sizeErr, atomicsErr); err != nil {
		return nil, err
	}
	d, err := acquire(config)
	if err != nil {
		return nil, err
	}
	h := &Handle{opened: &opened{device: d, numerics: numerics}, ctx: context.Background(), atomicsAllowed: atomicsAllowed}
	if err = h.fixWorkspace(size, config); err == nil {
		// Last, since opening a log truncates it.
		h.log, err = newLogger(config)
	}
	if err != nil {
		_ = h.Close() // without a log it cannot fail
		return nil, err
	}
	h.Trace("rocblas_create_handle")
	return h, nil
}

// Close writes the profile and gives up the handle's share of its device.
func (h *Handle) Close() error {
	if h == nil || h.closed.Swap(true) {
		return failed("close", h.usable())
	}
	h.Trace("rocblas_destroy_handle")
	err := h.log.close()
	h.fixed.discard()
	h.device.release()
	return failed("close", err)
}

func (h *Handle) usable() error {
	switch {
	case h == nil:
		return because(InvalidHandle, "the handle is nil")
	case h.closed.Load():
		return because(InvalidHandle, "the handle is closed")
	}
	return h.device.Err()
}

// Device describes the handle's device. A nil handle has none.
func (h *Handle) Device() vk.Info {
	if h == nil {
		return vk.Info{}
	}
	return h.device.info
}

// derive returns a changed copy. A nil handle stays nil, for the next call to report.
func (h *Handle) derive(change func(*Handle)) *Handle {
	if h == nil {
		return nil
	}
	derived := *h
	change(&derived)
	return &derived
}

// WithContext returns a handle whose waits end with ctx. Work that was queued still runs.
func (h *Handle) WithContext(ctx context.Context) *Handle {
	if ctx == nil {
		return h
	}
	return h.derive(func(d *Handle) { d.ctx = ctx })
}

// WithAtomics returns a handle that logs that atomics mode.
func (h *Handle) WithAtomics(allowed bool) *Handle {
	return h.derive(func(d *Handle) { d.atomicsAllowed = allowed })
}

// AtomicsAllowed returns the atomics mode.
func (h *Handle) AtomicsAllowed() bool { return h.atomicsAllowed }

// Flush starts the device's queued work.
func (h *Handle) Flush() error {
	_, err := h.flush()
	return failed("flush", err)
}

// Synchronize waits for all the device's queued work.
func (h *Handle) Synchronize() error {
	ticket, err := h.flush()
	if err == nil {
		err = h.device.Wait(h.ctx, ticket)
	}
	return failed("synchronize", err)
}

func (h *Handle) flush() (vk.Ticket, error) {
	if err := h.usable(); err != nil {
		return 0, err
	}
	return h.device.Flush()
}

// perform queues a task that is not a routine, or records it. A size query ignores it.
func (h *Handle) perform(t task) error {
	switch {
	case h.query != nil:
		return nil
	case h.recorder != nil:
		return h.recorder.add(step{task: t})
	}
	_, err := h.device.queue(h.ctx, t, 0)
	return err
}

// finish names the operation in its error, and lets a failure spoil the recording under way.
func (h *Handle) finish(operation string, err error) error {
	err = failed(operation, err)
	if err != nil && h != nil && h.recorder != nil {
		h.recorder.spoil(err)
	}
	return err
}
