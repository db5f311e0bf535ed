package blas

import (
	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/vk"
)

// DeviceKind says what a device is.
type DeviceKind string

// The kinds, in the order that [New] prefers them.
const (
	DiscreteGPU   DeviceKind = "discrete GPU"
	IntegratedGPU DeviceKind = "integrated GPU"
	VirtualGPU    DeviceKind = "virtual GPU"
	OtherDevice   DeviceKind = "other"
	CPU           DeviceKind = "CPU" // a software driver such as lavapipe: right, but slow
)

// Device describes a Vulkan device.
type Device struct {
	Index  int // its place in the list of Devices
	Name   string
	Driver string
	Kind   DeviceKind

	Memory        int // the bytes that can be allocated in all
	MaxAllocation int // the bytes in the largest Slice

	Float64 bool // whether it computes on float64 and complex128
	Float16 bool // whether it computes on Float16 and BFloat16

	Unusable string // what it lacks to be opened; empty if it can be
}

// Devices lists every device, usable or not.
func Devices() ([]Device, error) {
	infos, err := device.List()
	var devices []Device
	for _, info := range infos {
		devices = append(devices, describe(info))
	}
	return devices, err
}

// Device returns the device that [New] chose. A nil handle gives the zero Device.
func (h *Handle) Device() Device { return describe(h.unwrap().Device()) }

func describe(info vk.Info) Device {
	return Device{
		Index: info.Index, Name: info.Name, Driver: info.Driver, Kind: DeviceKind(info.Kind),
		Memory: info.Memory, MaxAllocation: info.MaxAllocation,
		Float64: info.Float64, Float16: info.Storage16, Unusable: info.Unusable,
	}
}
