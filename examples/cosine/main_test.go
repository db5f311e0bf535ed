package main

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/dense"
	"github.com/vkblas/vkblas/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestNearestMatchesTheCPU(t *testing.T) {
	h, err := blas.New()
	require.NoError(t, err)
	defer h.Close()
	if !h.Device().Float16 {
		t.Skip("the device lacks 16-bit types")
	}

	const count, total, rounding = 100, block + 3, 1e-4
	var cpu gonum.Implementation
	random := rand.New(rand.NewPCG(3, 4))
	data, queries := noise(random, count*dim), noise(random, total*dim)
	for i := range count {
		// The lengths differ, so that a search by dot product would fail. The first is 0.
		cpu.Sscal(dim, float32(i), data[i*dim:], 1)
	}
	d := dense.New(h)
	vectors := dense.Zeros[blas.Float16](d, count, dim)
	setUnit(d, vectors, data)
	nearest, cosines, err := search(d, vectors, queries)
	require.NoError(t, err)

	for q := range total {
		query, want := queries[q*dim:], make([]float32, count)
		for i := 1; i < count; i++ {
			v := data[i*dim:]
			want[i] = cpu.Sdot(dim, v, 1, query, 1) / (cpu.Snrm2(dim, v, 1) * cpu.Snrm2(dim, query, 1))
		}
		sorted := slices.Sorted(slices.Values(want))
		for rank := range winners {
			assert.InDelta(t, sorted[count-1-rank], cosines[q][rank], rounding)
			assert.InDelta(t, want[nearest[q][rank]], cosines[q][rank], rounding)
		}
	}

	t.Run("the program runs", func(t *testing.T) { require.NoError(t, run()) })
}
