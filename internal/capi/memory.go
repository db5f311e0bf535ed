package capi

import (
	"cmp"

	"github.com/vkblas/vkblas/internal/core"
)

var memoryEntries = []Entry{
	entry("vkblas_malloc", "void **p,size_t bytes", onDevice((*Library).malloc)),
	entry("vkblas_free", "void *p", onDevice((*Library).free)),
	entry("vkblas_memcpy", "void *dst,const void *src,size_t bytes,int kind", onDevice((*Library).memcpy)),
	entry("vkblas_synchronize", "", onDevice(func(_ *Library, memory *core.Handle, _ []int) error { return memory.Synchronize() })),
}

// The kinds of copy, with HIP's numbers.
const (
	hostToDevice = iota + 1
	deviceToHost
	deviceToDevice
)

func (l *Library) malloc(memory *core.Handle, args []int) error {
	out, size := args[0], args[1]
	if err := store("p", out, 0); err != nil || size == 0 {
		return err
	}
	if err := checkAllocation(memory, size); err != nil {
		return err
	}
	s, err := memory.Alloc(size, 1)
	if err != nil {
		return err
	}
	l.allocations.add(s)
	return store("p", out, s.Address())
}

// checkAllocation takes a size_t, which may not fit an int.
func checkAllocation(h *core.Handle, size int) error {
	if limit := h.Device().MaxAllocation; uint(size) > uint(limit) {
		return fail(core.MemoryError, "%d bytes asked, but the device's limit for one buffer is %d", uint(size), limit)
	}
	return nil
}

func (l *Library) free(_ *core.Handle, args []int) error {
	if args[0] == 0 {
		return nil
	}
	s, err := l.allocations.remove(uint64(args[0]))
	if err != nil {
		return err
	}
	return s.Free()
}

func (l *Library) memcpy(memory *core.Handle, args []int) error {
	dst, src, size, kind := args[0], args[1], args[2], args[3]
	switch {
	case kind < hostToDevice || kind > deviceToDevice:
		return fail(core.InvalidValue, "kind %d is not 1 (to the device), 2 (to the host) or 3 (within the device)", kind)
	case size == 0:
		return nil
	case kind == hostToDevice:
		return l.copyAcross(core.Span.Write, "dst", dst, "src", src, size)
	case kind == deviceToHost:
		return l.copyAcross(core.Span.Read, "src", src, "dst", dst, size)
	}
	to, toErr := l.deviceBytes("dst", dst, size)
	from, fromErr := l.deviceBytes("src", src, size)
	if err := cmp.Or(toErr, fromErr); err != nil {
		return err
	}
	return memory.Copy(to, from)
}

func (l *Library) copyAcross(move func(core.Span, []byte, int) error, deviceName string, device int, hostName string, host, size int) error {
	s, err := l.deviceBytes(deviceName, device, size)
	if err != nil {
		return err
	}
	data := l.host(host, size)
	if data == nil {
		return fail(core.InvalidPointer, "%s: %s", hostName, notHost(host, size))
	}
	return move(s, data, 1)
}
