package capi

import (
	"cmp"
	"context"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/status"
)

var memoryEntries = []Entry{
	entry("vkblas_malloc", "void **p,size_t bytes", onDevice((*Library).malloc)),
	entry("vkblas_free", "void *p", onDevice((*Library).free)),
	entry("vkblas_mem_get_info", "size_t *free,size_t *total", onDevice(memoryInfo)),
	entry("vkblas_memcpy", "void *dst,const void *src,size_t bytes,int kind", onDevice((*Library).memcpy)),
	entry("vkblas_synchronize", "", onDevice(func(_ *Library, memory *engine.Handle, _ []int) error { return memory.Synchronize() })),
}

// The kinds of copy, with HIP's numbers.
const (
	hostToDevice = iota + 1
	deviceToHost
	deviceToDevice
)

func (l *Library) malloc(memory *engine.Handle, args []int) error {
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
func checkAllocation(h *engine.Handle, size int) error {
	if limit := h.Device().MaxAllocation; uint(size) > uint(limit) {
		return fail(status.MemoryError, "%d bytes asked, but the device's limit for one buffer is %d", uint(size), limit)
	}
	return nil
}

func (l *Library) free(_ *engine.Handle, args []int) error {
	if args[0] == 0 {
		return nil
	}
	s, err := l.allocations.remove(uint64(args[0]))
	if err != nil {
		return err
	}
	return s.Free()
}

func memoryInfo(_ *Library, memory *engine.Handle, args []int) error {
	_, free, err := memory.Memory()
	if err != nil {
		return err
	}
	return cmp.Or(store("free", args[0], free), store("total", args[1], memory.Device().Memory))
}

func (l *Library) memcpy(memory *engine.Handle, args []int) error {
	dst, src, size, kind := args[0], args[1], args[2], args[3]
	switch {
	case kind < hostToDevice || kind > deviceToDevice:
		return fail(status.InvalidValue, "kind %d is not 1 (to the device), 2 (to the host) or 3 (within the device)", kind)
	case size == 0:
		return nil
	case kind == hostToDevice:
		return l.copyAcross(device.Span.Write, "dst", dst, "src", src, size)
	case kind == deviceToHost:
		return l.copyAcross(device.Span.Read, "src", src, "dst", dst, size)
	}
	to, toErr := l.deviceBytes("dst", dst, size)
	from, fromErr := l.deviceBytes("src", src, size)
	if err := cmp.Or(toErr, fromErr); err != nil {
		return err
	}
	return memory.Copy(to, from)
}

func (l *Library) copyAcross(move func(device.Span, context.Context, []byte, int) error, deviceName string, address int, hostName string, host, size int) error {
	s, err := l.deviceBytes(deviceName, address, size)
	if err != nil {
		return err
	}
	data := l.host(host, size)
	if data == nil {
		return fail(status.InvalidPointer, "%s: %s", hostName, notHost(host, size))
	}
	return move(s, context.Background(), data, 1)
}
