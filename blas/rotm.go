package blas

import (
	"github.com/vkblas/vkblas/internal/routine"
)

// Rotm applies a modified plane rotation, such as one from [Rotmg]:
//
//	x[i], y[i] = h11·x[i] + h12·y[i], h21·x[i] + h22·y[i]
//
// param holds a flag, h11, h21, h12 and h22. Flag -2 means the identity, and any
// other below 0 takes all four entries. Flag 0 implies h11 = h22 = 1, and one above
// 0 implies h12 = 1, h21 = -1. If n <= 0 it does nothing. A param on the host is
// read at once, and the call does not wait.
//
// rocBLAS: rocblas_{s,d}rotm.
func Rotm[T Real, P ~[]T | Slice[T]](h *Handle, n int, x Slice[T], incx int, y Slice[T], incy int, param P) error {
	return plain(routine.Rotm).ints(n).run(h, x.operand(incx), y.operand(incy), variable(&param))
}

// RotmBatched is [Rotm] for each member of a [Batch].
func RotmBatched[T Real](h *Handle, n int, x Batch[T], incx int, y Batch[T], incy int, param Batch[T], batchCount int) error {
	return batched(routine.Rotm, batchCount).ints(n).run(h, x.operand(incx), y.operand(incy), param.operand(0))
}

// RotmStridedBatched is [Rotm] for batches that lie a stride apart.
func RotmStridedBatched[T Real](
	h *Handle, n int, x Slice[T], incx, stridex int, y Slice[T], incy, stridey int, param Slice[T], strideParam, batchCount int,
) error {
	return strided(routine.Rotm, batchCount).ints(n).
		run(h, x.strided(incx, stridex), y.strided(incy, stridey), param.strided(0, strideParam))
}

// Rotmg finds the modified rotation with which [Rotm] zeroes the second element of
//
//	(sqrt(d1)·x1, sqrt(d2)·y1)
//
// It updates d1, d2 and x1. Of the five elements of param, it writes the flag and
// the entries that the flag does not imply. All arguments have one precision.
// Unlike in rocBLAS, host values are computed on the device too.
//
// rocBLAS: rocblas_{s,d}rotmg.
func Rotmg[V, P RealVariable](h *Handle, d1, d2, x1, y1 V, param P) error {
	return plain(routine.Rotmg).run(h, variable(&d1), variable(&d2), variable(&x1), variable(&y1), variable(&param))
}

// RotmgBatched is [Rotmg] for each member of a [Batch].
func RotmgBatched[T Real](h *Handle, d1, d2, x1, y1, param Batch[T], batchCount int) error {
	return batched(routine.Rotmg, batchCount).run(h, d1.operand(0), d2.operand(0), x1.operand(0), y1.operand(0), param.operand(0))
}
