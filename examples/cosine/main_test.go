package main

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestNearestMatchesTheCPU(t *testing.T) {
	h, err := blas.New()
	require.NoError(t, err)
	defer h.Close()

	const count = 500
	var cpu gonum.Implementation
	random := rand.New(rand.NewPCG(3, 4))
	data := noise(random, count*dim)
	for i := range count {
		// The lengths differ, so that a search by dot product would fail. The first is 0.
		cpu.Sscal(dim, float32(i), data[i*dim:], 1)
	}
	x, err := newIndex(h, data)
	require.NoError(t, err)

	for range 10 {
		query := noise(random, dim)
		want, best := 0, float32(0)
		for i := 1; i < count; i++ {
			v := data[i*dim:]
			if cosine := cpu.Sdot(dim, v, 1, query, 1) / (cpu.Snrm2(dim, v, 1) * cpu.Snrm2(dim, query, 1)); cosine > best {
				want, best = i, cosine
			}
		}
		got, cosine, err := x.nearest(query)
		require.NoError(t, err)
		assert.Equal(t, want, got)
		assert.InDelta(t, best, cosine, 1e-6)
	}
}

func TestProgramRuns(t *testing.T) { require.NoError(t, run()) }
