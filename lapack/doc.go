// Package lapack factors and solves batches of dense systems on the GPU, as rocSOLVER does.
// It works on the handles, slices and batches of package [blas], whose conventions and errors it shares:
// matrices are column-major, and a call is queued in order with all others.
//
// Each routine has three forms. [Gesv] solves one system, [GesvStridedBatched] many that lie a
// stride apart, and [GesvBatched] the members of a [blas.Batch]. Pivots, weights and eigenvalues
// lie a stride apart in both batched forms. Pivots count from 1.
//
// # Failures
//
// A problem that is singular, indefinite or not converged gets a positive info, and changes no
// other problem. Where the info goes says what the call does about that:
//
//   - With a blas.Slice[int32], the call is only queued, and can be recorded. [Check] looks at it later.
//   - With a []int32 or an *int32, the call waits, and returns a [*Failure] if any info is not 0.
//
// An LU or QR factorization of a matrix with a NaN has NaNs, and an info of 0, as in LAPACK.
//
// # Limits
//
// A matrix has at most 2^21 rows or columns, and spans fewer than 2^30 elements. Eigenvalues
// take an order of up to 4096. Past that a call is a [blas.ErrInvalidSize].
package lapack
