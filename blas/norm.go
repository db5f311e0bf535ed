package blas

import (
	"github.com/vkblas/vkblas/internal/routine"
)

// Nrm2 computes the Euclidean norm:
//
//	result = sqrt(Σ |x[i]|²)
//
// If n <= 0 or incx <= 0 the result is 0. Any NaN gives NaN; otherwise any
// infinity gives +Inf. Unlike in rocBLAS the sum is scaled, so the result is
// within 4 ulp whenever it fits its type; a norm that overflows by less than that
// may give the largest finite number. For 16-bit types, see [Nrm2Ex].
//
// rocBLAS: rocblas_{s,d,sc,dz}nrm2.
func Nrm2[T Number, R RealResult[T]](h *Handle, n int, x Slice[T], incx int, result R) error {
	return plain(routine.Nrm2).ints(n).run(h, x.operand(incx), variable(&result))
}

// Nrm2Ex is [Nrm2] with an execution type. It takes:
//
//	x                    result    exec
//	Float16              Float16   F32
//	BFloat16             BFloat16  F32
//	Float16, BFloat16    float32   F32
//	float32, complex64   float32   F32
//	float64, complex128  float64   F64
//
// rocBLAS: rocblas_nrm2_ex, which has no float32 result from 16-bit types.
func Nrm2Ex[T Element, R RealResult[T]](h *Handle, n int, x Slice[T], incx int, result R, exec Datatype) error {
	return plain(routine.Nrm2).ints(n).ex(exec).run(h, x.operand(incx), variable(&result))
}

// Asum sums the magnitudes:
//
//	result = Σ |Re x[i]| + |Im x[i]|
//
// If n <= 0 or incx <= 0 the result is 0. The relative error is at most 8ε.
//
// rocBLAS: rocblas_{s,d,sc,dz}asum.
func Asum[T Number, R RealResult[T]](h *Handle, n int, x Slice[T], incx int, result R) error {
	return plain(routine.Asum).ints(n).run(h, x.operand(incx), variable(&result))
}

// Sum adds up the elements, with their signs:
//
//	result = Σ x[i]
//
// If n <= 0 or incx <= 0 the result is 0. The error is at most 8ε·Σ|x[i]|.
//
// rocBLAS has no such routine.
func Sum[T Real, R Result[T]](h *Handle, n int, x Slice[T], incx int, result R) error {
	return plain(routine.SignedSum).ints(n).run(h, x.operand(incx), variable(&result))
}
