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

// scaleRows is the CPU's answer for the rows of m.
func scaleRows(m mat.Matrix) (scaled *mat.Dense, scales []float64) {
	scaled = mat.DenseCopyOf(m)
	for i := range scaled.RawMatrix().Rows {
		scales = append(scales, 1/mat.Norm(scaled.RowView(i), math.Inf(1)))
	}
	scaled.Apply(func(i, _ int, v float64) float64 { return v * scales[i] }, scaled)
	return scaled, scales
}

func TestEquilibrateMatchesTheCPU(t *testing.T) {
	h, err := blas.New()
	require.NoError(t, err)
	defer h.Close()
	if !h.Device().Float64 {
		t.Skip("the device lacks float64")
	}

	// A view has a stride above its width, and neighbours that must not change.
	view := func(m *mat.Dense) *mat.Dense { return m.Slice(1, 14, 2, 11).(*mat.Dense) }
	got, want := badlyScaled(15, 12), badlyScaled(15, 12)
	byRows, wantRowScales := scaleRows(view(want))
	byCols, wantColScales := scaleRows(byRows.T())
	view(want).Copy(byCols.T())

	rowScales, colScales, err := equilibrate(h, view(got))
	require.NoError(t, err)
	assert.Equal(t, wantRowScales, rowScales)
	assert.Equal(t, wantColScales, colScales)
	assert.Equal(t, want.RawMatrix(), got.RawMatrix())

	t.Run("the program runs", func(t *testing.T) { require.NoError(t, run()) })
}
