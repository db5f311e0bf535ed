package blas

import (
	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/vk"
)

// DeviceKind says what a device is.
type DeviceKind string

// The kinds, in the order that [New] prefers them.
const (
	DiscreteGPU   DeviceKind = "discrete"
	IntegratedGPU DeviceKind = "integrated"
	VirtualGPU    DeviceKind = "virtual"
	OtherDevice   DeviceKind = "other"
	CPU           DeviceKind = "cpu" // a software driver such as lavapipe: right, but slow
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
	infos, err := core.Devices()
	var devices []Device
	for _, info := range infos {
		devices = append(devices, describe(info))
	}
	return devices, err
}

// Device returns the device that [New] chose. A nil handle gives the zero Device.
func (h *Handle) Device() Device {
	if h.unwrap() == nil {
		return Device{}
	}
	return describe(h.core.Device())
}

func describe(info vk.Info) Device {
	kinds := map[vk.Kind]DeviceKind{
		vk.Discrete: DiscreteGPU, vk.Integrated: IntegratedGPU, vk.Virtual: VirtualGPU, vk.Other: OtherDevice, vk.CPU: CPU,
	}
	return Device{
		Index: info.Index, Name: info.Name, Driver: info.Driver, Kind: kinds[info.Kind],
		Memory: info.Memory, MaxAllocation: info.MaxAllocation,
		Float64: info.Float64, Float16: info.Storage16, Unusable: info.Unusable,
	}
}
