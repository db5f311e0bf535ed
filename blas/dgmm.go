package blas

import "github.com/vkblas/vkblas/internal/core"

// Dgmm scales the rows or the columns of the m by n matrix A:
//
//	C = diag(x)·A  with side Left, where x has m elements
//	C = A·diag(x)  with side Right, where x has n elements
//
// If m or n is 0 it does nothing. A negative size or batch count, or an lda or ldc
// below m, is an [ErrInvalidSize]. C may be A, and incx may be negative or 0.
//
// rocBLAS: rocblas_{s,d,c,z}dgmm.
func Dgmm[T Number](h *Handle, side Side, m, n int, a Slice[T], lda int, x Slice[T], incx int, c Slice[T], ldc int) error {
	return plain(core.Dgmm).side(side).shape(m, n).run(h, a.operand(lda), x.operand(incx), c.operand(ldc))
}

// DgmmBatched is [Dgmm] for each member of a [Batch].
func DgmmBatched[T Number](
	h *Handle, side Side, m, n int, a Batch[T], lda int, x Batch[T], incx int, c Batch[T], ldc, batchCount int,
) error {
	return batched(core.Dgmm, batchCount).side(side).shape(m, n).
		run(h, a.operand(lda), x.operand(incx), c.operand(ldc))
}

// DgmmStridedBatched is [Dgmm] for batches that lie a stride apart.
func DgmmStridedBatched[T Number](
	h *Handle, side Side, m, n int, a Slice[T], lda, strideA int,
	x Slice[T], incx, stridex int, c Slice[T], ldc, strideC, batchCount int,
) error {
	return strided(core.Dgmm, batchCount).side(side).shape(m, n).
		run(h, a.strided(lda, strideA), x.strided(incx, stridex), c.strided(ldc, strideC))
}
