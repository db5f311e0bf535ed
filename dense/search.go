package dense

import (
	"math"

	"github.com/vkblas/vkblas/blas"
)

// Indices is a batch of vectors of places, on the device.
type Indices struct {
	c     *Context
	shape Shape
	// memory is packed, and counts from 1 as package blas does.
	memory blas.Slice[int32]
}

// FromInts returns a vector of indices.
func FromInts(c *Context, places []int) *Indices {
	op, fromOne := operation{Context: c, name: "FromInts"}, make([]int32, len(places))
	for i, place := range places {
		if fromOne[i] = int32(place + 1); place < 0 || place >= math.MaxInt32 {
			op.refuse(blas.ErrInvalidValue, "index %d is not from 0 to 2^31 - 2", place)
			break
		}
	}
	return &Indices{c, Shape{1, len(places), 1}, upload(&op, fromOne)}
}

// Shape returns the size.
func (x *Indices) Shape() Shape { return x.shape }

func (x *Indices) context() *Context { return x.c }

// Values waits for the device, and returns the places, member after member.
func (x *Indices) Values() ([]int, error) {
	op := start("Values", x)
	fromOne, err := download(&op, x.memory, x.shape.elements())
	if err != nil {
		return nil, err
	}
	places := make([]int, len(fromOne))
	for i, place := range fromOne {
		places[i] = int(place) - 1
	}
	return places, nil
}

// Members is [Indices.Values] with a slice for each member.
func (x *Indices) Members() ([][]int, error) {
	places, err := x.Values()
	if err != nil {
		return nil, err
	}
	return cut(places, x.shape.Count, x.shape.Rows), nil
}

// search has a routine find k of the n elements of each member.
func search[T blas.Element](name string, a *Array[T], k int, routine func(n int, x vectors[T], values blas.Slice[T], places blas.Slice[int32]) error) (*Array[T], *Indices) {
	op, s := start(name, a), Shape{a.shape.Count, k, 1}
	defer op.freeFrom(0)
	n, x := flat(&op, a)
	if k < 0 || k > n {
		op.refuse(blas.ErrInvalidSize, "%d of each member's %d elements are asked for", k, n)
	}
	values, places := zeros[T](&op, s, byRows), &Indices{op.Context, s, allocate[int32](&op, s)}
	if op.ok() {
		op.note(routine(n, x, values.memory, places.memory))
	}
	return values, places
}

// Argmax returns each member's largest element and its place in row-major order. Ties go to the first, and a NaN wins only in first place.
func Argmax[T blas.Real](a *Array[T]) (*Array[T], *Indices) {
	return search("Argmax", a, 1, func(n int, x vectors[T], values blas.Slice[T], places blas.Slice[int32]) error {
		return blas.ArgmaxStridedBatched(a.c.h, n, x.data, x.inc, x.stride, a.shape.Count, places, values)
	})
}

// Argmin is [Argmax] for the smallest element.
func Argmin[T blas.Real](a *Array[T]) (*Array[T], *Indices) {
	return search("Argmin", a, 1, func(n int, x vectors[T], values blas.Slice[T], places blas.Slice[int32]) error {
		return blas.ArgminStridedBatched(a.c.h, n, x.data, x.inc, x.stride, a.shape.Count, places, values)
	})
}

// TopK returns each member's k largest elements, the largest first, and their places in row-major order.
// Ties go to the first, and NaNs come last. k is at most 1024.
func TopK[T blas.Float](a *Array[T], k int) (*Array[T], *Indices) {
	return topK("TopK", blas.Largest, a, k)
}

// BottomK is [TopK] for the smallest elements, the smallest first.
func BottomK[T blas.Float](a *Array[T], k int) (*Array[T], *Indices) {
	return topK("BottomK", blas.Smallest, a, k)
}

func topK[T blas.Float](name string, order blas.Order, a *Array[T], k int) (*Array[T], *Indices) {
	return search(name, a, k, func(n int, x vectors[T], values blas.Slice[T], places blas.Slice[int32]) error {
		return blas.TopKStridedBatched(a.c.h, order, n, k, x.data, x.inc, x.stride, values, 1, k, places, 1, k, a.shape.Count)
	})
}

// Gather returns the columns of a that the indices name. One that a does not have is all NaNs.
// For rows, or for a vector's elements, gather from the transpose.
func Gather[T blas.Element](a *Array[T], columns *Indices) *Array[T] {
	op := start("Gather", a, columns)
	defer op.freeFrom(0)
	s := Shape{op.commonCount(a.shape, columns.shape), a.shape.Rows, columns.shape.Rows}
	from, k := factorOf(plainly(&op, a)), a.shape.Cols
	if from.byColumns() == 0 && s.Count == 1 {
		// Each row is a problem of its own.
		dst := zeros[T](&op, s, byRows)
		if op.ok() {
			op.note(blas.GatherStridedBatched(op.h, 1, s.Cols, k, from.data, max(from.colStep, 1), from.rowStep, columns.memory, 1, 0, dst.memory, 1, s.Cols, s.Rows))
		}
		return dst
	}
	if from.byColumns() == 0 {
		from = factorOf(temporary(&op, clone(&op, a, byColumns)))
	}
	dst, places := zeros[T](&op, s, byColumns), byRows(columns.shape).within(columns.shape)
	if op.ok() {
		op.note(blas.GatherStridedBatched(op.h, s.Rows, s.Cols, k, from.data, from.byColumns(), from.stride,
			columns.memory, 1, places.stride, dst.memory, max(s.Rows, 1), dst.stride, s.Count))
	}
	return dst
}
