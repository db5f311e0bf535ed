package vk

import (
	"runtime"
	"unsafe"
)

// MatrixShape is the M × N × K product that a subgroup does at once. It is zero where there is none.
type MatrixShape [3]int

// MatrixUnits is what a device offers through VK_KHR_cooperative_matrix: 16-bit inputs summed in f32, and i8 in i32.
type MatrixUnits struct {
	F16  MatrixShape `json:"f16,omitzero"`
	BF16 MatrixShape `json:"bf16,omitzero"`
	I8   MatrixShape `json:"i8,omitzero"`
}

const (
	matrixExtension   = "VK_KHR_cooperative_matrix"
	bfloat16Extension = "VK_KHR_shader_bfloat16"
)

// matrixFeatures continues a featureChain with what matrix units need.
type matrixFeatures struct {
	v13      physicalDeviceVulkan13Features
	matrix   physicalDeviceCooperativeMatrixFeaturesKHR
	bfloat16 physicalDeviceShaderBfloat16FeaturesKHR
}

func (f *featureChain) withMatrices(pins *runtime.Pinner, bfloat16 bool) *matrixFeatures {
	m := pin(pins, &matrixFeatures{})
	m.v13.sType, m.v13.pNext = structureTypePhysicalDeviceVulkan13Features, unsafe.Pointer(&m.matrix)
	m.matrix.sType = structureTypePhysicalDeviceCooperativeMatrixFeaturesKhr
	if bfloat16 {
		m.bfloat16.sType, m.matrix.pNext = structureTypePhysicalDeviceShaderBfloat16FeaturesKhr, unsafe.Pointer(&m.bfloat16)
	}
	f.v12.pNext = unsafe.Pointer(m)
	return m
}

// findMatrixUnits fills in a.MatrixUnits.
func (a *Adapter) findMatrixUnits() error {
	fn := &a.instance.fn
	if !a.trustsMatrices || !a.extensions[matrixExtension] || fn.GetPhysicalDeviceCooperativeMatrixPropertiesKHR.address == 0 {
		return nil
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	f := newFeatureChain(&pins)
	m := f.withMatrices(&pins, a.extensions[bfloat16Extension])
	fn.GetPhysicalDeviceFeatures2.call(a.handle, uintptr(unsafe.Pointer(&f.core)))
	if m.matrix.cooperativeMatrix&m.v13.computeFullSubgroups&f.v12.vulkanMemoryModel&f.v12.vulkanMemoryModelDeviceScope&
		f.v12.shaderFloat16&f.v12.shaderInt8 == 0 {
		return nil
	}

	var offers [128]cooperativeMatrixPropertiesKHR
	for i := range offers {
		offers[i].sType = structureTypeCooperativeMatrixPropertiesKhr
	}
	count := uint32(len(offers))
	err := fn.GetPhysicalDeviceCooperativeMatrixPropertiesKHR.try(a.handle, uintptr(unsafe.Pointer(&count)), uintptr(unsafe.Pointer(&offers)))
	if err != nil && resultOf(err) != Incomplete {
		return err
	}
	a.MatrixUnits.F16 = largestShape(offers[:count], componentTypeFloat16Khr, componentTypeFloat32Khr)
	a.MatrixUnits.I8 = largestShape(offers[:count], componentTypeSint8Khr, componentTypeSint32Khr)
	if m.bfloat16.shaderBFloat16Type&m.bfloat16.shaderBFloat16CooperativeMatrix != 0 {
		a.MatrixUnits.BF16 = largestShape(offers[:count], componentTypeBfloat16Khr, componentTypeFloat32Khr)
	}
	return nil
}

func largestShape(offers []cooperativeMatrixPropertiesKHR, input, sum uint32) (best MatrixShape) {
	for _, o := range offers {
		shape := MatrixShape{int(o.MSize), int(o.NSize), int(o.KSize)}
		if o.AType == input && o.BType == input && o.CType == sum && o.ResultType == sum && o.saturatingAccumulation == 0 &&
			o.scope == scopeSubgroupKhr && shape[0]*shape[1]*shape[2] > best[0]*best[1]*best[2] {
			best = shape
		}
	}
	return best
}

// enableMatrixUnits adds the features that the device's matrix units need, and returns their extensions.
func (a *Adapter) enableMatrixUnits(pins *runtime.Pinner, f *featureChain) []string {
	if a.MatrixUnits == (MatrixUnits{}) {
		return nil
	}
	bfloat16 := a.MatrixUnits.BF16 != MatrixShape{}
	m := f.withMatrices(pins, bfloat16)
	f.v12.shaderFloat16, f.v12.shaderInt8, f.v12.vulkanMemoryModel, f.v12.vulkanMemoryModelDeviceScope = 1, 1, 1, 1
	m.v13.computeFullSubgroups, m.matrix.cooperativeMatrix = 1, 1
	if !bfloat16 {
		return []string{matrixExtension}
	}
	m.bfloat16.shaderBFloat16Type, m.bfloat16.shaderBFloat16CooperativeMatrix = 1, 1
	return []string{matrixExtension, bfloat16Extension}
}
