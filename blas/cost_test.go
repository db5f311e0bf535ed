package blas_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/blas"
)

// Empty calls return before the body allocates, which leaves the cost of the front.
func TestAFrontAllocatesAtMostOnce(t *testing.T) {
	h := open(t)
	x, results, indices := floats(t, h, 1), make([]float32, 1), new(int64)
	for name, call := range map[string]func() error{
		"dot":    func() error { return blas.DotStridedBatched(h, 1, x, 1, 1, x, 1, 1, 0, x) },
		"argmax": func() error { return blas.ArgmaxStridedBatched(h, 1, x, 1, 1, 0, indices, results) },
		"axpby":  func() error { return blas.Axpby(h, 0, 2.5, x, 1, blas.PerBatch(x), x, 1) },
		"rotmg":  func() error { return blas.RotmgStridedBatched(h, x, 1, x, 1, x, 1, x, 1, results, 5, 0) },
	} {
		require.NoError(t, call())
		assert.LessOrEqual(t, testing.AllocsPerRun(100, func() { _ = call() }), 1.0, name)
	}
}

func TestQueuedCallsMakeNoGarbage(t *testing.T) {
	const calls = 640
	h := open(t)
	x, result := floats(t, h, 1, 2), floats(t, h, 0)
	allocations := testing.AllocsPerRun(5, func() {
		for range calls {
			_ = blas.Dot(h, 2, x, 1, x, 1, result)
		}
		require.NoError(t, h.Synchronize())
	})
	// Waits allocate a little, and under the race detector a pool drops a quarter of what it gets.
	assert.Less(t, allocations/calls, 1.0)
}

func BenchmarkQueuedDot(b *testing.B) {
	const n = 1024
	h := open(b)
	x, result := floats(b, h, make([]float32, n)...), floats(b, h, 0)
	require.NoError(b, blas.Dot(h, n, x, 1, x, 1, new(float32))) // builds the pipeline
	b.ReportAllocs()
	b.ResetTimer()
	for range b.N {
		if err := blas.Dot(h, n, x, 1, x, 1, result); err != nil {
			b.Fatal(err)
		}
	}
	require.NoError(b, h.Synchronize())
}
