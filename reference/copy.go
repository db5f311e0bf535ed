package reference

import "math"

// Copy sets y = x, bit for bit.
func Copy[T any](n int, x []T, incx int, y []T, incy int) {
	for i := range n {
		y[at(i, n, incy)] = x[at(i, n, incx)]
	}
}

// Swap exchanges x and y, bit for bit.
func Swap[T any](n int, x []T, incx int, y []T, incy int) {
	for i := range n {
		ix, iy := at(i, n, incx), at(i, n, incy)
		x[ix], y[iy] = y[iy], x[ix]
	}
}

// FillVector sets every element of x to alpha.
func FillVector[T any](n int, alpha T, x []T, incx int) {
	for i := range n {
		x[at(i, n, incx)] = alpha
	}
}

// Gather sets column j of the m by n matrix B to column indices[j], counting from 1, of the m by k matrix A, or to NaNs if there is none.
func Gather[T Number](m, n, k int, a []T, lda int, indices []int, incindices int, b []T, ldb int) {
	for j := range n {
		if source := indices[at(j, n, incindices)]; source >= 1 && source <= k {
			Copy(m, a[(source-1)*lda:], 1, b[j*ldb:], 1)
		} else {
			FillVector(m, fromParts[T](math.NaN(), math.NaN()), b[j*ldb:], 1)
		}
	}
}
