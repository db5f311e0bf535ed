package vkgonum

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/dense"
)

// FromMat returns a copy of m on the device.
func FromMat(c *dense.Context, m mat.Matrix) *dense.Array[float64] {
	rows, cols := m.Dims()
	if rows == 0 || cols == 0 {
		return dense.Zeros[float64](c, rows, cols)
	}
	packed, ok := m.(*mat.Dense)
	if !ok || packed.RawMatrix().Stride != cols {
		packed = mat.DenseCopyOf(m)
	}
	return dense.FromSlice(c, packed.RawMatrix().Data[:rows*cols], rows, cols)
}

// ToMat waits for the device, and returns a copy of a single matrix. One with no elements gives an empty Dense.
func ToMat(a *dense.Array[float64]) (*mat.Dense, error) {
	values, err := a.Values()
	switch s := a.Shape(); {
	case err != nil:
		return nil, err
	case s.Count != 1:
		return nil, fmt.Errorf("vkgonum: ToMat of %v: it is a batch: %w", s, blas.ErrInvalidSize)
	case len(values) == 0:
		return &mat.Dense{}, nil
	default:
		return mat.NewDense(s.Rows, s.Cols, values), nil
	}
}
