package vk

import (
	"fmt"
	"runtime"
	"strings"
	"unsafe"
)

// What this package asks of every usable device.
const (
	// PushBytes is the size of a dispatch's arguments.
	PushBytes = 128
	// MaxGroups is the most workgroups along one axis of a dispatch.
	MaxGroups = 65535
	// GroupSize is the largest workgroup that a shader may declare.
	GroupSize = 256
)

// Kind says what sort of hardware a device is.
type Kind string

// The kinds of device.
const (
	Discrete   Kind = "discrete GPU"
	Integrated Kind = "integrated GPU"
	Virtual    Kind = "virtual GPU"
	CPU        Kind = "CPU"
	Other      Kind = "other"
)

var kinds = map[uint32]Kind{
	physicalDeviceTypeOther:         Other,
	physicalDeviceTypeIntegratedGpu: Integrated,
	physicalDeviceTypeDiscreteGpu:   Discrete,
	physicalDeviceTypeVirtualGpu:    Virtual,
	physicalDeviceTypeCPU:           CPU,
}

// FloatModes lists the IEEE behaviour that a device promises for one width.
// Pipelines ask for all of it.
type FloatModes struct {
	KeepsSubnormals bool `json:"keeps_subnormals"`
	KeepsSpecials   bool `json:"keeps_specials"` // signed zeros, Inf and NaN
	RoundsToEven    bool `json:"rounds_to_even"`
}

// Info describes a physical device.
type Info struct {
	Index      int    `json:"index"`
	Name       string `json:"name"`
	Kind       Kind   `json:"kind"`
	Driver     string `json:"driver"`
	APIVersion string `json:"api_version"`
	VendorID   uint32 `json:"vendor_id"`
	DeviceID   uint32 `json:"device_id"`
	// Unusable says what the device lacks; it is empty for a usable one.
	Unusable string `json:"unusable,omitempty"`

	Float64      bool        `json:"float64"`
	Storage16    bool        `json:"storage16"`
	Modes32      FloatModes  `json:"float32_modes"`
	Modes64      FloatModes  `json:"float64_modes"`
	SubgroupSize int         `json:"subgroup_size"`
	Family       Family      `json:"amd_family,omitempty"`
	MatrixUnits  MatrixUnits `json:"matrix_units,omitzero"`

	// Memory is the size of the device's memory in bytes; [Device.Memory] tells how much of it can be had.
	// MaxAllocation is the most that one allocation can hold.
	Memory        int `json:"memory_bytes"`
	MaxAllocation int `json:"max_allocation_bytes"`
	SharedMemory  int `json:"shared_memory_bytes"`
	// ComputeUnits is 0 where the driver does not tell.
	ComputeUnits int `json:"compute_units,omitempty"`
	// MaxGroupSize is the most invocations in a workgroup.
	MaxGroupSize int `json:"-"`
}

// Adapter is a physical device that has not been opened.
type Adapter struct {
	Info
	instance       *Instance
	handle         uintptr
	queueFamily    uint32
	memory         physicalDeviceMemoryProperties
	maxAllocations int
	extensions     map[string]bool
	// clockBits is 0 if the queue has no timestamps.
	clockBits       uint32
	tickNanoseconds float64
	// slowSecondaries marks RADV before Mesa 23.1. On a compute queue it copies a secondary command
	// buffer at each use, with the CPU and out of uncached memory, which on a card lies across PCIe.
	slowSecondaries bool
	// trustsMatrices is false on a CPU and before RDNA 3, where drivers offer matrices without units for them, and for
	// other vendors' devices whose subgroups vary in size, where matrices may need another than the default.
	trustsMatrices bool
}

const vendorAMD = 0x1002

// featureChain is the features that we query and enable, linked for Vulkan.
type featureChain struct {
	core physicalDeviceFeatures2
	v11  physicalDeviceVulkan11Features
	v12  physicalDeviceVulkan12Features
}

func newFeatureChain(pins *runtime.Pinner) *featureChain {
	f := pin(pins, &featureChain{})
	f.core.sType, f.core.pNext = structureTypePhysicalDeviceFeatures2, unsafe.Pointer(&f.v11)
	f.v11.sType, f.v11.pNext = structureTypePhysicalDeviceVulkan11Features, unsafe.Pointer(&f.v12)
	f.v12.sType = structureTypePhysicalDeviceVulkan12Features
	return f
}

type propertyChain struct {
	core physicalDeviceProperties2
	v11  physicalDeviceVulkan11Properties
	v12  physicalDeviceVulkan12Properties
	v13  physicalDeviceVulkan13Properties
}

func newPropertyChain(pins *runtime.Pinner, apiVersion uint32) *propertyChain {
	p := pin(pins, &propertyChain{})
	p.core.sType, p.core.pNext = structureTypePhysicalDeviceProperties2, unsafe.Pointer(&p.v11)
	p.v11.sType, p.v11.pNext = structureTypePhysicalDeviceVulkan11Properties, unsafe.Pointer(&p.v12)
	p.v12.sType = structureTypePhysicalDeviceVulkan12Properties
	if apiVersion >= apiVersion13 {
		p.v13.sType, p.v12.pNext = structureTypePhysicalDeviceVulkan13Properties, unsafe.Pointer(&p.v13)
	}
	return p
}

func (in *Instance) describe(index int, handle uintptr) *Adapter {
	var basic physicalDeviceProperties
	in.fn.GetPhysicalDeviceProperties.call(handle, uintptr(unsafe.Pointer(&basic)))
	version := basic.apiVersion
	a := &Adapter{instance: in, handle: handle, Info: Info{
		Index:        index,
		Name:         goString(basic.deviceName[:]),
		Kind:         kinds[basic.deviceType],
		APIVersion:   fmt.Sprintf("%d.%d.%d", version>>22&0x7f, version>>12&0x3ff, version&0xfff),
		VendorID:     basic.vendorID,
		DeviceID:     basic.deviceID,
		SharedMemory: int(basic.limits.maxComputeSharedMemorySize),
		MaxGroupSize: int(min(basic.limits.maxComputeWorkGroupInvocations, basic.limits.maxComputeWorkGroupSize[0])),
	}}
	if version < apiVersion12 {
		a.Unusable = "lacks Vulkan 1.2"
		return a
	}

	var pins runtime.Pinner
	defer pins.Unpin()
	properties, features := newPropertyChain(&pins, version), newFeatureChain(&pins)
	in.fn.GetPhysicalDeviceProperties2.call(handle, uintptr(unsafe.Pointer(&properties.core)))
	in.fn.GetPhysicalDeviceFeatures2.call(handle, uintptr(unsafe.Pointer(&features.core)))
	in.fn.GetPhysicalDeviceMemoryProperties.call(handle, uintptr(unsafe.Pointer(&a.memory)))

	a.Driver = strings.TrimSpace(goString(properties.v12.driverName[:]) + " " + goString(properties.v12.driverInfo[:]))
	a.Float64 = features.core.features.shaderFloat64 != 0
	a.Storage16 = features.v11.storageBuffer16BitAccess != 0
	a.Modes32, a.Modes64 = floatModes(&properties.v12)
	a.SubgroupSize = int(properties.v11.subgroupSize)
	a.maxAllocations = int(basic.limits.maxMemoryAllocationCount)
	a.tickNanoseconds = float64(basic.limits.timestampPeriod)
	a.slowSecondaries = properties.v12.driverID == driverIDMesaRadv && basic.driverVersion < 23<<22|1<<12
	a.trustsMatrices = a.Kind != CPU && version >= apiVersion13 && properties.v13.minSubgroupSize == properties.v13.maxSubgroupSize
	if a.VendorID == vendorAMD {
		a.Family = amdFamily(properties, features)
		a.trustsMatrices = a.Family == RDNA3
	}
	a.measureMemory(properties)
	if lacks := a.shortcomings(properties, features); lacks != nil {
		a.Unusable = "lacks " + strings.Join(lacks, ", ")
	}
	return a
}

// countComputeUnits needs a vendor's extension.
func (a *Adapter) countComputeUnits() {
	var pins runtime.Pinner
	defer pins.Unpin()
	amd := pin(&pins, &physicalDeviceShaderCoreProperties2AMD{sType: structureTypePhysicalDeviceShaderCoreProperties2AMD})
	nvidia := pin(&pins, &physicalDeviceShaderSMBuiltinsPropertiesNV{sType: structureTypePhysicalDeviceShaderSMBuiltinsPropertiesNV})
	for extension, part := range map[string]unsafe.Pointer{"VK_AMD_shader_core_properties2": unsafe.Pointer(amd), "VK_NV_shader_sm_builtins": unsafe.Pointer(nvidia)} {
		if a.extensions[extension] && a.Unusable == "" {
			properties := pin(&pins, &physicalDeviceProperties2{sType: structureTypePhysicalDeviceProperties2, pNext: part})
			a.instance.fn.GetPhysicalDeviceProperties2.call(a.handle, uintptr(unsafe.Pointer(properties)))
		}
	}
	a.ComputeUnits = int(max(amd.activeComputeUnitCount, nvidia.shaderSMCount))
}

func floatModes(p *physicalDeviceVulkan12Properties) (f32, f64 FloatModes) {
	f32 = FloatModes{p.shaderDenormPreserveFloat32 != 0, p.shaderSignedZeroInfNanPreserveFloat32 != 0, p.shaderRoundingModeRTEFloat32 != 0}
	f64 = FloatModes{p.shaderDenormPreserveFloat64 != 0, p.shaderSignedZeroInfNanPreserveFloat64 != 0, p.shaderRoundingModeRTEFloat64 != 0}
	// Without independence a mode is set for every width or for none.
	if p.denormBehaviorIndependence == shaderFloatControlsIndependenceNone && f32.KeepsSubnormals != f64.KeepsSubnormals {
		f32.KeepsSubnormals, f64.KeepsSubnormals = false, false
	}
	if p.roundingModeIndependence == shaderFloatControlsIndependenceNone && f32.RoundsToEven != f64.RoundsToEven {
		f32.RoundsToEven, f64.RoundsToEven = false, false
	}
	return f32, f64
}

func (a *Adapter) measureMemory(p *propertyChain) {
	var largest uint64
	for _, heap := range a.deviceHeaps() {
		size := int(a.memory.memoryHeaps[heap].size)
		a.Memory += size
		largest = max(largest, uint64(size-reserveOf(size)))
	}
	if p.v13.maxBufferSize != 0 {
		largest = min(largest, p.v13.maxBufferSize)
	}
	a.MaxAllocation = int(min(largest, p.v11.maxMemoryAllocationSize)) &^ (Alignment - 1)
}

func (a *Adapter) shortcomings(p *propertyChain, f *featureChain) (lacks []string) {
	const shuffles = subgroupFeatureBasicBit | subgroupFeatureVoteBit | subgroupFeatureShuffleBit
	limits := &p.core.properties.limits
	need := func(has bool, what string) {
		if !has {
			lacks = append(lacks, what)
		}
	}
	need(a.chooseQueueFamily(), "a compute queue")
	need(f.v12.bufferDeviceAddress != 0, "buffer device addresses")
	need(f.v12.timelineSemaphore != 0, "timeline semaphores")
	need(f.core.features.shaderInt64 != 0, "64-bit integers")
	need(p.v11.subgroupSupportedStages&shaderStageComputeBit != 0 && p.v11.subgroupSupportedOperations&shuffles == shuffles, "subgroup votes and shuffles")
	need(min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]) >= GroupSize, "workgroups of 256")
	need(limits.maxPushConstantsSize >= PushBytes, "128 bytes of push constants")
	need(a.Memory > 0, "memory")
	return lacks
}

// chooseQueueFamily prefers a compute-only queue, where long work does not hold up the desktop.
func (a *Adapter) chooseQueueFamily() (found bool) {
	var families [16]queueFamilyProperties
	count := uint32(len(families))
	query := &a.instance.fn.GetPhysicalDeviceQueueFamilyProperties
	query.call(a.handle, uintptr(unsafe.Pointer(&count)), uintptr(unsafe.Pointer(&families)))
	for i, family := range families[:count] {
		if family.queueFlags&queueComputeBit == 0 {
			continue
		}
		a.queueFamily, a.clockBits, found = uint32(i), family.timestampValidBits, true
		if family.queueFlags&queueGraphicsBit == 0 {
			break
		}
	}
	return found
}
