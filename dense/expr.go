package dense

import "github.com/vkblas/vkblas/blas"

// Expr is a formula for the elements of an array. Its methods only build a larger formula. [Array.Set] and [Eval]
// compute one, in one pass over memory, from what its arrays hold by then:
//
//	y.Set(x.Times(a).Plus(b).Sigmoid())
//
// It may use four arrays, which are real and have one type, or float32 and one other. Each size of each
// is that of the result, or 1, which repeats it. [blas.Map] has the other limits, and [blas.Op] the errors.
type Expr struct {
	c     *Context
	shape Shape
	value blas.Expr
}

// Term is an [Expr], an *[Array], or a Go number: an int, a float32 or a float64.
type Term = any

// Shape returns the size.
func (e Expr) Shape() Shape { return e.shape }

func (e Expr) context() *Context { return e.c }

func (e Expr) expr() Expr { return e }

// Const returns a number as an Expr, for a formula that starts with one.
func (c *Context) Const(value float64) Expr { return Expr{c, Shape{1, 1, 1}, blas.Const(value)} }

func (c *Context) term(name string, t Term) Expr {
	switch t := t.(type) {
	case interface{ expr() Expr }:
		return t.expr()
	case float64:
		return c.Const(t)
	case float32:
		return c.Const(float64(t))
	case int:
		return c.Const(float64(t))
	}
	op := operation{Context: c, name: name}
	op.refuse(blas.ErrInvalidValue, "a %T is no Expr, *Array, int, float32 or float64", t)
	return Expr{c: c}
}

func (e Expr) apply(name string, function blas.Op, terms ...Term) Expr {
	args := append(make([]blas.Expr, 0, 3), e.value)
	for _, t := range terms {
		other := e.c.term(name, t)
		shape := e.shape.with(other.shape)
		if other.c != e.c || min(shape.Count, shape.Rows, shape.Cols) < 0 {
			op := start(name, e, other)
			op.needs(false, "a size differs, and is not 1 in either")
		}
		e.shape, args = shape, append(args, other.value)
	}
	e.value = function.Of(args...)
	return e
}

// Plus is e + t.
func (e Expr) Plus(t Term) Expr { return e.apply("Plus", blas.OpAdd, t) }

// Minus is e - t.
func (e Expr) Minus(t Term) Expr { return e.apply("Minus", blas.OpSub, t) }

// Times is e·t, element by element. For a product of matrices, see [Mul].
func (e Expr) Times(t Term) Expr { return e.apply("Times", blas.OpMul, t) }

// Over is e / t.
func (e Expr) Over(t Term) Expr { return e.apply("Over", blas.OpDiv, t) }

// Min is the less of e and t.
func (e Expr) Min(t Term) Expr { return e.apply("Min", blas.OpMin, t) }

// Max is the greater of e and t.
func (e Expr) Max(t Term) Expr { return e.apply("Max", blas.OpMax, t) }

// Less is 1 where e < t, and otherwise 0.
func (e Expr) Less(t Term) Expr { return e.apply("Less", blas.OpLess, t) }

// LessEq is 1 where e <= t, and otherwise 0.
func (e Expr) LessEq(t Term) Expr { return e.apply("LessEq", blas.OpLessEq, t) }

// Greater is 1 where e > t, and otherwise 0.
func (e Expr) Greater(t Term) Expr { return e.apply("Greater", blas.OpGreater, t) }

// GreaterEq is 1 where e >= t, and otherwise 0.
func (e Expr) GreaterEq(t Term) Expr { return e.apply("GreaterEq", blas.OpGreaterEq, t) }

// Eq is 1 where e == t, and otherwise 0.
func (e Expr) Eq(t Term) Expr { return e.apply("Eq", blas.OpEq, t) }

// NotEq is 1 where e != t, and otherwise 0.
func (e Expr) NotEq(t Term) Expr { return e.apply("NotEq", blas.OpNotEq, t) }

// Select is then where e is not 0, and otherwise otherwise.
func (e Expr) Select(then, otherwise Term) Expr {
	return e.apply("Select", blas.OpSelect, then, otherwise)
}

// Neg is -e.
func (e Expr) Neg() Expr { return e.apply("Neg", blas.OpNeg) }

// Abs is |e|.
func (e Expr) Abs() Expr { return e.apply("Abs", blas.OpAbs) }

// Sqrt is the square root.
func (e Expr) Sqrt() Expr { return e.apply("Sqrt", blas.OpSqrt) }

// Exp is the exponential.
func (e Expr) Exp() Expr { return e.apply("Exp", blas.OpExp) }

// Log is the natural logarithm.
func (e Expr) Log() Expr { return e.apply("Log", blas.OpLog) }

// Tanh is the hyperbolic tangent.
func (e Expr) Tanh() Expr { return e.apply("Tanh", blas.OpTanh) }

// Sigmoid is 1 / (1 + exp(-e)).
func (e Expr) Sigmoid() Expr { return e.apply("Sigmoid", blas.OpSigmoid) }

// Set gives a's elements the values of t, rounded to T. It may use a itself, but no other view of the same elements.
// A complex array can be set only to another of its type.
func (a *Array[T]) Set(t Term) {
	e := a.c.term("Set", t)
	op := start("Set", a, &e)
	if !op.needs(a.shape.with(e.shape) == a.shape, "a size of the value is neither the destination's nor 1") {
		return
	}
	if source, ok := t.(*Array[T]); ok {
		assign(&op, a, source)
	} else {
		evaluate(&op, a, e)
	}
}

func evaluate[T blas.Element](op *operation, dst *Array[T], e Expr) {
	if op.ok() {
		op.note(blas.Map(op.h, dst.shape.Rows, dst.shape.Cols, e.value, dst.grid(), dst.shape.Count))
	}
}

// Eval returns a new array with the values of an [Expr], or of an *[Array] that it converts to T.
func Eval[T blas.Element](e interface{ expr() Expr }) *Array[T] {
	op := start("Eval", e.expr())
	a := zeros[T](&op, e.expr().shape, byRows)
	a.Set(e)
	return a
}
