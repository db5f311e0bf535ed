package machine

import (
	"cmp"
	"math"
	"math/bits"
)

func init() {
	defineMoves()
	defineSums()
	defineProducts()
	defineBitwise()
	defineOrdering()
	defineVector("v_cmp_gt_i16", fullRate, comparison(func(a, b short) bool { return int16(a) > int16(b) }))
	defineVector("v_cmp_le_i16", fullRate, comparison(func(a, b short) bool { return int16(a) <= int16(b) }))
	defineComparisons[int32]("i32", fullRate)
	defineComparisons[uint32]("u32", fullRate)
	defineComparisons[int64]("i64", halfRate)
	defineComparisons[uint64]("u64", halfRate)
}

func defineMoves() {
	defineVector("v_mov_b32", fullRate, shape{kinds1[uint32, uint32], func(x *scratch) { *(*lanes)(x.result) = *(*lanes)(x.sources[0]) }})
	defineVector("v_mov_b16", fullRate, unary(func(a short) short { return a }))
	defineVector("v_cvt_u32_u16", fullRate, unary(func(a short) uint32 { return uint32(a) }))
	defineVector("v_pack_b32_f16", fullRate, dyadic(func(a, b half) uint32 { return uint32(a | b<<16) }))
	defineVector("v_cndmask_b32", fullRate, shape{selecting, func(x *scratch) {
		r, b, flags := (*lanes)(x.result), (*lanes)(x.sources[1]), x.flagsIn
		for i, a := range (*lanes)(x.sources[0]) {
			r[i] = a ^ (a^b[i])&-uint32(flags>>i&1)
		}
	}})
	defineVector("v_perm_b32", fullRate, ternary(permuteBytes))
	define("v_swap_b32", opcode{run: swap, kinds: []kind{bits32, bits32}, outputs: 2, rate: halfRate})
	define("v_swap_b16", opcode{run: swap, kinds: []kind{bits16, bits16}, outputs: 2, rate: halfRate})
}

func swap(w *wave, in *instruction) {
	a, b, mask := &in.operands[0], &in.operands[1], cmp.Or(in.operands[0].mask(), ^uint32(0))
	for enabled := w.enabled(); enabled != 0; enabled &= enabled - 1 {
		x, y := &w.v[a.index][lowest(enabled)], &w.v[b.index][lowest(enabled)]
		differing := (*x>>a.shift ^ *y>>b.shift) & mask
		*x ^= differing << a.shift
		*y ^= differing << b.shift
	}
}

// permuteBytes picks each byte from those of high and low, or the sign of one of their halves, or 0 or 0xff.
func permuteBytes(high, low, selectors uint32) (result uint32) {
	both := uint64(high)<<32 | uint64(low)
	for shift := 0; shift < 32; shift += 8 {
		var picked uint8
		switch selector := uint8(selectors >> shift); {
		case selector < 8:
			picked = uint8(both >> (8 * selector))
		case selector < 12:
			picked = -uint8(both >> (16*(selector-8) + 15) & 1)
		case selector > 12:
			picked = 0xff
		}
		result |= uint32(picked) << shift
	}
	return result
}

func defineSums() {
	defineVector("v_add_u32 v_add_nc_u32", fullRate, dyadic(func(a, b uint32) uint32 { return a + b }))
	defineVector("v_sub_u32 v_sub_nc_u32", fullRate, dyadic(func(a, b uint32) uint32 { return a - b }))
	defineVector("v_subrev_u32 v_subrev_nc_u32", fullRate, dyadic(func(a, b uint32) uint32 { return b - a }))
	defineVector("v_add_nc_u16", fullRate, dyadic(func(a, b short) short { return a + b }))
	defineVector("v_add3_u32", fullRate, ternary(func(a, b, c uint32) uint32 { return a + b + c }))
	defineVector("v_xad_u32", fullRate, ternary(func(a, b, c uint32) uint32 { return (a ^ b) + c }))
	defineVector("v_lshl_add_u32", fullRate, ternary(func(a, b, c uint32) uint32 { return a<<(b%32) + c }))
	defineVector("v_add_lshl_u32", fullRate, ternary(func(a, b, c uint32) uint32 { return (a + b) << (c % 32) }))
	defineVector("v_add_co_u32", fullRate, carrying(carryingOut, func(a, b, _ uint64) uint64 { return a + b }))
	defineVector("v_add_u32+clamp v_add_nc_u32+clamp", fullRate, dyadic(func(a, b uint32) uint32 { return a + min(b, ^a) }))
	defineVector("v_add_co_u32+clamp", fullRate, carrying(carryingOut, func(a, b, _ uint64) uint64 { return (a + b) | (a+b)>>32*math.MaxUint32 }))
	defineVector("v_sub_co_u32", fullRate, carrying(carryingOut, func(a, b, _ uint64) uint64 { return a - b }))
	defineVector("v_subrev_co_u32", fullRate, carrying(carryingOut, func(a, b, _ uint64) uint64 { return b - a }))
	defineVector("v_addc_co_u32 v_add_co_ci_u32", fullRate, carrying(carryingThrough, func(a, b, c uint64) uint64 { return a + b + c }))
	defineVector("v_subb_co_u32 v_sub_co_ci_u32", fullRate, carrying(carryingThrough, func(a, b, c uint64) uint64 { return a - b - c }))
	defineVector("v_subbrev_co_u32 v_subrev_co_ci_u32", fullRate, carrying(carryingThrough, func(a, b, c uint64) uint64 { return b - a - c }))
}

func defineProducts() {
	const low24 = 1<<24 - 1
	defineVector("v_mul_lo_u32", quarterRate, dyadic(func(a, b uint32) uint32 { return a * b }))
	defineVector("v_mul_hi_u32", quarterRate, dyadic(func(a, b uint32) uint32 { return uint32(uint64(a) * uint64(b) >> 32) }))
	defineVector("v_mul_hi_i32", quarterRate, dyadic(func(a, b int32) int32 { return int32(int64(a) * int64(b) >> 32) }))
	defineVector("v_mul_u32_u24", fullRate, dyadic(func(a, b uint32) uint32 { return (a & low24) * (b & low24) }))
	defineVector("v_mul_hi_u32_u24", fullRate, dyadic(func(a, b uint32) uint32 { return uint32(uint64(a&low24) * uint64(b&low24) >> 32) }))
	defineVector("v_mul_i32_i24", fullRate, dyadic(func(a, b int32) int32 { return (a << 8 >> 8) * (b << 8 >> 8) }))
	defineVector("v_mad_i32_i24", fullRate, ternary(func(a, b, c int32) int32 { return (a<<8>>8)*(b<<8>>8) + c }))
	defineVector("v_mad_u32_u24", fullRate, ternary(func(a, b, c uint32) uint32 { return (a&low24)*(b&low24) + c }))
	defineVector("v_mad_u32_u24+clamp", fullRate, ternary(func(a, b, c uint32) uint32 {
		return uint32(min(uint64(a&low24)*uint64(b&low24)+uint64(c), math.MaxUint32))
	}))
}

func defineBitwise() {
	defineVector("v_not_b32", fullRate, unary(func(a uint32) uint32 { return ^a }))
	defineVector("v_bcnt_u32_b32", fullRate, dyadic(func(a, b uint32) uint32 { return uint32(bits.OnesCount32(a)) + b }))
	defineVector("v_bfrev_b32", fullRate, unary(bits.Reverse32))
	defineVector("v_ffbl_b32 v_ctz_i32_b32", fullRate, unary(func(a uint32) uint32 { return uint32(bits.TrailingZeros32(a)) | -uint32(oneIf(a == 0)) }))
	defineVector("v_and_b32", fullRate, dyadic(func(a, b uint32) uint32 { return a & b }))
	defineVector("v_or_b32", fullRate, dyadic(func(a, b uint32) uint32 { return a | b }))
	defineVector("v_xor_b32", fullRate, dyadic(func(a, b uint32) uint32 { return a ^ b }))
	defineVector("v_bfi_b32", fullRate, ternary(func(a, b, c uint32) uint32 { return a&b | ^a&c }))
	defineVector("v_or3_b32", fullRate, ternary(func(a, b, c uint32) uint32 { return a | b | c }))
	defineVector("v_xor3_b32", fullRate, ternary(func(a, b, c uint32) uint32 { return a ^ b ^ c }))
	defineVector("v_and_or_b32", fullRate, ternary(func(a, b, c uint32) uint32 { return a&b | c }))
	defineVector("v_lshl_or_b32", fullRate, ternary(func(a, b, c uint32) uint32 { return a<<(b%32) | c }))
	defineVector("v_lshlrev_b32", fullRate, dyadic(func(a, b uint32) uint32 { return b << (a % 32) }))
	defineVector("v_lshrrev_b32", fullRate, dyadic(func(a, b uint32) uint32 { return b >> (a % 32) }))
	defineVector("v_ashrrev_i32", fullRate, dyadic(func(a uint32, b int32) int32 { return b >> (a % 32) }))
	defineVector("v_lshlrev_b64", halfRate, dyadic(func(a uint32, b uint64) uint64 { return b << (a % 64) }))
	defineVector("v_lshrrev_b64", halfRate, dyadic(func(a uint32, b uint64) uint64 { return b >> (a % 64) }))
	defineVector("v_alignbit_b32", fullRate, ternary(func(a, b, c uint32) uint32 { return uint32((uint64(a)<<32 | uint64(b)) >> (c % 32)) }))
	defineVector("v_bfe_u32", fullRate, ternary(func(a, b, c uint32) uint32 { return a >> (b % 32) & (1<<(c%32) - 1) }))
	defineVector("v_bfe_i32", fullRate, ternary(func(a, b, c int32) int32 { return a >> (b & 31) << (32 - c&31) >> (32 - c&31) }))
}

func defineOrdering() {
	defineVector("v_min_u32", fullRate, dyadic(func(a, b uint32) uint32 { return min(a, b) }))
	defineVector("v_max_u32", fullRate, dyadic(func(a, b uint32) uint32 { return max(a, b) }))
	defineVector("v_min_i32", fullRate, dyadic(func(a, b int32) int32 { return min(a, b) }))
	defineVector("v_max_i32", fullRate, dyadic(func(a, b int32) int32 { return max(a, b) }))
	defineVector("v_min3_u32", fullRate, ternary(func(a, b, c uint32) uint32 { return min(a, b, c) }))
	defineVector("v_max3_u32", fullRate, ternary(func(a, b, c uint32) uint32 { return max(a, b, c) }))
	defineVector("v_med3_u32", fullRate, ternary(func(a, b, c uint32) uint32 { return max(min(a, b), min(max(a, b), c)) }))
	defineVector("v_med3_i32", fullRate, ternary(func(a, b, c int32) int32 { return max(min(a, b), min(max(a, b), c)) }))
	defineVector("v_minmax_u32", fullRate, ternary(func(a, b, c uint32) uint32 { return max(min(a, b), c) }))
	defineVector("v_minmax_i32", fullRate, ternary(func(a, b, c int32) int32 { return max(min(a, b), c) }))
	defineVector("v_maxmin_u32", fullRate, ternary(func(a, b, c uint32) uint32 { return min(max(a, b), c) }))
	defineVector("v_maxmin_i32", fullRate, ternary(func(a, b, c int32) int32 { return min(max(a, b), c) }))
}

// defineComparisons defines both the vector and the scalar ones of a type.
func defineComparisons[T int32 | uint32 | int64 | uint64](suffix string, r rate) {
	both := func(vector, scalar string, s shape, f func(a, b T) bool) {
		defineVector("v_cmp_"+vector+"_"+suffix, r, s)
		defineScalarTest("s_cmp_"+scalar+"_"+suffix, f)
	}
	eq, ne := func(a, b T) bool { return a == b }, func(a, b T) bool { return a != b }
	lt, le := func(a, b T) bool { return a < b }, func(a, b T) bool { return a <= b }
	gt, ge := func(a, b T) bool { return a > b }, func(a, b T) bool { return a >= b }
	both("eq", "eq", comparison(eq), eq)
	both("ne", "lg", comparison(ne), ne)
	both("lt", "lt", comparison(lt), lt)
	both("le", "le", comparison(le), le)
	both("gt", "gt", comparison(gt), gt)
	both("ge", "ge", comparison(ge), ge)
}
