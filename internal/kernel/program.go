package kernel

// Op is an instruction of the stack machine in shaders/map.comp.
type Op byte

// The instructions, in the shader's order.
const (
	// OpInput and the three after it push an input's element. OpConstant pushes the next constant.
	OpInput    Op = 0
	OpConstant Op = MaxInputs - 1 + iota
	OpNeg
	OpAbs
	OpSqrt
	OpExp
	OpLog
	OpTanh
	OpSigmoid
	OpAdd
	OpSub
	OpMul
	OpDiv
	OpMin
	OpMax
	OpLess
	OpLessEq
	OpEq
	OpNotEq
	OpSelect
	opCount
)

// The limits of a program. No program of MaxOps overflows the shader's stack.
const (
	MaxInputs = 4
	MaxOps    = 48
)

// Arity is how many values op takes from the stack. It leaves one.
func (op Op) Arity() int {
	return oneIf(op > OpConstant) + oneIf(op >= OpAdd) + oneIf(op == OpSelect)
}

// isLong reports an instruction that takes dozens of the device's.
func (op Op) isLong() bool { return op >= OpSqrt && op <= OpSigmoid || op == OpDiv }

// Program is an expression in postfix order, which leaves one value. It never changes.
// Its code is part of a pipeline, and its constants are not.
type Program struct {
	// Code has an Op in each byte, and reads each of the first Inputs inputs.
	Code      string
	Inputs    int
	Constants []float64
}

func (p *Program) longOps() (count int) {
	for _, op := range []byte(p.Code) {
		count += oneIf(Op(op).isLong())
	}
	return count
}

// operations is about how many instructions the device spends on an element.
func (p *Program) operations() int {
	const short, long = 2, 50
	return short*len(p.Code) + long*p.longOps()
}

// Samples stand for all programs where those are listed, checked or timed. reference.Map spells them out.
// The first is sigmoid(a·x + b). The second has every other instruction.
var Samples = func() []Program {
	const a, b, c, d, k = OpInput, OpInput + 1, OpInput + 2, OpInput + 3, OpConstant
	return []Program{
		{string([]Op{a, k, OpMul, k, OpAdd, OpSigmoid}), 1, []float64{1.7, -0.3}},
		{string([]Op{
			b, k, OpLess,
			c, d, OpLessEq, a, k, OpMul, b, OpSub, d, OpDiv, OpExp, a, c, OpMin, OpAbs, a, b, OpEq, OpAdd, OpLog, OpSelect,
			c, d, OpLess, a, OpNeg, c, OpMax, OpTanh, a, a, d, OpNotEq, OpMul, OpSqrt, OpSelect,
			OpSelect,
		}), MaxInputs, []float64{0, 1.7}},
	}
}()
