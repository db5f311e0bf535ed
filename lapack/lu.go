package lapack

import (
	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/internal/routine"
)

// Gesv solves A·X = B for an n by n matrix A and nrhs columns. X replaces B, and the factors of
// [Getrf] replace A. A singular problem gets Getrf's info, and keeps its B. If nrhs is 0, A is not factored.
//
// rocSOLVER: rocsolver_{s,d,c,z}gesv.
func Gesv[T blas.Number, I Info](h *blas.Handle, n, nrhs int, a blas.Slice[T], lda int, ipiv blas.Slice[int32], b blas.Slice[T], ldb int, info I) error {
	return plain(routine.Gesv).run(h, n, nrhs, a, lda, ipiv, b, ldb, info)
}

// Getrf factors the m by n matrix A with partial pivoting:
//
//	A = P·L·U
//
// U and L, without its diagonal of ones, replace A. For each i below min(m, n) in turn, row i was
// swapped with row ipiv[i] - 1. Of equal candidates the first is taken. The info is the place of the
// first zero on U's diagonal, counted from 1; the factorization goes on past it.
//
// rocSOLVER: rocsolver_{s,d,c,z}getrf.
func Getrf[T blas.Number, I Info](h *blas.Handle, m, n int, a blas.Slice[T], lda int, ipiv blas.Slice[int32], info I) error {
	return plain(routine.Getrf).run(h, m, n, a, lda, ipiv, info)
}

// GetrfNpvt is [Getrf] without pivoting, which is stable only for such matrices as diagonally dominant ones.
//
// rocSOLVER: rocsolver_{s,d,c,z}getrf_npvt.
func GetrfNpvt[T blas.Number, I Info](h *blas.Handle, m, n int, a blas.Slice[T], lda int, info I) error {
	return plain(routine.GetrfNpvt).run(h, m, n, a, lda, info)
}

// Getf2 is [Getrf].
//
// rocSOLVER: rocsolver_{s,d,c,z}getf2.
func Getf2[T blas.Number, I Info](h *blas.Handle, m, n int, a blas.Slice[T], lda int, ipiv blas.Slice[int32], info I) error {
	return plain(routine.Getf2).run(h, m, n, a, lda, ipiv, info)
}

// Getf2Npvt is [GetrfNpvt].
//
// rocSOLVER: rocsolver_{s,d,c,z}getf2_npvt.
func Getf2Npvt[T blas.Number, I Info](h *blas.Handle, m, n int, a blas.Slice[T], lda int, info I) error {
	return plain(routine.Getf2Npvt).run(h, m, n, a, lda, info)
}

// Getrs solves op(A)·X = B with the factors and pivots of [Getrf]. X replaces B.
// A singular A gives Inf or NaN. A pivot outside 1 to n swaps nothing.
//
// rocSOLVER: rocsolver_{s,d,c,z}getrs.
func Getrs[T blas.Number](h *blas.Handle, trans blas.Operation, n, nrhs int, a blas.Slice[T], lda int, ipiv blas.Slice[int32], b blas.Slice[T], ldb int) error {
	return plain(routine.Getrs).run(h, trans, n, nrhs, a, lda, ipiv, b, ldb)
}

// Getri replaces the factors of [Getrf] by the inverse of their product. The info is
// the place of the first zero on U's diagonal, and that problem's A stays as it is.
//
// rocSOLVER: rocsolver_{s,d,c,z}getri.
func Getri[T blas.Number, I Info](h *blas.Handle, n int, a blas.Slice[T], lda int, ipiv blas.Slice[int32], info I) error {
	return plain(routine.Getri).run(h, n, a, lda, ipiv, info)
}

// GetriNpvt is [Getri] for the factors of [GetrfNpvt].
//
// rocSOLVER: rocsolver_{s,d,c,z}getri_npvt.
func GetriNpvt[T blas.Number, I Info](h *blas.Handle, n int, a blas.Slice[T], lda int, info I) error {
	return plain(routine.GetriNpvt).run(h, n, a, lda, info)
}

// GetriOutofplace is [Getri] that keeps A, and puts the inverse in C.
//
// rocSOLVER: rocsolver_{s,d,c,z}getri_outofplace.
func GetriOutofplace[T blas.Number, I Info](h *blas.Handle, n int, a blas.Slice[T], lda int, ipiv blas.Slice[int32], c blas.Slice[T], ldc int, info I) error {
	return plain(routine.GetriOutofplace).run(h, n, a, lda, ipiv, c, ldc, info)
}

// GetriNpvtOutofplace is [GetriNpvt] that keeps A, and puts the inverse in C.
//
// rocSOLVER: rocsolver_{s,d,c,z}getri_npvt_outofplace.
func GetriNpvtOutofplace[T blas.Number, I Info](h *blas.Handle, n int, a blas.Slice[T], lda int, c blas.Slice[T], ldc int, info I) error {
	return plain(routine.GetriNpvtOutofplace).run(h, n, a, lda, c, ldc, info)
}
