package spirv

// known holds the 32-bit values that follow from a module's constants, and makes new ids and constants.
type known struct {
	values map[uint32]uint32
	bound  *uint32
	// constants has the id of each type and value among those declared.
	constants map[[2]uint32]uint32
	declared  []instruction
}

var (
	arithmetic = map[uint32]func(a, b uint32) uint32{
		opIAdd: func(a, b uint32) uint32 { return a + b }, opISub: func(a, b uint32) uint32 { return a - b }, opIMul: func(a, b uint32) uint32 { return a * b },
		opUDiv: func(a, b uint32) uint32 { return a / max(b, 1) }, opUMod: func(a, b uint32) uint32 { return a % max(b, 1) },
		opBitwiseAnd: func(a, b uint32) uint32 { return a & b },
	}
	comparisons = map[uint32]func(a, b uint32) uint32{
		opINotEqual: func(a, b uint32) uint32 { return min(a^b, 1) }, opULessThan: func(a, b uint32) uint32 { return min(b-min(a, b), 1) },
	}
)

func knownOf(code []instruction, specialization []uint32, bound *uint32) *known {
	k := &known{values: map[uint32]uint32{}, bound: bound, constants: map[[2]uint32]uint32{}}
	for _, w := range code {
		switch op := w.op(); {
		case op == opDecorate && w[2] == decorationSpecID:
			k.values[w[1]] = specialization[w[3]]
		case op == opConstant && len(w) == 4:
			k.values[w[2]] = w[3]
		case op != opSpecConstantOp || !k.has(w[4:]...):
		case arithmetic[w[3]] != nil:
			k.values[w[2]] = arithmetic[w[3]](k.values[w[4]], k.values[w[5]])
		case comparisons[w[3]] != nil:
			k.values[w[2]] = comparisons[w[3]](k.values[w[4]], k.values[w[5]])
		case w[3] == opSelect:
			k.values[w[2]] = k.values[w[6-k.values[w[4]]]]
		}
	}
	return k
}

func (k *known) has(ids ...uint32) bool {
	for _, id := range ids {
		if _, found := k.values[id]; !found {
			return false
		}
	}
	return true
}

func (k *known) fresh() uint32 {
	*k.bound++
	return *k.bound - 1
}

func (k *known) constant(typ, value uint32) uint32 {
	key := [2]uint32{typ, value}
	if k.constants[key] == 0 {
		id := k.fresh()
		k.constants[key], k.values[id], k.declared = id, value, append(k.declared, newInstruction(opConstant, typ, id, value))
	}
	return k.constants[key]
}

// fold replaces arithmetic on known values by its result. Mesa 22 takes time quadratic in the array indices that it cannot tell apart at first sight.
func (k *known) fold(code []instruction) {
	for i, w := range code {
		if operation := arithmetic[w.op()]; operation != nil && k.has(w[3:]...) {
			k.values[w[2]] = operation(k.values[w[3]], k.values[w[4]])
			code[i] = newInstruction(opCopyObject, w[1], w[2], k.constant(w[1], k.values[w[2]]))
		}
	}
}
