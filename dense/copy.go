package dense

import "github.com/vkblas/vkblas/blas"

// Clone returns a new array with a's values.
func (a *Array[T]) Clone() *Array[T] {
	op := start("Clone", a)
	return clone(&op, a, byRows)
}

func clone[T blas.Element](op *operation, a *Array[T], order func(Shape) layout) *Array[T] {
	dst := zeros[T](op, a.shape, order)
	assign(op, dst, a)
	return dst
}

// assign copies a source whose shape broadcasts to that of dst.
func assign[T blas.Element](op *operation, dst, source *Array[T]) {
	if !isComplex[T]() {
		evaluate(op, dst, source.Expr)
		return
	}
	inVectors(op, dst, source, func(n int, x vectors[T], y vectors[T], count int) error {
		return blas.CopyStridedBatched(op.h, n, x.data, x.inc, x.stride, y.data, y.inc, y.stride, count)
	})
}

// Axpby sets y to alpha·x + beta·y, with x broadcast as in an [Expr]. Unlike one, it takes complex arrays.
func Axpby[T blas.Number](y *Array[T], alpha T, x *Array[T], beta T) {
	op := start("Axpby", y, x)
	op.needs(y.shape.with(x.shape) == y.shape, "a size of x is neither that of y nor 1")
	inVectors(&op, y, x, func(n int, x vectors[T], y vectors[T], count int) error {
		return blas.AxpbyStridedBatched(op.h, n, alpha, x.data, x.inc, x.stride, beta, y.data, y.inc, y.stride, count)
	})
}

// vectors is an operand of a strided batched routine.
type vectors[T blas.Element] struct {
	data        blas.Slice[T]
	inc, stride int
}

// inVectors covers dst with a routine on vectors. That takes two of the three sizes, so there is a call for each step along the shortest.
func inVectors[T blas.Element](op *operation, dst, source *Array[T], routine func(n int, x, y vectors[T], count int) error) {
	defer op.freeFrom(len(op.temporaries))
	source = plainly(op, source)
	if !op.writable(dst.layout) {
		return
	}
	sizes, shortest := [3]int{dst.shape.Cols, dst.shape.Rows, dst.shape.Count}, 2
	for d := range 2 {
		if sizes[d] < sizes[shortest] {
			shortest = d
		}
	}
	if sizes[shortest] > 1 && source.memory == dst.memory {
		// No one call would see that it reads what an earlier one wrote.
		source = temporary(op, clone(op, source, byRows))
	}
	along, across := (shortest+1)%3, (shortest+2)%3
	for nth := 0; nth < sizes[shortest] && op.ok(); nth++ {
		layer := func(a *Array[T]) vectors[T] {
			steps := [3]int{a.colStep, a.rowStep, a.stride}
			return vectors[T]{a.memory.Slice(a.first+nth*steps[shortest], a.memory.Len()), steps[along], steps[across]}
		}
		op.note(routine(sizes[along], layer(source), layer(dst), sizes[across]))
	}
}

func (op *operation) writable(l layout) bool {
	if l.conjugated {
		op.refuse(blas.ErrInvalidValue, "the destination is a conjugated view")
	}
	return op.ok()
}

// plainly is a, or a copy of it if it is conjugated.
func plainly[T blas.Element](op *operation, a *Array[T]) *Array[T] {
	if !a.conjugated || !op.ok() {
		return a
	}
	source, dst := temporary(op, clone(op, a.H(), byColumns)), temporary(op, zeros[T](op, a.shape, byColumns))
	switch source := any(source).(type) {
	case *Array[complex64]:
		conjugateTranspose(op, any(dst).(*Array[complex64]), source)
	case *Array[complex128]:
		conjugateTranspose(op, any(dst).(*Array[complex128]), source)
	}
	return dst
}

// conjugateTranspose takes arrays that are packed by columns.
func conjugateTranspose[T blas.Complex](op *operation, dst, source *Array[T]) {
	if m, n := dst.shape.Rows, dst.shape.Cols; op.ok() {
		op.note(blas.GeamStridedBatched(op.h, blas.ConjTrans, blas.NoTrans, m, n, 1, source.data(), n, m*n,
			0, blas.Slice[T]{}, m, 0, dst.data(), m, m*n, dst.shape.Count))
	}
}
