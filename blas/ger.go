package blas

import "github.com/vkblas/vkblas/internal/core"

// Ger adds an outer product to the m by n matrix A:
//
//	A = alpha·x·yᵀ + A
//
// x has m elements and y has n. If m, n or alpha is 0 it does nothing. A negative size
// or batch count, an increment of 0, or an lda below max(1, m) is an [ErrInvalidSize].
//
// rocBLAS: rocblas_{s,d}ger.
func Ger[T Real, A Scalar[T]](
	h *Handle, m, n int, alpha A, x Slice[T], incx int, y Slice[T], incy int, a Slice[T], lda int,
) error {
	return plain(core.Ger).shape(m, n).scalars(&alpha).run(h, x.operand(incx), y.operand(incy), a.operand(lda))
}

// GerBatched is [Ger] for each member of a [Batch].
func GerBatched[T Real, A Scalar[T]](
	h *Handle, m, n int, alpha A, x Batch[T], incx int, y Batch[T], incy int, a Batch[T], lda, batchCount int,
) error {
	return batched(core.Ger, batchCount).shape(m, n).scalars(&alpha).
		run(h, x.operand(incx), y.operand(incy), a.operand(lda))
}

// GerStridedBatched is [Ger] for batches that lie a stride apart.
func GerStridedBatched[T Real, A Scalar[T]](
	h *Handle, m, n int, alpha A, x Slice[T], incx, stridex int,
	y Slice[T], incy, stridey int, a Slice[T], lda, strideA, batchCount int,
) error {
	return strided(core.Ger, batchCount).shape(m, n).scalars(&alpha).
		run(h, x.strided(incx, stridex), y.strided(incy, stridey), a.strided(lda, strideA))
}

// Geru is [Ger] for complex types too, without conjugation:
//
//	A = alpha·x·yᵀ + A
//
// rocBLAS: rocblas_{c,z}geru.
func Geru[T Number, A Scalar[T]](
	h *Handle, m, n int, alpha A, x Slice[T], incx int, y Slice[T], incy int, a Slice[T], lda int,
) error {
	return plain(core.Ger).shape(m, n).scalars(&alpha).run(h, x.operand(incx), y.operand(incy), a.operand(lda))
}

// GeruBatched is [Geru] for each member of a [Batch].
func GeruBatched[T Number, A Scalar[T]](
	h *Handle, m, n int, alpha A, x Batch[T], incx int, y Batch[T], incy int, a Batch[T], lda, batchCount int,
) error {
	return batched(core.Ger, batchCount).shape(m, n).scalars(&alpha).
		run(h, x.operand(incx), y.operand(incy), a.operand(lda))
}

// GeruStridedBatched is [Geru] for batches that lie a stride apart.
func GeruStridedBatched[T Number, A Scalar[T]](
	h *Handle, m, n int, alpha A, x Slice[T], incx, stridex int,
	y Slice[T], incy, stridey int, a Slice[T], lda, strideA, batchCount int,
) error {
	return strided(core.Ger, batchCount).shape(m, n).scalars(&alpha).
		run(h, x.strided(incx, stridex), y.strided(incy, stridey), a.strided(lda, strideA))
}

// Gerc is [Geru] with y conjugated:
//
//	A = alpha·x·yᴴ + A
//
// rocBLAS: rocblas_{c,z}gerc.
func Gerc[T Number, A Scalar[T]](
	h *Handle, m, n int, alpha A, x Slice[T], incx int, y Slice[T], incy int, a Slice[T], lda int,
) error {
	return plain(core.Gerc).shape(m, n).scalars(&alpha).run(h, x.operand(incx), y.operand(incy), a.operand(lda))
}

// GercBatched is [Gerc] for each member of a [Batch].
func GercBatched[T Number, A Scalar[T]](
	h *Handle, m, n int, alpha A, x Batch[T], incx int, y Batch[T], incy int, a Batch[T], lda, batchCount int,
) error {
	return batched(core.Gerc, batchCount).shape(m, n).scalars(&alpha).
		run(h, x.operand(incx), y.operand(incy), a.operand(lda))
}

// GercStridedBatched is [Gerc] for batches that lie a stride apart.
func GercStridedBatched[T Number, A Scalar[T]](
	h *Handle, m, n int, alpha A, x Slice[T], incx, stridex int,
	y Slice[T], incy, stridey int, a Slice[T], lda, strideA, batchCount int,
) error {
	return strided(core.Gerc, batchCount).shape(m, n).scalars(&alpha).
		run(h, x.strided(incx, stridex), y.strided(incy, stridey), a.strided(lda, strideA))
}
