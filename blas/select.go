package blas

import "github.com/vkblas/vkblas/internal/routine"

// Order says which end of a vector's range [TopK] takes.
type Order int

// The orders.
const (
	Largest Order = iota
	Smallest
)

// String returns the constant's name.
func (o Order) String() string { return enumName("Order", o, Largest, "Largest", "Smallest") }

// TopK finds the k largest or smallest elements of x, the most extreme first, and their places, counting from 1:
//
//	values[r] = x[indices[r]-1]
//
// Ties go to the lower index, the two zeros are equal, and NaNs come last. If k is 0 it does nothing.
// A negative size or batch count, an increment of 0, a k above n or 1024, and an n of 2^31 or more are an [ErrInvalidSize].
// It reads x once, and is slowest where x is sorted the other way.
//
// rocBLAS has no such routine.
func TopK[T Float, I int32 | int64](
	h *Handle, order Order, n, k int, x Slice[T], incx int, values Slice[T], incvalues int, indices Slice[I], incindices int,
) error {
	return plain(routine.TopK).ints(int(order), n, k).run(h, x.operand(incx), values.operand(incvalues), indices.operand(incindices))
}

// Gather copies n of the k columns of A to B, bit for bit. Both have m rows, and the indices count from 1, as those of [TopK] do:
//
//	B[i, j] = A[i, indices[j]-1]
//
// An index that is not from 1 to k gives a column of NaNs. If m or n is 0 it does nothing. A negative
// size or batch count, a leading dimension below m, and a k of 2^31 or more are an [ErrInvalidSize].
//
// rocBLAS has no such routine.
func Gather[T Element, I int32 | int64](h *Handle, m, n, k int, a Slice[T], lda int, indices Slice[I], incindices int, b Slice[T], ldb int) error {
	return plain(routine.Gather).ints(m, n, k).run(h, a.operand(lda), indices.operand(incindices), b.operand(ldb))
}
