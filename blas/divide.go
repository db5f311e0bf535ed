package blas

import (
	"github.com/vkblas/vkblas/internal/routine"
)

// DivOrZero divides element by element:
//
//	z[i] = alpha·(x[i] / y[i])
//
// Where y[i] is 0, z[i] is 0, or NaN if x[i] or alpha is NaN: a solver's step for a
// system that has converged is then 0. A real quotient is correctly rounded, and a
// complex one does not overflow needlessly. If n <= 0 it does nothing. z may be x
// or y, and incx or incy may be 0.
//
// rocBLAS has no such routine.
func DivOrZero[T Number, A Scalar[T]](
	h *Handle, n int, alpha A, x Slice[T], incx int, y Slice[T], incy int, z Slice[T], incz int,
) error {
	return plain(routine.DivOrZero).ints(n).scalars(&alpha).run(h, x.operand(incx), y.operand(incy), z.operand(incz))
}
