package spirv

import (
	"cmp"
	"slices"
)

// Further numbers from the SPIR-V specification.
const (
	opExtInst, opConstant, opSpecConstantOp, opLoad, opStore         = 12, 43, 52, 61, 62
	opVectorShuffle, opCompositeExtract, opCompositeInsert           = 79, 81, 82
	opIAdd, opISub, opIMul, opUDiv, opULessThan                      = 128, 130, 132, 134, 176
	opSelect, opINotEqual, opBitwiseAnd, opUMod, opCopyObject        = 169, 171, 199, 137, 83
	opControlBarrier, opMemoryBarrier, opLoopMerge, opSelectionMerge = 224, 225, 246, 247
	opReturn, idBound, unrollHint                                    = 253, 3, 1
)

type instruction []uint32

func (w instruction) op() uint32 { return w[0] & 0xffff }

func newInstruction(op uint32, operands ...uint32) instruction {
	return append(instruction{uint32(1+len(operands))<<16 | op}, operands...)
}

// result is the id that an instruction inside a function defines, or 0.
func (w instruction) result() uint32 {
	switch w.op() {
	case opLabel:
		return w[1]
	case opStore, opControlBarrier, opMemoryBarrier, opLoopMerge, opSelectionMerge, opBranch, opBranchConditional, opReturn:
		return 0
	default:
		return w[2]
	}
}

// firstLiteral is where the ids end, in the instructions that have literals after them.
var firstLiteral = map[uint32]int{opLoad: 4, opStore: 3, opVectorShuffle: 5, opCompositeExtract: 4, opCompositeInsert: 5, opLoopMerge: 3, opSelectionMerge: 2}

func (w instruction) renamed(names map[uint32]uint32) instruction {
	w = slices.Clone(w)
	for i := 1; i < len(w) && i != firstLiteral[w.op()]; i++ {
		if name, found := names[w[i]]; found && (w.op() != opExtInst || i != 4) {
			w[i] = name
		}
	}
	return w
}

// Unrolled spells out the loops of the UNROLL macro whose counts follow from specialization constants by + − × ÷ % & < != and ?:.
// NVIDIA leaves many of those rolled, and then keeps their arrays in memory. Such a loop may be left early only by a plain return,
// and may hold no switch and nothing with a decoration: float operations are in the functions that it calls.
func Unrolled(module []byte, constants []uint32) []byte {
	words := Words(module)
	var code []instruction
	for _, w := range Instructions(words) {
		code = append(code, w)
	}
	k := knownOf(code, constants, &words[idBound])
	// Inner loops come later, and go first.
	for at := len(code) - 1; at >= 0; at-- {
		if w := code[at]; w.op() == opLoopMerge && w[3]&unrollHint != 0 {
			code = unroll(code, at, k)
		}
	}
	k.fold(code)
	code = slices.Insert(code, slices.IndexFunc(code, func(w instruction) bool { return w.op() == opFunction }), k.declared...)
	out := slices.Clone(words[:HeaderWords])
	for _, w := range code {
		out = append(out, w...)
	}
	return Bytes(out)
}

// unroll replaces the loop whose merge instruction is code[at] by copies of it. The last has only the test, and keeps its ids.
func unroll(code []instruction, at int, k *known) []instruction {
	start, exit, latch := at, code[at][1], code[at][2]
	for code[start].op() != opLabel {
		start--
	}
	test := at + slices.IndexFunc(code[at:], func(w instruction) bool { return w.op() == opBranchConditional })
	end := at + slices.IndexFunc(code[at:], func(w instruction) bool { return w.op() == opLabel && w[1] == exit })
	less := slices.IndexFunc(code[start:test], func(w instruction) bool { return w.op() == opULessThan && w[2] == code[test][1] })
	if less < 0 || !k.has(code[start+less][4]) {
		return code
	}
	counter, count := code[start+less][3], k.values[code[start+less][4]]
	header, label := code[start][1], k.fresh()
	out, from := []instruction{code[start], newInstruction(opBranch, label)}, header
	var earlier, names map[uint32]uint32
	for turn := range count + 1 {
		earlier, names = names, map[uint32]uint32{}
		last, next, nextLabel := test+1, exit, uint32(0)
		if turn < count {
			last, next, nextLabel = end, code[test][2], k.fresh()
			for _, w := range code[start:end] {
				if id := w.result(); id != 0 {
					names[id] = k.fresh()
				}
			}
		}
		names[header] = label
		for i := start; i < last; i++ {
			switch w := code[i]; {
			case i == at:
			case i == test:
				out = append(out, newInstruction(opBranch, next).renamed(names))
			case w.op() == opBranch && w[1] == header:
				out = append(out, newInstruction(opBranch, nextLabel))
			case w.op() == opPhi && w[2] == counter && turn < count:
				names[counter] = k.constant(w[1], turn)
			case w.op() == opPhi && i < at:
				value := w[3]
				if (w[4] == latch) != (turn > 0) {
					value = w[5]
				}
				out = append(out, newInstruction(opPhi, w[1], cmp.Or(names[w[2]], w[2]), cmp.Or(earlier[value], value), from))
			default:
				out = append(out, w.renamed(names))
			}
		}
		from, label = names[latch], nextLabel
	}
	for i := end + 1; code[i].op() == opPhi; i++ {
		code[i] = code[i].renamed(names)
	}
	return slices.Replace(code, start, end, out...)
}
