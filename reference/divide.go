package reference

import "math"

// DivOrZero sets z = alpha*(x/y). Where y is zero, z is +0, or NaN if x or
// alpha holds a NaN. A real quotient is correctly rounded. An alpha without an
// imaginary part multiplies each part alone.
func DivOrZero[T Number](n int, alpha T, x []T, incx int, y []T, incy int, z []T, incz int) {
	re, im := parts(alpha)
	for i := range n {
		dividend, divisor, out := x[at(i, n, incx)], y[at(i, n, incy)], &z[at(i, n, incz)]
		switch {
		case divisor == 0 && (hasNaN(dividend) || hasNaN(alpha)):
			*out = fromParts[T](math.NaN(), math.NaN())
		case divisor == 0:
			*out = 0
		case isComplex[T]() && im == 0:
			*out = mul(re, complexQuotient(dividend, divisor))
		case isComplex[T]():
			*out = mul(alpha, complexQuotient(dividend, divisor))
		default:
			*out = mul(alpha, dividend/divisor)
		}
	}
}

// complexQuotient is x*conj(y)/|y|², with x and y first scaled as high as
// their products allow, so that small parts keep their bits.
func complexQuotient[T Number](x, y T) T {
	if isFinite(x) && !isFinite(y) && !hasNaN(y) {
		return 0
	}
	top := 500
	if isSingle[T]() {
		top = 60
	}
	ex, ey := exponent(x), exponent(y)
	x, y = ldexp(x, top-ex), ldexp(y, top-ey)
	pr, pi := parts(mul(x, conj(y)))
	d, _ := parts(mul(y, conj(y)))
	return fromParts[T](unscaled[T](round[T](pr/d), ex-ey), unscaled[T](round[T](pi/d), ex-ey))
}

// unscaled is x*2^exp, or T's largest number if that overflows by under 3 ulp, which rounding alone may cause.
func unscaled[T Number](x float64, exp int) float64 {
	largest, epsilon := math.MaxFloat64, 0x1p-52
	if isSingle[T]() {
		largest, epsilon = math.MaxFloat32, 0x1p-23
	}
	if share := math.Abs(math.Ldexp(x, exp-math.Ilogb(largest)-1)); share >= 1 && share < 1+3*epsilon {
		return math.Copysign(largest, x)
	}
	return math.Ldexp(x, exp)
}

func isFinite[T Number](x T) bool {
	re, im := parts(x)
	return finite(re) && finite(im)
}

// exponent is floor(log2) of x's larger part, or 0 if that has none.
func exponent[T Number](x T) int {
	re, im := parts(x)
	larger := max(math.Abs(re), math.Abs(im))
	if larger == 0 || !finite(larger) {
		return 0
	}
	return math.Ilogb(larger)
}

func ldexp[T Number](x T, exp int) T {
	re, im := parts(x)
	return fromParts[T](math.Ldexp(re, exp), math.Ldexp(im, exp))
}
