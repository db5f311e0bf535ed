package dense

import (
	"fmt"

	"github.com/vkblas/vkblas/blas"
)

// flat takes each member's elements as one vector, in row-major order. It copies them if they are not evenly spaced.
func flat[T blas.Element](op *operation, a *Array[T]) (n int, v vectors[T]) {
	if s := a.shape; a.conjugated || s.Rows > 1 && s.Cols > 1 && a.rowStep != s.Cols*a.colStep {
		a = temporary(op, clone(op, a, byRows))
	}
	if v = (vectors[T]{a.data(), a.colStep, a.stride}); a.shape.Cols == 1 {
		v.inc = max(a.rowStep, 1)
	}
	return a.shape.Rows * a.shape.Cols, v
}

func numbers[T blas.Element](op *operation, count int) *Array[T] {
	return zeros[T](op, Shape{count, 1, 1}, byRows)
}

// into has a routine write count packed results, and sees that they reach dst.
func into[U blas.Element](op *operation, dst *Array[U], count int, routine func(results blas.Slice[U]) error) {
	s := dst.shape
	if !op.needs(s.elements() == count && max(s.Count, s.Rows, s.Cols) == max(count, 1), "the destination has not one number for each member") {
		return
	}
	if dst.isPacked() {
		op.note(routine(dst.data()))
	} else if packed := temporary(op, zeros[U](op, s, byRows)); op.ok() && op.note(routine(packed.data())) {
		assign(op, dst, packed)
	}
}

// Dot returns, for each member, the sum of conj(x)·y over all its elements. They have one shape, but a row may meet a column.
func Dot[T blas.Element](x, y *Array[T]) *Array[T] {
	op := start("Dot", x, y)
	dst := numbers[T](&op, op.commonCount(x.shape, y.shape))
	dot(&op, dst, x, y)
	return dst
}

// DotInto is [Dot] into a batch of numbers, or a vector with one for each member.
// U is T, or float32 for a 16-bit T, or float64 for float32.
func DotInto[U, T blas.Element](dst *Array[U], x, y *Array[T]) {
	op := start("DotInto", dst, x, y)
	dot(&op, dst, x, y)
}

func dot[U, T blas.Element](op *operation, dst *Array[U], left, right *Array[T]) {
	defer op.freeFrom(len(op.temporaries))
	a, b := left.shape, right.shape
	op.needs(a.Rows == b.Rows && a.Cols == b.Cols || min(a.Rows, a.Cols) == 1 && a.Rows == b.Cols && a.Cols == b.Rows, "the shapes differ")
	count := op.commonCount(a, b)
	n, x := flat(op, left)
	_, y := flat(op, right)
	into(op, dst, count, func(results blas.Slice[U]) error {
		switch results := any(results).(type) {
		case blas.Slice[T]:
			return dotAs(op.h, n, x, y, count, results, executionType[T]())
		case blas.Slice[float32]:
			return dotAs(op.h, n, x, y, count, results, blas.F32)
		case blas.Slice[float64]:
			return dotAs(op.h, n, x, y, count, results, blas.F64)
		}
		return wrongResult[U, T]()
	})
}

// sum is where a reduction of T can put its results.
type sum[T blas.Element] interface {
	blas.Slice[T] | blas.Slice[float32] | blas.Slice[float64]
}

func dotAs[T blas.Element, R sum[T]](h *blas.Handle, n int, x, y vectors[T], count int, results R, exec blas.Datatype) error {
	return blas.DotcStridedBatchedEx(h, n, x.data, x.inc, x.stride, y.data, y.inc, y.stride, count, results, exec)
}

func wrongResult[U, T blas.Element]() error {
	return fmt.Errorf("a %T result from %T elements: %w", *new(U), *new(T), blas.ErrNotImplemented)
}

// Norm returns, for each member, the Euclidean norm of all its elements. For other types, see [NormInto].
func Norm[T blas.Real](x *Array[T]) *Array[T] {
	op := start("Norm", x)
	dst := numbers[T](&op, x.shape.Count)
	norm(&op, dst, x)
	return dst
}

// NormInto is [Norm] into a destination as in [DotInto]. U is float64 for float64 and complex128, and otherwise float32.
func NormInto[U blas.Real, T blas.Element](dst *Array[U], x *Array[T]) {
	op := start("NormInto", dst, x)
	norm(&op, dst, x)
}

func norm[U blas.Real, T blas.Element](op *operation, dst *Array[U], a *Array[T]) {
	defer op.freeFrom(len(op.temporaries))
	n, x := flat(op, a)
	into(op, dst, a.shape.Count, func(results blas.Slice[U]) error {
		if wide, ok := any(results).(blas.Slice[float64]); ok {
			return blas.Nrm2StridedBatchedEx(op.h, n, x.data, x.inc, x.stride, a.shape.Count, wide, blas.F64)
		}
		return blas.Nrm2StridedBatchedEx(op.h, n, x.data, x.inc, x.stride, a.shape.Count, any(results).(blas.Slice[float32]), blas.F32)
	})
}

// Sum returns, for each member, the sum of all its elements.
func Sum[T blas.Real](x *Array[T]) *Array[T] {
	op := start("Sum", x)
	dst := numbers[T](&op, x.shape.Count)
	total(&op, dst, x)
	return dst
}

// SumInto is [Sum] into a destination as in [DotInto].
func SumInto[T blas.Real](dst, x *Array[T]) {
	op := start("SumInto", dst, x)
	total(&op, dst, x)
}

func total[T blas.Real](op *operation, dst, a *Array[T]) {
	defer op.freeFrom(len(op.temporaries))
	n, x := flat(op, a)
	into(op, dst, a.shape.Count, func(results blas.Slice[T]) error {
		return blas.SumStridedBatched(op.h, n, x.data, x.inc, x.stride, a.shape.Count, results)
	})
}
