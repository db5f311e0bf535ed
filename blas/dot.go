package blas

import (
	"github.com/vkblas/vkblas/internal/routine"
)

// Dot computes the dot product, without conjugation:
//
//	result = Σ x[i]·y[i]
//
// If n <= 0 the result is 0. An increment may be negative or 0. The error is at
// most 8ε·Σ|x[i]·y[i]| plus n of the smallest subnormal. Unlike in rocBLAS, 16-bit
// types are summed in float32, and a negative batch count is an [ErrInvalidSize].
// For a float32 result from them, see [DotEx].
//
// rocBLAS: rocblas_{h,bf,s,d}dot and rocblas_{c,z}dotu.
func Dot[T Element, R Result[T]](h *Handle, n int, x Slice[T], incx int, y Slice[T], incy int, result R) error {
	return plain(routine.Dot).ints(n).run(h, x.operand(incx), y.operand(incy), variable(&result))
}

// DotEx is [Dot] with an execution type. It takes:
//
//	x, y        result      exec
//	Float16     Float16     F16, F32
//	BFloat16    BFloat16    F32
//	either      float32     F32
//	float32     float32     F32
//	float32     float64     F64
//	float64     float64     F64
//	complex64   complex64   C64
//	complex128  complex128  C128
//
// rocBLAS: rocblas_dot_ex, which has no float32 result from 16-bit types.
func DotEx[T Element, R Result[T] | Result[float32] | Result[float64]](
	h *Handle, n int, x Slice[T], incx int, y Slice[T], incy int, result R, exec Datatype,
) error {
	return plain(routine.Dot).ints(n).ex(exec).run(h, x.operand(incx), y.operand(incy), variable(&result))
}

// Dotc is [Dot] with x conjugated:
//
//	result = Σ conj(x[i])·y[i]
//
// For real types it is Dot.
//
// rocBLAS: rocblas_{c,z}dotc.
func Dotc[T Element, R Result[T]](h *Handle, n int, x Slice[T], incx int, y Slice[T], incy int, result R) error {
	return plain(routine.Dotc).ints(n).run(h, x.operand(incx), y.operand(incy), variable(&result))
}

// DotcEx is [Dotc] with an execution type. It takes the types of [DotEx].
//
// rocBLAS: rocblas_dotc_ex.
func DotcEx[T Element, R Result[T] | Result[float32] | Result[float64]](
	h *Handle, n int, x Slice[T], incx int, y Slice[T], incy int, result R, exec Datatype,
) error {
	return plain(routine.Dotc).ints(n).ex(exec).run(h, x.operand(incx), y.operand(incy), variable(&result))
}
