package blas

import "github.com/vkblas/vkblas/internal/routine"

// Symm multiplies the m by n matrix B by the symmetric matrix A, of which one triangle is read:
//
//	C = alpha·A·B + beta·C  with Left, where A is m by m
//	C = alpha·B·A + beta·C  with Right, where A is n by n
//
// Zero sizes and scalars, errors and bits are as in [Gemm].
//
// rocBLAS: rocblas_{s,d,c,z}symm.
func Symm[T Number, A, B Scalar[T]](
	h *Handle, side Side, uplo Fill, m, n int, alpha A, a Slice[T], lda int, b Slice[T], ldb int, beta B, c Slice[T], ldc int,
) error {
	return plain(routine.Symm).ints(int(side), int(uplo), m, n).scalars(&alpha, &beta).
		run(h, a.operand(lda), b.operand(ldb), c.operand(ldc))
}

// Hemm is [Symm] for a Hermitian A. The imaginary parts of its diagonal are not read.
//
// rocBLAS: rocblas_{c,z}hemm.
func Hemm[T Complex, A, B Scalar[T]](
	h *Handle, side Side, uplo Fill, m, n int, alpha A, a Slice[T], lda int, b Slice[T], ldb int, beta B, c Slice[T], ldc int,
) error {
	return plain(routine.Hemm).ints(int(side), int(uplo), m, n).scalars(&alpha, &beta).
		run(h, a.operand(lda), b.operand(ldb), c.operand(ldc))
}
