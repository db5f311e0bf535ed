package lapack

import (
	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/internal/routine"
)

// Vectors says whether eigenvectors are wanted. The numbers are those of rocblas_evect.
type Vectors int

// The choices.
const (
	WithVectors Vectors = routine.OriginalVectors // they replace A, one in each column
	NoVectors   Vectors = routine.NoVectors       // A stays as it is
)

// Sort is the order of the eigenvalues. The numbers are those of rocblas_esort.
type Sort int

// The orders.
const (
	Unsorted  Sort = routine.Unsorted // as the rotations leave them on the diagonal
	Ascending Sort = routine.Ascending
)

// Syev puts in d the n eigenvalues of a symmetric matrix, in ascending order. Only the triangle that uplo names is read.
// It is [Syevj] to full accuracy, with its info. e has n elements, which are set to 0.
//
// rocSOLVER: rocsolver_{s,d}syev.
func Syev[T blas.Real, I Info](h *blas.Handle, evect Vectors, uplo blas.Fill, n int, a blas.Slice[T], lda int, d, e blas.Slice[T], info I) error {
	return plain(routine.Syev).run(h, evect, uplo, n, a, lda, d, e, info)
}

// Heev is [Syev] for a Hermitian matrix. R is the type of its parts.
//
// rocSOLVER: rocsolver_{c,z}heev.
func Heev[T blas.Complex, R blas.Real, I Info](h *blas.Handle, evect Vectors, uplo blas.Fill, n int, a blas.Slice[T], lda int, d, e blas.Slice[R], info I) error {
	return plain(routine.Syev).run(h, evect, uplo, n, a, lda, d, e, info)
}

// Syevj puts in w the n eigenvalues of a symmetric matrix, by Jacobi's method. Only the triangle that uplo names is read.
//
// It ends once the Frobenius norm of what is off the diagonal is at most abstol times that of A, or ε times if abstol
// is not positive. That norm goes to residual, and the sweeps taken to sweeps: one element for each problem.
// The info is 1 if that did not happen in maxSweeps sweeps, or in 30 for float32 and 60 for float64. The results are written all the same.
// A matrix with a NaN or an Inf gets an info of 1 and NaNs for eigenvalues.
//
// rocSOLVER: rocsolver_{s,d}syevj.
func Syevj[T blas.Real, I Info](h *blas.Handle, esort Sort, evect Vectors, uplo blas.Fill, n int, a blas.Slice[T], lda int, abstol float64, residual blas.Slice[T], maxSweeps int, sweeps blas.Slice[int32], w blas.Slice[T], info I) error {
	return plain(routine.Syevj).run(h, esort, evect, uplo, n, a, lda, abstol, residual, maxSweeps, sweeps, w, info)
}

// Heevj is [Syevj] for a Hermitian matrix. R is the type of its parts.
//
// rocSOLVER: rocsolver_{c,z}heevj.
func Heevj[T blas.Complex, R blas.Real, I Info](h *blas.Handle, esort Sort, evect Vectors, uplo blas.Fill, n int, a blas.Slice[T], lda int, abstol float64, residual blas.Slice[R], maxSweeps int, sweeps blas.Slice[int32], w blas.Slice[R], info I) error {
	return plain(routine.Syevj).run(h, esort, evect, uplo, n, a, lda, abstol, residual, maxSweeps, sweeps, w, info)
}
