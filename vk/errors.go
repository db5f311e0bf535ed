package vk

import (
	"errors"
	"fmt"
)

// Errors to test for with errors.Is.
var (
	// ErrNoDriver means that the Vulkan loader or every driver is missing.
	ErrNoDriver = errors.New("no Vulkan driver")
	// ErrOutOfMemory means that device or host memory ran out. Nothing was
	// lost, and the device stays usable.
	ErrOutOfMemory = errors.New("out of memory")
	// ErrDeviceLost means that the driver gave the device up, with its memory.
	ErrDeviceLost = errors.New("device lost")
	// ErrClosed means that the device was closed.
	ErrClosed = errors.New("device closed")
)

// Result is a VkResult.
type Result int32

var resultNames = map[Result]string{
	Success:                   "VK_SUCCESS",
	Timeout:                   "VK_TIMEOUT",
	Incomplete:                "VK_INCOMPLETE",
	ErrorOutOfHostMemory:      "VK_ERROR_OUT_OF_HOST_MEMORY",
	ErrorOutOfDeviceMemory:    "VK_ERROR_OUT_OF_DEVICE_MEMORY",
	ErrorInitializationFailed: "VK_ERROR_INITIALIZATION_FAILED",
	ErrorDeviceLost:           "VK_ERROR_DEVICE_LOST",
	ErrorMemoryMapFailed:      "VK_ERROR_MEMORY_MAP_FAILED",
	ErrorLayerNotPresent:      "VK_ERROR_LAYER_NOT_PRESENT",
	ErrorExtensionNotPresent:  "VK_ERROR_EXTENSION_NOT_PRESENT",
	ErrorFeatureNotPresent:    "VK_ERROR_FEATURE_NOT_PRESENT",
	ErrorIncompatibleDriver:   "VK_ERROR_INCOMPATIBLE_DRIVER",
	ErrorTooManyObjects:       "VK_ERROR_TOO_MANY_OBJECTS",
	ErrorUnknown:              "VK_ERROR_UNKNOWN",
}

// String returns the name that the Vulkan specification uses.
func (r Result) String() string {
	if name, ok := resultNames[r]; ok {
		return name
	}
	return fmt.Sprintf("VkResult(%d)", int32(r))
}

// CallError is a Vulkan call that failed.
type CallError struct {
	Call   string
	Result Result
}

func (e *CallError) Error() string { return e.Call + ": " + e.Result.String() }

// Unwrap returns ErrOutOfMemory or ErrDeviceLost where the result means that.
func (e *CallError) Unwrap() error {
	switch e.Result {
	case ErrorOutOfHostMemory, ErrorOutOfDeviceMemory, ErrorMemoryMapFailed, ErrorTooManyObjects:
		return ErrOutOfMemory
	case ErrorDeviceLost:
		return ErrDeviceLost
	default:
		return nil
	}
}
