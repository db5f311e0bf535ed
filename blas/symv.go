package blas

import "github.com/vkblas/vkblas/internal/routine"

// Symv multiplies a vector by the symmetric n by n matrix A, of which one triangle is read:
//
//	y = alpha·A·x + beta·y
//
// If n is 0 it does nothing. If alpha is 0, A and x are not read; if beta is 0, y is not. A negative
// size or batch count, an increment of 0, or an lda below max(1, n) is an [ErrInvalidSize].
//
// rocBLAS: rocblas_{s,d,c,z}symv.
func Symv[T Number, A, B Scalar[T]](
	h *Handle, uplo Fill, n int, alpha A, a Slice[T], lda int, x Slice[T], incx int, beta B, y Slice[T], incy int,
) error {
	return plain(routine.Symv).ints(int(uplo), n).scalars(&alpha, &beta).
		run(h, a.operand(lda), x.operand(incx), y.operand(incy))
}

// Hemv is [Symv] for a Hermitian A. The imaginary parts of its diagonal are not read.
//
// rocBLAS: rocblas_{c,z}hemv.
func Hemv[T Complex, A, B Scalar[T]](
	h *Handle, uplo Fill, n int, alpha A, a Slice[T], lda int, x Slice[T], incx int, beta B, y Slice[T], incy int,
) error {
	return plain(routine.Hemv).ints(int(uplo), n).scalars(&alpha, &beta).
		run(h, a.operand(lda), x.operand(incx), y.operand(incy))
}

// Sbmv is [Symv] for a band of k diagonals beside the main one. lda must be above k.
//
// rocBLAS: rocblas_{s,d}sbmv.
func Sbmv[T Real, A, B Scalar[T]](
	h *Handle, uplo Fill, n, k int, alpha A, a Slice[T], lda int, x Slice[T], incx int, beta B, y Slice[T], incy int,
) error {
	return plain(routine.Sbmv).ints(int(uplo), n, k).scalars(&alpha, &beta).
		run(h, a.operand(lda), x.operand(incx), y.operand(incy))
}

// Hbmv is [Hemv] for a band of k diagonals beside the main one. lda must be above k.
//
// rocBLAS: rocblas_{c,z}hbmv.
func Hbmv[T Complex, A, B Scalar[T]](
	h *Handle, uplo Fill, n, k int, alpha A, a Slice[T], lda int, x Slice[T], incx int, beta B, y Slice[T], incy int,
) error {
	return plain(routine.Hbmv).ints(int(uplo), n, k).scalars(&alpha, &beta).
		run(h, a.operand(lda), x.operand(incx), y.operand(incy))
}

// Spmv is [Symv] for a packed A.
//
// rocBLAS: rocblas_{s,d}spmv.
func Spmv[T Real, A, B Scalar[T]](
	h *Handle, uplo Fill, n int, alpha A, ap Slice[T], x Slice[T], incx int, beta B, y Slice[T], incy int,
) error {
	return plain(routine.Spmv).ints(int(uplo), n).scalars(&alpha, &beta).
		run(h, ap.operand(0), x.operand(incx), y.operand(incy))
}

// Hpmv is [Hemv] for a packed A.
//
// rocBLAS: rocblas_{c,z}hpmv.
func Hpmv[T Complex, A, B Scalar[T]](
	h *Handle, uplo Fill, n int, alpha A, ap Slice[T], x Slice[T], incx int, beta B, y Slice[T], incy int,
) error {
	return plain(routine.Hpmv).ints(int(uplo), n).scalars(&alpha, &beta).
		run(h, ap.operand(0), x.operand(incx), y.operand(incy))
}

// Gbmv is [Gemv] for an m by n band, of kl diagonals below the main one and ku above. lda must be above kl + ku.
//
// rocBLAS: rocblas_{s,d,c,z}gbmv.
func Gbmv[T Number, A, B Scalar[T]](
	h *Handle, trans Operation, m, n, kl, ku int, alpha A, a Slice[T], lda int, x Slice[T], incx int, beta B, y Slice[T], incy int,
) error {
	return plain(routine.Gbmv).ints(int(trans), m, n, kl, ku).scalars(&alpha, &beta).
		run(h, a.operand(lda), x.operand(incx), y.operand(incy))
}
