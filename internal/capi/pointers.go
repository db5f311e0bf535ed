package capi

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// span is the device or pinned memory from a pointer to the end of its allocation.
// A bad pointer is an error only if the call comes to use it.
func (l *Library) span(pointer int) (s device.Span) {
	if pointer != 0 {
		l.point(&s, pointer)
	}
	return s
}

// point is span for a pointer that is not null. It works in place, since copies of a span add up in a small call.
func (l *Library) point(s *device.Span, pointer int) {
	address := uint64(pointer)
	for _, table := range [...]*allocations{&l.allocations, &l.pinned, &l.pinnedOnDevice} {
		if a, found := table.find(address); found {
			*s = a.Span
			s.Skip(int(address - a.start))
			return
		}
	}
	*s = device.InvalidSpan(address, notLive(pointer))
}

func notLive(pointer int) string {
	return fmt.Sprintf("%#x is not in live memory from %s", uint64(pointer), deviceAllocators)
}

// deviceBytes is exactly size bytes of device memory.
func (l *Library) deviceBytes(name string, pointer, size int) (device.Span, error) {
	s := l.span(pointer)
	switch {
	case s.Size() == 0:
		return s, fail(status.InvalidPointer, "%s: %s", name, notLive(pointer))
	case uint(size) > uint(s.Size()):
		return s, fail(status.InvalidSize, "%s has %d bytes, and the call needs %d", name, s.Size(), uint(size))
	}
	return s.Slice(0, size, 1), nil
}

// host returns the caller's memory, or nil unless both its ends can be read.
func (l *Library) host(pointer, size int) []byte {
	l.Process.CatchFaults()
	if pointer <= 0 || size < 0 || size > 0 && (!readable(pointer) || !readable(pointer+size-1)) {
		return nil
	}
	// A software device's memory is readable too, and must be refused as a GPU's is.
	// A GPU has addresses of its own, which may equal good host addresses.
	if l.memory.Load().Device().Kind == vk.CPU {
		if _, found := l.allocations.find(uint64(pointer)); found {
			return nil
		}
	}
	return unsafe.Slice(at[byte](pointer), size)
}

// hostInput is host for a few bytes that are only read.
func (l *Library) hostInput(pointer, size int) []byte {
	if l.Process.IsSurelyReadable(pointer, size) {
		return unsafe.Slice(at[byte](pointer), size)
	}
	return l.host(pointer, size)
}

func notHost(pointer, size int) string {
	return fmt.Sprintf("%#x does not point to %d bytes of host memory", uint64(pointer), uint(size))
}

func at[T any](pointer int) *T { return (*T)(unsafe.Add(nil, pointer)) }

// readable relies on Library.run, which turns a fault into a panic.
func readable(pointer int) (ok bool) {
	defer func() { ok = recover() == nil }()
	runtime.KeepAlive(load(pointer))
	return true
}

// load is a call of its own, so that the compiler cannot drop the read.
//
//go:noinline
func load(pointer int) byte { return *at[byte](pointer) }

// store writes to an out-parameter.
func store[T any](name string, pointer int, value T) error {
	if pointer == 0 {
		return fail(status.InvalidPointer, "%s is null", name)
	}
	// Go takes a fault in the first page for a nil pointer of its own.
	if uint(pointer) < 4096 {
		return fail(status.InvalidPointer, "%s: host memory at %#x cannot be accessed", name, pointer)
	}
	*at[T](pointer) = value
	return nil
}

// storeIfAsked writes to an out-parameter that may be null.
func storeIfAsked[T any](name string, pointer int, value T) error {
	if pointer == 0 {
		return nil
	}
	return store(name, pointer, value)
}

// storeText writes a C string.
func storeText(name string, pointer int, text string) error {
	err := store(name, pointer, byte(0))
	if err == nil {
		copy(unsafe.Slice(at[byte](pointer), len(text)+1), text+"\x00")
	}
	return err
}
