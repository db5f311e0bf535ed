package blas

import (
	"github.com/vkblas/vkblas/internal/routine"
)

// Dgmm scales the rows or the columns of the m by n matrix A:
//
//	C = diag(x)·A  with side Left, where x has m elements
//	C = A·diag(x)  with side Right, where x has n elements
//
// If m or n is 0 it does nothing. A negative size or batch count, or an lda or ldc
// below m, is an [ErrInvalidSize]. C may be A, and incx may be negative or 0.
//
// rocBLAS: rocblas_{s,d,c,z}dgmm, which takes no 16-bit types.
func Dgmm[T Element](h *Handle, side Side, m, n int, a Slice[T], lda int, x Slice[T], incx int, c Slice[T], ldc int) error {
	return plain(routine.Dgmm).ints(int(side), m, n).run(h, a.operand(lda), x.operand(incx), c.operand(ldc))
}
