package lapack

import (
	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/internal/routine"
)

// Posv solves A·X = B for a positive definite matrix A. X replaces B, and the factor of [Potrf] replaces A's
// triangle. A problem that is not definite gets Potrf's info, and keeps its B. If nrhs is 0, A is not factored.
//
// rocSOLVER: rocsolver_{s,d,c,z}posv.
func Posv[T blas.Number, I Info](h *blas.Handle, uplo blas.Fill, n, nrhs int, a blas.Slice[T], lda int, b blas.Slice[T], ldb int, info I) error {
	return plain(routine.Posv).run(h, uplo, n, nrhs, a, lda, b, ldb, info)
}

// Potrf factors a symmetric or Hermitian positive definite matrix:
//
//	A = L·Lᴴ  with blas.Lower
//	A = Uᴴ·U  with blas.Upper
//
// Only that triangle is read and replaced. The info is the place of the first pivot that is not positive
// and finite, counted from 1. That pivot is left on the diagonal, and what follows it means nothing.
//
// rocSOLVER: rocsolver_{s,d,c,z}potrf.
func Potrf[T blas.Number, I Info](h *blas.Handle, uplo blas.Fill, n int, a blas.Slice[T], lda int, info I) error {
	return plain(routine.Potrf).run(h, uplo, n, a, lda, info)
}

// Potf2 is [Potrf].
//
// rocSOLVER: rocsolver_{s,d,c,z}potf2.
func Potf2[T blas.Number, I Info](h *blas.Handle, uplo blas.Fill, n int, a blas.Slice[T], lda int, info I) error {
	return plain(routine.Potf2).run(h, uplo, n, a, lda, info)
}

// Potrs solves A·X = B with the factor of [Potrf]. X replaces B.
//
// rocSOLVER: rocsolver_{s,d,c,z}potrs.
func Potrs[T blas.Number](h *blas.Handle, uplo blas.Fill, n, nrhs int, a blas.Slice[T], lda int, b blas.Slice[T], ldb int) error {
	return plain(routine.Potrs).run(h, uplo, n, nrhs, a, lda, b, ldb)
}
