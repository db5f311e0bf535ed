package vk

import (
	"runtime"
	"unsafe"
)

// Pipeline is a compiled compute shader. It lives until its device is closed.
type Pipeline struct{ handle uint64 }

// Shader is a SPIR-V 1.5 module with the entry point "main", which takes PushBytes of push constants and no descriptors.
type Shader struct {
	Code []byte
	// Constants[i] is the value of specialization constant i.
	Constants []uint32
	// MayFlush32 lets the device flush f32 subnormals, though it could keep them.
	MayFlush32 bool
	// UsesMatrixUnits asks for full subgroups of the device's SubgroupSize.
	UsesMatrixUnits bool
}

// NewPipeline compiles a Shader that has only code and constants.
func (d *Device) NewPipeline(spirv []byte, constants ...uint32) (Pipeline, error) {
	return d.Compile(Shader{Code: spirv, Constants: constants})
}

// Compile makes a shader's pipeline. Unless the shader says otherwise, it runs with every IEEE mode that the device's Info promises.
func (d *Device) Compile(shader Shader) (Pipeline, error) {
	if err := d.enter(); err != nil {
		return Pipeline{}, err
	}
	defer d.users.Done()
	handle, err := d.compile(shader, 0)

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

func (l *logicalDevice) compile(shader Shader, flags uint32) (uint64, error) {
	modes32 := l.adapter.Modes32
	modes32.KeepsSubnormals = modes32.KeepsSubnormals && !shader.MayFlush32
	words, err := withFloatModes(shader.Code, modes32, l.adapter.Modes64)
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
			flags:               vkBool(shader.UsesMatrixUnits) * pipelineShaderStageCreateRequireFullSubgroupsBit,
			stage:               shaderStageComputeBit,
			module:              module,
			pName:               pin(&pins, cString("main")),
			pSpecializationInfo: specialize(&pins, shader.Constants),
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
