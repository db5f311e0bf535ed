package blas

import (
	"github.com/vkblas/vkblas/internal/routine"
)

// Gemv multiplies a vector by the m by n matrix A:
//
//	y = alpha·A·x + beta·y   with NoTrans, where x has n elements and y has m
//	y = alpha·Aᵀ·x + beta·y  with Trans, where x has m elements and y has n
//	y = alpha·Aᴴ·x + beta·y  with ConjTrans, likewise
//
// If m or n is 0 it does nothing, not even scale y. If alpha is 0, A and x are not
// read; if beta is 0, y is not. A negative size or batch count, an increment of 0,
// or an lda below max(1, m) is an [ErrInvalidSize]. The error bound is that of [Dot],
// except that alpha scales the loss to underflow.
//
// rocBLAS: rocblas_{s,d,c,z}gemv.
func Gemv[T Number, A, B Scalar[T]](
	h *Handle, trans Operation, m, n int, alpha A, a Slice[T], lda int, x Slice[T], incx int, beta B, y Slice[T], incy int,
) error {
	return plain(routine.Gemv).ints(int(trans), m, n).scalars(&alpha, &beta).
		run(h, a.operand(lda), x.operand(incx), y.operand(incy))
}

// GemvBatched is [Gemv] for each member of a [Batch].
// Y is T, except that a and x may also be 16-bit, with float32 scalars and a y of
// their own type or of float32.
func GemvBatched[T, Y Element, A, B Scalar[T]](
	h *Handle, trans Operation, m, n int, alpha A, a Batch[T], lda int,
	x Batch[T], incx int, beta B, y Batch[Y], incy, batchCount int,
) error {
	return batched(routine.Gemv, batchCount).ints(int(trans), m, n).scalars(&alpha, &beta).
		run(h, a.operand(lda), x.operand(incx), y.operand(incy))
}

// GemvStridedBatched is [Gemv] for batches that lie a stride apart.
// Y is T, except that a and x may also be 16-bit, with float32 scalars and a y of
// their own type or of float32.
func GemvStridedBatched[T, Y Element, A, B Scalar[T]](
	h *Handle, trans Operation, m, n int, alpha A, a Slice[T], lda, strideA int,
	x Slice[T], incx, stridex int, beta B, y Slice[Y], incy, stridey, batchCount int,
) error {
	return strided(routine.Gemv, batchCount).ints(int(trans), m, n).scalars(&alpha, &beta).
		run(h, a.strided(lda, strideA), x.strided(incx, stridex), y.strided(incy, stridey))
}
