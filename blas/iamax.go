package blas

import (
	"github.com/vkblas/vkblas/internal/routine"
)

// Iamax locates the element of largest magnitude, counting from 1:
//
//	result = 1 + argmax_i (|Re x[i]| + |Im x[i]|)
//
// Ties go to the lowest index. If n <= 0 or incx <= 0 the result is 0. A NaN wins
// only in first place; unlike in rocBLAS, a later one never hides the winner.
//
// rocBLAS: rocblas_i{s,d,c,z}amax.
func Iamax[T Number, I IndexResult](h *Handle, n int, x Slice[T], incx int, result I) error {
	return plain(routine.Iamax).ints(n).run(h, x.operand(incx), variable(&result))
}

// Iamin is [Iamax] for the smallest magnitude:
//
//	result = 1 + argmin_i (|Re x[i]| + |Im x[i]|)
//
// rocBLAS: rocblas_i{s,d,c,z}amin.
func Iamin[T Number, I IndexResult](h *Handle, n int, x Slice[T], incx int, result I) error {
	return plain(routine.Iamin).ints(n).run(h, x.operand(incx), variable(&result))
}

// Amax finds the largest magnitude itself:
//
//	result = max_i (|Re x[i]| + |Im x[i]|)
//
// If n <= 0 or incx <= 0 the result is 0. Any NaN gives NaN.
//
// rocBLAS has no such routine.
func Amax[T Number, R RealResult[T]](h *Handle, n int, x Slice[T], incx int, result R) error {
	return plain(routine.Amax).ints(n).run(h, x.operand(incx), variable(&result))
}

// Argmax finds the largest signed element and its place, counting from 1:
//
//	index = 1 + argmax_i x[i]
//	value = x[index-1]
//
// Ties go to the lowest index. If n <= 0 or incx <= 0 both results are 0. A NaN
// wins only in first place.
//
// rocBLAS has no such routine.
func Argmax[T Real, I IndexResult, R Result[T]](h *Handle, n int, x Slice[T], incx int, index I, value R) error {
	return plain(routine.Argmax).ints(n).run(h, x.operand(incx), variable(&index), variable(&value))
}

// Argmin is [Argmax] for the smallest signed element.
//
// rocBLAS has no such routine.
func Argmin[T Real, I IndexResult, R Result[T]](h *Handle, n int, x Slice[T], incx int, index I, value R) error {
	return plain(routine.Argmin).ints(n).run(h, x.operand(incx), variable(&index), variable(&value))
}
