package reference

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
