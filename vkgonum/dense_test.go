package vkgonum

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/dense"
)

func TestAMatrixGoesToDenseAndBack(t *testing.T) {
	d, a := dense.New(handle(t)), noise(4, 5)
	for _, m := range []mat.Matrix{a, a.Slice(1, 3, 0, 5), a.Slice(1, 3, 1, 4), a.T(), a.ColView(2), &mat.Dense{}} {
		got, err := ToMat(FromMat(d, m).T())
		require.NoError(t, err)
		assert.True(t, mat.Equal(m.T(), got))
	}
	_, err := ToMat(FromMat(d, a).EachRow())
	assert.ErrorIs(t, err, blas.ErrInvalidSize)
	_, err = ToMat(FromMat(d, a).Row(9))
	assert.ErrorContains(t, err, "Row of 4×5")
}
