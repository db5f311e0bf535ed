package blas

import "github.com/vkblas/vkblas/internal/routine"

// Trmv multiplies a vector, in place, by the triangular n by n matrix A:
//
//	x = op(A)·x
//
// If n is 0 it does nothing. A negative size or batch count, an increment of 0, or an
// lda below max(1, n) is an [ErrInvalidSize].
//
// rocBLAS: rocblas_{s,d,c,z}trmv.
func Trmv[T Number](
	h *Handle, uplo Fill, trans Operation, diag Diagonal, n int, a Slice[T], lda int, x Slice[T], incx int,
) error {
	return plain(routine.Trmv).ints(int(uplo), int(trans), int(diag), n).
		run(h, a.operand(lda), x.operand(incx))
}

// Tbmv is [Trmv] for a band of k diagonals beside the main one. lda must be above k.
//
// rocBLAS: rocblas_{s,d,c,z}tbmv.
func Tbmv[T Number](
	h *Handle, uplo Fill, trans Operation, diag Diagonal, n, k int, a Slice[T], lda int, x Slice[T], incx int,
) error {
	return plain(routine.Tbmv).ints(int(uplo), int(trans), int(diag), n, k).
		run(h, a.operand(lda), x.operand(incx))
}

// Tpmv is [Trmv] for a packed A.
//
// rocBLAS: rocblas_{s,d,c,z}tpmv.
func Tpmv[T Number](
	h *Handle, uplo Fill, trans Operation, diag Diagonal, n int, ap Slice[T], x Slice[T], incx int,
) error {
	return plain(routine.Tpmv).ints(int(uplo), int(trans), int(diag), n).
		run(h, ap.operand(0), x.operand(incx))
}

// Trsv undoes [Trmv]: it replaces x by the solution z of
//
//	op(A)·z = x
//
// It substitutes, so the residual is small however ill-conditioned A is. A zero on the diagonal is
// no error: it gives Infs or NaNs, in that batch alone. It needs no workspace.
//
// rocBLAS: rocblas_{s,d,c,z}trsv.
func Trsv[T Number](
	h *Handle, uplo Fill, trans Operation, diag Diagonal, n int, a Slice[T], lda int, x Slice[T], incx int,
) error {
	return plain(routine.Trsv).ints(int(uplo), int(trans), int(diag), n).
		run(h, a.operand(lda), x.operand(incx))
}

// Tbsv is [Trsv] for a band of k diagonals beside the main one. lda must be above k.
//
// rocBLAS: rocblas_{s,d,c,z}tbsv.
func Tbsv[T Number](
	h *Handle, uplo Fill, trans Operation, diag Diagonal, n, k int, a Slice[T], lda int, x Slice[T], incx int,
) error {
	return plain(routine.Tbsv).ints(int(uplo), int(trans), int(diag), n, k).
		run(h, a.operand(lda), x.operand(incx))
}

// Tpsv is [Trsv] for a packed A.
//
// rocBLAS: rocblas_{s,d,c,z}tpsv.
func Tpsv[T Number](
	h *Handle, uplo Fill, trans Operation, diag Diagonal, n int, ap Slice[T], x Slice[T], incx int,
) error {
	return plain(routine.Tpsv).ints(int(uplo), int(trans), int(diag), n).
		run(h, ap.operand(0), x.operand(incx))
}
