package vk

import (
	"runtime"
	"unsafe"
)

// Pipeline is a compiled compute shader. It lives until its device is closed.
type Pipeline struct{ handle uint64 }

// NewPipeline compiles the entry point "main" of a SPIR-V 1.5 module.
// constants[i] is the value of specialization constant i. The module takes
// PushBytes of push constants and no descriptors. It runs with every IEEE mode
// that the device's Info promises.
func (d *Device) NewPipeline(spirv []byte, constants ...uint32) (Pipeline, error) {
	if err := d.enter(); err != nil {
		return Pipeline{}, err
	}
	defer d.users.Done()
	handle, err := d.compile(spirv, constants, 0)

	d.mu.Lock()
	defer d.mu.Unlock()
	if err != nil {
		return Pipeline{}, d.note(err)
	}
	d.pipelines = append(d.pipelines, handle)
	return Pipeline{handle}, nil
}

// enter keeps Close from releasing the device until d.users.Done.
func (d *Device) enter() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.failure == nil {
		d.users.Add(1)
	}
	return d.failure
}

func (l *logicalDevice) compile(spirv []byte, constants []uint32, flags uint32) (uint64, error) {
	words, err := withFloatModes(spirv, l.adapter.Modes32, l.adapter.Modes64)
	if err != nil {
		return 0, err
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	module, err := create(&l.fn.CreateShaderModule, l.handle, &shaderModuleCreateInfo{
		sType:    structureTypeShaderModuleCreateInfo,
		codeSize: uintptr(4 * len(words)),
		pCode:    pin(&pins, &words[0]),
	})
	if err != nil {
		return 0, err
	}
	defer l.destroy(&l.fn.DestroyShaderModule, module)

	info := computePipelineCreateInfo{
		sType:  structureTypeComputePipelineCreateInfo,
		flags:  flags,
		layout: l.layout,
		stage: pipelineShaderStageCreateInfo{
			sType:               structureTypePipelineShaderStageCreateInfo,
			stage:               shaderStageComputeBit,
			module:              module,
			pName:               pin(&pins, cString("main")),
			pSpecializationInfo: specialize(&pins, constants),
		},
	}
	var pipeline uint64
	err = l.fn.CreateComputePipelines.try(l.handle, 0, 1, uintptr(unsafe.Pointer(&info)), 0, uintptr(unsafe.Pointer(&pipeline)))
	return pipeline, err
}

func specialize(pins *runtime.Pinner, constants []uint32) *specializationInfo {
	if len(constants) == 0 {
		return nil
	}
	entries := make([]specializationMapEntry, len(constants))
	for i := range entries {
		entries[i] = specializationMapEntry{constantID: uint32(i), offset: uint32(4 * i), size: 4}
	}
	return pin(pins, &specializationInfo{
		mapEntryCount: uint32(len(entries)),
		pMapEntries:   pin(pins, &entries[0]),
		dataSize:      uintptr(4 * len(constants)),
		pData:         pin(pins, &constants[0]),
	})
}
