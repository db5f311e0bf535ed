package capi

import (
	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

var workspaceEntries = []Entry{
	method("rocblas_start_device_memory_size_query", "", startQuery),
	method("rocblas_stop_device_memory_size_query", "size_t *size", stopQuery),
	method("rocblas_set_device_memory_size", "size_t size", setWorkspaceSize),
	method("rocblas_get_device_memory_size", "size_t *size", func(_ *Library, h *handle, args []int) error {
		capacity, _ := h.Workspace()
		return store("size", args[0], capacity)
	}),
	predicate("rocblas_is_device_memory_size_query", func(h *handle) bool { return h.query != nil }),
	predicate("rocblas_is_user_managing_device_memory", func(h *handle) bool { return !h.owned.IsNull() }),
	predicate("rocblas_is_managing_device_memory", func(h *handle) bool {
		_, managed := h.Workspace()
		return managed
	}),
}

func predicate(name string, holds func(*handle) bool) Entry {
	return method(name, "", func(_ *Library, h *handle, args []int) error { return store("answer", args[0], holds(h)) }).returning("bool")
}

func (h *handle) useQuery(q *engine.SizeQuery) { h.query, h.Handle = q, h.WithQuery(q) }

func startQuery(_ *Library, h *handle, _ []int) error {
	if h.query != nil {
		return fail(status.SizeQueryMismatch, "a size query is already under way")
	}
	h.useQuery(&engine.SizeQuery{})
	return nil
}

func stopQuery(_ *Library, h *handle, args []int) error {
	if h.query == nil {
		return fail(status.SizeQueryMismatch, "no size query is under way")
	}
	if err := store("size", args[0], h.query.Size()); err != nil {
		return err
	}
	h.useQuery(nil)
	return nil
}

// ask answers a routine's call during a size query.
func (m modes) ask(c *routine.Call) error {
	before := m.query.Size()
	switch err := m.Run(c); {
	case err != nil:
		return err
	case m.query.Size() > before:
		return status.SizeIncreased
	default:
		return status.SizeUnchanged
	}
}

// useWorkspace frees the workspace that h owns, and takes s. A null s lets the library manage it.
func (h *handle) useWorkspace(s device.Span) {
	_ = h.owned.Free() // it is whole and live, or null
	h.owned, h.Handle = device.Span{}, h.WithWorkspace(s)
}

func setWorkspaceSize(l *Library, h *handle, args []int) error {
	size := args[0]
	h.useWorkspace(device.Span{})
	if err := checkAllocation(h.Handle, size); err != nil || size == 0 {
		return err
	}
	s, err := l.memory.Load().Alloc(engine.RoundWorkspace(size), 1)
	h.useWorkspace(s)
	h.owned = s
	return err
}

func setWorkspace(l *Library, h *handle, args []int) (err error) {
	var s device.Span
	if pointer, size := args[0], args[1]; pointer != 0 && size != 0 {
		if s, err = l.deviceBytes("addr", pointer, size); err != nil {
			return err
		}
	}
	h.useWorkspace(s)
	return nil
}
