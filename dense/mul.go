package dense

import "github.com/vkblas/vkblas/blas"

// Mul returns the matrix product a·b.
func Mul[T blas.Element](a, b *Array[T]) *Array[T] {
	op := start("Mul", a, b)
	dst := zeros[T](&op, op.productShape(a.shape, b.shape), byRows)
	multiply(&op, dst, 1, a, b, 0)
	return dst
}

// MulInto sets dst, which shares no element with a or b, to a·b. U is T, or float32 for a 16-bit T.
func MulInto[U, T blas.Element](dst *Array[U], a, b *Array[T]) { update("MulInto", dst, 1, a, b, 0) }

// AddMul is [MulInto] that adds alpha·a·b to dst.
func AddMul[U, T blas.Element](dst *Array[U], alpha float64, a, b *Array[T]) {
	update("AddMul", dst, alpha, a, b, 1)
}

func update[U, T blas.Element](name string, dst *Array[U], alpha float64, a, b *Array[T], beta float64) {
	op := start(name, dst, a, b)
	s := op.productShape(a.shape, b.shape)
	if s.Count = common(s.Count, dst.shape.Count); op.needs(s == dst.shape, "the destination has not the product's shape") && op.writable(dst.layout) {
		multiply(&op, dst, alpha, a, b, beta)
	}
}

func (op *operation) productShape(a, b Shape) Shape {
	op.needs(a.Cols == b.Rows, "the inner sizes differ")
	return Shape{op.commonCount(a, b), a.Rows, b.Cols}
}

// factor is an array, or its transpose, without the cost of a view.
type factor[T blas.Element] struct {
	data blas.Slice[T]
	Shape
	layout
}

func factorOf[T blas.Element](a *Array[T]) factor[T] { return factor[T]{a.data(), a.shape, a.layout} }

func (f factor[T]) turned() factor[T] {
	return factor[T]{f.data, f.Shape.transposed(), f.layout.transposed()}
}

// byColumns returns the leading dimension with which BLAS can read f as it is, or 0.
func (f factor[T]) byColumns() int {
	if f.Rows*f.Cols > 0 && (f.Rows > 1 && f.rowStep != 1 || f.Cols > 1 && f.colStep < f.Rows) {
		return 0
	}
	return max(f.colStep, f.Rows, 1)
}

// operation returns how BLAS can read f, or a leading dimension of 0.
func (f factor[T]) operation() (trans blas.Operation, ld int) {
	if f.conjugated {
		return blas.ConjTrans, f.turned().byColumns()
	}
	if ld = f.byColumns(); ld > 0 {
		return blas.NoTrans, ld
	}
	return blas.Trans, f.turned().byColumns()
}

// readable is f, or a copy of it if BLAS cannot read it.
func (f factor[T]) readable(op *operation) factor[T] {
	if _, ld := f.operation(); ld > 0 {
		return f
	}
	return factorOf(temporary(op, clone(op, newArray(op.Context, f.data, f.Shape, f.fromData()), byColumns)))
}

func (f factor[T]) fromData() layout {
	f.first = 0
	return f.layout
}

// asColumns makes a matrix of a batch of vectors.
func (f factor[T]) asColumns() factor[T] {
	f.Shape, f.colStep, f.stride = Shape{1, f.Rows, f.Count}, f.stride, 0
	return f
}

func multiply[U, T blas.Element](op *operation, dst *Array[U], alpha float64, left, right *Array[T], beta float64) {
	if !op.ok() || dst.shape.Rows*dst.shape.Cols == 0 {
		return
	}
	defer op.freeFrom(len(op.temporaries))
	c, a, b := factorOf(dst), factorOf(left), factorOf(right)
	if c.Rows == 1 && c.Cols > 1 {
		c, a, b = c.turned(), b.turned(), a.turned()
	}
	// One matrix times many vectors is one product of matrices, which reads it once.
	if _, ld := c.asColumns().operation(); c.Cols == 1 && a.Count == 1 && b.Count > 1 && ld > 0 {
		c, b = c.asColumns(), b.asColumns()
	}
	switch trans, ld := c.operation(); {
	case c.Cols == 1 && a.Cols > 0 && !b.conjugated:
		gemv(op, c, alpha, a.readable(op), b, beta)
	case ld == 0:
		packed := temporary(op, clone(op, dst, byColumns))
		multiply(op, packed, alpha, left, right, beta)
		assign(op, dst, packed)
	case trans == blas.NoTrans:
		gemm(op, c, alpha, a.readable(op), b.readable(op), beta)
	default:
		gemm(op, c.turned(), alpha, b.turned().readable(op), a.turned().readable(op), beta)
	}
}

func gemv[U, T blas.Element](op *operation, y factor[U], alpha float64, a, x factor[T], beta float64) {
	trans, lda := a.operation()
	if trans != blas.NoTrans {
		a = a.turned()
	}
	if op.ok() {
		op.note(blas.GemvStridedBatched(op.h, trans, a.Rows, a.Cols, alpha, a.data, lda, a.stride,
			x.data, max(x.rowStep, 1), x.stride, beta, y.data, max(y.rowStep, 1), y.stride, y.Count))
	}
}

func gemm[U, T blas.Element](op *operation, c factor[U], alpha float64, a, b factor[T], beta float64) {
	transA, lda := a.operation()
	transB, ldb := b.operation()
	if ldc := c.byColumns(); op.ok() {
		op.note(blas.GemmStridedBatchedEx(op.h, transA, transB, c.Rows, c.Cols, a.Cols, alpha, a.data, lda, a.stride,
			b.data, ldb, b.stride, beta, c.data, ldc, c.stride, c.data, ldc, c.stride, c.Count, executionType[T]()))
	}
}

// executionType is the one that arithmetic on T is done in.
func executionType[T blas.Element]() blas.Datatype {
	switch any((*T)(nil)).(type) {
	case *float64:
		return blas.F64
	case *complex64:
		return blas.C64
	case *complex128:
		return blas.C128
	default:
		return blas.F32
	}
}
