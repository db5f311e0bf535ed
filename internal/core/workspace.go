package core

import "sync"

// workspaceUnit is what rocBLAS rounds workspace sizes up to.
const workspaceUnit = 64

// RoundWorkspace rounds a size up as rocBLAS does.
func RoundWorkspace(size int) int { return (size + workspaceUnit - 1) &^ (workspaceUnit - 1) }

// SizeQuery collects the largest workspace that some calls need.
type SizeQuery struct {
	mu   sync.Mutex
	size int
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

// WorkspaceSize returns a workspace size that is enough for the calls that are made on the handle given to calls.
func (h *Handle) WorkspaceSize(calls func(*Handle) error) (int, error) {
	const operation = "workspace size"
	if err := h.usable(); err != nil {
		return 0, failed(operation, err)
	}
	if h.query != nil {
		return 0, failed(operation, because(SizeQueryMismatch, "a size query is already under way"))
	}
	var q SizeQuery
	if err := calls(h.WithQuery(&q)); err != nil {
		return 0, err
	}
	return q.Size(), nil
}

// workspaceFor looks at sizes only, so the operands may be null.
func (h *Handle) workspaceFor(c *Call) int {
	if c.IsEmpty() || c.work() > MaxWork {
		return 0
	}
	sizes := &placement{Call: *c}
	for i := range sizes.Operands {
		sizes.Operands[i].Host = nil
	}
	sizes.lay()
	return c.Routine.job(sizes).Workspace(h.device.launcher)
}

// WithWorkspace returns a handle whose calls have s as their only workspace. A null s lets the library manage it.
func (h *Handle) WithWorkspace(s Span) *Handle {
	return h.derive(func(d *Handle) { d.workspace = s })
}

// Workspace returns the workspace's capacity in bytes, and whether the library manages it.
func (h *Handle) Workspace() (capacity int, managed bool) {
	if !h.workspace.IsNull() {
		return h.workspace.size, false
	}
	h.device.mu.Lock()
	defer h.device.mu.Unlock()
	return h.device.scratch.Size(), true
}

// FixedWorkspace returns the workspace that New allocated, if any. It may be freed before Close.
func (h *Handle) FixedWorkspace() Span { return h.fixed }

func (h *Handle) fixWorkspace(size int, config *Config) (err error) {
	if size == 0 {
		return nil
	}
	if h.fixed, err = h.device.allocate(h.ctx, RoundWorkspace(size)); err == nil {
		h.workspace = h.fixed
		return nil
	}
	if config.WorkspaceSize == nil {
		return because(err, "ROCBLAS_DEVICE_MEMORY_SIZE")
	}
	return because(err, "workspace")
}
