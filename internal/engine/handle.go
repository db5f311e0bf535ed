package engine

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"sync/atomic"

	"github.com/vkblas/vkblas/internal/calllog"
	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// Handle holds options and a share of a device. It never changes: a mode is a derived copy. It is safe for concurrent use.
type Handle struct {
	*opened
	// detached is nil in the handle that New returned. Closing any other sets it, and does no more.
	detached *atomic.Bool
	ctx      context.Context
	log      *calllog.Logger // nil unless a log or a numerics check is on
	// workspace is null where the library manages it.
	workspace device.Span
	query     *SizeQuery
	recorder  *recorder
	// atomicsAllowed changes only what is logged: no kernel sums with atomics.
	atomicsAllowed bool
	portable       bool
}

// opened is what a handle shares with those derived from it.
type opened struct {
	device   *device.Device
	closed   atomic.Bool
	numerics Numerics
	// fixed is the workspace that New allocated.
	fixed device.Span
}

// New opens a handle.
func New(config Config) (*Handle, error) {
	h, err := open(&config)
	return h, status.Failed("new", err)
}

// NewBare opens a handle that only keeps memory alive: no variable but VKBLAS_DEVICE affects it.
func NewBare() (*Handle, error) {
	d, err := device.Open("", nil)
	if err != nil {
		return nil, status.Failed("new", err)
	}
	return &Handle{opened: &opened{device: d}, ctx: context.Background()}, nil
}

func open(config *Config) (*Handle, error) {
	numerics, numericsErr := setting(config.Numerics, "numerics mode", "ROCBLAS_CHECK_NUMERICS", allNumerics)
	size, sizeErr := setting(config.WorkspaceSize, "workspace size", "ROCBLAS_DEVICE_MEMORY_SIZE", device.MaxLength)
	layers, layersErr := envNumber("ROCBLAS_LAYER", calllog.AllLayers)
	atomicsAllowed, atomicsErr := envAtomicsAllowed()
	portable, portableErr := config.portable()
	if err := errors.Join(numericsErr, sizeErr, layersErr, atomicsErr, portableErr); err != nil {
		return nil, err
	}
	d, err := device.Open(config.Device, config.Private)
	if err != nil {
		return nil, err
	}
	h := &Handle{opened: &opened{device: d, numerics: numerics}, ctx: context.Background(), atomicsAllowed: atomicsAllowed, portable: portable}
	logs := calllog.Config{Layers: layers, Trace: config.Trace, Bench: config.Bench, Profile: config.Profile}
	if numerics != 0 {
		logs.Numerics = cmp.Or(config.NumericsLog, io.Writer(os.Stderr))
	}
	if err = h.fixWorkspace(size, config); err == nil {
		// Last, since opening a log truncates it.
		h.log, err = calllog.New(logs)
	}
	if err != nil {
		_ = h.Close() // without a log it cannot fail
		return nil, err
	}
	h.Trace("rocblas_create_handle")
	return h, nil
}

// Close writes the profile and gives up the handle's share of its device. Closing a derived handle ends that one alone.
func (h *Handle) Close() error {
	switch {
	case h != nil && h.detached != nil && !h.closed.Load() && !h.detached.Swap(true):
		return nil
	case h == nil || h.detached != nil || h.closed.Swap(true):
		return status.Failed("close", h.usable())
	}
	h.Trace("rocblas_destroy_handle")
	err := h.log.WriteProfile()
	h.fixed.Discard()
	h.device.Release()
	return status.Failed("close", err)
}

func (h *Handle) isDetached() bool { return h.detached != nil && h.detached.Load() }

func (h *Handle) usable() error {
	switch {
	case h == nil:
		return status.Because(status.InvalidHandle, "the handle is nil")
	case h.closed.Load() || h.isDetached():
		return status.Because(status.InvalidHandle, "the handle is closed")
	case h.query != nil && h.query.ended.Load():
		return status.Because(status.InvalidHandle, "the size query that this handle belongs to has ended")
	case h.recorder != nil && h.recorder.ended.Load():
		return errEnded
	}
	return h.device.Err()
}

// Launcher holds the device's kernels.
func (h *Handle) Launcher() *kernel.Launcher { return h.device.Launcher }

// Context is the one that the handle's waits end with.
func (h *Handle) Context() context.Context { return h.ctx }

// Device describes the handle's device. A nil handle has none.
func (h *Handle) Device() vk.Info {
	if h == nil {
		return vk.Info{}
	}
	return h.device.Info
}

// derive returns a changed copy. A nil handle stays nil, for the next call to report.
func (h *Handle) derive(change func(*Handle)) *Handle {
	if h == nil {
		return nil
	}
	derived := *h
	derived.detached = new(atomic.Bool)
	derived.detached.Store(h.isDetached())
	change(&derived)
	return &derived
}

// WithContext returns a handle whose waits end with ctx, as do its calls that take seconds. Work that was queued still runs.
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

// Portable reports whether all the handle's calls are.
func (h *Handle) Portable() bool { return h.portable }

// Flush starts the device's queued work.
func (h *Handle) Flush() error {
	_, err := h.flush()
	return status.Failed("flush", err)
}

// Synchronize waits for all the device's queued work.
func (h *Handle) Synchronize() error {
	ticket, err := h.flush()
	if err == nil {
		err = h.device.Wait(h.ctx, ticket)
	}
	return status.Failed("synchronize", err)
}

func (h *Handle) flush() (vk.Ticket, error) {
	if err := h.usable(); err != nil {
		return 0, err
	}
	return h.device.Flush()
}
