package blas

import (
	"slices"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

// Op is an operation on elements. NaNs and infinities are as in IEEE 754, and subnormals are kept.
type Op int

// The operations. Those with no bound on their error are exact, or rounded once.
const (
	OpNeg     Op = iota // -a
	OpAbs               // |a|
	OpSqrt              // √a
	OpExp               // e^a, within 1.5 ulp
	OpLog               // the natural logarithm, within 1.5 ulp
	OpTanh              // the hyperbolic tangent, within 3 ulp
	OpSigmoid           // 1/(1 + e^-a), within 4 ulp
	OpAdd               // a + b
	OpSub               // a - b
	OpMul               // a·b
	OpDiv               // a/b
	OpMin               // Go's min: a NaN wins, and -0 is below 0
	OpMax               // Go's max
	OpLess              // 1 if a < b, and otherwise 0
	OpLessEq            // likewise for a <= b
	OpEq                // a == b
	OpNotEq             // a != b
	OpSelect            // b if a != 0, and otherwise c

	OpGreater   // a > b
	OpGreaterEq // a >= b
)

// String returns the constant's name.
func (op Op) String() string {
	return enumName("Op", op, OpNeg, "OpNeg", "OpAbs", "OpSqrt", "OpExp", "OpLog", "OpTanh", "OpSigmoid", "OpAdd", "OpSub", "OpMul", "OpDiv",
		"OpMin", "OpMax", "OpLess", "OpLessEq", "OpEq", "OpNotEq", "OpSelect", "OpGreater", "OpGreaterEq")
}

// Expr is a formula for [Map]. It never changes. [Const], [Grid.Expr] and [Op.Of] make one.
type Expr struct{ root *node }

// node is an instruction with its arguments, or else a mistake, which Map reports.
type node struct {
	op       kernel.Op
	args     [3]*node
	constant float64
	input    *routine.Operand
	mistake  error
}

func mistaken(format string, args ...any) error {
	return status.Because(status.InvalidValue, format, args...)
}

// Const is a number, which is rounded to the type that the expression is computed in.
func Const(value float64) Expr { return Expr{&node{op: kernel.OpConstant, constant: value}} }

// Of applies op to as many arguments as it takes.
func (op Op) Of(args ...Expr) Expr {
	n := &node{op: kernel.OpNeg + kernel.Op(op)}
	for i, arg := range args[:min(len(args), len(n.args))] {
		n.args[i] = arg.root
	}
	if op == OpGreater || op == OpGreaterEq {
		n.op, n.args[0], n.args[1] = kernel.OpLess+kernel.Op(op-OpGreater), n.args[1], n.args[0]
	}
	if op < OpNeg || op > OpGreaterEq || len(args) != n.op.Arity() {
		n.mistake = mistaken("%v does not take %d arguments", op, len(args))
	}
	return Expr{n}
}

// Grid lays a batch of matrices over a slice. Element (i, j) of problem b is
//
//	Data[i·RowStep + j·ColStep + b·Stride]
//
// A step of 0 repeats a row, a column, a matrix or one number. A negative one starts from the far end, as an increment does.
type Grid[T Element] struct {
	Data                     Slice[T]
	RowStep, ColStep, Stride int
}

func (g Grid[T]) operand() routine.Operand {
	o := g.Data.strided(g.ColStep, g.Stride)
	o.RowGap = g.RowStep - 1
	return o
}

// Expr stands for g's elements.
func (g Grid[T]) Expr() Expr { return Expr{&node{op: kernel.OpInput, input: new(g.operand())}} }

// Map sets each element of batchCount m by n matrices to an expression of the elements in the same place, in one pass over memory.
// Package dense has an easier way to write it.
//
// The expression has up to four different grids, and 48 operations, grids and constants in all; more give [ErrInvalidValue].
// The grids, with out, have one real type, or float32 and one other. Each operation is rounded to float64 if that
// is among them, and otherwise to float32, and the result once more to T. The bits are the same on every device.
//
// out may be exactly one of the grids. If a size is 0 it does nothing, and a negative one is an [ErrInvalidSize].
// The first call with an expression builds a pipeline, which serves all sizes and all values of the constants.
//
// rocBLAS has no such routine.
func Map[T Element](h *Handle, m, n int, e Expr, out Grid[T], batchCount int) error {
	var t translation
	if err := t.add(e.root, 1); err != nil {
		return h.unwrap().Refuse(routine.Map.Name, err)
	}
	c := strided(routine.Map, batchCount).ints(routine.OwnProgram, m, n)
	c.Program = &kernel.Program{Code: string(t.code[:t.length]), Inputs: t.inputCount, Constants: t.constants}
	for i := t.inputCount; i < kernel.MaxInputs; i++ {
		t.inputs[i].Type = typeOf[T]()
	}
	c.Operands[kernel.MaxInputs] = out.operand()
	return c.run(h, t.inputs[:]...)
}

// translation is an expression on its way into postfix order.
type translation struct {
	code               [kernel.MaxOps]byte
	inputs             [kernel.MaxInputs]routine.Operand
	length, inputCount int
	constants          []float64
}

// add takes a node for which, with those above it, that many instructions are still to come.
func (t *translation) add(n *node, pending int) error {
	switch {
	case n == nil:
		return mistaken("an Expr is the zero value")
	case n.mistake != nil:
		return n.mistake
	case t.length+pending > len(t.code):
		return mistaken("the expression has more than %d operations, operands and constants", len(t.code))
	}
	for _, arg := range n.args[:n.op.Arity()] {
		if err := t.add(arg, pending+1); err != nil {
			return err
		}
	}
	op := n.op
	switch op {
	case kernel.OpConstant:
		t.constants = append(slices.Grow(t.constants, 4), n.constant)
	case kernel.OpInput:
		nth := slices.IndexFunc(t.inputs[:t.inputCount], func(o routine.Operand) bool { return sameGrid(&o, n.input) })
		if nth < 0 {
			if nth = t.inputCount; nth == len(t.inputs) {
				return mistaken("the expression has more than %d different operands", nth)
			}
			t.inputs[nth], t.inputCount = *n.input, nth+1
		}
		op += kernel.Op(nth)
	}
	t.code[t.length], t.length = byte(op), t.length+1
	return nil
}

func sameGrid(a, b *routine.Operand) bool {
	return a.Type == b.Type && a.Span == b.Span && a.RowGap == b.RowGap && a.Inc == b.Inc && a.Stride == b.Stride
}
