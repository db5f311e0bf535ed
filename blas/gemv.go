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
// Y is T, except that a and x may also be 16-bit, with float32 scalars and a y of their own type or of float32.
//
// rocBLAS: rocblas_{s,d,c,z}gemv, and for 16-bit types rocblas_{hsh,hss,tst,tss}gemv_batched.
func Gemv[T, Y Element, A, B Scalar[T]](
	h *Handle, trans Operation, m, n int, alpha A, a Slice[T], lda int, x Slice[T], incx int, beta B, y Slice[Y], incy int,
) error {
	return plain(routine.Gemv).ints(int(trans), m, n).scalars(&alpha, &beta).
		run(h, a.operand(lda), x.operand(incx), y.operand(incy))
}
