package dense

import (
	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/lapack"
)

// solve is a queued one, whose outcome is read along with the next value.
type solve struct {
	operation
	info blas.Slice[int32]
	// failure says what an info other than 0 means.
	failure string
}

func (s *solve) check() {
	// Reading one element refuses a handle that is recording, on which the solve has not run.
	if s.ok() && s.note(blas.GetVector(s.h, min(s.info.Len(), 1), s.info, 1, make([]int32, 1), 1)) {
		if err := lapack.Check(s.info); err != nil {
			s.refuse(err, "%s", s.failure)
		}
	}
}

// mostUnchecked bounds the memory that solves hold in a loop that reads nothing.
const mostUnchecked = 256

// solved has a routine work on copies of a and b, by columns. That of b has room for x.
func solved[T blas.Number](op *operation, failure string, a, b *Array[T], routine func(a, b factor[T], info blas.Slice[int32]) error) *Array[T] {
	defer op.freeFrom(0)
	op.needs(a.shape.Rows == b.shape.Rows, "the numbers of rows differ")
	count, m, n, k := op.commonCount(a.shape, b.shape), a.shape.Rows, a.shape.Cols, b.shape.Cols
	factors, x := temporary(op, zeros[T](op, Shape{count, m, n}, byColumns)), zeros[T](op, Shape{count, max(m, n), k}, byColumns)
	assign(op, factors, a)
	assign(op, x.Block(0, m, 0, k), b)
	info := allocate[int32](op, Shape{count, 1, 1})
	if op.ok() && op.note(routine(factorOf(factors), factorOf(x), info)) {
		if op.unchecked = append(op.unchecked, &solve{*op, info, failure}); len(op.unchecked) > mostUnchecked {
			_ = op.Err() // which sticks
		}
	}
	return x.Block(0, n, 0, k)
}

const notSquare = "the matrix is not square"

// Solve returns x with a·x = b, for a square a, by LU with pivoting. It changes neither a nor b.
// A member that is exactly singular is an error, which the next read finds.
func Solve[T blas.Number](a, b *Array[T]) *Array[T] {
	op := start("Solve", a, b)
	op.needs(a.shape.Rows == a.shape.Cols, notSquare)
	pivots := allocate[int32](&op, Shape{op.commonCount(a.shape, b.shape), a.shape.Rows, 1})
	op.temporaries = append(op.temporaries, pivots)
	return solved(&op, "a matrix is singular", a, b, func(a, b factor[T], info blas.Slice[int32]) error {
		return lapack.GesvStridedBatched(op.h, a.Rows, b.Cols, a.data, a.byColumns(), a.stride, pivots, a.Rows, b.data, b.byColumns(), b.stride, info, a.Count)
	})
}

// SolveDefinite is [Solve] for a symmetric or Hermitian positive definite a, by Cholesky. Only its lower triangle counts.
func SolveDefinite[T blas.Number](a, b *Array[T]) *Array[T] {
	op := start("SolveDefinite", a, b)
	op.needs(a.shape.Rows == a.shape.Cols, notSquare)
	return solved(&op, "a matrix is not positive definite", a, b, func(a, b factor[T], info blas.Slice[int32]) error {
		return lapack.PosvStridedBatched(op.h, blas.Lower, a.Rows, b.Cols, a.data, a.byColumns(), a.stride, b.data, b.byColumns(), b.stride, info, a.Count)
	})
}

// LeastSquares is [Solve] for any a of full rank, by QR. The x of a tall a has the least residual, and that of a wide one is the shortest.
func LeastSquares[T blas.Number](a, b *Array[T]) *Array[T] {
	op := start("LeastSquares", a, b)
	return solved(&op, "a matrix has not full rank", a, b, func(a, b factor[T], info blas.Slice[int32]) error {
		return lapack.GelsStridedBatched(op.h, blas.NoTrans, a.Rows, a.Cols, b.Cols, a.data, a.byColumns(), a.stride, b.data, b.byColumns(), b.stride, info, a.Count)
	})
}
