package blas

import (
	"context"
	"fmt"

	"github.com/vkblas/vkblas/internal/engine"
)

// Handle holds options and a share of a device. It never changes, and is safe
// for concurrent use. A mode, such as a context, is a handle derived from it.
// A nil or zero Handle gives [ErrInvalidHandle].
type Handle struct{ inner *engine.Handle }

// New opens a handle on the best device, or on the one that [WithDevice] or
// VKBLAS_DEVICE names. A bad option or environment variable is an error that names it.
func New(options ...Option) (*Handle, error) {
	var c config
	for _, option := range options {
		if option != nil {
			option(&c)
		}
	}
	h, err := engine.New(engine.Config(c))
	if err != nil {
		return nil, err
	}
	return &Handle{h}, nil
}

// unwrap passes nil on, for the body of the call to report.
func (h *Handle) unwrap() *engine.Handle {
	if h == nil {
		return nil
	}
	return h.inner
}

// Close closes h. If h is from [New], that writes the profile log and closes every
// handle that was derived from it, and the last such Close on a device frees all that
// device's memory. Closing a derived handle, as from [Handle.WithContext], ends that
// handle alone, and is never needed. A second Close gives [ErrInvalidHandle].
func (h *Handle) Close() error { return h.unwrap().Close() }

// Memory returns how many bytes this process has allocated on the device, and how many
// more it could, though not always in one piece. Other programs can change the second.
//
// HIP: hipMemGetInfo.
func (h *Handle) Memory() (used, free int, err error) { return h.unwrap().Memory() }

// Flush starts the device's queued work and does not wait for it. It is never
// needed for a right result: use it before the host turns to something long.
func (h *Handle) Flush() error { return h.unwrap().Flush() }

// Synchronize waits for all the device's queued work.
func (h *Handle) Synchronize() error { return h.unwrap().Synchronize() }

// WithContext returns a handle whose calls stop waiting, and return ctx's error,
// once ctx is done. Work that was queued still runs.
//
// If ctx can end, a call that takes the device seconds returns only when it is nearly
// over. The end of ctx then drops the rest of it, and leaves its output partly written.
func (h *Handle) WithContext(ctx context.Context) *Handle {
	return &Handle{h.unwrap().WithContext(ctx)}
}

// WithWorkspace returns a handle whose calls have workspace as their only scratch
// memory: a call that needs more gives [ErrMemory] and writes nothing. With the
// zero Slice the library manages the workspace, as it does by default.
//
// rocBLAS: rocblas_set_workspace.
func (h *Handle) WithWorkspace(workspace Slice[byte]) *Handle {
	return &Handle{h.unwrap().WithWorkspace(workspace.span)}
}

// WorkspaceSize returns a number of bytes of workspace that is enough for each
// routine that calls makes on the handle that it is given. Those routines do
// nothing and look only at types and sizes, so their operands may be null.
// That handle gives [ErrInvalidHandle] once calls has returned.
//
// rocBLAS: rocblas_start_device_memory_size_query and rocblas_stop_device_memory_size_query.
func (h *Handle) WorkspaceSize(calls func(*Handle) error) (int, error) {
	return h.unwrap().WorkspaceSize(onEngine("workspace size", calls))
}

func onEngine(operation string, calls func(*Handle) error) func(*engine.Handle) error {
	return func(h *engine.Handle) error {
		if calls == nil {
			return fmt.Errorf("blas: %s: the function is nil: %w", operation, ErrInvalidValue)
		}
		return calls(&Handle{h})
	}
}
