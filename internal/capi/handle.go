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
}

// modes is what a routine needs of a handle. It works on a copy, so no lock is held while it waits.
type modes struct {
	*engine.Handle
	// pointerMode is any number, as in rocBLAS. All but hostMode mean the device.
	pointerMode int32
	query       *engine.SizeQuery
}

const hostMode = 0

// A C handle is a token that is never reused, from a range that no small integer or ordinary pointer is in.
const firstToken, tokenStep = 0x766b << 32, 16

var handleEntries = []Entry{
	entry("rocblas_create_handle", "rocblas_handle *handle", (*Library).createHandle),
	entry("rocblas_destroy_handle", "rocblas_handle handle", (*Library).destroyHandle),
	method("rocblas_set_pointer_mode", "rocblas_pointer_mode pointer_mode", func(_ *Library, h *handle, args []int) error {
		h.pointerMode = int32(args[0])
		h.Trace("rocblas_set_pointer_mode", h.pointerMode)
		return nil
	}),
	method("rocblas_get_pointer_mode", "rocblas_pointer_mode *pointer_mode", func(_ *Library, h *handle, args []int) error {
		h.Trace("rocblas_get_pointer_mode", h.pointerMode)
		return store("pointer_mode", args[0], h.pointerMode)
	}),
	method("rocblas_set_atomics_mode", "rocblas_atomics_mode atomics_mode", func(_ *Library, h *handle, args []int) error {
		h.Trace("rocblas_set_atomics_mode", args[0] != 0)
		h.Handle = h.WithAtomics(args[0] != 0)
		return nil
	}),
	method("rocblas_get_atomics_mode", "rocblas_atomics_mode *atomics_mode", func(_ *Library, h *handle, args []int) error {
		h.Trace("rocblas_get_atomics_mode", h.AtomicsAllowed())
		var mode int32
		if h.AtomicsAllowed() {
			mode = 1
		}
		return store("atomics_mode", args[0], mode)
	}),
	method("rocblas_set_stream", "hipStream_t stream", func(_ *Library, h *handle, args []int) error {
		h.Trace("rocblas_set_stream", uintptr(args[0]))
		return checkStream(args[0])
	}),
	method("rocblas_get_stream", "hipStream_t *stream", func(_ *Library, h *handle, args []int) error {
		h.Trace("rocblas_get_stream", uintptr(0))
		return store("stream", args[0], 0)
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
	if h, found := l.handles.Load(token); found {
		return h.(*handle), nil
	}
	return nil, noHandle(token)
}

func noHandle(token int) error {
	if token == 0 {
		return fail(status.InvalidHandle, "the handle is null")
	}
	return fail(status.InvalidHandle, "handle %#x was destroyed or never created", uint64(token))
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
	token := firstToken + tokenStep*int(l.created.Add(1))
	l.handles.Store(token, &handle{modes: modes{Handle: opened}, opened: opened, owned: opened.FixedWorkspace()})
	return store("handle", out, token)
}

func (l *Library) destroyHandle(args []int) error {
	found, ok := l.handles.LoadAndDelete(args[0])
	if !ok {
		return noHandle(args[0])
	}
	h := found.(*handle)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.useWorkspace(device.Span{})
	return h.opened.Close()
}

func checkStream(stream int) error {
	if stream != 0 {
		return fail(status.InvalidValue, "stream %#x is not the null stream, which is the only one", uint64(stream))
	}
	return nil
}
