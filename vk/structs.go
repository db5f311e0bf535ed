package vk

import "unsafe"

// These mirror the header's structs, with its names less the Vk prefix. Fields
// that we never touch are blank. The ABI test compares every size and offset.

type applicationInfo struct {
	sType            uint32
	_                uintptr
	pApplicationName *byte
	_                uint32
	_                uintptr
	_                uint32
	apiVersion       uint32
}

type instanceCreateInfo struct {
	sType                   uint32
	pNext                   unsafe.Pointer
	_                       uint32
	pApplicationInfo        *applicationInfo
	enabledLayerCount       uint32
	ppEnabledLayerNames     **byte
	enabledExtensionCount   uint32
	ppEnabledExtensionNames **byte
}

type validationFeaturesEXT struct {
	sType                         uint32
	_                             uintptr
	enabledValidationFeatureCount uint32
	pEnabledValidationFeatures    *uint32
	_                             uint32
	_                             uintptr
}

type debugUtilsMessengerCreateInfoEXT struct {
	sType           uint32
	_               uintptr
	_               uint32
	messageSeverity uint32
	messageType     uint32
	pfnUserCallback uintptr
	_               uintptr
}

type debugUtilsMessengerCallbackDataEXT struct {
	_        [5]uint64
	pMessage *byte
	_        [6]uint64
}

type physicalDeviceLimits struct {
	_                              [4]uint64
	maxPushConstantsSize           uint32
	maxMemoryAllocationCount       uint32
	_                              [44]uint32
	maxComputeSharedMemorySize     uint32
	_                              [3]uint32
	maxComputeWorkGroupInvocations uint32
	maxComputeWorkGroupSize        [3]uint32
	_                              [44]uint32
	timestampPeriod                float32
	_                              [19]uint32
}

type physicalDeviceProperties struct {
	apiVersion    uint32
	driverVersion uint32
	vendorID      uint32
	deviceID      uint32
	deviceType    uint32
	deviceName    [256]byte
	_             [16]byte
	limits        physicalDeviceLimits
	_             [5]uint32
}

type physicalDeviceProperties2 struct {
	sType      uint32
	pNext      unsafe.Pointer
	properties physicalDeviceProperties
}

type physicalDeviceVulkan11Properties struct {
	sType                       uint32
	pNext                       unsafe.Pointer
	_                           [12]uint32
	subgroupSize                uint32
	subgroupSupportedStages     uint32
	subgroupSupportedOperations uint32
	_                           [6]uint32
	maxMemoryAllocationSize     uint64
}

type physicalDeviceVulkan12Properties struct {
	sType                                 uint32
	pNext                                 unsafe.Pointer
	driverID                              uint32
	driverName                            [256]byte
	driverInfo                            [256]byte
	_                                     uint32
	denormBehaviorIndependence            uint32
	roundingModeIndependence              uint32
	_                                     uint32
	shaderSignedZeroInfNanPreserveFloat32 uint32
	shaderSignedZeroInfNanPreserveFloat64 uint32
	_                                     uint32
	shaderDenormPreserveFloat32           uint32
	shaderDenormPreserveFloat64           uint32
	_                                     [4]uint32
	shaderRoundingModeRTEFloat32          uint32
	shaderRoundingModeRTEFloat64          uint32
	_                                     [36]uint32
}

type physicalDeviceVulkan13Properties struct {
	sType                                                   uint32
	_                                                       uintptr
	minSubgroupSize, maxSubgroupSize                        uint32
	_                                                       [13]uint32
	integerDotProduct4x8BitPackedMixedSignednessAccelerated uint32
	_                                                       [24]uint32
	_                                                       [4]uint64
	maxBufferSize                                           uint64
}

type physicalDeviceFeatures struct {
	_             [39]uint32
	shaderFloat64 uint32
	shaderInt64   uint32
	_             [14]uint32
}

type physicalDeviceFeatures2 struct {
	sType    uint32
	pNext    unsafe.Pointer
	features physicalDeviceFeatures
}

type physicalDeviceVulkan11Features struct {
	sType                    uint32
	pNext                    unsafe.Pointer
	storageBuffer16BitAccess uint32
	_                        [11]uint32
}

type physicalDeviceVulkan12Features struct {
	sType                                           uint32
	pNext                                           unsafe.Pointer
	_                                               [7]uint32
	shaderFloat16, shaderInt8                       uint32
	_                                               [28]uint32
	timelineSemaphore                               uint32
	bufferDeviceAddress                             uint32
	_                                               [2]uint32
	vulkanMemoryModel, vulkanMemoryModelDeviceScope uint32
	_                                               [4]uint32
}

type physicalDeviceVulkan13Features struct {
	sType                uint32
	pNext                unsafe.Pointer
	_                    [8]uint32
	computeFullSubgroups uint32
	_                    [6]uint32
}

type physicalDevicePipelineExecutablePropertiesFeaturesKHR struct {
	sType                  uint32
	pNext                  unsafe.Pointer
	pipelineExecutableInfo uint32
}

type queueFamilyProperties struct {
	queueFlags         uint32
	_                  uint32
	timestampValidBits uint32
	_                  [3]uint32
}

type memoryType struct {
	propertyFlags uint32
	heapIndex     uint32
}

type memoryHeap struct {
	size uint64
	_    uint32
}

type physicalDeviceMemoryProperties struct {
	memoryTypeCount uint32
	memoryTypes     [32]memoryType
	_               uint32
	memoryHeaps     [16]memoryHeap
}

type physicalDeviceMemoryProperties2 struct {
	sType uint32
	pNext unsafe.Pointer
	_     physicalDeviceMemoryProperties
}

type physicalDeviceShaderSMBuiltinsPropertiesNV struct {
	sType         uint32
	_             uintptr
	shaderSMCount uint32
	_             uint32
}

type physicalDeviceShaderCoreProperties2AMD struct {
	sType                  uint32
	_                      uintptr
	_                      uint32
	activeComputeUnitCount uint32
}

type physicalDeviceMemoryBudgetPropertiesEXT struct {
	sType      uint32
	_          uintptr
	heapBudget [16]uint64
	heapUsage  [16]uint64
}

type extensionProperties struct {
	extensionName [256]byte
	_             uint32
}

type deviceQueueCreateInfo struct {
	sType            uint32
	_                uintptr
	_                uint32
	queueFamilyIndex uint32
	queueCount       uint32
	pQueuePriorities *float32
}

type deviceCreateInfo struct {
	sType                   uint32
	pNext                   unsafe.Pointer
	_                       uint32
	queueCreateInfoCount    uint32
	pQueueCreateInfos       *deviceQueueCreateInfo
	_                       [2]uintptr
	enabledExtensionCount   uint32
	ppEnabledExtensionNames **byte
	_                       uintptr
}

type bufferCreateInfo struct {
	sType uint32
	_     [2]uintptr
	size  uint64
	usage uint32
	_     [2]uintptr
}

type memoryRequirements struct {
	size           uint64
	_              uint64
	memoryTypeBits uint32
}

type memoryAllocateFlagsInfo struct {
	sType uint32
	_     uintptr
	flags uint32
	_     uint32
}

type memoryAllocateInfo struct {
	sType           uint32
	pNext           unsafe.Pointer
	allocationSize  uint64
	memoryTypeIndex uint32
}

type bufferDeviceAddressInfo struct {
	sType  uint32
	_      uintptr
	buffer uint64
}

type shaderModuleCreateInfo struct {
	sType    uint32
	_        [2]uintptr
	codeSize uintptr
	pCode    *uint32
}

type pushConstantRange struct {
	stageFlags uint32
	_          uint32
	size       uint32
}

type pipelineLayoutCreateInfo struct {
	sType                  uint32
	_                      [3]uintptr
	pushConstantRangeCount uint32
	pPushConstantRanges    *pushConstantRange
}

type specializationMapEntry struct {
	constantID uint32
	offset     uint32
	size       uintptr
}

type specializationInfo struct {
	mapEntryCount uint32
	pMapEntries   *specializationMapEntry
	dataSize      uintptr
	pData         *uint32
}

type pipelineShaderStageCreateInfo struct {
	sType               uint32
	_                   uintptr
	flags               uint32
	stage               uint32
	module              uint64
	pName               *byte
	pSpecializationInfo *specializationInfo
}

type computePipelineCreateInfo struct {
	sType  uint32
	_      uintptr
	flags  uint32
	stage  pipelineShaderStageCreateInfo
	layout uint64
	_      [2]uint64
}

type pipelineExecutableInfoKHR struct {
	sType    uint32
	_        uintptr
	pipeline uint64
	_        uint32
}

type pipelineExecutableStatisticKHR struct {
	sType  uint32
	_      uintptr
	name   [256]byte
	_      [256]byte
	format uint32
	value  uint64
}

type pipelineExecutableInternalRepresentationKHR struct {
	sType    uint32
	_        uintptr
	name     [256]byte
	_        [256]byte
	_        uint32
	dataSize uintptr
	pData    *byte
}

type commandPoolCreateInfo struct {
	sType            uint32
	_                uintptr
	flags            uint32
	queueFamilyIndex uint32
}

type commandBufferAllocateInfo struct {
	sType              uint32
	_                  uintptr
	commandPool        uint64
	level              uint32
	commandBufferCount uint32
}

type commandBufferInheritanceInfo struct {
	sType uint32
	_     [6]uint64
}

type commandBufferBeginInfo struct {
	sType            uint32
	_                uintptr
	flags            uint32
	pInheritanceInfo *commandBufferInheritanceInfo
}

type memoryBarrier struct {
	sType         uint32
	_             uintptr
	srcAccessMask uint32
	dstAccessMask uint32
}

type bufferCopy struct {
	srcOffset uint64
	dstOffset uint64
	size      uint64
}

type semaphoreTypeCreateInfo struct {
	sType         uint32
	_             uintptr
	semaphoreType uint32
	_             uint64
}

type semaphoreCreateInfo struct {
	sType uint32
	pNext unsafe.Pointer
	_     uint32
}

type eventCreateInfo struct {
	sType uint32
	_     [2]uintptr
}

type queryPoolCreateInfo struct {
	sType      uint32
	_          uintptr
	_          uint32
	queryType  uint32
	queryCount uint32
	_          uint32
}

type semaphoreWaitInfo struct {
	sType          uint32
	_              uintptr
	_              uint32
	semaphoreCount uint32
	pSemaphores    *uint64
	pValues        *uint64
}

type timelineSemaphoreSubmitInfo struct {
	sType                     uint32
	_                         [3]uintptr
	signalSemaphoreValueCount uint32
	pSignalSemaphoreValues    *uint64
}

type submitInfo struct {
	sType                uint32
	pNext                unsafe.Pointer
	_                    [3]uintptr
	commandBufferCount   uint32
	pCommandBuffers      *uintptr
	signalSemaphoreCount uint32
	pSignalSemaphores    *uint64
}
