package vk

import "unsafe"

// What mirrors parts of the header that are newer than some distributions' copy, as structs.go and constants.go do for the rest.
const (
	structureTypePhysicalDeviceShaderBfloat16FeaturesKhr    = 1000141000
	structureTypePhysicalDeviceCooperativeMatrixFeaturesKhr = 1000506000
	structureTypeCooperativeMatrixPropertiesKhr             = 1000506001

	componentTypeFloat16Khr  = 0
	componentTypeFloat32Khr  = 1
	componentTypeSint8Khr    = 3
	componentTypeSint32Khr   = 5
	componentTypeBfloat16Khr = 1000141000
	scopeSubgroupKhr         = 3
)

type physicalDeviceCooperativeMatrixFeaturesKHR struct {
	sType             uint32
	pNext             unsafe.Pointer
	cooperativeMatrix uint32
	_                 uint32
}

type physicalDeviceShaderBfloat16FeaturesKHR struct {
	sType                           uint32
	pNext                           unsafe.Pointer
	shaderBFloat16Type              uint32
	_                               uint32
	shaderBFloat16CooperativeMatrix uint32
}

type cooperativeMatrixPropertiesKHR struct {
	sType                           uint32
	_                               uintptr
	MSize, NSize, KSize             uint32
	AType, BType, CType, ResultType uint32
	saturatingAccumulation          uint32
	scope                           uint32
}
