package dense_test

import (
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/dense"
)

func TestAnOperationHoldsNoMemoryButItsResult(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	const n = 32
	h, err := blas.New()
	require.NoError(t, err)
	defer h.Close()
	d, identity := dense.New(h), make([]float32, n*n)
	for i := range n {
		identity[i*(n+1)] = 1
	}
	a, z, number := dense.FromSlice(d, identity, n, n), dense.Zeros[complex64](d, n, n), dense.Zeros[float32](d, 1)
	for name, operation := range map[string]func(){
		"Solve": func() { dense.Solve(a, a).Free() },
		"Dot":   func() { dense.DotInto(number, a.T(), a) },
		"Norm":  func() { dense.NormInto(number, z.H()) },
		"Sum":   func() { dense.SumInto(number, a.T()) },
		"Mul":   func() { dense.Mul(z.H().T(), z).Free() },
		"Clone": func() { z.H().Clone().Free() },
		"TopK":  func() { dense.TopK(a.T(), 1) },
	} {
		operation() // which may grow the workspace
		before, _, _ := h.Memory()
		operation()
		after, _, err := h.Memory()
		require.NoError(t, err)
		require.NoError(t, d.Err())
		assert.Less(t, after-before, 4*n*n/2, name)
	}
}
