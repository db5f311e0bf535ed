package machine

import (
	"fmt"
	"math/bits"
)

// permutation says which lane each lane reads.
type permutation struct {
	// from is negative where there is no such lane.
	from [mostLanes]int8
	// written leaves out the lanes that a row or bank mask does.
	written uint64
	// A lane whose source is missing or disabled reads 0 if zeroes is set, and otherwise gets no result.
	zeroes, readsDisabled bool
}

func newPermutation(from func(lane int) int) *permutation {
	p := &permutation{written: ^uint64(0)}
	for lane := range p.from {
		p.from[lane] = int8(from(lane))
	}
	return p
}

// apply returns the lanes that get a result. out and in must differ.
func (p *permutation) apply(out, in *lanes, enabled uint64) (written uint64) {
	written = enabled & p.written
	for lane, from := range p.from {
		if out[lane] = 0; from >= 0 && (p.readsDisabled || enabled>>from&1 != 0) {
			out[lane] = in[from]
		} else if !p.zeroes {
			written &^= 1 << lane
		}
	}
	return written
}

const row = 16

// decodeDPP returns nil for an instruction without a DPP control that is known.
func decodeDPP(m modifiers) *permutation {
	from := dppControl(m)
	if from == nil {
		return nil
	}
	p := newPermutation(from)
	p.zeroes, p.readsDisabled = m.flag("bound_ctrl"), m.number("fi", 0) == 1
	rows, banks := m.number("row_mask", 0xf), m.number("bank_mask", 0xf)
	for lane := range mostLanes {
		if rows>>(lane/row)&(banks>>(lane%row/4))&1 == 0 {
			p.written &^= 1 << lane
		}
	}
	return p
}

func dppControl(m modifiers) func(lane int) int {
	if picks := append(m.numbers("quad_perm"), m.numbers("dpp8")...); picks != nil {
		return func(lane int) int { return lane - lane%len(picks) + picks[lane%len(picks)] }
	}
	if by := m.number("row_ror", 0); by != 0 {
		return func(lane int) int { return lane&^(row-1) | (lane-by)&(row-1) }
	}
	for name, width := range map[string]int{"row_shr": row, "wave_shr": mostLanes} {
		if by := m.number(name, 0); by != 0 {
			return func(lane int) int { return (lane - by) | -int(oneIf(lane%width < by)) }
		}
	}
	if last := m.number("row_bcast", 0); last != 0 {
		// The last lane of a row goes to the next row, or that of a half to the next half.
		return func(lane int) int { return lane&^last - 1 }
	}
	flipped := m.number("row_xmask", 0) | 15*int(oneIf(m.flag("row_mirror"))) | 7*int(oneIf(m.flag("row_half_mirror")))
	if flipped != 0 {
		return func(lane int) int { return lane ^ flipped }
	}
	return nil
}

func init() {
	two, three := []kind{bits32, bits32}, []kind{bits32, bits32, bits32}
	define("ds_swizzle_b32", opcode{run: runPermutation, kinds: two, outputs: 1, modifiers: decodeSwizzle})
	define("v_permlanex16_b32", opcode{run: runAcrossRows, kinds: append(three, bits32), outputs: 1, rate: fullRate, modifiers: decodeAcrossRows})
	define("v_readlane_b32", opcode{kinds: three, outputs: 1, rate: fullRate, run: func(w *wave, in *instruction) {
		w.setScalar(&in.operands[0], uint64(w.v[in.operands[1].index][w.scalar(&in.operands[2])%uint64(w.Lanes())]))
	}})
	define("v_writelane_b32", opcode{kinds: three, outputs: 1, rate: fullRate, run: func(w *wave, in *instruction) {
		w.v[in.operands[0].index][w.scalar(&in.operands[2])%uint64(w.Lanes())] = uint32(w.scalar(&in.operands[1]))
	}})
	define("v_readfirstlane_b32", opcode{kinds: two, outputs: 1, rate: fullRate, run: func(w *wave, in *instruction) {
		w.setScalar(&in.operands[0], uint64(w.v[in.operands[1].index][lowest(w.enabled())]))
	}})
	for name, shift := range map[string]int{"v_mbcnt_lo_u32_b32": 0, "v_mbcnt_hi_u32_b32": 32} {
		defineVector(name, fullRate, shape{kinds2[uint32, uint32, uint32], func(x *scratch) {
			r, start := (*lanes)(x.result), (*lanes)(x.sources[1])
			for lane, mask := range (*lanes)(x.sources[0]) {
				r[lane] = start[lane] + uint32(bits.OnesCount64(uint64(mask)<<shift&(1<<lane-1)))
			}
		}})
	}
}

func runPermutation(w *wave, in *instruction) {
	moved := narrow(&w.scratch.rooms[0])
	merge(&w.v[in.operands[0].index], moved, in.permute.apply(moved, &w.v[in.operands[1].index], w.enabled()))
}

func decodeSwizzle(in *instruction, m modifiers) error {
	var distance int
	if _, err := fmt.Sscanf(m["offset"], "swizzle(SWAP,%d)", &distance); err != nil {
		return fmt.Errorf("unknown swizzle %q", m["offset"])
	}
	delete(m, "offset")
	in.permute = newPermutation(func(lane int) int { return lane ^ distance })
	in.permute.zeroes = true
	return nil
}

func decodeAcrossRows(in *instruction, m modifiers) error {
	flags := append(m.numbers("op_sel"), 0, 0)
	in.permute = &permutation{written: ^uint64(0), readsDisabled: flags[0] == 1, zeroes: flags[1] == 1}
	return nil
}

// runAcrossRows reads the other row of the same 32 lanes, at the places that two words of 4-bit numbers give.
func runAcrossRows(w *wave, in *instruction) {
	places := w.scalar(&in.operands[2]) | w.scalar(&in.operands[3])<<32
	for lane := range in.permute.from {
		in.permute.from[lane] = int8(lane&^(row-1)^row) | int8(places>>(lane%row*4)%row)
	}
	runPermutation(w, in)
}
