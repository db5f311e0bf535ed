package blas

import "github.com/vkblas/vkblas/internal/routine"

// Geam adds two matrices, each scaled and perhaps transposed, into the m by n matrix C:
//
//	C = alpha·op(A) + beta·op(B)
//
// A is m by n with NoTrans, and otherwise n by m; so is B. The matrix beside a zero
// scalar is not read and may be the zero Slice, so alpha 1 and beta 0 transposes A.
//
// If m or n is 0 it does nothing. A negative size or batch count, or a leading
// dimension below its matrix's rows, is an [ErrInvalidSize]. C may be A or B if that
// one has NoTrans and C's leading dimension; otherwise that too is an [ErrInvalidSize].
//
// rocBLAS: rocblas_{s,d,c,z}geam.
func Geam[T Number, A, B Scalar[T]](
	h *Handle, transA, transB Operation, m, n int, alpha A, a Slice[T], lda int,
	beta B, b Slice[T], ldb int, c Slice[T], ldc int,
) error {
	return plain(routine.Geam).ints(int(transA), int(transB), m, n).scalars(&alpha, &beta).
		run(h, a.operand(lda), b.operand(ldb), c.operand(ldc))
}
