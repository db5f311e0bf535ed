package kernel

import (
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
)

// ReductionKernel fills in shaders/skeleton/reduce.glsl.
type ReductionKernel struct {
	*Kernel
	leaves leafKind
	// partialBytes is the size of the shader's Acc struct for each row, given the type that it computes in.
	partialBytes func(compute dtype.Type) int
	// readsY says that Y is read in packets, beside X.
	readsY bool
	// indexed kernels are told where along the vector a dispatch starts, in place of scalars.
	indexed bool
}

// leafKind is the file of shaders/skeleton that loads a kernel's leaves. It decides the order, too.
type leafKind int

const (
	ofVectors leafKind = iota
	ofColumns
	ofRows
)

// widenedF32 is the build that sums f32 in f64.
const widenedF32 = "f32wide"

// The kernels of Reduction.
var (
	Dot    = ReductionKernel{partialBytes: twoElements, readsY: true}.define("dot", append([]string{widenedF32}, everyType...))
	Nrm2   = ReductionKernel{partialBytes: reals(3, 0)}.define("nrm2", everyType)
	Asum   = ReductionKernel{partialBytes: reals(2, 0)}.define("asum", classicTypes)
	Amax   = ReductionKernel{partialBytes: reals(1, 0)}.define("amax", classicTypes)
	Iamax  = ReductionKernel{partialBytes: reals(2, 8), indexed: true}.define("iamax", classicTypes)
	Argmax = ReductionKernel{partialBytes: reals(2, 8), indexed: true}.define("argmax", realTypes)
	GemvN  = ReductionKernel{partialBytes: twoElements, leaves: ofRows}.define("gemv_n", everyType)
	GemvT  = ReductionKernel{partialBytes: twoElements, leaves: ofColumns, readsY: true}.define("gemv_t", everyType)
)

// Signed makes Asum add up real elements as they are. It has the bit of a flag that Asum has no use for.
const Signed = Conjugate

func twoElements(t dtype.Type) int { return 2 * t.Size() }

func reals(count, indexBytes int) func(dtype.Type) int {
	return func(t dtype.Type) int { return indexBytes + count*t.Real().Size() }
}

func (r ReductionKernel) define(name string, types []string) *ReductionKernel {
	r.Kernel = define(Kernel{
		Name: name, Types: types, constants: []string{"packed", "solo", "unrolled"},
		variants: func(t *target, v Variant) []Variant {
			return slices.Compact([]Variant{r.variant(t, v, false, false), r.variant(t, v, true, false), r.variant(t, v, true, true)})
		},
		// General variants have a unit-stride path too. Asking for a whole tile keeps the two loads of a fold from passing for it.
		limits: func(Variant) Limits { return Limits{Waves: streamingWaves, LoadsInFlight: tilePackets} },
	})
	return &r
}

// variant is packed for aligned operands of whole packets at unit stride. Where each problem is one leaf, a 16-bit
// matrix has so much to work out for so few bytes that it gains by a solo variant, without a tree.
func (r *ReductionKernel) variant(t *target, v Variant, packed, oneLeaf bool) Variant {
	// AMD turns shuffles by a constant below 32 into cheap swizzles. Under the
	// guard each copy of a tree level would carry the slow path with it.
	unrolledLanes := min(t.SubgroupSize, 32)
	if v.Guard {
		unrolledLanes = 1
	}
	return v.with(oneIf(packed), oneIf(packed && oneLeaf && r.leaves != ofVectors && v.is16Bit()), unrolledLanes)
}
