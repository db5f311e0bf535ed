package vk

// Each name is the header's, without VK_ and underscores; the ABI test relies on that.
const (
	structureTypeApplicationInfo                                       = 0
	structureTypeInstanceCreateInfo                                    = 1
	structureTypeDeviceQueueCreateInfo                                 = 2
	structureTypeDeviceCreateInfo                                      = 3
	structureTypeSubmitInfo                                            = 4
	structureTypeMemoryAllocateInfo                                    = 5
	structureTypeSemaphoreCreateInfo                                   = 9
	structureTypeEventCreateInfo                                       = 10
	structureTypeQueryPoolCreateInfo                                   = 11
	structureTypeBufferCreateInfo                                      = 12
	structureTypeShaderModuleCreateInfo                                = 16
	structureTypePipelineShaderStageCreateInfo                         = 18
	structureTypeComputePipelineCreateInfo                             = 29
	structureTypePipelineLayoutCreateInfo                              = 30
	structureTypeCommandPoolCreateInfo                                 = 39
	structureTypeCommandBufferAllocateInfo                             = 40
	structureTypeCommandBufferInheritanceInfo                          = 41
	structureTypeCommandBufferBeginInfo                                = 42
	structureTypeMemoryBarrier                                         = 46
	structureTypePhysicalDeviceVulkan11Features                        = 49
	structureTypePhysicalDeviceVulkan11Properties                      = 50
	structureTypePhysicalDeviceVulkan12Features                        = 51
	structureTypePhysicalDeviceVulkan12Properties                      = 52
	structureTypePhysicalDeviceFeatures2                               = 1000059000
	structureTypePhysicalDeviceProperties2                             = 1000059001
	structureTypePhysicalDeviceMemoryProperties2                       = 1000059006
	structureTypeMemoryAllocateFlagsInfo                               = 1000060000
	structureTypeDebugUtilsMessengerCreateInfoExt                      = 1000128004
	structureTypeSemaphoreTypeCreateInfo                               = 1000207002
	structureTypeTimelineSemaphoreSubmitInfo                           = 1000207003
	structureTypeSemaphoreWaitInfo                                     = 1000207004
	structureTypePhysicalDeviceShaderSMBuiltinsPropertiesNV            = 1000154001
	structureTypePhysicalDeviceShaderCoreProperties2AMD                = 1000227000
	structureTypePhysicalDeviceMemoryBudgetPropertiesExt               = 1000237000
	structureTypeBufferDeviceAddressInfo                               = 1000244001
	structureTypeValidationFeaturesExt                                 = 1000247000
	structureTypePhysicalDevicePipelineExecutablePropertiesFeaturesKhr = 1000269000
	structureTypePipelineExecutableInfoKhr                             = 1000269003
	structureTypePipelineExecutableStatisticKhr                        = 1000269004
	structureTypePipelineExecutableInternalRepresentationKhr           = 1000269005
	structureTypePhysicalDeviceVulkan13Features                        = 53
	structureTypePhysicalDeviceVulkan13Properties                      = 54

	physicalDeviceTypeOther         = 0
	physicalDeviceTypeIntegratedGpu = 1
	physicalDeviceTypeDiscreteGpu   = 2
	physicalDeviceTypeVirtualGpu    = 3
	physicalDeviceTypeCPU           = 4

	driverIDMesaRadv = 3

	queueGraphicsBit = 0x1
	queueComputeBit  = 0x2

	subgroupFeatureBasicBit   = 0x1
	subgroupFeatureVoteBit    = 0x2
	subgroupFeatureShuffleBit = 0x10

	shaderFloatControlsIndependenceNone = 2

	memoryPropertyDeviceLocalBit  = 0x1
	memoryPropertyHostVisibleBit  = 0x2
	memoryPropertyHostCoherentBit = 0x4
	memoryPropertyHostCachedBit   = 0x8

	memoryAllocateDeviceAddressBit = 0x2

	bufferUsageTransferSrcBit         = 0x1
	bufferUsageTransferDstBit         = 0x2
	bufferUsageStorageBufferBit       = 0x20
	bufferUsageShaderDeviceAddressBit = 0x20000

	shaderStageComputeBit    = 0x20
	pipelineBindPointCompute = 1

	pipelineShaderStageCreateRequireFullSubgroupsBit   = 0x2
	pipelineCreateCaptureStatisticsBitKhr              = 0x40
	pipelineCreateCaptureInternalRepresentationsBitKhr = 0x80
	pipelineExecutableStatisticFormatUint64Khr         = 2

	pipelineStageComputeShaderBit = 0x800
	pipelineStageTransferBit      = 0x1000
	pipelineStageBottomOfPipeBit  = 0x2000
	pipelineStageHostBit          = 0x4000

	accessShaderReadBit    = 0x20
	accessShaderWriteBit   = 0x40
	accessTransferReadBit  = 0x800
	accessTransferWriteBit = 0x1000
	accessHostReadBit      = 0x2000

	commandPoolCreateResetCommandBufferBit = 0x2
	commandBufferLevelPrimary              = 0
	commandBufferLevelSecondary            = 1
	commandBufferUsageOneTimeSubmitBit     = 0x1
	commandBufferUsageSimultaneousUseBit   = 0x4

	semaphoreTypeTimeline = 1

	queryTypeTimestamp = 2
	queryResult64Bit   = 0x1

	eventSet   Result = 3
	eventReset Result = 4

	debugUtilsMessageSeverityWarningBitExt = 0x100
	debugUtilsMessageSeverityErrorBitExt   = 0x1000
	debugUtilsMessageTypeValidationBitExt  = 0x2

	validationFeatureEnableGpuAssistedExt               = 0
	validationFeatureEnableSynchronizationValidationExt = 4
)

// The results that this package tells apart.
const (
	Success                   Result = 0
	Timeout                   Result = 2
	Incomplete                Result = 5
	ErrorOutOfHostMemory      Result = -1
	ErrorOutOfDeviceMemory    Result = -2
	ErrorInitializationFailed Result = -3
	ErrorDeviceLost           Result = -4
	ErrorMemoryMapFailed      Result = -5
	ErrorLayerNotPresent      Result = -6
	ErrorExtensionNotPresent  Result = -7
	ErrorFeatureNotPresent    Result = -8
	ErrorIncompatibleDriver   Result = -9
	ErrorTooManyObjects       Result = -10
	ErrorUnknown              Result = -13
)
