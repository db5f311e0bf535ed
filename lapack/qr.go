package lapack

import (
	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/internal/routine"
)

// Gels solves op(A)·X = B for an m by n matrix A of full rank: with the least residual if op(A) has more rows than
// columns, and with the shortest X if it has fewer. trans is blas.NoTrans, or blas.Trans for reals and blas.ConjTrans for complex numbers.
//
// B has max(m, n) rows, of which the right-hand sides fill the first, and X replaces the first. After a least-squares
// solution, the other rows have the norm of its residual. QR factors replace A, or LQ factors if m < n.
// The info is the place of the first zero on the triangular factor's diagonal, and that problem keeps its B.
// An A or a B near an end of the range is scaled on the way, as in LAPACK.
//
// rocSOLVER: rocsolver_{s,d,c,z}gels.
func Gels[T blas.Number, I Info](h *blas.Handle, trans blas.Operation, m, n, nrhs int, a blas.Slice[T], lda int, b blas.Slice[T], ldb int, info I) error {
	return plain(routine.Gels).run(h, trans, m, n, nrhs, a, lda, b, ldb, info)
}

// Geqrf factors the m by n matrix A:
//
//	A = Q·R,  Q = H₁·H₂·…,  Hᵢ = I − tau[i]·vᵢ·vᵢᴴ
//
// R replaces the upper triangle. vᵢ has a 1 on the diagonal and zeros above, and the rest replaces column i.
// tau has min(m, n) elements. The signs are LAPACK's.
//
// rocSOLVER: rocsolver_{s,d,c,z}geqrf.
func Geqrf[T blas.Number](h *blas.Handle, m, n int, a blas.Slice[T], lda int, tau blas.Slice[T]) error {
	return plain(routine.Geqrf).run(h, m, n, a, lda, tau)
}

// Ormqr replaces the m by n matrix C by op(Q)·C with blas.Left, or by C·op(Q) with blas.Right.
// Q is the product of the first k reflectors that [Geqrf] left in A and tau. trans is blas.NoTrans or blas.Trans.
//
// rocSOLVER: rocsolver_{s,d}ormqr.
func Ormqr[T blas.Real](h *blas.Handle, side blas.Side, trans blas.Operation, m, n, k int, a blas.Slice[T], lda int, tau blas.Slice[T], c blas.Slice[T], ldc int) error {
	return plain(routine.Ormqr).run(h, side, trans, m, n, k, a, lda, tau, c, ldc)
}

// Unmqr is [Ormqr] for complex numbers, with blas.NoTrans or blas.ConjTrans.
//
// rocSOLVER: rocsolver_{c,z}unmqr.
func Unmqr[T blas.Complex](h *blas.Handle, side blas.Side, trans blas.Operation, m, n, k int, a blas.Slice[T], lda int, tau blas.Slice[T], c blas.Slice[T], ldc int) error {
	return plain(routine.Ormqr).run(h, side, trans, m, n, k, a, lda, tau, c, ldc)
}

// Orgqr replaces the first k reflectors of [Geqrf] by the first n columns of their product, where k ≤ n ≤ m.
//
// rocSOLVER: rocsolver_{s,d}orgqr.
func Orgqr[T blas.Real](h *blas.Handle, m, n, k int, a blas.Slice[T], lda int, tau blas.Slice[T]) error {
	return plain(routine.Orgqr).run(h, m, n, k, a, lda, tau)
}

// Ungqr is [Orgqr] for complex numbers.
//
// rocSOLVER: rocsolver_{c,z}ungqr.
func Ungqr[T blas.Complex](h *blas.Handle, m, n, k int, a blas.Slice[T], lda int, tau blas.Slice[T]) error {
	return plain(routine.Orgqr).run(h, m, n, k, a, lda, tau)
}
