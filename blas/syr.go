package blas

import "github.com/vkblas/vkblas/internal/routine"

// Syr updates one triangle of the symmetric n by n matrix A:
//
//	A = alpha·x·xᵀ + A
//
// If n or alpha is 0 it does nothing. A negative size or batch count, an increment of 0, or
// an lda below max(1, n) is an [ErrInvalidSize].
//
// rocBLAS: rocblas_{s,d,c,z}syr.
func Syr[T Number, A Scalar[T]](
	h *Handle, uplo Fill, n int, alpha A, x Slice[T], incx int, a Slice[T], lda int,
) error {
	return plain(routine.Syr).ints(int(uplo), n).scalars(&alpha).
		run(h, x.operand(incx), a.operand(lda))
}

// Her is [Syr] for a Hermitian A, whose diagonal it leaves real. alpha is real.
//
//	A = alpha·x·xᴴ + A
//
// rocBLAS: rocblas_{c,z}her.
func Her[T Complex, A Scalar[T]](
	h *Handle, uplo Fill, n int, alpha A, x Slice[T], incx int, a Slice[T], lda int,
) error {
	return plain(routine.Her).ints(int(uplo), n).scalars(&alpha).
		run(h, x.operand(incx), a.operand(lda))
}

// Spr is [Syr] for a packed A.
//
// rocBLAS: rocblas_{s,d,c,z}spr.
func Spr[T Number, A Scalar[T]](
	h *Handle, uplo Fill, n int, alpha A, x Slice[T], incx int, ap Slice[T],
) error {
	return plain(routine.Spr).ints(int(uplo), n).scalars(&alpha).
		run(h, x.operand(incx), ap.operand(0))
}

// Hpr is [Her] for a packed A.
//
// rocBLAS: rocblas_{c,z}hpr.
func Hpr[T Complex, A Scalar[T]](
	h *Handle, uplo Fill, n int, alpha A, x Slice[T], incx int, ap Slice[T],
) error {
	return plain(routine.Hpr).ints(int(uplo), n).scalars(&alpha).
		run(h, x.operand(incx), ap.operand(0))
}

// Syr2 is [Syr] with two vectors:
//
//	A = alpha·x·yᵀ + alpha·y·xᵀ + A
//
// rocBLAS: rocblas_{s,d,c,z}syr2.
func Syr2[T Number, A Scalar[T]](
	h *Handle, uplo Fill, n int, alpha A, x Slice[T], incx int, y Slice[T], incy int, a Slice[T], lda int,
) error {
	return plain(routine.Syr2).ints(int(uplo), n).scalars(&alpha).
		run(h, x.operand(incx), y.operand(incy), a.operand(lda))
}

// Her2 is [Syr2] for a Hermitian A, whose diagonal it leaves real:
//
//	A = alpha·x·yᴴ + conj(alpha)·y·xᴴ + A
//
// rocBLAS: rocblas_{c,z}her2.
func Her2[T Complex, A Scalar[T]](
	h *Handle, uplo Fill, n int, alpha A, x Slice[T], incx int, y Slice[T], incy int, a Slice[T], lda int,
) error {
	return plain(routine.Her2).ints(int(uplo), n).scalars(&alpha).
		run(h, x.operand(incx), y.operand(incy), a.operand(lda))
}

// Spr2 is [Syr2] for a packed A.
//
// rocBLAS: rocblas_{s,d}spr2.
func Spr2[T Real, A Scalar[T]](
	h *Handle, uplo Fill, n int, alpha A, x Slice[T], incx int, y Slice[T], incy int, ap Slice[T],
) error {
	return plain(routine.Spr2).ints(int(uplo), n).scalars(&alpha).
		run(h, x.operand(incx), y.operand(incy), ap.operand(0))
}

// Hpr2 is [Her2] for a packed A.
//
// rocBLAS: rocblas_{c,z}hpr2.
func Hpr2[T Complex, A Scalar[T]](
	h *Handle, uplo Fill, n int, alpha A, x Slice[T], incx int, y Slice[T], incy int, ap Slice[T],
) error {
	return plain(routine.Hpr2).ints(int(uplo), n).scalars(&alpha).
		run(h, x.operand(incx), y.operand(incy), ap.operand(0))
}
