package capi

import (
	"cmp"
	"unsafe"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/status"
)

var memoryEntries = []Entry{
	entry("vkblas_malloc", "void **p,size_t bytes", onDevice((*Library).malloc)),
	entry("vkblas_free", "void *p", onDevice((*Library).free)).releasing(),
	entry("vkblas_mem_get_info", "size_t *free,size_t *total", onDevice(memoryInfo)),
	entry("vkblas_memcpy", "void *dst,const void *src,size_t bytes,int kind", onDevice((*Library).memcpy)),
	entry("vkblas_synchronize", "", onDevice(synchronize)),
	entry("rocblas_pointer_to_mode", "void *ptr", func(l *Library, args []int) error {
		_, found := l.allocations.find(uint64(args[0]))
		return store("answer", args[1], number(found))
	}).returning("rocblas_pointer_mode"),
}

var allocationEntries = []Entry{
	hipCall("hipMalloc", "void **p,size_t bytes", (*Library).malloc),
	hipCall("hipMallocPitch", "void **p,size_t *pitch,size_t width,size_t height", (*Library).mallocPitch),
	hipCall("hipFree", "void *p", afterQueuedWork((*Library).free)).releasing(),
	hipCall("hipMallocAsync", "void **p,size_t bytes,hipStream_t stream", (*Library).mallocAsync),
	hipCall("hipFreeAsync", "void *p,hipStream_t stream", (*Library).freeAsync).releasing(),
	hipCall("hipHostMalloc", "void **p,size_t bytes,unsigned int flags=0", (*Library).hostMalloc),
	hipCall("hipHostAlloc", "void **p,size_t bytes,unsigned int flags=0", (*Library).hostMalloc),
	hipCall("hipMallocHost", "void **p,size_t bytes", (*Library).hostMalloc),
	hipCall("hipHostFree", "void *p", afterQueuedWork((*Library).hostFree)).releasing(),
	hipCall("hipFreeHost", "void *p", afterQueuedWork((*Library).hostFree)).releasing(),
	hipCall("hipHostGetDevicePointer", "void **device,void *host,unsigned int flags", (*Library).devicePointer),
	hipCall("hipPointerGetAttributes", "hipPointerAttribute_t *attributes,const void *p", (*Library).pointerAttributes),
	hipCall("hipMemGetInfo", "size_t *free,size_t *total", memoryInfo),
	unsupported("hipMallocManaged", "void **p,size_t bytes,unsigned int flags=1", "no memory has one address on both the host and the device"),
	unsupported("hipHostRegister", "void *p,size_t bytes,unsigned int flags", "only hipHostMalloc gives pinned memory"),
	entry("hipHostUnregister", "void *p", func(_ *Library, args []int) error { return fail(hipNotRegistered, "%#x", uint64(args[0])) }),
}

// deviceAllocators is how an error names the calls that give device memory.
const deviceAllocators = "hipMalloc or vkblas_malloc"

func synchronize(_ *Library, memory *engine.Handle, _ []int) error { return memory.Synchronize() }

// afterQueuedWork makes a call wait first. Programs count on HIP's frees to do so.
func afterQueuedWork(run deviceBody) deviceBody {
	return func(l *Library, memory *engine.Handle, args []int) error {
		return cmp.Or(memory.Synchronize(), run(l, memory, args))
	}
}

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
	l.allocations.add(s, s.Address())
	return store("p", out, s.Address())
}

// checkAllocation takes a size_t, which may not fit an int.
func checkAllocation(h *engine.Handle, size int) error {
	if limit := h.Device().MaxAllocation; uint(size) > uint(limit) {
		return fail(status.MemoryError, "%d bytes asked, but the device's limit for one buffer is %d", uint(size), limit)
	}
	return nil
}

// length takes a size_t, and saturates.
func length(size int) int { return int(min(uint(size), device.MaxLength)) }

func (l *Library) mallocPitch(memory *engine.Handle, args []int) error {
	const alignment = 256
	pitch := (length(args[2]) + alignment - 1) &^ (alignment - 1)
	if err := store("pitch", args[1], pitch); err != nil {
		return err
	}
	return l.malloc(memory, []int{args[0], device.Times(pitch, length(args[3]))})
}

func (l *Library) free(_ *engine.Handle, args []int) error {
	if args[0] == 0 {
		return nil
	}
	s, err := l.allocations.remove(uint64(args[0]), deviceAllocators)
	if err != nil {
		return err
	}
	return s.Free()
}

// Every allocation is in the queue's order already. Only a capture makes a difference.
func (l *Library) mallocAsync(memory *engine.Handle, args []int) error {
	s, err := l.stream(args[2])
	if err == nil {
		err = l.malloc(memory, args)
	}
	if g := s.capturing(); g != nil && err == nil {
		g.noteAllocation(*at[uint64](args[0]))
	}
	return err
}

func (l *Library) freeAsync(memory *engine.Handle, args []int) error {
	s, err := l.stream(args[1])
	if err != nil {
		return err
	}
	if g := s.capturing(); g != nil && args[0] != 0 {
		return g.adopt(&l.allocations, uint64(args[0]))
	}
	return l.free(memory, args)
}

// hostMalloc needs none of the flags: its memory is always mapped, portable and coherent.
func (l *Library) hostMalloc(memory *engine.Handle, args []int) error {
	const allFlags = 0xe0000007
	out, size := args[0], args[1]
	if len(args) > 2 {
		if err := checkFlags(args[2], allFlags); err != nil {
			return err
		}
	}
	if err := store("p", out, 0); err != nil || size == 0 {
		return err
	}
	s, host, err := memory.Queue().AllocPinned(size)
	if err != nil {
		return err
	}
	start := uint64(uintptr(unsafe.Pointer(&host[0])))
	l.pinned.add(s, start)
	l.pinnedOnDevice.add(s, s.Address())
	return store("p", out, start)
}

func (l *Library) hostFree(_ *engine.Handle, args []int) error {
	if args[0] == 0 {
		return nil
	}
	s, err := l.pinned.remove(uint64(args[0]), "hipHostMalloc")
	if err == nil {
		_, err = l.pinnedOnDevice.remove(s.Address(), "hipHostMalloc")
	}
	if err != nil {
		return err
	}
	return s.Free()
}

func (l *Library) devicePointer(_ *engine.Handle, args []int) error {
	host := uint64(args[1])
	s, found := l.pinned.find(host)
	if !found {
		return fail(status.InvalidPointer, "%#x is not in live memory from hipHostMalloc", host)
	}
	return cmp.Or(checkFlags(args[2], 0), store("device", args[0], s.Address()+host-s.start))
}

func (l *Library) pointerAttributes(_ *engine.Handle, args []int) error {
	const hostMemory, deviceMemory, noDevice = 1, 2, -2
	attributes := struct {
		kind, device               int32
		devicePointer, hostPointer uint64
		managed, flags             uint32
	}{}
	address := uint64(args[1])
	if s, found := l.pinned.find(address); found {
		attributes.kind, attributes.devicePointer, attributes.hostPointer = hostMemory, s.Address()+address-s.start, address
	} else if l.span(args[1]).Size() > 0 {
		attributes.kind, attributes.devicePointer = deviceMemory, address
	} else {
		attributes.device = noDevice
	}
	return store("attributes", args[0], attributes)
}

func memoryInfo(_ *Library, memory *engine.Handle, args []int) error {
	_, free, err := memory.Memory()
	if err != nil {
		return err
	}
	return cmp.Or(store("free", args[0], free), store("total", args[1], memory.Device().Memory))
}
