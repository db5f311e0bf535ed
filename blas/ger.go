package blas

import (
	"github.com/vkblas/vkblas/internal/routine"
)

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
	return plain(routine.Ger).ints(m, n).scalars(&alpha).run(h, x.operand(incx), y.operand(incy), a.operand(lda))
}

// Geru is [Ger] for complex types too, without conjugation:
//
//	A = alpha·x·yᵀ + A
//
// rocBLAS: rocblas_{c,z}geru.
func Geru[T Number, A Scalar[T]](
	h *Handle, m, n int, alpha A, x Slice[T], incx int, y Slice[T], incy int, a Slice[T], lda int,
) error {
	return plain(routine.Ger).ints(m, n).scalars(&alpha).run(h, x.operand(incx), y.operand(incy), a.operand(lda))
}

// Gerc is [Geru] with y conjugated:
//
//	A = alpha·x·yᴴ + A
//
// rocBLAS: rocblas_{c,z}gerc.
func Gerc[T Number, A Scalar[T]](
	h *Handle, m, n int, alpha A, x Slice[T], incx int, y Slice[T], incy int, a Slice[T], lda int,
) error {
	return plain(routine.Gerc).ints(m, n).scalars(&alpha).run(h, x.operand(incx), y.operand(incy), a.operand(lda))
}
