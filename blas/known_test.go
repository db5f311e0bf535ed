package blas_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/blas"
)

// Each answer here is one that some BLAS has got wrong.

// nrm2Of also shows that code generic in the element type can call the routines.
func nrm2Of[T blas.Real](t *testing.T, h *blas.Handle, x ...T) (norm T) {
	t.Helper()
	require.NoError(t, blas.Nrm2(h, len(x), upload(t, h, x...), 1, &norm))
	return norm
}

func constantVector(t *testing.T, h *blas.Handle, n int, value float32) blas.Slice[float32] {
	t.Helper()
	if testing.Short() {
		t.Skip("a long vector")
	}
	x, err := blas.Alloc[float32](h, n)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, x.Free()) })
	require.NoError(t, blas.Copy(h, n, floats(t, h, value), 0, x, 1))
	return x
}

func TestNrm2NeitherOverflowsNorUnderflows(t *testing.T) {
	h := open(t)
	for _, factor := range []float32{0x1p70, 0x1p-80, 0x1p-149} {
		assert.Equal(t, 5*factor, nrm2Of(t, h, 3*factor, -4*factor))
	}
	needFloat64(t, h)
	for _, factor := range []float64{0x1p600, 0x1p-1074} {
		assert.Equal(t, 5*factor, nrm2Of(t, h, 3*factor, -4*factor))
	}
}

func TestNrm2OfManyLargeElements(t *testing.T) {
	h := open(t)
	x := constantVector(t, h, 1<<26, 0x1p52)
	var norm float32
	require.NoError(t, blas.Nrm2(h, x.Len(), x, 1, &norm))
	assert.Equal(t, float32(0x1p65), norm)
}

func TestNrm2OfAConstantInEveryBinade(t *testing.T) {
	t.Run("f32", func(t *testing.T) { everyBinade[float32](t, open(t), -149, 127, 24) })
	t.Run("f64", func(t *testing.T) {
		h := open(t)
		needFloat64(t, h)
		everyBinade[float64](t, h, -1074, 1023, 53)
	})
}

// everyBinade takes lengths that are powers of 4, so that the exact norm is a number of type T, or overflows.
func everyBinade[T blas.Real](t *testing.T, h *blas.Handle, lowest, highest, precision int) {
	for _, root := range []int{1, 2, 32} {
		n := root * root
		var constants, x []T
		for exponent := lowest; exponent <= highest; exponent++ {
			for _, fraction := range []float64{1, 1.3} {
				c := T(math.Ldexp(fraction, exponent))
				constants, x = append(constants, c), append(x, slices.Repeat([]T{c}, n)...)
			}
		}
		norms := make([]T, len(constants))
		require.NoError(t, blas.Nrm2StridedBatched(h, n, upload(t, h, x...), 1, n, len(norms), norms))
		for i, c := range constants {
			want := float64(c * T(root))
			if math.IsInf(want, 0) {
				require.Equal(t, want, float64(norms[i]), "%d copies of %g", n, c)
				continue
			}
			ulp := math.Ldexp(1, max(math.Ilogb(want)+1-precision, lowest))
			require.InDelta(t, want, float64(norms[i]), 4*ulp, "%d copies of %g", n, c)
		}
	}
}

func TestNrm2OfInfAndNaN(t *testing.T) {
	h := open(t)
	assert.Equal(t, inf, nrm2Of(t, h, 2, -inf, inf))
	assert.True(t, math.IsNaN(float64(nrm2Of(t, h, inf, nan, 2))))
}

func TestIamaxOfTiesAndNaN(t *testing.T) {
	h := open(t)
	for _, c := range []struct {
		x    []float32
		want int32
	}{
		{[]float32{1, -7, 7, 0}, 2},
		{[]float32{0, float32(math.Copysign(0, -1)), 0}, 1},
		{[]float32{1, nan, 2, 9}, 4},
		{[]float32{nan, 1, inf}, 1},
	} {
		var index int32
		require.NoError(t, blas.Iamax(h, len(c.x), upload(t, h, c.x...), 1, &index))
		assert.Equal(t, c.want, index, "%v", c.x)
	}
}

func TestDotcConjugatesX(t *testing.T) {
	h := open(t)
	var got complex64
	require.NoError(t, blas.Dotc(h, 2, upload[complex64](t, h, 1+2i, 3-1i), 1, upload[complex64](t, h, 2+1i, 4i), 1, &got))
	assert.Equal(t, complex64(9i), got)
}

func TestDotCountsPast2To24(t *testing.T) {
	h := open(t)
	ones := constantVector(t, h, 20_000_000, 1)
	var got float32
	require.NoError(t, blas.Dot(h, ones.Len(), ones, 1, ones, 1, &got))
	assert.Equal(t, float32(20_000_000), got)
}

func TestFloat16IsWidenedBeforeArithmetic(t *testing.T) {
	h := open(t)
	needFloat16(t, h)
	halves := func(values ...float32) blas.Slice[blas.Float16] {
		return upload(t, h, narrow(blas.NewFloat16, values...)...)
	}
	var got blas.Float16
	require.NoError(t, blas.Dot(h, 3, halves(320, 320, 1), 1, halves(320, -320, 5), 1, &got))
	assert.Equal(t, blas.NewFloat16(5), got)
	require.NoError(t, blas.Nrm2Ex(h, 2, halves(600, 800), 1, &got, blas.F32))
	assert.Equal(t, blas.NewFloat16(1000), got)
}

func TestDgmmLeftWithANegativeIncrement(t *testing.T) {
	h := open(t)
	c := floats(t, h, make([]float32, 6)...)
	require.NoError(t, blas.Dgmm(h, blas.Left, 2, 3, floats(t, h, 1, 4, 2, 5, 3, 6), 2, floats(t, h, 10, 100), -1, c, 2))
	holds(t, c, 100, 40, 200, 50, 300, 60)
}

func TestEmptyBatchedNrm2ClearsDeviceResults(t *testing.T) {
	h := open(t)
	norms := floats(t, h, nan, nan, nan)
	require.NoError(t, blas.Nrm2Batched(h, 0, blas.Batch[float32]{}, 1, 3, norms))
	holds(t, norms, 0, 0, 0)
}
