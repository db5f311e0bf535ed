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

// Unrolled spells out the loops of the UNROLL macro whose counts follow from specialization constants by + − × and ÷.
// NVIDIA leaves many of those rolled, and then keeps their arrays in memory. Such a loop may be left early only by a plain return,
// and may hold no switch and nothing with a decoration: float operations are in the functions that it calls.
func Unrolled(module []byte, constants []uint32) []byte {
	words := Words(module)
	var code []instruction
	for _, w := range Instructions(words) {
		code = append(code, w)
	}
	counts := countsOfTests(code, constants)
	// Inner loops come later, and go first.
	for at := len(code) - 1; at >= 0; at-- {
		if w := code[at]; w.op() == opLoopMerge && w[3]&unrollHint != 0 {
			code = unroll(code, at, counts, &words[idBound])
		}
	}
	out := slices.Clone(words[:HeaderWords])
	for _, w := range code {
		out = append(out, w...)
	}
	return Bytes(out)
}

// countsOfTests gives the count of each i < count that is known.
func countsOfTests(code []instruction, constants []uint32) map[uint32]uint32 {
	values, counts := map[uint32]uint32{}, map[uint32]uint32{}
	operations := map[uint32]func(a, b uint32) uint32{
		opIAdd: func(a, b uint32) uint32 { return a + b }, opISub: func(a, b uint32) uint32 { return a - b },
		opIMul: func(a, b uint32) uint32 { return a * b }, opUDiv: func(a, b uint32) uint32 { return a / max(b, 1) },
	}
	known := func(id uint32) bool {
		_, found := values[id]
		return found
	}
	for _, w := range code {
		switch op := w.op(); {
		case op == opDecorate && w[2] == decorationSpecID:
			values[w[1]] = constants[w[3]]
		case op == opConstant:
			values[w[2]] = w[3]
		case op == opSpecConstantOp && operations[w[3]] != nil && known(w[4]) && known(w[5]):
			values[w[2]] = operations[w[3]](values[w[4]], values[w[5]])
		case op == opULessThan && known(w[4]):
			counts[w[2]] = values[w[4]]
		}
	}
	return counts
}

// unroll replaces the loop whose merge instruction is code[at] by copies of it. The last has only the test, and keeps its ids.
func unroll(code []instruction, at int, counts map[uint32]uint32, bound *uint32) []instruction {
	start, exit, latch := at, code[at][1], code[at][2]
	for code[start].op() != opLabel {
		start--
	}
	test := at + slices.IndexFunc(code[at:], func(w instruction) bool { return w.op() == opBranchConditional })
	end := at + slices.IndexFunc(code[at:], func(w instruction) bool { return w.op() == opLabel && w[1] == exit })
	count, known := counts[code[test][1]]
	if !known {
		return code
	}
	fresh := func() uint32 {
		*bound++
		return *bound - 1
	}
	header, label := code[start][1], fresh()
	out, from := []instruction{code[start], newInstruction(opBranch, label)}, header
	var earlier, names map[uint32]uint32
	for turn := range count + 1 {
		earlier, names = names, map[uint32]uint32{}
		last, next, nextLabel := test+1, exit, uint32(0)
		if turn < count {
			last, next, nextLabel = end, code[test][2], fresh()
			for _, w := range code[start:end] {
				if id := w.result(); id != 0 {
					names[id] = fresh()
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
