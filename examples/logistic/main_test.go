package main

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/dense"
	"github.com/vkblas/vkblas/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestTrainingMatchesTheCPU(t *testing.T) {
	h, err := blas.New()
	require.NoError(t, err)
	defer h.Close()

	const count, steps = 1001, 20
	x, y := samples(count)
	var want [features + 1]float64
	for range steps {
		next := want
		for i, label := range y {
			sample, z := slices.Concat(x[i*features:][:features], []float32{1}), 0.0
			for j, value := range sample {
				z += want[j] * float64(value)
			}
			for j, value := range sample {
				next[j] -= rate / count * (1/(1+math.Exp(-z)) - float64(label)) * float64(value)
			}
		}
		want = next
	}
	d := dense.New(h)
	got, err := train(d, dense.FromSlice(d, x, count, features), dense.FromSlice(d, y), steps)
	require.NoError(t, err)
	assert.InDeltaSlice(t, want[:], got, 1e-5)

	t.Run("the program runs", func(t *testing.T) { require.NoError(t, run()) })
}
