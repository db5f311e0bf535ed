package kernel

import (
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// ElementwiseKernel fills in shaders/skeleton/elementwise.glsl.
type ElementwiseKernel struct {
	*Kernel
	// broadcasts lists the sets of operands, a bit each, that its packed variants can take as one element repeated.
	broadcasts []int
	// light kernels have so little arithmetic that a flat variant pays. 16-bit types have too much.
	light bool
	// countsBatches kernels are told their first batch, in place of a second scalar.
	countsBatches bool
	loadsNothing  bool
	// slices says that its blocks have several dimensions, so that a sliced variant pays.
	slices bool
}

// movedTypes are the builds that [Moved] chooses from.
var movedTypes = append([]string{"f16"}, classicTypes...)

var light = ElementwiseKernel{light: true, broadcasts: []int{0}}

// The kernels of Elementwise.
var (
	Axpy      = light.define(Kernel{Name: "axpy", Types: everyType})
	Axpby     = light.define(Kernel{Name: "axpby", Types: everyType})
	Scal      = light.define(Kernel{Name: "scal", Types: everyType})
	Copy      = light.define(Kernel{Name: "copy", Types: movedTypes})
	Swap      = light.define(Kernel{Name: "swap", Types: movedTypes})
	Rot       = light.define(Kernel{Name: "rot", Types: everyType})
	Rotm      = ElementwiseKernel{light: true, broadcasts: []int{0b100}}.define(Kernel{Name: "rotm", Types: realTypes})
	Dgmm      = ElementwiseKernel{light: true, slices: true, broadcasts: []int{0, 0b10}}.define(Kernel{Name: "dgmm", Types: everyType})
	Ger       = ElementwiseKernel{light: true, broadcasts: []int{0b10}}.define(Kernel{Name: "ger", Types: classicTypes})
	DivOrZero = ElementwiseKernel{broadcasts: []int{0, 0b01, 0b10}}.define(Kernel{Name: "div_or_zero", Types: classicTypes})
	Scan      = ElementwiseKernel{countsBatches: true}.define(Kernel{Name: "scan", Types: everyType})
)

// The places of two of the skeleton's constants.
const packedAt, unitsAt = 0, 3

func (e ElementwiseKernel) define(k Kernel) *ElementwiseKernel {
	k.constants = []string{"packed", "broadcast", "flat", "units", "sliced"}
	k.unrolls = e.slices
	k.variants = func(t *target, v Variant) []Variant {
		all := []Variant{e.general(v)}
		if e.slices && v.is16Bit() {
			all = append(all, e.sliced(v))
		}
		for _, broadcast := range e.broadcasts {
			all = append(all, e.packed(t, v, broadcast, false), e.packed(t, v, broadcast, true))
		}
		return slices.Compact(all)
	}
	k.limits = func(v Variant) Limits {
		return Limits{Waves: streamingWaves, LoadsInFlight: 2 * int(v.values[packedAt]) * oneIf(!e.loadsNothing)}
	}
	e.Kernel = define(k)
	return &e
}

// general takes any layout, an element for each unit. More wide ones would leave GFX8 and GFX9 short of registers.
func (*ElementwiseKernel) general(v Variant) Variant {
	units := 4
	switch v.Type {
	case "c128":
		units = 1
	case "f64", "c64":
		units = 2
	}
	return v.with(0, 0, 0, units)
}

// sliceCount is how many elements an invocation of a sliced variant takes.
const sliceCount = 8

// sliced takes any layout of 16-bit elements. The general variant spends longer on their addresses than memory does on them.
func (*ElementwiseKernel) sliced(v Variant) Variant { return v.with(0, 0, 0, sliceCount, 1) }

// packed takes aligned operands of whole packets at unit stride; if flat, with no tables and no third dimension.
func (e *ElementwiseKernel) packed(t *target, v Variant, broadcast int, flat bool) Variant {
	// Beside an f64 division, Polaris has no time left for the addresses of a third dimension.
	pays := e.light && !v.is16Bit() || t.Family == vk.Polaris && v.isDouble() && broadcast == 0
	return v.with(1, broadcast, oneIf(flat && pays), 2)
}

// Moved is the build for t of a kernel that only moves or compares bits.
func Moved(t dtype.Type) dtype.Type {
	if t == dtype.BF16 {
		return dtype.F16
	}
	return t
}
