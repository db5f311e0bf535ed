package dense

import (
	"fmt"
	"slices"

	"github.com/vkblas/vkblas/blas"
)

// Array is a batch of matrices in device memory, or a view of one. As an [Expr], it stands for its own elements.
// Only this package's functions make one that can be used.
type Array[T blas.Element] struct {
	Expr
	memory blas.Slice[T]
	layout
}

// layout places element (i, j) of member b at first + b·stride + i·rowStep + j·colStep.
// The step along a size of 1 is 0, so that it broadcasts.
type layout struct {
	first, stride, rowStep, colStep int
	// conjugated is only ever set on complex arrays.
	conjugated bool
}

func byRows(s Shape) layout { return layout{stride: s.Rows * s.Cols, rowStep: s.Cols, colStep: 1} }

func byColumns(s Shape) layout { return layout{stride: s.Rows * s.Cols, rowStep: 1, colStep: s.Rows} }

func (l layout) within(s Shape) layout {
	step := func(step, size int) int {
		if size == 1 {
			return 0
		}
		return step
	}
	if s.elements() == 0 {
		l.first = 0
	}
	return layout{l.first, step(l.stride, s.Count), step(l.rowStep, s.Rows), step(l.colStep, s.Cols), l.conjugated}
}

func newArray[T blas.Element](c *Context, memory blas.Slice[T], s Shape, l layout) *Array[T] {
	if !c.ok() {
		return &Array[T]{Expr: Expr{c: c}}
	}
	a := &Array[T]{Expr{c: c, shape: s}, memory, l.within(s)}
	a.value = a.grid().Expr()
	return a
}

// data starts at the first element.
func (a *Array[T]) data() blas.Slice[T] { return a.memory.Slice(a.first, a.memory.Len()) }

func (a *Array[T]) grid() blas.Grid[T] {
	return blas.Grid[T]{Data: a.data(), RowStep: a.rowStep, ColStep: a.colStep, Stride: a.stride}
}

func allocate[T blas.Storable](op *operation, s Shape) (memory blas.Slice[T]) {
	if op.needs(s.fitsAnInt(), "a size is negative or too large") {
		var err error
		memory, err = blas.Alloc[T](op.h, s.elements())
		op.note(err)
	}
	return memory
}

func zeros[T blas.Element](op *operation, s Shape, order func(Shape) layout) *Array[T] {
	return newArray(op.Context, allocate[T](op, s), s, order(s))
}

// Zeros returns a new array. The sizes are a vector's length; or rows and columns; or a batch's count, rows and columns.
func Zeros[T blas.Element](c *Context, sizes ...int) *Array[T] {
	op := operation{Context: c, name: "Zeros"}
	return zeros[T](&op, op.shapeOf(sizes), byRows)
}

// shapeFor is the shape that sizes give length elements. With no sizes, they are a vector.
func (op *operation) shapeFor(length int, sizes []int) Shape {
	if len(sizes) == 0 {
		sizes = []int{length}
	}
	s := op.shapeOf(sizes)
	op.needsValues(s, length)
	return s
}

func (op *operation) needsValues(s Shape, length int) bool {
	if !s.fitsAnInt() || s.elements() != length {
		op.needs(false, fmt.Sprintf("%d values are given", length))
	}
	return op.ok()
}

func upload[T blas.Storable](op *operation, values []T) (memory blas.Slice[T]) {
	if op.ok() {
		var err error
		memory, err = blas.Upload(op.h, values)
		op.note(err)
	}
	return memory
}

// FromSlice returns a copy of row-major values, with sizes as in [Zeros]. With none, it is a vector.
func FromSlice[T blas.Element](c *Context, values []T, sizes ...int) *Array[T] {
	op := operation{Context: c, name: "FromSlice"}
	s := op.shapeFor(len(values), sizes)
	return newArray(c, upload(&op, values), s, byRows(s))
}

// FromRows returns the matrix with those rows. For a batch of vectors, take its [Array.EachRow].
func FromRows[T blas.Element, Row ~[]T](c *Context, rows []Row) *Array[T] {
	op, s := operation{Context: c, name: "FromRows"}, Shape{Count: 1, Rows: len(rows)}
	for i, row := range rows {
		if s.Cols = len(rows[0]); len(row) != s.Cols {
			op.refuse(blas.ErrInvalidSize, "row %d has %d values, and row 0 has %d", i, len(row), s.Cols)
			break
		}
	}
	return newArray(c, upload(&op, slices.Concat(rows...)), s, byRows(s))
}

// Wrap is [FromSlice] for memory that is on the device already, and which it shares.
func Wrap[T blas.Element](c *Context, memory blas.Slice[T], sizes ...int) *Array[T] {
	op := operation{Context: c, name: "Wrap"}
	s := op.shapeFor(memory.Len(), sizes)
	return newArray(c, memory, s, byRows(s))
}

// In returns a view of a that belongs to another context on the same device. An error of a's own context sticks to that one too.
// Several goroutines may call it at once, once [Context.Err] has been called and a's context is at rest.
func (a *Array[T]) In(c *Context) *Array[T] {
	c.Do(func(*blas.Handle) error { return a.c.Err() })
	return newArray(c, a.memory, a.shape, a.layout)
}

// Free releases the memory that a shares with all its views, even after an error. Queued work still runs.
func (a *Array[T]) Free() {
	op := start("Free", a)
	op.note(a.memory.Free())
}

func (a *Array[T]) isPacked() bool {
	packed := byRows(a.shape).within(a.shape)
	packed.first = a.first
	return a.layout == packed
}

// Upload replaces a's elements by row-major values.
func (a *Array[T]) Upload(values []T) {
	op := start("Upload", a)
	if !op.needsValues(a.shape, len(values)) {
		return
	}
	defer op.freeFrom(0)
	packed := a
	if !a.isPacked() {
		packed = temporary(&op, zeros[T](&op, a.shape, byRows))
	}
	if op.ok() && op.note(blas.SetVector(op.h, len(values), values, 1, packed.data(), 1)) && packed != a {
		assign(&op, a, packed)
	}
}

// download, unlike the slice's own, is an error in a recording.
func download[T blas.Storable](op *operation, memory blas.Slice[T], count int) ([]T, error) {
	if op.Err() != nil {
		return nil, op.err
	}
	values := make([]T, count)
	if !op.note(blas.GetVector(op.h, count, memory, 1, values, 1)) {
		return nil, op.err
	}
	return values, nil
}

// Values waits for the device, and returns the elements in row-major order, member after member.
func (a *Array[T]) Values() ([]T, error) {
	op := start("Values", a)
	defer op.freeFrom(0)
	if !a.isPacked() {
		a = temporary(&op, clone(&op, a, byRows))
	}
	return download(&op, a.data(), a.shape.elements())
}

// Rows is [Array.Values] cut into rows. For a slice for each vector of a batch, use it on [Array.T].
func (a *Array[T]) Rows() ([][]T, error) {
	values, err := a.Values()
	if err != nil {
		return nil, err
	}
	return cut(values, a.shape.Count*a.shape.Rows, a.shape.Cols), nil
}

func cut[T any](values []T, count, length int) [][]T {
	rows := make([][]T, count)
	for i := range rows {
		rows[i] = values[i*length:][:length:length]
	}
	return rows
}

// Value is [Array.Values] for an array of one element.
func (a *Array[T]) Value() (value T, err error) {
	op := start("Value", a)
	op.needs(a.shape.elements() == 1, "it is not one number")
	values, err := a.Values()
	if err != nil {
		return value, err
	}
	return values[0], nil
}
