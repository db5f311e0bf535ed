package engine

import (
	"sync"
	"sync/atomic"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

// workspaceUnit is what rocBLAS rounds workspace sizes up to.
const workspaceUnit = 64

// RoundWorkspace rounds a size up as rocBLAS does.
func RoundWorkspace(size int) int { return (size + workspaceUnit - 1) &^ (workspaceUnit - 1) }

// SizeQuery collects the largest workspace that some calls need.
type SizeQuery struct {
	mu    sync.Mutex
	size  int
	ended atomic.Bool
}

// Size is the maximum so far.
func (q *SizeQuery) Size() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.size
}

func (q *SizeQuery) note(need int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.size = max(q.size, RoundWorkspace(need))
}

// WithQuery returns a handle whose calls do nothing but tell q their needs. A nil q ends that.
func (h *Handle) WithQuery(q *SizeQuery) *Handle {
	return h.derive(func(d *Handle) { d.query = q })
}

// IsQuery reports whether the handle's calls do nothing but tell their needs.
func (h *Handle) IsQuery() bool { return h.query != nil }

// WorkspaceSize returns a workspace size that is enough for the calls that are made on the handle given to calls.
func (h *Handle) WorkspaceSize(calls func(*Handle) error) (int, error) {
	const operation = "workspace size"
	if err := h.usable(); err != nil {
		return 0, status.Failed(operation, err)
	}
	if h.query != nil {
		return 0, status.Failed(operation, status.Because(status.SizeQueryMismatch, "a size query is already under way"))
	}
	var q SizeQuery
	defer q.ended.Store(true)
	if err := calls(h.WithQuery(&q)); err != nil {
		return 0, err
	}
	return q.Size(), nil
}

// workspaceFor looks at sizes only, so the operands may be null.
func (h *Handle) workspaceFor(c *routine.Call) int {
	sizes := h.newPlacement(c)
	defer sizes.release()
	for i := range sizes.Operands {
		// Neither where a result is nor the width of an index changes the need.
		if sizes.Operands[i].Host = nil; c.IsIndex(i) {
			sizes.Operands[i].Type = dtype.I64
		}
	}
	if c.IsEmpty() || sizes.CheckLimits() != nil {
		return 0
	}
	sizes.lay()
	return c.Routine.Plan(&sizes.Placed).Workspace(h.device.Launcher)
}

// WithWorkspace returns a handle whose calls have s as their only workspace. A null s lets the library manage it.
func (h *Handle) WithWorkspace(s device.Span) *Handle {
	return h.derive(func(d *Handle) { d.workspace = s })
}

// Workspace returns the workspace's capacity in bytes, and whether the library manages it.
func (h *Handle) Workspace() (capacity int, managed bool) {
	if !h.workspace.IsNull() {
		return h.workspace.Size(), false
	}
	return h.device.Workspace(), true
}

// FixedWorkspace returns the workspace that New allocated, if any. It may be freed before Close.
func (h *Handle) FixedWorkspace() device.Span { return h.fixed }

func (h *Handle) fixWorkspace(size int, config *Config) (err error) {
	if size == 0 {
		return nil
	}
	if h.fixed, err = h.device.Allocate(h.ctx, RoundWorkspace(size)); err == nil {
		h.workspace = h.fixed
		return nil
	}
	if config.WorkspaceSize == nil {
		return status.Because(err, "ROCBLAS_DEVICE_MEMORY_SIZE")
	}
	return status.Because(err, "workspace")
}
