package blas

import "github.com/vkblas/vkblas/internal/core"

// Iamax locates the element of largest magnitude, counting from 1:
//
//	result = 1 + argmax_i (|Re x[i]| + |Im x[i]|)
//
// Ties go to the lowest index. If n <= 0 or incx <= 0 the result is 0. A NaN wins
// only in first place; unlike in rocBLAS, a later one never hides the winner.
//
// rocBLAS: rocblas_i{s,d,c,z}amax.
func Iamax[T Number, I IndexResult](h *Handle, n int, x Slice[T], incx int, result I) error {
	return plain(core.Iamax).length(n).run(h, x.operand(incx), variable(&result))
}

// IamaxBatched is [Iamax] for each member of a [Batch].
func IamaxBatched[T Number, I IndexResult](h *Handle, n int, x Batch[T], incx, batchCount int, result I) error {
	return batched(core.Iamax, batchCount).length(n).run(h, x.operand(incx), variable(&result))
}

// IamaxStridedBatched is [Iamax] for batches that lie a stride apart.
func IamaxStridedBatched[T Number, I IndexResult](
	h *Handle, n int, x Slice[T], incx, stridex, batchCount int, result I,
) error {
	return strided(core.Iamax, batchCount).length(n).run(h, x.strided(incx, stridex), variable(&result))
}

// Iamin is [Iamax] for the smallest magnitude:
//
//	result = 1 + argmin_i (|Re x[i]| + |Im x[i]|)
//
// rocBLAS: rocblas_i{s,d,c,z}amin.
func Iamin[T Number, I IndexResult](h *Handle, n int, x Slice[T], incx int, result I) error {
	return plain(core.Iamin).length(n).run(h, x.operand(incx), variable(&result))
}

// IaminBatched is [Iamin] for each member of a [Batch].
func IaminBatched[T Number, I IndexResult](h *Handle, n int, x Batch[T], incx, batchCount int, result I) error {
	return batched(core.Iamin, batchCount).length(n).run(h, x.operand(incx), variable(&result))
}

// IaminStridedBatched is [Iamin] for batches that lie a stride apart.
func IaminStridedBatched[T Number, I IndexResult](
	h *Handle, n int, x Slice[T], incx, stridex, batchCount int, result I,
) error {
	return strided(core.Iamin, batchCount).length(n).run(h, x.strided(incx, stridex), variable(&result))
}

// Amax finds the largest magnitude itself:
//
//	result = max_i (|Re x[i]| + |Im x[i]|)
//
// If n <= 0 or incx <= 0 the result is 0. Any NaN gives NaN.
//
// rocBLAS has no such routine.
func Amax[T Number, R RealResult[T]](h *Handle, n int, x Slice[T], incx int, result R) error {
	return plain(core.Amax).length(n).run(h, x.operand(incx), variable(&result))
}

// AmaxBatched is [Amax] for each member of a [Batch].
func AmaxBatched[T Number, R RealResult[T]](h *Handle, n int, x Batch[T], incx, batchCount int, result R) error {
	return batched(core.Amax, batchCount).length(n).run(h, x.operand(incx), variable(&result))
}

// AmaxStridedBatched is [Amax] for batches that lie a stride apart.
func AmaxStridedBatched[T Number, R RealResult[T]](
	h *Handle, n int, x Slice[T], incx, stridex, batchCount int, result R,
) error {
	return strided(core.Amax, batchCount).length(n).run(h, x.strided(incx, stridex), variable(&result))
}

// Argmax finds the largest signed element and its place, counting from 1:
//
//	index = 1 + argmax_i x[i]
//	value = x[index-1]
//
// Ties go to the lowest index. If n <= 0 or incx <= 0 both results are 0. A NaN
// wins only in first place.
//
// rocBLAS has no such routine.
func Argmax[T Real, I IndexResult, R Result[T]](h *Handle, n int, x Slice[T], incx int, index I, value R) error {
	return plain(core.Argmax).length(n).run(h, x.operand(incx), variable(&index), variable(&value))
}

// ArgmaxBatched is [Argmax] for each member of a [Batch].
func ArgmaxBatched[T Real, I IndexResult, R Result[T]](
	h *Handle, n int, x Batch[T], incx, batchCount int, index I, value R,
) error {
	return batched(core.Argmax, batchCount).length(n).run(h, x.operand(incx), variable(&index), variable(&value))
}

// ArgmaxStridedBatched is [Argmax] for batches that lie a stride apart.
func ArgmaxStridedBatched[T Real, I IndexResult, R Result[T]](
	h *Handle, n int, x Slice[T], incx, stridex, batchCount int, index I, value R,
) error {
	return strided(core.Argmax, batchCount).length(n).
		run(h, x.strided(incx, stridex), variable(&index), variable(&value))
}
