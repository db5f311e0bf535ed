package blas

import "github.com/vkblas/vkblas/internal/core"

// Dot computes the dot product, without conjugation:
//
//	result = Σ x[i]·y[i]
//
// If n <= 0 the result is 0. An increment may be negative or 0. The error is at
// most 8ε·Σ|x[i]·y[i]| plus n of the smallest subnormal. Unlike in rocBLAS, 16-bit
// types are summed in float32, and a negative batch count is an [ErrInvalidSize].
//
// rocBLAS: rocblas_{h,bf,s,d}dot and rocblas_{c,z}dotu.
func Dot[T Element, R Result[T]](h *Handle, n int, x Slice[T], incx int, y Slice[T], incy int, result R) error {
	return plain(core.Dot).length(n).run(h, x.operand(incx), y.operand(incy), variable(&result))
}

// DotBatched is [Dot] for each member of a [Batch].
func DotBatched[T Element, R Result[T]](
	h *Handle, n int, x Batch[T], incx int, y Batch[T], incy, batchCount int, result R,
) error {
	return batched(core.Dot, batchCount).length(n).run(h, x.operand(incx), y.operand(incy), variable(&result))
}

// DotStridedBatched is [Dot] for batches that lie a stride apart.
func DotStridedBatched[T Element, R Result[T]](
	h *Handle, n int, x Slice[T], incx, stridex int, y Slice[T], incy, stridey, batchCount int, result R,
) error {
	return strided(core.Dot, batchCount).length(n).
		run(h, x.strided(incx, stridex), y.strided(incy, stridey), variable(&result))
}

// DotEx is [Dot] with an execution type. It takes:
//
//	x, y        result      exec
//	Float16     Float16     F16, F32
//	BFloat16    BFloat16    F32
//	float32     float32     F32
//	float32     float64     F64
//	float64     float64     F64
//	complex64   complex64   C64
//	complex128  complex128  C128
//
// rocBLAS: rocblas_dot_ex.
func DotEx[T Element, R Result[T] | Result[float64]](
	h *Handle, n int, x Slice[T], incx int, y Slice[T], incy int, result R, exec Datatype,
) error {
	return plain(core.Dot).length(n).ex(exec).run(h, x.operand(incx), y.operand(incy), variable(&result))
}

// DotBatchedEx is [DotEx] for each member of a [Batch].
func DotBatchedEx[T Element, R Result[T] | Result[float64]](
	h *Handle, n int, x Batch[T], incx int, y Batch[T], incy, batchCount int, result R, exec Datatype,
) error {
	return batched(core.Dot, batchCount).length(n).ex(exec).run(h, x.operand(incx), y.operand(incy), variable(&result))
}

// DotStridedBatchedEx is [DotEx] for batches that lie a stride apart.
func DotStridedBatchedEx[T Element, R Result[T] | Result[float64]](
	h *Handle, n int, x Slice[T], incx, stridex int, y Slice[T], incy, stridey, batchCount int, result R, exec Datatype,
) error {
	return strided(core.Dot, batchCount).length(n).ex(exec).
		run(h, x.strided(incx, stridex), y.strided(incy, stridey), variable(&result))
}

// Dotc is [Dot] with x conjugated:
//
//	result = Σ conj(x[i])·y[i]
//
// For real types it is Dot.
//
// rocBLAS: rocblas_{c,z}dotc.
func Dotc[T Element, R Result[T]](h *Handle, n int, x Slice[T], incx int, y Slice[T], incy int, result R) error {
	return plain(core.Dotc).length(n).run(h, x.operand(incx), y.operand(incy), variable(&result))
}

// DotcBatched is [Dotc] for each member of a [Batch].
func DotcBatched[T Element, R Result[T]](
	h *Handle, n int, x Batch[T], incx int, y Batch[T], incy, batchCount int, result R,
) error {
	return batched(core.Dotc, batchCount).length(n).run(h, x.operand(incx), y.operand(incy), variable(&result))
}

// DotcStridedBatched is [Dotc] for batches that lie a stride apart.
func DotcStridedBatched[T Element, R Result[T]](
	h *Handle, n int, x Slice[T], incx, stridex int, y Slice[T], incy, stridey, batchCount int, result R,
) error {
	return strided(core.Dotc, batchCount).length(n).
		run(h, x.strided(incx, stridex), y.strided(incy, stridey), variable(&result))
}

// DotcEx is [Dotc] with an execution type. It takes the types of [DotEx].
//
// rocBLAS: rocblas_dotc_ex.
func DotcEx[T Element, R Result[T] | Result[float64]](
	h *Handle, n int, x Slice[T], incx int, y Slice[T], incy int, result R, exec Datatype,
) error {
	return plain(core.Dotc).length(n).ex(exec).run(h, x.operand(incx), y.operand(incy), variable(&result))
}

// DotcBatchedEx is [DotcEx] for each member of a [Batch].
func DotcBatchedEx[T Element, R Result[T] | Result[float64]](
	h *Handle, n int, x Batch[T], incx int, y Batch[T], incy, batchCount int, result R, exec Datatype,
) error {
	return batched(core.Dotc, batchCount).length(n).ex(exec).
		run(h, x.operand(incx), y.operand(incy), variable(&result))
}

// DotcStridedBatchedEx is [DotcEx] for batches that lie a stride apart.
func DotcStridedBatchedEx[T Element, R Result[T] | Result[float64]](
	h *Handle, n int, x Slice[T], incx, stridex int, y Slice[T], incy, stridey, batchCount int, result R, exec Datatype,
) error {
	return strided(core.Dotc, batchCount).length(n).ex(exec).
		run(h, x.strided(incx, stridex), y.strided(incy, stridey), variable(&result))
}
