package blas

import "github.com/vkblas/vkblas/internal/core"

// Copy copies x to y, bit for bit:
//
//	y[i] = x[i]
//
// If n <= 0 it does nothing. An incx of 0 fills y with x[0]. For whole slices of
// any type, see [CopySlice], whose destination comes first.
//
// rocBLAS: rocblas_{s,d,c,z}copy.
func Copy[T Number](h *Handle, n int, x Slice[T], incx int, y Slice[T], incy int) error {
	return plain(core.Copy).length(n).run(h, x.operand(incx), y.operand(incy))
}

// CopyBatched is [Copy] for each member of a [Batch].
func CopyBatched[T Number](h *Handle, n int, x Batch[T], incx int, y Batch[T], incy, batchCount int) error {
	return batched(core.Copy, batchCount).length(n).run(h, x.operand(incx), y.operand(incy))
}

// CopyStridedBatched is [Copy] for batches that lie a stride apart.
func CopyStridedBatched[T Number](
	h *Handle, n int, x Slice[T], incx, stridex int, y Slice[T], incy, stridey, batchCount int,
) error {
	return strided(core.Copy, batchCount).length(n).run(h, x.strided(incx, stridex), y.strided(incy, stridey))
}

// Swap exchanges x and y, bit for bit:
//
//	x[i], y[i] = y[i], x[i]
//
// If n <= 0 it does nothing.
//
// rocBLAS: rocblas_{s,d,c,z}swap.
func Swap[T Number](h *Handle, n int, x Slice[T], incx int, y Slice[T], incy int) error {
	return plain(core.Swap).length(n).run(h, x.operand(incx), y.operand(incy))
}

// SwapBatched is [Swap] for each member of a [Batch].
func SwapBatched[T Number](h *Handle, n int, x Batch[T], incx int, y Batch[T], incy, batchCount int) error {
	return batched(core.Swap, batchCount).length(n).run(h, x.operand(incx), y.operand(incy))
}

// SwapStridedBatched is [Swap] for batches that lie a stride apart.
func SwapStridedBatched[T Number](
	h *Handle, n int, x Slice[T], incx, stridex int, y Slice[T], incy, stridey, batchCount int,
) error {
	return strided(core.Swap, batchCount).length(n).run(h, x.strided(incx, stridex), y.strided(incy, stridey))
}
