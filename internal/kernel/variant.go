package kernel

import (
	"fmt"
	"strings"

	"github.com/vkblas/vkblas/spirv"
)

// Variant is one pipeline: a build of a shader with its specialization.
type Variant struct {
	Shader *spirv.Shader
	Type   string
	// Packed variants take 16-byte-aligned, unit-stride operands of whole packets only.
	Packed    bool
	Broadcast uint32
	// Flat packed variants take no tables and no third dimension.
	Flat bool
	// Solo packed variants give each problem of a reduction to one invocation, and have no tree.
	Solo bool
	// Guard is for devices that flush subnormals.
	Guard bool
}

// Variants lists every pipeline that a device with or without the guard can launch.
func Variants(guard bool) (variants []Variant) {
	for _, shader := range spirv.All {
		for _, typeName := range shader.Types {
			v := Variant{Shader: shader, Type: typeName, Guard: guard}
			variants = append(variants, v)
			for _, broadcast := range shader.Broadcasts {
				v.Packed, v.Broadcast = true, broadcast
				variants = append(variants, v)
				for _, special := range [...]Variant{v.flattened(), v.alone()} {
					if special != v {
						variants = append(variants, special)
					}
				}
			}
		}
	}
	return variants
}

func (v Variant) is16Bit() bool { return strings.HasSuffix(v.Type, "f16") }

// flattened returns v's flat form, if it has one. 16-bit types have too much arithmetic to gain by it.
func (v Variant) flattened() Variant {
	v.Flat = v.Packed && v.Shader.Light && !v.is16Bit()
	return v
}

// alone returns v's solo form, if it has one. Only a 16-bit gemv has so much to work out for so few bytes.
func (v Variant) alone() Variant {
	v.Solo = v.Packed && isGemv(v.Shader) && v.is16Bit()
	return v
}

func isGemv(s *spirv.Shader) bool { return s == spirv.GemvN || s == spirv.GemvT }

func (v Variant) String() string {
	kind := "general"
	switch {
	case v.Flat:
		kind = "flat"
	case v.Solo:
		kind = "solo"
	case v.Packed:
		kind = "packed"
	}
	name := v.Shader.Name + "/" + v.Type + "/" + kind
	if v.Broadcast != 0 {
		name += fmt.Sprintf("%03b", v.Broadcast)
	}
	if v.Guard {
		name += "/guard"
	}
	return name
}

// Constants returns the specialization constants, in the order of shaders/common.glsl.
func (v Variant) Constants(subgroupSize int) []uint32 {
	// AMD turns shuffles by a constant below 32 into cheap swizzles. Under the
	// guard each copy of a tree level would carry the slow path with it.
	unrolledLanes := min(subgroupSize, 32)
	if v.Guard {
		unrolledLanes = 1
	}
	const on = uint32(1)
	return []uint32{bit(v.Guard, on), bit(v.Packed, on), v.Broadcast, uint32(unrolledLanes), uint32(v.units()), bit(v.Flat, on), bit(v.Solo, on)}
}

// units is how many packets, or single elements, an elementwise invocation takes.
// More wide elements would leave GFX8 and GFX9 short of registers.
func (v Variant) units() int {
	switch {
	case !v.Packed && v.Type == "c128":
		return 1
	case v.Packed || v.Type == "f64" || v.Type == "c64":
		return 2
	default:
		return 4
	}
}
