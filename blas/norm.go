package blas

import "github.com/vkblas/vkblas/internal/core"

// Nrm2 computes the Euclidean norm:
//
//	result = sqrt(Σ |x[i]|²)
//
// If n <= 0 or incx <= 0 the result is 0. Any NaN gives NaN; otherwise any
// infinity gives +Inf. Unlike in rocBLAS the sum is scaled, so the result is
// within 4 ulp whenever it fits its type; a norm that overflows by less than that
// may give the largest finite number. For 16-bit types, see [Nrm2Ex].
//
// rocBLAS: rocblas_{s,d,sc,dz}nrm2.
func Nrm2[T Number, R RealResult[T]](h *Handle, n int, x Slice[T], incx int, result R) error {
	return plain(core.Nrm2).length(n).run(h, x.operand(incx), variable(&result))
}

// Nrm2Batched is [Nrm2] for each member of a [Batch].
func Nrm2Batched[T Number, R RealResult[T]](h *Handle, n int, x Batch[T], incx, batchCount int, result R) error {
	return batched(core.Nrm2, batchCount).length(n).run(h, x.operand(incx), variable(&result))
}

// Nrm2StridedBatched is [Nrm2] for batches that lie a stride apart.
func Nrm2StridedBatched[T Number, R RealResult[T]](
	h *Handle, n int, x Slice[T], incx, stridex, batchCount int, result R,
) error {
	return strided(core.Nrm2, batchCount).length(n).run(h, x.strided(incx, stridex), variable(&result))
}

// Nrm2Ex is [Nrm2] with an execution type. It takes:
//
//	x                    result    exec
//	Float16              Float16   F32
//	BFloat16             BFloat16  F32
//	float32, complex64   float32   F32
//	float64, complex128  float64   F64
//
// rocBLAS: rocblas_nrm2_ex.
func Nrm2Ex[T Element, R RealResult[T]](h *Handle, n int, x Slice[T], incx int, result R, exec Datatype) error {
	return plain(core.Nrm2).length(n).ex(exec).run(h, x.operand(incx), variable(&result))
}

// Nrm2BatchedEx is [Nrm2Ex] for each member of a [Batch].
func Nrm2BatchedEx[T Element, R RealResult[T]](
	h *Handle, n int, x Batch[T], incx, batchCount int, result R, exec Datatype,
) error {
	return batched(core.Nrm2, batchCount).length(n).ex(exec).run(h, x.operand(incx), variable(&result))
}

// Nrm2StridedBatchedEx is [Nrm2Ex] for batches that lie a stride apart.
func Nrm2StridedBatchedEx[T Element, R RealResult[T]](
	h *Handle, n int, x Slice[T], incx, stridex, batchCount int, result R, exec Datatype,
) error {
	return strided(core.Nrm2, batchCount).length(n).ex(exec).run(h, x.strided(incx, stridex), variable(&result))
}

// Asum sums the magnitudes:
//
//	result = Σ |Re x[i]| + |Im x[i]|
//
// If n <= 0 or incx <= 0 the result is 0. The relative error is at most 8ε.
//
// rocBLAS: rocblas_{s,d,sc,dz}asum.
func Asum[T Number, R RealResult[T]](h *Handle, n int, x Slice[T], incx int, result R) error {
	return plain(core.Asum).length(n).run(h, x.operand(incx), variable(&result))
}

// AsumBatched is [Asum] for each member of a [Batch].
func AsumBatched[T Number, R RealResult[T]](h *Handle, n int, x Batch[T], incx, batchCount int, result R) error {
	return batched(core.Asum, batchCount).length(n).run(h, x.operand(incx), variable(&result))
}

// AsumStridedBatched is [Asum] for batches that lie a stride apart.
func AsumStridedBatched[T Number, R RealResult[T]](
	h *Handle, n int, x Slice[T], incx, stridex, batchCount int, result R,
) error {
	return strided(core.Asum, batchCount).length(n).run(h, x.strided(incx, stridex), variable(&result))
}
