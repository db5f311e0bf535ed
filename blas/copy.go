package blas

import (
	"github.com/vkblas/vkblas/internal/routine"
)

// Copy copies x to y, bit for bit:
//
//	y[i] = x[i]
//
// If n <= 0 it does nothing. An incx of 0 fills y with x[0], and an incy of 0 leaves the last
// element in y[0]. For whole slices of any type, see [CopySlice], whose destination comes first.
//
// rocBLAS: rocblas_{s,d,c,z}copy, which takes no 16-bit types.
func Copy[T Element](h *Handle, n int, x Slice[T], incx int, y Slice[T], incy int) error {
	return plain(routine.Copy).ints(n).run(h, x.operand(incx), y.operand(incy))
}

// Swap exchanges x and y, bit for bit:
//
//	x[i], y[i] = y[i], x[i]
//
// If n <= 0 it does nothing.
//
// rocBLAS: rocblas_{s,d,c,z}swap, which takes no 16-bit types.
func Swap[T Element](h *Handle, n int, x Slice[T], incx int, y Slice[T], incy int) error {
	return plain(routine.Swap).ints(n).run(h, x.operand(incx), y.operand(incy))
}

// FillVector sets every element of x:
//
//	x[i] = alpha
//
// If n <= 0 it does nothing. For a block of a matrix, take its columns as a strided batch.
//
// rocBLAS has no such routine.
func FillVector[T Element, A Scalar[T]](h *Handle, n int, alpha A, x Slice[T], incx int) error {
	return plain(routine.FillVector).ints(n).scalars(&alpha).run(h, x.operand(incx))
}
