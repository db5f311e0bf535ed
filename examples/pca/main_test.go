package main

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func widened(values []float32) (wide []float64) {
	for _, v := range values {
		wide = append(wide, float64(v))
	}
	return wide
}

func TestComponentsMatchTheCPUsSingularVectors(t *testing.T) {
	h, err := blas.New()
	require.NoError(t, err)
	defer h.Close()

	const count = 1500
	samples := stretched(count)
	variances, directions, err := principal(h, samples)
	require.NoError(t, err)

	var svd mat.SVD
	var want mat.Dense
	require.True(t, svd.Factorize(mat.NewDense(count, dim, widened(samples)), mat.SVDThinV))
	svd.VTo(&want)
	for j, singular := range svd.Values(nil)[:components] {
		assert.InEpsilon(t, singular*singular/count, variances[j], 1e-5)
		assert.InDelta(t, 1, math.Abs(mat.Dot(want.ColView(j), mat.NewVecDense(dim, widened(directions[j*dim:][:dim])))), 1e-5)
	}
}

func TestProgramRuns(t *testing.T) { require.NoError(t, run()) }
