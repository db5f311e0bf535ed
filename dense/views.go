package dense

import "github.com/vkblas/vkblas/blas"

func (a *Array[T]) view(s Shape, l layout) *Array[T] { return newArray(a.c, a.memory, s, l) }

// part is the view of that shape from a corner on, in the named operation.
func (a *Array[T]) part(name string, corner, s Shape) *Array[T] {
	op, l := start(name, a), a.layout
	along := func(what string, from, length, size, step int) {
		if from < 0 || length < 0 || from > size || length > size-from {
			op.refuse(blas.ErrInvalidSize, "%s [%d:%d] are out of range", what, from, from+length)
		}
		l.first += from * step
	}
	along("members", corner.Count, s.Count, a.shape.Count, a.stride)
	along("rows", corner.Rows, s.Rows, a.shape.Rows, a.rowStep)
	along("columns", corner.Cols, s.Cols, a.shape.Cols, a.colStep)
	return a.view(s, l)
}

// Block is rows i to k-1 and columns j to l-1 of each member, as in gonum's Slice.
func (a *Array[T]) Block(i, k, j, l int) *Array[T] {
	return a.part("Block", Shape{0, i, j}, Shape{a.shape.Count, k - i, l - j})
}

// Row is row i of each member, as a matrix of one row. Its [Array.T] is a vector.
func (a *Array[T]) Row(i int) *Array[T] {
	return a.part("Row", Shape{Rows: i}, Shape{a.shape.Count, 1, a.shape.Cols})
}

// Col is column j of each member.
func (a *Array[T]) Col(j int) *Array[T] {
	return a.part("Col", Shape{Cols: j}, Shape{a.shape.Count, a.shape.Rows, 1})
}

// Member is matrix b of a batch.
func (a *Array[T]) Member(b int) *Array[T] {
	return a.part("Member", Shape{Count: b}, Shape{1, a.shape.Rows, a.shape.Cols})
}

// Diag is the diagonal of each member, as a vector.
func (a *Array[T]) Diag() *Array[T] {
	l := a.layout
	l.rowStep += l.colStep
	return a.view(Shape{a.shape.Count, min(a.shape.Rows, a.shape.Cols), 1}, l)
}

// T is the transpose of each member.
func (a *Array[T]) T() *Array[T] { return a.view(a.shape.transposed(), a.transposed()) }

func (l layout) transposed() layout {
	l.rowStep, l.colStep = l.colStep, l.rowStep
	return l
}

// H is the conjugate transpose of each member. That of a complex array cannot be written to.
func (a *Array[T]) H() *Array[T] {
	l := a.transposed()
	l.conjugated = l.conjugated != isComplex[T]()
	return a.view(a.shape.transposed(), l)
}

func isComplex[T blas.Element]() bool {
	t := executionType[T]()
	return t == blas.C64 || t == blas.C128
}

// EachRow is the batch of vectors that are a single matrix's rows. So Norm(a.EachRow()) has the norm of each row.
func (a *Array[T]) EachRow() *Array[T] { return a.lines("EachRow", a.shape, a.layout) }

// EachCol is the batch of vectors that are a single matrix's columns.
func (a *Array[T]) EachCol() *Array[T] {
	return a.lines("EachCol", a.shape.transposed(), a.transposed())
}

func (a *Array[T]) lines(name string, s Shape, l layout) *Array[T] {
	op := start(name, a)
	op.needs(s.Count == 1, "it is a batch already")
	l.stride, l.rowStep = l.rowStep, l.colStep
	return a.view(Shape{s.Rows, s.Cols, 1}, l)
}

// AsRows is the matrix whose rows are a batch's vectors. It undoes [Array.EachRow], and makes a vector of a batch of numbers.
func (a *Array[T]) AsRows() *Array[T] {
	op, l := start("AsRows", a), a.layout
	op.needs(a.shape.Cols == 1, "the members are not vectors")
	l.rowStep, l.colStep = l.stride, l.rowStep
	return a.view(Shape{1, a.shape.Count, a.shape.Rows}, l)
}
