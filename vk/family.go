package vk

// Family is a group of AMD's generations that want the same code. It is empty for any other device.
type Family string

// The families.
const (
	// Polaris is GFX8. Its one full-rate multiply-add flushes subnormals.
	Polaris Family = "GCN 3-4"
	Vega    Family = "GCN 5"
	RDNA    Family = "RDNA 1-2"
	// RDNA3 includes what came after.
	RDNA3 Family = "RDNA 3+"
)

// amdFamily goes by what each generation added, since device numbers follow no rule.
func amdFamily(p *propertyChain, f *featureChain) Family {
	switch {
	case p.v13.integerDotProduct4x8BitPackedMixedSignednessAccelerated != 0:
		return RDNA3
	case p.v13.minSubgroupSize == 32:
		return RDNA
	case f.v12.shaderFloat16 != 0:
		return Vega
	default:
		return Polaris
	}
}
