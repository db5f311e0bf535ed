package reference

// Axpy sets y = alpha*x + y. A zero alpha leaves y untouched.
func Axpy[T Number](n int, alpha T, x []T, incx int, y []T, incy int) {
	if alpha == 0 {
		return
	}
	for i := range n {
		iy := at(i, n, incy)
		y[iy] = mul(alpha, x[at(i, n, incx)]) + y[iy]
	}
}

// Axpby sets y = alpha*x + beta*y. The vector beside a zero scalar is not read.
func Axpby[T Number](n int, alpha T, x []T, incx int, beta T, y []T, incy int) {
	for i := range n {
		ix, iy := at(i, n, incx), at(i, n, incy)
		switch {
		case alpha == 0 && beta == 0:
			y[iy] = 0
		case alpha == 0:
			y[iy] = mul(beta, y[iy])
		case beta == 0:
			y[iy] = mul(alpha, x[ix])
		default:
			y[iy] = mul(alpha, x[ix]) + mul(beta, y[iy])
		}
	}
}

// Scal sets x = alpha*x, unless incx <= 0 or alpha is 1. A is T, or T's real
// type, and then alpha multiplies each part.
func Scal[A, T Number](n int, alpha A, x []T, incx int) {
	if alpha == 1 {
		return
	}
	for i := range reducedLength(n, incx) {
		x[i*incx] = mul(alpha, x[i*incx])
	}
}
