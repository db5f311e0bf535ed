package capi

import (
	"cmp"
	"errors"
	"slices"

	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// HIP sees one device. Two would number their memory alike, and a pointer would not say whose it is.
var deviceEntries = []Entry{
	entry("hipRuntimeGetVersion", "int *version", hipVersion),
	entry("hipDriverGetVersion", "int *version", hipVersion),
	hipCall("hipInit", "unsigned int flags", func(_ *Library, _ *engine.Handle, args []int) error { return checkFlags(args[0], 0) }),
	entry("hipGetDeviceCount", "int *count", countDevices),
	hipCall("hipGetDevice", "int *device", theDevice),
	aboutDevice("hipSetDevice", "", func(*vk.Info, []int) error { return nil }),
	hipCall("hipChooseDevice", "int *device,const hipDeviceProp_t *wanted", theDevice),
	aboutDevice("hipDeviceGet", "hipDevice_t *found,", func(_ *vk.Info, args []int) error { return store("found", args[0], int32(0)) }),
	aboutDevice("hipDeviceGetName", "char *name,int length,", deviceName),
	aboutDevice("hipDeviceTotalMem", "size_t *bytes,", func(info *vk.Info, args []int) error { return store("bytes", args[0], info.Memory) }),
	aboutDevice("hipDeviceGetAttribute", "int *value,hipDeviceAttribute_t attribute,", deviceAttribute),
	aboutDevice("hipDeviceCanAccessPeer", "int *can,int from,", func(_ *vk.Info, args []int) error {
		return cmp.Or(checkDevice(args[1]), store("can", args[0], int32(0)))
	}),
	inC("", "hipGetDevicePropertiesR0600", "hipDeviceProp_t *properties,int device"),
	entry("hipSetDeviceFlags", "unsigned int flags", func(l *Library, args []int) error {
		const hints = 0x1f
		err := checkFlags(args[0], hints)
		if err == nil {
			l.deviceFlags.Store(uint32(args[0]))
		}
		return err
	}),
	entry("hipGetDeviceFlags", "unsigned int *flags", func(l *Library, args []int) error { return store("flags", args[0], l.deviceFlags.Load()) }),
	hipCall("hipDeviceSynchronize", "", synchronize),
	hipCall("hipDeviceReset", "", afterQueuedWork((*Library).reset)).releasing(),
}

func theDevice(_ *Library, _ *engine.Handle, args []int) error {
	return store("device", args[0], int32(0))
}

func hipVersion(_ *Library, args []int) error {
	v := HIP.Version
	return store("version", args[0], int32(v[0]*10_000_000+v[1]*100_000+v[2]))
}

func countDevices(l *Library, args []int) error {
	_, err := l.hipDevice()
	return cmp.Or(store("count", args[0], number(err == nil)), err)
}

// aboutDevice is an entry whose last parameter is a device's number.
func aboutDevice(name, params string, run func(*vk.Info, []int) error) Entry {
	return hipCall(name, params+"int device", func(_ *Library, memory *engine.Handle, args []int) error {
		if err := checkDevice(args[len(args)-1]); err != nil {
			return err
		}
		return run(new(memory.Device()), args)
	})
}

func checkDevice(number int) error {
	if number != 0 {
		return fail(hipInvalidDevice, "device %d is not 0: a process has one, which VKBLAS_DEVICE picks", number)
	}
	return nil
}

func deviceName(info *vk.Info, args []int) error {
	if args[1] <= 0 {
		return fail(status.InvalidValue, "length %d <= 0", args[1])
	}
	return storeText("name", args[0], info.Name[:min(len(info.Name), args[1]-1)])
}

// The attributes that have an answer, with HIP's numbers. Those of features that are missing are 0.
const (
	canMapHostMemory, integrated, maxThreadsPerBlock, maxPitch     = 3, 16, 56, 58
	sharedMemoryPerBlock, unifiedAddressing, warpSize, memoryPools = 74, 85, 87, 88
	maxBlockDimX, maxGridDimX                                      = 26, 29
)

// zeroAttributes are the copy engines, the compute mode, concurrent and cooperative kernels, overlap, managed, pageable and registered memory.
var zeroAttributes = []int{2, 6, 8, 9, 10, 12, 24, 65, 90}

func deviceAttribute(info *vk.Info, args []int) error {
	value, found := map[int]int{
		canMapHostMemory: 1, unifiedAddressing: 1, memoryPools: 1, integrated: int(number(info.Kind != vk.Discrete)),
		warpSize: info.SubgroupSize, sharedMemoryPerBlock: info.SharedMemory, maxPitch: min(info.MaxAllocation, 1<<31-1),
		maxThreadsPerBlock: vk.GroupSize, maxBlockDimX: vk.GroupSize, maxGridDimX: vk.MaxGroups,
	}[args[1]]
	if !found && !slices.Contains(zeroAttributes, args[1]) {
		return fail(status.NotImplemented, "attribute %d is not known of a Vulkan device", args[1])
	}
	return store("value", args[0], int32(value))
}

// reset ends all that HIP's calls have made. Handles stay.
func (l *Library) reset(*engine.Handle, []int) (err error) {
	for _, token := range l.streams.list() {
		if s := l.streams.take(token); s != nil {
			s.capture.Store(nil)
		}
	}
	err = errors.Join(destroyAll(l, &l.events, destroyEvent), destroyAll(l, &l.executables, destroyExecutable), destroyAll(l, &l.graphs, destroyGraph))
	l.pinnedOnDevice.removeAll()
	for _, s := range slices.Concat(l.allocations.removeAll(), l.pinned.removeAll()) {
		err = errors.Join(err, s.Free())
	}
	l.deviceFlags.Store(0)
	return err
}

func destroyAll[T any](l *Library, objects *tokens[T], destroy body) (err error) {
	for _, token := range objects.list() {
		err = errors.Join(err, destroy(l, []int{token}))
	}
	return err
}
