package blas_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/blas"
)

const asIs = blas.NoTrans

// inBothClasses runs a test in the device's own arithmetic, and in the portable one.
func inBothClasses(t *testing.T, test func(*testing.T, *blas.Handle)) {
	for name, portable := range map[string]bool{"fast": false, "portable": true} {
		t.Run(name, func(t *testing.T) { test(t, open(t, blas.WithPortable(portable))) })
	}
}

// eachKernel lists sizes that take the small kernel, tiles with ragged edges, and a split k.
var eachKernel = [][3]int{{1, 1, 2}, {131, 67, 35}, {3, 2, 1100}}

func filled[T blas.Storable](t *testing.T, h *blas.Handle, value T, count int) blas.Slice[T] {
	return upload(t, h, slices.Repeat([]T{value}, count)...)
}

func TestAZeroBetaDoesNotReadC(t *testing.T) {
	inBothClasses(t, func(t *testing.T, h *blas.Handle) {
		for _, size := range eachKernel {
			m, n, k := size[0], size[1], size[2]
			a, b, c := filled(t, h, f32(1), m*k), filled(t, h, f32(2), k*n), filled(t, h, nan, m*n)
			require.NoError(t, blas.Gemm(h, asIs, asIs, m, n, k, 1, a, m, b, k, floats(t, h, 0), c, m))
			holds(t, c, slices.Repeat([]f32{f32(2 * k)}, m*n)...)
		}
	})
}

func TestNoZeroIsSkipped(t *testing.T) {
	inBothClasses(t, func(t *testing.T, h *blas.Handle) {
		for _, size := range eachKernel {
			m, n, k := size[0], size[1], size[2]
			column := append(make([]f32, k-1), nan)
			a, b, c := filled(t, h, f32(0), m*k), floats(t, h, slices.Repeat(column, n)...), filled(t, h, f32(1), m*n)
			require.NoError(t, blas.Gemm(h, asIs, asIs, m, n, k, 1, a, m, b, k, 0, c, m))
			holds(t, c, slices.Repeat([]f32{nan}, m*n)...)
		}
	})
}

func TestAProductOfNoTermsScalesC(t *testing.T) {
	inBothClasses(t, func(t *testing.T, h *blas.Handle) {
		var null blas.Slice[f32]
		c := floats(t, h, 1, 4)
		require.NoError(t, blas.Gemm(h, asIs, asIs, 1, 2, 0, nan, null, 1, null, 0, 2, c, 1))
		holds(t, c, 2, 8)
		require.NoError(t, blas.Gemm(h, asIs, asIs, 1, 2, 0, null, null, 1, null, 0, 2, c, 1))
		require.NoError(t, blas.Gemm(h, asIs, asIs, 1, 2, 7, 0, null, 1, null, 7, 2, c, 1))
		holds(t, c, 8, 32)
	})
}

func TestALongProductKeepsGrowing(t *testing.T) {
	h := open(t)
	ones, c := constantVector(t, h, 1<<25, 1), floats(t, h, nan)
	require.NoError(t, blas.Gemm(h, blas.Trans, asIs, 1, 1, ones.Len(), 1, ones, ones.Len(), ones, ones.Len(), 0, c, 1))
	holds(t, c, 33_554_432)
}

func TestHalvesAreSummedInFloat32(t *testing.T) {
	inBothClasses(t, func(t *testing.T, h *blas.Handle) {
		needFloat16(t, h)
		// The longer ones reach the matrix units and a fold.
		for _, k := range []int{3, 64, 1100} {
			padded := func(values ...f32) blas.Slice[blas.Float16] {
				return upload(t, h, narrow(blas.NewFloat16, slices.Insert(values, 1, make([]f32, k-3)...)...)...)
			}
			c := filled(t, h, blas.NewFloat16(nan), 1)
			require.NoError(t, blas.Gemm(h, asIs, asIs, 1, 1, k, 1, padded(256, 256, 1), 1, padded(512, -512, 3), k, 0, c, 1))
			assert.Equal(t, f32(3), download(t, c)[0].Float32())
		}
	})
}

func TestBytesAreSummedExactly(t *testing.T) {
	h := open(t)
	for k, want := range map[int]int32{3: 49_152, 1000: 16_384_000, 140_001: 140_001*16_384 - 1<<32} {
		a, d := filled(t, h, int8(-128), k), upload[int32](t, h, 7)
		require.NoError(t, blas.GemmEx(h, asIs, asIs, 1, 1, k, upload[int32](t, h, 1), a, 1, a, k, int32(-1), d, 1, d, 1, blas.I32))
		assert.Equal(t, []int32{want - 7}, download(t, d))
		for _, alpha := range []float64{0.5, 1 << 31} {
			assert.ErrorIs(t, blas.GemmEx(h, asIs, asIs, 1, 1, k, alpha, a, 1, a, k, 0, d, 1, d, 1, blas.I32), blas.ErrInvalidValue)
		}
	}
}

func TestAProductReadsNoStaleWorkspace(t *testing.T) {
	h := open(t)
	const m, n, k = 3, 2, 5000
	a, b, c := filled(t, h, f32(1), m*k), filled(t, h, f32(2), k*n), filled(t, h, nan, m*n)
	multiply := func(h *blas.Handle) error { return blas.Gemm(h, asIs, asIs, m, n, k, 1, a, m, b, k, 0, c, m) }
	size, err := h.WorkspaceSize(multiply)
	require.NoError(t, err)
	require.Positive(t, size)
	nans := upload(t, h, bytes.Repeat([]byte{0xff}, size)...)
	assert.ErrorIs(t, multiply(h.WithWorkspace(nans.Slice(0, size/2))), blas.ErrMemory)
	require.NoError(t, multiply(h.WithWorkspace(nans)))
	holds(t, c, slices.Repeat([]f32{2 * k}, m*n)...)
}

func TestBlocksOfOneMatrixMakeAnLUUpdate(t *testing.T) {
	h := open(t)
	const order, panel = 150, 20
	const rest = order - panel
	a := filled(t, h, f32(1), order*order)
	from := func(row, column int) blas.Slice[f32] { return a.Slice(row+column*order, a.Len()) }
	update := func(row int) error {
		return blas.Gemm(h, asIs, asIs, rest, rest, panel, -1, from(panel, 0), order, from(0, panel), order, 1, from(row, panel), order)
	}
	assert.ErrorIs(t, update(panel-1), blas.ErrOverlap)
	require.NoError(t, update(panel))
	column := slices.Concat(slices.Repeat([]f32{1}, panel), slices.Repeat([]f32{1 - panel}, rest))
	holds(t, a, slices.Concat(slices.Repeat([]f32{1}, order*panel), slices.Repeat(column, rest))...)
}

func TestThePortableOptionKeepsSubnormalsAndDoesNotFuse(t *testing.T) {
	t.Setenv("VKBLAS_PORTABLE", "1")
	var log bytes.Buffer
	portable, logging := open(t), open(t, blas.WithPortable(false), blas.WithBenchLog(&log))
	// Fused, the second row would keep the 2^-24 that rounding takes from its square.
	const x = 1 + 0x1p-12
	a, b, c := floats(t, portable, 0, -1, 0x1p-140, x), floats(t, portable, 1+0x1p-11, x), floats(t, portable, nan, nan)
	recording, err := portable.Record(func(h *blas.Handle) error { return blas.Gemm(h, asIs, asIs, 2, 1, 2, 1, a, 2, b, 2, 0, c, 2) })
	require.NoError(t, err)
	require.NoError(t, logging.Replay(recording))
	holds(t, c, 0x1p-140, 0)
	assert.Contains(t, log.String(), "--portable 1", "a recording keeps its class")

	t.Setenv("VKBLAS_PORTABLE", "yes")
	_, err = blas.New()
	assert.ErrorContains(t, err, "VKBLAS_PORTABLE")
}
