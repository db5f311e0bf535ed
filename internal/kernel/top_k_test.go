package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/reference"
)

func (r rig) requireTopK(t *testing.T, x []float64, k, batch, leastChunk int) {
	t.Helper()
	const size = 4
	wantValues, wantIndices := make([]float64, k), make([]int, k)
	reference.TopK(reference.Largest, len(x), k, x, 1, wantValues, 1, wantIndices, 1)
	results := poison(2 * k * batch * size)
	out := r.upload(t, results)
	steps := [3]int{size, 0, 2 * k * size}
	r.run(t, &TopK{
		Type: dtype.F32, N: len(x), K: k, Batch: batch, leastChunk: leastChunk,
		X:      Operand{Base: r.upload(t, encoded(dtype.F32, x)).Address(), Steps: [3]int{size}},
		Values: Operand{Base: out.Address(), Steps: steps}, Indices: Operand{Base: out.Address(), Offset: k * size, Steps: steps},
	})
	r.transfer(t, out, results, false)
	for b := range batch {
		require.Equal(t, wantValues, decoded(dtype.F32, results[b*steps[2]:][:k*size]))
		require.InDeltaSlice(t, wantIndices, decoded(dtype.I32, results[b*steps[2]+k*size:][:k*size]), 0)
	}
}

func TestTopKInThreePassesAndSplitDispatches(t *testing.T) {
	r, random := newRig(t, 1<<20, Options{}), rand.New(rand.NewPCG(1, 2))
	x := make([]float64, 17*shortestTopKChunk+3)
	for i := range x {
		x[i] = float64(random.IntN(1000))
	}
	x[len(x)-1] = 1000
	for _, k := range []int{1, 64, MaxTopK} {
		t.Run(fmt.Sprint(k), func(t *testing.T) { r.requireTopK(t, x, k, 2, 0) })
	}
}

// Every element of a rising vector is a candidate, so it takes the most sorts.
func TestTopKOfARisingVectorFitsLavapipesLoops(t *testing.T) {
	r, x := newRig(t, 0, Options{}), make([]float64, longestTopKChunk)
	for i := range x {
		x[i] = float64(i)
	}
	for _, k := range []int{smallRoom / 2, MaxTopK} {
		r.requireTopK(t, x, k, 1, len(x))
	}
}

// The bar comes from rough keys and from their top words, which these data tell apart least.
func TestTopKOverManyTilesOfEveryKindOfData(t *testing.T) {
	r, random := newRig(t, 0, Options{}), rand.New(rand.NewPCG(1, 2))
	const n = 40_000
	for name, element := range map[string]func(i int) float64{
		"random":       func(int) float64 { return float64(float32(random.NormFloat64())) },
		"falling":      func(i int) float64 { return float64(-i) },
		"equal":        func(int) float64 { return -3 },
		"both zeros":   func(int) float64 { return math.Copysign(0, random.NormFloat64()) },
		"in one lane":  func(i int) float64 { return float64(i * oneIf(i%1024 < 4)) },
		"a few better": func(i int) float64 { return float64(oneIf(i%9973 == 9000)) },
	} {
		x := make([]float64, n)
		for i := range x {
			x[i] = element(i)
		}
		for _, k := range []int{1, 17, 64, 128, 129} {
			t.Run(fmt.Sprint(name, k), func(t *testing.T) { r.requireTopK(t, x, k, 1, n) })
		}
	}
}
