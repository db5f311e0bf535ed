package blas

import "github.com/vkblas/vkblas/internal/routine"

// Trmm multiplies the m by n matrix B by the triangular matrix A:
//
//	C = alpha·op(A)·B  with Left, where A is m by m
//	C = alpha·B·op(A)  with Right, where A is n by n
//
// C may be B, as in the classic BLAS; with another leading dimension that is an [ErrInvalidValue].
// If alpha is 0, A and B are not read. Zero sizes, other errors and bits are as in [Gemm].
//
// rocBLAS: rocblas_{s,d,c,z}trmm.
func Trmm[T Number, A Scalar[T]](
	h *Handle, side Side, uplo Fill, trans Operation, diag Diagonal, m, n int, alpha A, a Slice[T], lda int, b Slice[T], ldb int, c Slice[T], ldc int,
) error {
	return plain(routine.Trmm).ints(int(side), int(uplo), int(trans), int(diag), m, n).scalars(&alpha).
		run(h, a.operand(lda), b.operand(ldb), c.operand(ldc))
}

// Trsm replaces the m by n matrix B by the solution X of
//
//	op(A)·X = alpha·B  with Left, where the triangular A is m by m
//	X·op(A) = alpha·B  with Right, where it is n by n
//
// It substitutes, so the residual is small however ill-conditioned A is. A zero on the diagonal is
// no error: it gives Infs or NaNs, in that batch alone. If alpha is 0, B becomes 0 and nothing
// is read. It needs no workspace. Zero sizes, errors and bits are as in [Gemm].
//
// rocBLAS: rocblas_{s,d,c,z}trsm, and rocblas_trsm_ex without its inverted blocks.
func Trsm[T Number, A Scalar[T]](
	h *Handle, side Side, uplo Fill, trans Operation, diag Diagonal, m, n int, alpha A, a Slice[T], lda int, b Slice[T], ldb int,
) error {
	return plain(routine.Trsm).ints(int(side), int(uplo), int(trans), int(diag), m, n).scalars(&alpha).
		run(h, a.operand(lda), b.operand(ldb))
}

// Trtri puts the inverse of the triangular n by n matrix A in another matrix, with zeros in the
// other triangle. A zero on the diagonal gives Infs or NaNs. To apply an inverse, [Trsm] is more accurate.
//
// rocBLAS: rocblas_{s,d,c,z}trtri.
func Trtri[T Number](
	h *Handle, uplo Fill, diag Diagonal, n int, a Slice[T], lda int, inverse Slice[T], ldinverse int,
) error {
	return plain(routine.Trtri).ints(int(uplo), int(diag), n).
		run(h, a.operand(lda), inverse.operand(ldinverse))
}
