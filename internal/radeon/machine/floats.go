package machine

import (
	"math"

	"github.com/x448/float16"
)

func init() {
	defineArithmetic()
	defineConversions()
	defineVector("v_cmp_class_f32", fullRate, comparison(func(a, classes uint32) bool { return classes>>classOf(a)&1 != 0 }))
	defineVector("v_cmp_class_f16", fullRate, comparison(func(a, classes half) bool { return classes>>a.class()&1 != 0 }))
	defineEstimate("v_rcp_f32 v_rcp_iflag_f32", func(x float64) float64 { return 1 / x })
	defineEstimate("v_rsq_f32", func(x float64) float64 { return 1 / math.Sqrt(x) })
	defineEstimate("v_sqrt_f32", math.Sqrt)
}

func defineArithmetic() {
	defineVector("v_add_f32", fullRate, dyadic(func(a, b float32) float32 { return a + b }))
	defineVector("v_sub_f32", fullRate, dyadic(func(a, b float32) float32 { return a - b }))
	defineVector("v_subrev_f32", fullRate, dyadic(func(a, b float32) float32 { return b - a }))
	defineVector("v_mul_f32", fullRate, dyadic(func(a, b float32) float32 { return a * b }))
	defineVector("v_floor_f32", fullRate, unary(func(a float32) float32 { return float32(math.Floor(float64(a))) }))
	defineVector("v_fma_f32 v_fmac_f32 v_fmaak_f32 v_fmamk_f32 v_fma_mix_f32", fmaRate, shape{kinds3[float32], fuse})
	defineVector("v_mad_f32 v_mac_f32 v_madak_f32 v_madmk_f32 v_mad_mix_f32", fullRate, ternary(func(a, b, c float32) float32 {
		return math.Float32frombits(flush(math.Float32bits(a*b))) + c
	}))
	opcodes["v_mad_f32"].alwaysFlushes = true
	defineVector("v_add_f64", doubleAddRate, dyadic(func(a, b float64) float64 { return a + b }))
	defineVector("v_mul_f64", doubleRate, dyadic(func(a, b float64) float64 { return a * b }))
	defineVector("v_fma_f64", doubleRate, ternary(math.FMA))
}

// fuse works in f64, where the product is exact. Rounding twice errs only if the first lands halfway between two f32.
func fuse(x *scratch) {
	type floats = [mostLanes]float32
	const belowHalfway = 1<<28 - 1
	r, b, c := (*floats)(x.result), (*floats)(x.sources[1]), (*floats)(x.sources[2])
	for i, a := range (*floats)(x.sources[0]) {
		product, term := float64(a)*float64(b[i]), float64(c[i])
		sum := product + term
		if math.Float64bits(sum)&belowHalfway == 0 {
			if lost := (product - (sum - (sum - product))) + (term - (sum - product)); math.Abs(lost) > 0 {
				sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
			}
		}
		r[i] = float32(sum)
	}
}

func defineConversions() {
	defineVector("v_cvt_f32_i32", conversionRate, unary(func(a int32) float32 { return float32(a) }))
	defineVector("v_cvt_f32_u32", conversionRate, unary(func(a uint32) float32 { return float32(a) }))
	defineVector("v_cvt_i32_f32", conversionRate, unary(func(a float32) int32 { return int32(truncated(a, math.MinInt32, math.MaxInt32)) }))
	defineVector("v_cvt_u32_f32", conversionRate, unary(func(a float32) uint32 { return uint32(truncated(a, 0, math.MaxUint32)) }))
	defineVector("v_cvt_f32_f16", conversionRate, unary(func(a half) float32 { return a.widened() }))
	defineVector("v_cvt_pkrtz_f16_f32 v_cvt_pk_rtz_f16_f32", fullRate, dyadic(func(a, b float32) uint32 { return halfTowardZero(a) | halfTowardZero(b)<<16 }))
	defineVector("v_cvt_f32_f64", doubleConversionRate, unary(func(a float64) float32 { return float32(a) }))
	defineVector("v_cvt_f64_f32", doubleConversionRate, unary(func(a float32) float64 { return float64(a) }))
	defineVector("v_cvt_f64_i32", doubleConversionRate, unary(func(a int32) float64 { return float64(a) }))
	defineVector("v_cvt_f64_u32", doubleConversionRate, unary(func(a uint32) float64 { return float64(a) }))
}

func (h half) widened() float32 { return float16.Frombits(uint16(h)).Float32() }

// truncated saturates, and makes 0 of a NaN.
func truncated(x float32, least, most float64) int64 {
	if math.IsNaN(float64(x)) {
		return 0
	}
	return int64(min(max(float64(x), least), most))
}

func halfTowardZero(x float32) uint32 {
	nearest := float16.Fromfloat32(x)
	return uint32(nearest) - uint32(oneIf(math.Abs(float64(nearest.Float32())) > math.Abs(float64(x))))
}

// classOf counts from a signalling and a quiet NaN, and then from -Inf up to +Inf.
func classOf(x uint32) uint32 {
	const infinity, quiet, leastNormal = 0x7f800000, 0x7fc00000, 0x800000
	size := x &^ (1 << 31)
	if size > infinity {
		return uint32(oneIf(size >= quiet))
	}
	fromZero := uint32(oneIf(size > 0) + oneIf(size >= leastNormal) + oneIf(size == infinity))
	if x != size {
		return 5 - fromZero
	}
	return 6 + fromZero
}

// class keeps the bits in their fields, since widening would make a subnormal normal and a NaN quiet.
func (h half) class() uint32 {
	const exponent = 0x7c00
	x := uint32(h&0x8000)<<16 | uint32(h&0x7fff)<<13
	if h&exponent == exponent {
		x |= 0x7f800000
	}
	return classOf(x)
}

// defineEstimate defines an instruction that is documented to 1 ulp: an inexact result is the neighbour on the machine's side.
func defineEstimate(names string, exact func(float64) float64) {
	_, kinds := kinds1[float32, float32]()
	define(names, opcode{
		run: runVector, kinds: kinds, outputs: 1, rate: estimateRate, alwaysFlushes: true, approximate: true, modifiers: vectorModifiers,
		compute: func(x *scratch) {
			r := (*[mostLanes]float32)(x.result)
			for i, a := range (*[mostLanes]float32)(x.sources[0]) {
				want := exact(float64(a))
				r[i] = float32(want)
				switch excess := math.Abs(float64(r[i])) - math.Abs(want); {
				case excess < 0 && x.estimatesHigh:
					r[i] = math.Float32frombits(math.Float32bits(r[i]) + 1)
				case excess > 0 && !x.estimatesHigh:
					r[i] = math.Float32frombits(math.Float32bits(r[i]) - 1)
				}
			}
		},
	})
}
