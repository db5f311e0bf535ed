package blas

import (
	"github.com/vkblas/vkblas/internal/routine"
)

// Axpy adds a multiple of x to y:
//
//	y[i] = alpha·x[i] + y[i]
//
// If n <= 0 or alpha is 0 it does nothing, whatever x holds. x may be y, and incx
// may be 0. For BFloat16, see [AxpyEx].
//
// rocBLAS: rocblas_{h,s,d,c,z}axpy.
func Axpy[T Number | Float16, A Scalar[T]](h *Handle, n int, alpha A, x Slice[T], incx int, y Slice[T], incy int) error {
	return plain(routine.Axpy).ints(n).scalars(&alpha).run(h, x.operand(incx), y.operand(incy))
}

// AxpyEx is [Axpy] with an execution type. It takes:
//
//	alpha              x, y        exec
//	Float16            Float16     F16
//	float32, Float16   Float16     F32
//	float32, BFloat16  BFloat16    F32
//	float32            float32     F32
//	float64            float64     F64
//	complex64          complex64   C64
//	complex128         complex128  C128
//
// A Go number takes the first type in its row.
//
// rocBLAS: rocblas_axpy_ex.
func AxpyEx[T Element, A Scalar[T]](
	h *Handle, n int, alpha A, x Slice[T], incx int, y Slice[T], incy int, exec Datatype,
) error {
	return plain(routine.Axpy).ints(n).scalars(&alpha).ex(exec).run(h, x.operand(incx), y.operand(incy))
}

// Axpby sets y to a combination of x and y:
//
//	y[i] = alpha·x[i] + beta·y[i]
//
// If n <= 0 it does nothing. The vector beside a zero scalar is not read, so a NaN
// in it does not spread. x may be y, and incx may be 0.
//
// rocBLAS has no such routine.
func Axpby[T Element, A, B Scalar[T]](h *Handle, n int, alpha A, x Slice[T], incx int, beta B, y Slice[T], incy int) error {
	return plain(routine.Axpby).ints(n).scalars(&alpha, &beta).run(h, x.operand(incx), y.operand(incy))
}
