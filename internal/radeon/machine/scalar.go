package machine

import (
	"math/bits"
	"strings"
)

// hints only tell the hardware when it may go on. Here every instruction is complete before the next starts.
var hints = strings.Fields(`s_nop s_waitcnt s_waitcnt_vscnt s_waitcnt_depctr s_clause s_delay_alu s_inst_prefetch s_set_inst_prefetch_distance
	s_setprio buffer_gl0_inv buffer_gl1_inv buffer_wbinvl1_vol`)

type integer interface {
	uint32 | int32 | uint64 | int64
}

// defineScalar defines an instruction of two sources that reads and sets the condition code.
func defineScalar[T, B integer](names string, f func(a T, b B, code bool) (T, bool)) {
	define(names, opcode{kinds: []kind{kindOf[T](), kindOf[T](), kindOf[B]()}, outputs: 1, run: func(w *wave, in *instruction) {
		result, code := f(T(w.scalar(&in.operands[1])), B(w.scalar(&in.operands[2])), w.s[scc] != 0)
		w.setScalar(&in.operands[0], uint64(result))
		w.s[scc] = uint32(oneIf(code))
	}})
}

// defineLogic defines one whose condition code says that the result is not 0.
func defineLogic[T, B integer](names string, f func(T, B) T) {
	defineScalar(names, func(a T, b B, _ bool) (T, bool) { return f(a, b), f(a, b) != 0 })
}

func defineUnaryLogic[T integer](names string, f func(T) T) {
	define(names, opcode{kinds: []kind{kindOf[T](), kindOf[T]()}, outputs: 1, run: func(w *wave, in *instruction) {
		result := f(T(w.scalar(&in.operands[1])))
		w.setScalar(&in.operands[0], uint64(result))
		w.s[scc] = uint32(oneIf(result != 0))
	}})
}

// defineQuiet defines one that leaves the condition code alone.
func defineQuiet[T, B integer](names string, f func(T, B) T) {
	defineScalar(names, func(a T, b B, code bool) (T, bool) { return f(a, b), code })
}

func defineScalarMove[T integer](names string, f func(T) T) {
	define(names, opcode{kinds: []kind{kindOf[T](), kindOf[T]()}, outputs: 1, run: func(w *wave, in *instruction) {
		w.setScalar(&in.operands[0], uint64(f(T(w.scalar(&in.operands[1])))))
	}})
}

func defineScalarTest[T integer](names string, f func(a, b T) bool) {
	define(names, opcode{kinds: []kind{kindOf[T](), kindOf[T]()}, run: func(w *wave, in *instruction) {
		w.s[scc] = uint32(oneIf(f(T(w.scalar(&in.operands[0])), T(w.scalar(&in.operands[1])))))
	}})
}

func defineBranch(name string, taken func(*wave) bool) {
	define(name, opcode{kinds: []kind{bits32}, run: func(w *wave, in *instruction) {
		if taken(w) {
			w.pc = in.target
		}
	}})
}

func init() {
	define(strings.Join(hints, " "), opcode{run: func(*wave, *instruction) {}})
	define("s_barrier", opcode{run: func(w *wave, _ *instruction) { w.stopped = true }})
	define("s_endpgm", opcode{run: func(w *wave, _ *instruction) { w.stopped, w.ended = true, true }})
	defineBranch("s_branch", func(*wave) bool { return true })
	defineBranch("s_cbranch_scc0", func(w *wave) bool { return w.s[scc] == 0 })
	defineBranch("s_cbranch_scc1", func(w *wave) bool { return w.s[scc] != 0 })
	defineBranch("s_cbranch_execz", func(w *wave) bool { return w.enabled() == 0 })
	defineBranch("s_cbranch_execnz", func(w *wave) bool { return w.enabled() != 0 })
	defineBranch("s_cbranch_vccz", func(w *wave) bool { return w.pair(vcc)&w.every == 0 })
	defineBranch("s_cbranch_vccnz", func(w *wave) bool { return w.pair(vcc)&w.every != 0 })
	defineScalarBits[uint32]("32", 32)
	defineScalarBits[uint64]("64", 64)
	defineScalarArithmetic()
}

// defineScalarBits defines what comes in both widths. In a name, # stands for the width.
func defineScalarBits[T uint32 | uint64](suffix string, width uint32) {
	named := func(names string) string { return strings.ReplaceAll(names, "#", suffix) }
	defineScalarMove(named("s_mov_b# s_mov_i#"), func(a T) T { return a })
	defineUnaryLogic(named("s_bcnt1_i32_b#"), func(a T) T { return T(bits.OnesCount64(uint64(a))) })
	defineScalarMove(named("s_brev_b#"), func(a T) T { return T(bits.Reverse64(uint64(a)) >> (64 - width)) })
	defineScalarMove(named("s_ff1_i32_b# s_ctz_i32_b#"), func(a T) T { return T(bits.TrailingZeros64(uint64(a))) | -T(oneIf(a == 0)) })
	defineScalarMove(named("s_flbit_i32_b# s_clz_i32_u#"), func(a T) T { return T(int(width)-bits.Len64(uint64(a))) | -T(oneIf(a == 0)) })
	defineScalar(named("s_cselect_b#"), func(a, b T, code bool) (T, bool) { return b ^ (a^b)&-T(oneIf(code)), code })
	defineLogic(named("s_lshl_b#"), func(a T, b uint32) T { return a << (b % width) })
	defineLogic(named("s_lshr_b#"), func(a T, b uint32) T { return a >> (b % width) })
	defineLogic(named("s_bfe_u#"), func(a T, b uint32) T { return a >> (b % width) & (1<<(b>>16%128) - 1) })
	defineQuiet(named("s_bfm_b#"), func(a T, b uint32) T { return (1<<(uint32(a)%width) - 1) << (b % width) })
	defineScalarTest(named("s_bitcmp0_b#"), func(a, b T) bool { return a>>(uint32(b)%width)&1 == 0 })
	defineScalarTest(named("s_bitcmp1_b#"), func(a, b T) bool { return a>>(uint32(b)%width)&1 == 1 })
	defineUnaryLogic(named("s_not_b#"), func(a T) T { return ^a })
	for names, f := range map[string]func(a, b T) T{
		"s_and_b#": func(a, b T) T { return a & b }, "s_nand_b#": func(a, b T) T { return ^(a & b) },
		"s_or_b#": func(a, b T) T { return a | b }, "s_nor_b#": func(a, b T) T { return ^(a | b) },
		"s_xor_b#": func(a, b T) T { return a ^ b }, "s_xnor_b#": func(a, b T) T { return ^(a ^ b) },
		"s_andn2_b# s_and_not1_b#": func(a, b T) T { return a &^ b },
		"s_orn2_b# s_or_not1_b#":   func(a, b T) T { return a | ^b },
	} {
		defineLogic(named(names), f)
		// The destination gets the old mask, or the new one.
		for which, suffix := range []string{"_saveexec_b#", "_wrexec_b#"} {
			define(named(strings.ReplaceAll(names, "_b#", suffix)), opcode{kinds: []kind{kindOf[T](), kindOf[T]()}, outputs: 1, run: func(w *wave, in *instruction) {
				saved := w.enabled()
				mask := uint64(f(T(w.scalar(&in.operands[1])), T(saved)))
				w.setScalar(&in.operands[0], [...]uint64{saved, mask}[which])
				w.setPair(exec, mask)
				w.s[scc] = uint32(oneIf(mask != 0))
			}})
		}
	}
}

func defineScalarArithmetic() {
	carried := func(wide uint64) (uint32, bool) { return uint32(wide), wide>>32 != 0 }
	overflowed := func(wide int64) (int32, bool) { return int32(wide), wide != int64(int32(wide)) }
	defineScalar("s_add_u32", func(a, b uint32, _ bool) (uint32, bool) { return carried(uint64(a) + uint64(b)) })
	defineScalar("s_sub_u32", func(a, b uint32, _ bool) (uint32, bool) { return carried(uint64(a) - uint64(b)) })
	defineScalar("s_addc_u32", func(a, b uint32, c bool) (uint32, bool) { return carried(uint64(a) + uint64(b) + oneIf(c)) })
	defineScalar("s_subb_u32", func(a, b uint32, c bool) (uint32, bool) { return carried(uint64(a) - uint64(b) - oneIf(c)) })
	defineScalar("s_add_i32", func(a, b int32, _ bool) (int32, bool) { return overflowed(int64(a) + int64(b)) })
	defineScalar("s_sub_i32", func(a, b int32, _ bool) (int32, bool) { return overflowed(int64(a) - int64(b)) })
	for i, name := range []string{"s_lshl1_add_u32", "s_lshl2_add_u32", "s_lshl3_add_u32", "s_lshl4_add_u32"} {
		defineScalar(name, func(a, b uint32, _ bool) (uint32, bool) { return carried(uint64(a)<<(i+1) + uint64(b)) })
	}
	defineScalar("s_min_u32", func(a, b uint32, _ bool) (uint32, bool) { return min(a, b), a < b })
	defineScalar("s_max_u32", func(a, b uint32, _ bool) (uint32, bool) { return max(a, b), a > b })
	defineScalar("s_min_i32", func(a, b int32, _ bool) (int32, bool) { return min(a, b), a < b })
	defineScalar("s_max_i32", func(a, b int32, _ bool) (int32, bool) { return max(a, b), a > b })
	defineLogic("s_ashr_i32", func(a int32, b uint32) int32 { return a >> (b % 32) })
	defineUnaryLogic("s_abs_i32", func(a int32) int32 { return max(a, -a) })
	defineLogic("s_absdiff_i32", func(a, b int32) int32 { return max(a-b, b-a) })
	define("s_bitreplicate_b64_b32", opcode{kinds: []kind{bits64, bits32}, outputs: 1, run: func(w *wave, in *instruction) {
		var doubled uint64
		for bit := range 32 {
			doubled |= w.scalar(&in.operands[1]) >> bit & 1 * 3 << (2 * bit)
		}
		w.setScalar(&in.operands[0], doubled)
	}})
	defineQuiet("s_pack_ll_b32_b16", func(a, b uint32) uint32 { return a&0xffff | b<<16 })
	defineQuiet("s_mul_i32", func(a, b uint32) uint32 { return a * b })
	defineQuiet("s_mul_hi_u32", func(a, b uint32) uint32 { return uint32(uint64(a) * uint64(b) >> 32) })
	defineQuiet("s_mul_hi_i32", func(a, b uint32) uint32 { return uint32(int64(int32(a)) * int64(int32(b)) >> 32) })
}
