package reference

import "math"

// Rot sets (x, y) = (c*x + s*y, c*y - conj(s)*x). C is T's real type. S is T
// or C. A real factor multiplies each part.
func Rot[T Number, C Real, S Number](n int, x []T, incx int, y []T, incy int, c C, s S) {
	for i := range n {
		ix, iy := at(i, n, incx), at(i, n, incy)
		x[ix], y[iy] = mul(c, x[ix])+mul(s, y[iy]), mul(c, y[iy])-mul(conj(s), x[ix])
	}
}

// Rotg returns the rotation with which [Rot] takes (a, b) to (r, 0).
//
// A real r has the sign of the larger input, of b in a tie, and two zeros give
// c = 1, s = 0. A complex r has the phase of a, and a zero a gives c = 0,
// s = 1, r = b. Otherwise an infinite or NaN input makes every output NaN.
func Rotg[T Number](a, b T) (r WideComplex, c Wide, s WideComplex) {
	wideA, wideB, one := NewWideComplex(a), NewWideComplex(b), NewWide(1)
	absA, absB := wideA.Abs(), wideB.Abs()
	switch {
	case a == 0 && isComplex[T]():
		return wideB, Wide{}, WideComplex{Re: one}
	case !absA.IsFinite() || !absB.IsFinite():
		nan := NewWideComplex(fromParts[T](math.NaN(), math.NaN()))
		return nan, nan.Re, nan
	case b == 0:
		return wideA, one, WideComplex{}
	}
	inverseNorm := one.Div(WideComplex{absA, absB}.Abs())
	if !isComplex[T]() {
		larger := wideB.Re
		if absA.Sub(absB).class() > 0 {
			larger = wideA.Re
		}
		inverseR := inverseNorm.Mul(NewWide(larger.class()))
		return WideComplex{Re: one.Div(inverseR)}, wideA.Re.Mul(inverseR), wideB.scale(inverseR)
	}
	phase := wideA.scale(one.Div(absA))
	return phase.scale(one.Div(inverseNorm)), absA.Mul(inverseNorm), wideMul(conj(b), phase).scale(inverseNorm)
}

// RotgZ returns the number z that real rotg leaves in b, from its inputs and
// the c and s that it computed.
func RotgZ[T Real](a, b, c, s T) T {
	switch {
	case b == 0 || magnitude(a) > magnitude(b):
		return s
	case c == 0:
		return 1
	}
	return 1 / c
}
