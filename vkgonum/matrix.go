package vkgonum

import (
	gblas "gonum.org/v1/gonum/blas"

	"github.com/vkblas/vkblas/blas"
)

// matrix is op(M), of those rows and columns, for a column-major M on the host.
type matrix[T blas.Number] struct {
	data           []T
	rows, cols, ld int
	op             blas.Operation
}

// transposeOf takes gonum's row-major op(M), of those rows and columns. Read by columns, the same memory is its transpose.
// So this package computes the transpose of what gonum asks for: factors change places, and sides and triangles turn round.
func transposeOf[T blas.Number](data []T, ld int, op gblas.Transpose, rows, cols int) matrix[T] {
	return matrix[T]{data, cols, rows, ld, operations[op]}
}

// A value that gonum does not have gives 0.
var (
	operations = map[gblas.Transpose]blas.Operation{gblas.NoTrans: blas.NoTrans, gblas.Trans: blas.Trans, gblas.ConjTrans: blas.ConjTrans}
	otherSide  = map[gblas.Side]blas.Side{gblas.Left: blas.Right, gblas.Right: blas.Left}
	otherFill  = map[gblas.Uplo]blas.Fill{gblas.Upper: blas.Lower, gblas.Lower: blas.Upper}
	diagonals  = map[gblas.Diag]blas.Diagonal{gblas.NonUnit: blas.NonUnit, gblas.Unit: blas.Unit}
)

// stored is the size of M itself.
func (m matrix[T]) stored() (rows, cols int) {
	if m.op == blas.NoTrans {
		return m.rows, m.cols
	}
	return m.cols, m.rows
}

// isValid is for a matrix that is not empty.
func (m matrix[T]) isValid() bool {
	rows, cols := m.stored()
	return m.op != 0 && m.ld >= rows && len(m.data) >= rows && (len(m.data)-rows)/m.ld >= cols-1
}

// turned applies op to the matrix. If the matrix has an operation, it is that one, and so is undone.
func (m matrix[T]) turned(op blas.Operation) matrix[T] {
	if m.op != blas.NoTrans {
		op = blas.NoTrans
	}
	return matrix[T]{m.data, m.cols, m.rows, m.ld, op}
}

// tile is number (i, j) of the squares of that side, or as much of it as the matrix has.
func (m matrix[T]) tile(i, j, side int) matrix[T] {
	m.rows, m.cols = min(side, m.rows-i*side), min(side, m.cols-j*side)
	if m.op != blas.NoTrans {
		i, j = j, i
	}
	m.data = m.data[(i+j*m.ld)*side:]
	return m
}
