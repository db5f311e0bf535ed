package blas

import "github.com/vkblas/vkblas/internal/routine"

// Syrk updates one triangle of the symmetric n by n matrix C:
//
//	C = alpha·op(A)·op(A)ᵀ + beta·C
//
// op(A) is n by k. For complex types ConjTrans is an [ErrInvalidValue]. Zero sizes and
// scalars, other errors and bits are as in [Gemm].
//
// rocBLAS: rocblas_{s,d,c,z}syrk.
func Syrk[T Number, A, B Scalar[T]](
	h *Handle, uplo Fill, trans Operation, n, k int, alpha A, a Slice[T], lda int, beta B, c Slice[T], ldc int,
) error {
	return plain(routine.Syrk).ints(int(uplo), int(trans), n, k).scalars(&alpha, &beta).
		run(h, a.operand(lda), c.operand(ldc))
}

// Herk is [Syrk] for a Hermitian C, whose diagonal it leaves real:
//
//	C = alpha·op(A)·op(A)ᴴ + beta·C
//
// alpha and beta are real, and Trans is an [ErrInvalidValue].
//
// rocBLAS: rocblas_{c,z}herk.
func Herk[T Complex, A, B Scalar[T]](
	h *Handle, uplo Fill, trans Operation, n, k int, alpha A, a Slice[T], lda int, beta B, c Slice[T], ldc int,
) error {
	return plain(routine.Herk).ints(int(uplo), int(trans), n, k).scalars(&alpha, &beta).
		run(h, a.operand(lda), c.operand(ldc))
}

// Syr2k is [Syrk] with two matrices of one shape:
//
//	C = alpha·op(A)·op(B)ᵀ + alpha·op(B)·op(A)ᵀ + beta·C
//
// rocBLAS: rocblas_{s,d,c,z}syr2k.
func Syr2k[T Number, A, B Scalar[T]](
	h *Handle, uplo Fill, trans Operation, n, k int, alpha A, a Slice[T], lda int, b Slice[T], ldb int, beta B, c Slice[T], ldc int,
) error {
	return plain(routine.Syr2k).ints(int(uplo), int(trans), n, k).scalars(&alpha, &beta).
		run(h, a.operand(lda), b.operand(ldb), c.operand(ldc))
}

// Her2k is [Herk] with two matrices of one shape, and a complex alpha:
//
//	C = alpha·op(A)·op(B)ᴴ + conj(alpha)·op(B)·op(A)ᴴ + beta·C
//
// rocBLAS: rocblas_{c,z}her2k.
func Her2k[T Complex, A, B Scalar[T]](
	h *Handle, uplo Fill, trans Operation, n, k int, alpha A, a Slice[T], lda int, b Slice[T], ldb int, beta B, c Slice[T], ldc int,
) error {
	return plain(routine.Her2k).ints(int(uplo), int(trans), n, k).scalars(&alpha, &beta).
		run(h, a.operand(lda), b.operand(ldb), c.operand(ldc))
}

// Syrkx is [Syr2k] with its first product alone, for when that is symmetric by itself.
//
// rocBLAS: rocblas_{s,d,c,z}syrkx.
func Syrkx[T Number, A, B Scalar[T]](
	h *Handle, uplo Fill, trans Operation, n, k int, alpha A, a Slice[T], lda int, b Slice[T], ldb int, beta B, c Slice[T], ldc int,
) error {
	return plain(routine.Syrkx).ints(int(uplo), int(trans), n, k).scalars(&alpha, &beta).
		run(h, a.operand(lda), b.operand(ldb), c.operand(ldc))
}

// Herkx is [Her2k] with its first product alone, for when that is Hermitian by itself.
//
// rocBLAS: rocblas_{c,z}herkx.
func Herkx[T Complex, A, B Scalar[T]](
	h *Handle, uplo Fill, trans Operation, n, k int, alpha A, a Slice[T], lda int, b Slice[T], ldb int, beta B, c Slice[T], ldc int,
) error {
	return plain(routine.Herkx).ints(int(uplo), int(trans), n, k).scalars(&alpha, &beta).
		run(h, a.operand(lda), b.operand(ldb), c.operand(ldc))
}

// Gemmt is [Gemm] for a square C, of which only one triangle is read and written.
//
// rocBLAS: rocblas_{s,d,c,z}gemmt.
func Gemmt[T Number, A, B Scalar[T]](
	h *Handle, uplo Fill, transA, transB Operation, n, k int, alpha A, a Slice[T], lda int, b Slice[T], ldb int, beta B, c Slice[T], ldc int,
) error {
	return plain(routine.Gemmt).ints(int(uplo), int(transA), int(transB), n, k).scalars(&alpha, &beta).
		run(h, a.operand(lda), b.operand(ldb), c.operand(ldc))
}
