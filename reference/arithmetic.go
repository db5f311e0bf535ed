package reference

import "math"

// Real is a real element type.
type Real interface{ float32 | float64 }

// Number is a real or complex element type.
type Number interface {
	Real | complex64 | complex128
}

// at returns the position of element i in a vector of n elements.
func at(i, n, inc int) int {
	if inc < 0 {
		return (n - 1 - i) * -inc
	}
	return i * inc
}

// parts widens x, which is exact.
func parts[T Number](x T) (re, im float64) {
	switch x := any(x).(type) {
	case float32:
		return float64(x), 0
	case float64:
		return x, 0
	case complex64:
		return float64(real(x)), float64(imag(x))
	default:
		return real(x.(complex128)), imag(x.(complex128))
	}
}

// fromParts rounds each part to T's precision. A real T drops im.
func fromParts[T Number](re, im float64) (x T) {
	switch p := any(&x).(type) {
	case *float32:
		*p = float32(re)
	case *float64:
		*p = re
	case *complex64:
		*p = complex(float32(re), float32(im))
	case *complex128:
		*p = complex(re, im)
	}
	return x
}

func isComplex[T Number]() bool {
	switch any(*new(T)).(type) {
	case complex64, complex128:
		return true
	}
	return false
}

func isSingle[T Number]() bool {
	switch any(*new(T)).(type) {
	case float32, complex64:
		return true
	}
	return false
}

// round rounds the result of one float64 operation to T's precision. For
// float32 operands that equals the float32 operation, as 53 > 2*24+1. Its
// conversions also stop the compiler from fusing a product into a later sum.
func round[T Number](x float64) float64 {
	if isSingle[T]() {
		return float64(float32(x))
	}
	return float64(x)
}

// mul is the textbook product a*x. A real a multiplies each part of x.
func mul[A, T Number](a A, x T) T {
	ar, ai := parts(a)
	xr, xi := parts(x)
	re, im := round[T](ar*xr), round[T](ar*xi)
	if isComplex[A]() {
		re, im = re-round[T](ai*xi), im+round[T](ai*xr)
	}
	return fromParts[T](re, im)
}

func conj[T Number](x T) T {
	re, im := parts(x)
	return fromParts[T](re, -im)
}

func hasNaN[T Number](x T) bool {
	re, im := parts(x)
	return math.IsNaN(re) || math.IsNaN(im)
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func fromReal[T Number](x float64) T { return fromParts[T](x, 0) }

func realPart[T Number](x T) T {
	re, _ := parts(x)
	return fromReal[T](re)
}
