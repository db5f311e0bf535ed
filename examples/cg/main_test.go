package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestSolveMatchesTheCPU(t *testing.T) {
	h, err := blas.New()
	require.NoError(t, err)
	defer h.Close()
	if !h.Device().Float64 {
		t.Skip("the device lacks float64")
	}

	const batch = 20
	a, b := systems(batch)
	var diagonalResiduals []float64
	x, err := solve(h, a, b, func(norms []float64) { diagonalResiduals = append(diagonalResiduals, norms[0]) })
	require.NoError(t, err)
	for system := range batch {
		var want mat.VecDense
		require.NoError(t, want.SolveVec(mat.NewDense(n, n, a[system*n*n:][:n*n]), mat.NewVecDense(n, b[system*n:][:n])))
		// No eigenvalue is below 1/2, so the error is at most twice the residual.
		assert.InDeltaSlice(t, want.RawVector().Data, x[system*n:][:n], 2*tolerance)
	}

	require.Greater(t, len(diagonalResiduals), 2)
	assert.Equal(t, make([]float64, len(diagonalResiduals)), diagonalResiduals)
	for i := range n {
		assert.Equal(t, b[i]/a[i+i*n], x[i])
	}

	t.Run("the program runs", func(t *testing.T) {
		if testing.Short() {
			t.Skip("a thousand systems")
		}
		require.NoError(t, run())
	})
}
