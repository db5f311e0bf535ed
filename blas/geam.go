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

// GeamEx is a product with sums and minima, as for shortest paths. With a = alpha·op(A)[i, l],
// b = alpha·op(B)[l, j] and c = beta·C[i, j]:
//
//	D[i, j] = min(c, min over l of (a + b))  with MinPlus
//	D[i, j] = c + sum over l of min(a, b)    with PlusMin
//
// Minima skip NaNs. If beta is 0, C is not read and c is left out; if alpha is 0, a and b are 0;
// if k is 0, D is c. exec must name T, and ConjTrans is an [ErrInvalidValue]. Sizes are as
// in [GemmEx], and D may be C. The bits are the same on every device.
//
// rocBLAS: rocblas_geam_ex.
func GeamEx[T Real | Float16, A, B Scalar[T]](
	h *Handle, transA, transB Operation, m, n, k int, alpha A, a Slice[T], lda int, b Slice[T], ldb int,
	beta B, c Slice[T], ldc int, d Slice[T], ldd int, exec Datatype, semiring Semiring,
) error {
	return plain(routine.GeamEx).ex(exec).ints(int(transA), int(transB), m, n, k, int(semiring)).scalars(&alpha, &beta).
		run(h, a.operand(lda), b.operand(ldb), c.operand(ldc), d.operand(ldd))
}
