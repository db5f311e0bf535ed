package vk

import (
	"runtime"
	"unsafe"
)

// logicalDevice is a VkDevice with its function table and the one pipeline
// layout that all shaders share.
type logicalDevice struct {
	adapter *Adapter
	handle  uintptr
	layout  uint64
	fn      struct {
		DestroyDevice, GetDeviceQueue, DeviceWaitIdle, QueueSubmit,
		CreateBuffer, DestroyBuffer, GetBufferMemoryRequirements, GetBufferDeviceAddress,
		AllocateMemory, FreeMemory, BindBufferMemory, MapMemory,
		CreateShaderModule, DestroyShaderModule, CreatePipelineLayout, DestroyPipelineLayout,
		CreateComputePipelines, DestroyPipeline,
		CreateCommandPool, DestroyCommandPool, AllocateCommandBuffers, FreeCommandBuffers,
		BeginCommandBuffer, EndCommandBuffer,
		CmdBindPipeline, CmdPushConstants, CmdDispatch, CmdCopyBuffer, CmdFillBuffer,
		CmdPipelineBarrier, CmdExecuteCommands,
		CreateSemaphore, DestroySemaphore, GetSemaphoreCounterValue, WaitSemaphores,
		CreateEvent, DestroyEvent, CmdSetEvent, GetEventStatus, ResetEvent,
		CreateQueryPool, DestroyQueryPool, CmdResetQueryPool, CmdWriteTimestamp, GetQueryPoolResults,
		GetPipelineExecutableStatisticsKHR, GetPipelineExecutableInternalRepresentationsKHR proc
	}
}

func vkBool(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// openLogical creates the device; with inspect, its pipelines can report their code.
func (a *Adapter) openLogical(inspect bool) (*logicalDevice, error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	features := newFeatureChain(&pins)
	features.core.features.shaderInt64 = 1
	features.core.features.shaderFloat64 = vkBool(a.Float64)
	features.v11.storageBuffer16BitAccess = vkBool(a.Storage16)
	features.v12.bufferDeviceAddress = 1
	features.v12.timelineSemaphore = 1
	priority := float32(0.5)
	info := deviceCreateInfo{
		sType:                structureTypeDeviceCreateInfo,
		pNext:                unsafe.Pointer(&features.core),
		queueCreateInfoCount: 1,
		pQueueCreateInfos: pin(&pins, &deviceQueueCreateInfo{
			sType:            structureTypeDeviceQueueCreateInfo,
			queueFamilyIndex: a.queueFamily,
			queueCount:       1,
			pQueuePriorities: pin(&pins, &priority),
		}),
	}
	extensions := a.enableMatrixUnits(&pins, features)
	if inspect {
		extensions = append(extensions, "VK_KHR_pipeline_executable_properties")
		features.v12.pNext = unsafe.Pointer(pin(&pins, &physicalDevicePipelineExecutablePropertiesFeaturesKHR{
			sType:                  structureTypePhysicalDevicePipelineExecutablePropertiesFeaturesKhr,
			pNext:                  features.v12.pNext,
			pipelineExecutableInfo: 1,
		}))
	}
	info.enabledExtensionCount, info.ppEnabledExtensionNames = uint32(len(extensions)), pinStrings(&pins, extensions...)
	handle, err := create(&a.instance.fn.CreateDevice, a.handle, &info)
	if err != nil {
		return nil, err
	}

	l := &logicalDevice{adapter: a, handle: uintptr(handle)}
	err = bind(&l.fn, &a.instance.fn.GetDeviceProcAddr, l.handle, a.instance.options)
	if err == nil {
		l.layout, err = create(&l.fn.CreatePipelineLayout, l.handle, &pipelineLayoutCreateInfo{
			sType:                  structureTypePipelineLayoutCreateInfo,
			pushConstantRangeCount: 1,
			pPushConstantRanges:    pin(&pins, &pushConstantRange{stageFlags: shaderStageComputeBit, size: PushBytes}),
		})
	}
	if err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

// destroy calls an entry point of the shape (device, object, allocator), unless the object is 0.
func (l *logicalDevice) destroy(p *proc, object uint64) {
	if object != 0 {
		p.call(l.handle, uintptr(object), 0)
	}
}

func (l *logicalDevice) close() {
	l.destroy(&l.fn.DestroyPipelineLayout, l.layout)
	if l.fn.DestroyDevice.address != 0 {
		l.fn.DestroyDevice.call(l.handle, 0)
	}
}
