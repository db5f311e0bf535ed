package blas

import "github.com/vkblas/vkblas/internal/routine"

// Gemm multiplies two matrices into the m by n matrix C:
//
//	C = alpha·op(A)·op(B) + beta·C
//
// op(A) is m by k and op(B) is k by n, so A itself is m by k with NoTrans, and otherwise
// k by m. For row-major matrices, pass B before A and n before m: that gives Cᵀ = Bᵀ·Aᵀ.
//
// If m or n is 0 it does nothing. If k or alpha is 0, A and B are not read and C is only
// scaled; if beta is 0, C is not read. A negative size or batch count, or a leading
// dimension below its matrix's rows, is an [ErrInvalidSize]. The three may be disjoint
// blocks of one matrix, and A may be B.
//
// An element's error is at most (min(k, 4096) + 16)·ε·Σ|terms|. Nothing is narrowed, and
// Float16 is summed in float32. The bits are the same in every run, batch form and
// layout on one device and driver, and with [WithPortable] on every device.
//
// rocBLAS: rocblas_{h,s,d,c,z}gemm.
func Gemm[T Number | Float16, A, B Scalar[T]](
	h *Handle, transA, transB Operation, m, n, k int, alpha A, a Slice[T], lda int,
	b Slice[T], ldb int, beta B, c Slice[T], ldc int,
) error {
	return plain(routine.Gemm).ints(int(transA), int(transB), m, n, k).scalars(&alpha, &beta).
		run(h, a.operand(lda), b.operand(ldb), c.operand(ldc))
}

// GemmEx is [Gemm] with an output of its own, and with mixed types:
//
//	D = alpha·op(A)·op(B) + beta·C
//
// D may be C, with the same leading dimension. If beta is 0, C may be the zero Slice. It takes:
//
//	a, b        c, d               alpha, beta  exec
//	Float16     Float16            Float16      F16
//	Float16     Float16, float32   float32      F32
//	BFloat16    BFloat16, float32  float32      F32
//	int8        int32              int32        I32
//	float32     float32            float32      F32
//	float64     float64            float64      F64
//	complex64   complex64          complex64    C64
//	complex128  complex128         complex128   C128
//
// 16-bit and 8-bit products run on the device's matrix units, if it has any. Integer
// results are exact, and wrap as int32 arithmetic does.
//
// rocBLAS: rocblas_gemm_ex, without algo, solution_index and flags.
func GemmEx[T Element | int8, U Element | int32, A, B ExScalar | Slice[U] | BatchScalar[U]](
	h *Handle, transA, transB Operation, m, n, k int, alpha A, a Slice[T], lda int,
	b Slice[T], ldb int, beta B, c Slice[U], ldc int, d Slice[U], ldd int, exec Datatype,
) error {
	return plain(routine.GemmEx).ex(exec).ints(int(transA), int(transB), m, n, k).scalars(&alpha, &beta).
		run(h, a.operand(lda), b.operand(ldb), c.operand(ldc), d.operand(ldd))
}
