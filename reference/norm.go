package reference

import "math"

// Nrm2 returns the Euclidean norm of x, or 0 if incx <= 0. Any NaN gives NaN;
// otherwise any infinity gives +Inf.
func Nrm2[T Number](n int, x []T, incx int) Wide {
	var squares accumulator
	for i := range reducedLength(n, incx) {
		re, im := parts(x[i*incx])
		squares.addProduct(re, re)
		if im != 0 {
			squares.addProduct(im, im)
		}
	}
	return squares.total().Sqrt()
}

// Asum returns the sum of |Re x[i]| + |Im x[i]|, or 0 if incx <= 0.
func Asum[T Number](n int, x []T, incx int) Wide {
	var sum accumulator
	for i := range reducedLength(n, incx) {
		re, im := parts(x[i*incx])
		sum.addProduct(math.Abs(re), 1)
		if im != 0 {
			sum.addProduct(math.Abs(im), 1)
		}
	}
	return sum.total()
}

// SignedSum returns the sum of x[i], or 0 if incx <= 0.
func SignedSum[T Real](n int, x []T, incx int) Sum {
	return Dot(reducedLength(n, incx), x, incx, []T{1}, 0)
}

// reducedLength is n for the routines of one vector, which take an increment
// below 1 to mean an empty vector.
func reducedLength(n, inc int) int {
	if inc <= 0 {
		return 0
	}
	return max(n, 0)
}
