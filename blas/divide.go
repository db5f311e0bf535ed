package blas

import "github.com/vkblas/vkblas/internal/core"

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
	return plain(core.DivOrZero).length(n).scalars(&alpha).run(h, x.operand(incx), y.operand(incy), z.operand(incz))
}

// DivOrZeroBatched is [DivOrZero] for each member of a [Batch].
func DivOrZeroBatched[T Number, A Scalar[T]](
	h *Handle, n int, alpha A, x Batch[T], incx int, y Batch[T], incy int, z Batch[T], incz, batchCount int,
) error {
	return batched(core.DivOrZero, batchCount).length(n).scalars(&alpha).
		run(h, x.operand(incx), y.operand(incy), z.operand(incz))
}

// DivOrZeroStridedBatched is [DivOrZero] for batches that lie a stride apart.
func DivOrZeroStridedBatched[T Number, A Scalar[T]](
	h *Handle, n int, alpha A, x Slice[T], incx, stridex int,
	y Slice[T], incy, stridey int, z Slice[T], incz, stridez, batchCount int,
) error {
	return strided(core.DivOrZero, batchCount).length(n).scalars(&alpha).
		run(h, x.strided(incx, stridex), y.strided(incy, stridey), z.strided(incz, stridez))
}
