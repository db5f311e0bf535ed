package capi

import (
	"strconv"
	"sync"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/status"
)

// handle is a rocblas_handle: switches over an immutable core handle.
type handle struct {
	mu sync.Mutex
	modes
	// opened is the handle that the one in modes is derived from.
	opened *engine.Handle
	// owned is the workspace, if it has a fixed size and is ours to free.
	owned device.Span
	// These are only given back.
	streamToken int
	metric      int32
}

var handleEntries = []Entry{
	entry("rocblas_create_handle", "rocblas_handle *handle", (*Library).createHandle),
	entry("rocblas_destroy_handle", "rocblas_handle handle", (*Library).destroyHandle).releasing(),
	method("rocblas_set_performance_metric", "rocblas_performance_metric metric", func(_ *Library, h *handle, args []int) error {
		err := checkEnum("metric", args[0], lastMetric)
		if err == nil {
			h.metric = int32(args[0])
		}
		return err
	}),
	method("rocblas_get_performance_metric", "rocblas_performance_metric *metric", func(_ *Library, h *handle, args []int) error {
		return store("metric", args[0], h.metric)
	}),
}

// method is an entry whose first parameter is a handle, which run gets locked.
func method(name, params string, run func(l *Library, h *handle, args []int) error) Entry {
	return entry(name, "rocblas_handle handle,"+params, func(l *Library, args []int) error {
		h, err := l.handle(args[0])
		if err != nil {
			return err
		}
		h.mu.Lock()
		defer h.mu.Unlock()
		return run(l, h, args[1:])
	})
}

func (l *Library) handle(token int) (*handle, error) {
	return known(l.handles.find(token), "handle", token, status.InvalidHandle)
}

func (h *handle) current() modes {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.modes
}

func (l *Library) createHandle(args []int) error {
	out := args[0]
	if store("handle", out, 0) != nil {
		return fail(status.InvalidHandle, "the place for the handle is null")
	}
	memory, err := l.device()
	if err == nil {
		// Were the device lost, a handle would get a new one, where no allocation lives.
		err = memory.Flush()
	}
	if err != nil {
		return err
	}
	l.adoptEnvironment()
	opened, err := engine.New(engine.Config{Device: strconv.Itoa(memory.Device().Index)})
	if err != nil {
		return err
	}
	return store("handle", out, l.handles.add(&handle{modes: modes{Handle: opened}, opened: opened, owned: opened.FixedWorkspace()}))
}

func (l *Library) destroyHandle(args []int) error {
	h, err := known(l.handles.take(args[0]), "handle", args[0], status.InvalidHandle)
	if err != nil {
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.useWorkspace(device.Span{})
	return h.opened.Close()
}
