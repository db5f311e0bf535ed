package vk

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
)

const (
	apiVersion12 = 1<<22 | 2<<12
	apiVersion13 = 1<<22 | 3<<12
)

// The loader stays loaded for the life of the process.
var loadLoader = sync.OnceValues(openLoader)

// Options configures an Instance. The zero value is right for ordinary use.
type Options struct {
	Validation Validation
	Intercept  Interceptor
}

// Instance is a connection to the installed Vulkan drivers.
type Instance struct {
	handle    uintptr
	messenger uint64
	options   Options
	fn        struct {
		DestroyInstance,
		EnumeratePhysicalDevices,
		GetPhysicalDeviceProperties,
		GetPhysicalDeviceProperties2,
		GetPhysicalDeviceFeatures2,
		GetPhysicalDeviceMemoryProperties,
		GetPhysicalDeviceMemoryProperties2,
		EnumerateDeviceExtensionProperties,
		GetPhysicalDeviceQueueFamilyProperties,
		GetPhysicalDeviceCooperativeMatrixPropertiesKHR,
		CreateDevice,
		GetDeviceProcAddr,
		CreateDebugUtilsMessengerEXT,
		DestroyDebugUtilsMessengerEXT proc
	}
}

// NewInstance loads Vulkan. If that is not installed, the error wraps
// ErrNoDriver and names the packages to install.
func NewInstance(options Options) (*Instance, error) {
	address, err := loadLoader()
	if err != nil {
		return nil, fmt.Errorf("%w: %s: %w", ErrNoDriver, installLoader, err)
	}
	lookup := &proc{address: address, lock: options.Validation.lockFor("vkGetInstanceProcAddr")}
	var global struct{ CreateInstance proc }
	if err := bind(&global, lookup, 0, options); err != nil {
		return nil, err
	}

	var pins runtime.Pinner
	defer pins.Unpin()
	info := instanceCreateInfo{
		sType: structureTypeInstanceCreateInfo,
		pApplicationInfo: pin(&pins, &applicationInfo{
			sType:            structureTypeApplicationInfo,
			pApplicationName: pin(&pins, cString("vkblas")),
			apiVersion:       apiVersion13,
		}),
	}
	options.Validation.request(&info, &pins)
	in := &Instance{options: options}
	if err := global.CreateInstance.try(uintptr(unsafe.Pointer(&info)), 0, uintptr(unsafe.Pointer(&in.handle))); err != nil {
		return nil, explain(err)
	}
	err = bind(&in.fn, lookup, in.handle, options)
	if err == nil && options.Validation != NoValidation {
		err = in.listen()
	}
	if err != nil {
		in.Close()
		return nil, err
	}
	keepDriversLoaded()
	return in, nil
}

var instancesMade atomic.Int64

// The loader unloads a driver with its last instance, and NVIDIA's runs out of thread-local
// storage at its 31st load. So a process that comes back for more keeps a spare instance.
func keepDriversLoaded() {
	if instancesMade.Add(1) == 2 {
		_, _ = NewInstance(Options{}) // the caller's own instance works without it
	}
}

// explain adds the remedy to the failures that a missing package causes.
func explain(err error) error {
	switch resultOf(err) {
	case ErrorIncompatibleDriver, ErrorInitializationFailed:
		return fmt.Errorf("%w: %s: %w", ErrNoDriver, installDriver, err)
	case ErrorLayerNotPresent:
		return fmt.Errorf("the validation layer is missing: install vulkan-validationlayers: %w", err)
	default:
		return err
	}
}

func resultOf(err error) Result {
	var failed *CallError
	if errors.As(err, &failed) {
		return failed.Result
	}
	return Success
}

// Close releases the instance. Its devices must have been closed.
func (in *Instance) Close() {
	if in.handle == 0 {
		return
	}
	if in.messenger != 0 {
		in.fn.DestroyDebugUtilsMessengerEXT.call(in.handle, uintptr(in.messenger), 0)
	}
	in.fn.DestroyInstance.call(in.handle, 0)
	in.handle = 0
}

// Adapters lists the physical devices, usable or not, in the loader's order.
// There is at least one unless there is an error.
func (in *Instance) Adapters() ([]*Adapter, error) {
	handles, err := in.physicalDevices()
	if err != nil {
		return nil, explain(err)
	}
	if len(handles) == 0 {
		return nil, fmt.Errorf("%w found a device: %s", ErrNoDriver, installDriver)
	}
	adapters := make([]*Adapter, len(handles))
	for i, handle := range handles {
		adapters[i] = in.describe(i, handle)
		if adapters[i].extensions, err = in.extensionsOf(handle); err != nil {
			return nil, err
		}
		adapters[i].countComputeUnits()
		if err := adapters[i].findMatrixUnits(); err != nil {
			return nil, err
		}
	}
	return adapters, nil
}

func (in *Instance) physicalDevices() ([]uintptr, error) {
	for room := 8; ; room *= 2 {
		count, handles := uint32(room), make([]uintptr, room)
		err := in.fn.EnumeratePhysicalDevices.try(in.handle, uintptr(unsafe.Pointer(&count)), uintptr(unsafe.Pointer(&handles[0])))
		if err == nil {
			return handles[:count], nil
		}
		if resultOf(err) != Incomplete {
			return nil, err
		}
	}
}

func (in *Instance) extensionsOf(device uintptr) (map[string]bool, error) {
	list, count := &in.fn.EnumerateDeviceExtensionProperties, uint32(0)
	if err := list.try(device, 0, uintptr(unsafe.Pointer(&count)), 0); err != nil {
		return nil, err
	}
	extensions := make([]extensionProperties, count)
	if err := list.try(device, 0, uintptr(unsafe.Pointer(&count)), uintptr(unsafe.Pointer(unsafe.SliceData(extensions)))); err != nil {
		return nil, err
	}
	names := map[string]bool{}
	for i := range count {
		names[goString(extensions[i].extensionName[:])] = true
	}
	return names, nil
}
