package blas_test

import (
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/blas"
)

// The edge cases that the doc comments state, on values worked by hand.

var null blas.Slice[float32]

func TestEmptyReductionsGiveZero(t *testing.T) {
	h := open(t)
	for _, size := range []struct{ n, incx int }{{0, 1}, {-1, 1}, {3, 0}, {3, -1}} {
		values, indices := []float32{nan, nan, nan, nan}, []int32{9, 9, 9}
		require.NoError(t, errors.Join(
			blas.Nrm2(h, size.n, null, size.incx, &values[0]),
			blas.Asum(h, size.n, null, size.incx, &values[1]),
			blas.Amax(h, size.n, null, size.incx, &values[2]),
			blas.Argmax(h, size.n, null, size.incx, &indices[0], &values[3]),
			blas.Iamax(h, size.n, null, size.incx, &indices[1]),
			blas.Iamin(h, size.n, null, size.incx, &indices[2]),
		))
		assert.Equal(t, []float32{0, 0, 0, 0}, values)
		assert.Equal(t, []int32{0, 0, 0}, indices)
	}
	got := nan
	require.NoError(t, blas.Dot(h, 0, null, 1, null, 1, &got))
	assert.Zero(t, got)
}

func TestCallsThatDoNothingTakeNullOperands(t *testing.T) {
	h := open(t)
	y := floats(t, h, 1, 2)
	require.NoError(t, errors.Join(
		blas.Axpy(h, -1, 2, null, 1, y, 1),
		blas.Axpy(h, 2, 0, null, 1, y, 1),
		blas.Axpby(h, 0, 2, null, 1, 3, y, 1),
		blas.Scal(h, 0, 2, y, 1),
		blas.Scal(h, 2, 2, y, -1),
		blas.Copy(h, 0, null, 1, y, 1),
		blas.Swap(h, 0, null, 1, y, 1),
		blas.DivOrZero(h, 0, 2, null, 1, null, 1, y, 1),
		blas.Rot(h, 0, null, 1, y, 1, 2, 3),
		blas.Rotm(h, 0, null, 1, y, 1, null),
		blas.Dgmm(h, blas.Left, 2, 0, null, 2, null, 1, y, 2),
		blas.Gemv(h, blas.NoTrans, 2, 0, 2, null, 2, null, 1, 3, y, 1),
		blas.Ger(h, 2, 0, 2, null, 1, null, 1, y, 2),
		blas.Ger(h, 2, 1, 0, null, 1, null, 1, y, 2),
		blas.DotStridedBatched(h, 2, null, 1, 2, null, 1, 2, 0, y),
		blas.Nrm2StridedBatched(h, 2, null, 1, 2, -1, y),
		blas.ScalStridedBatched(h, 1, 2, y, 1, 1, -1),
	))
	holds(t, y, 1, 2)
}

func TestBadArgumentsWriteNothing(t *testing.T) {
	h := open(t)
	x, y := floats(t, h, 1, 2, 3, 4), floats(t, h, 5, 6, 7, 8)
	for want, errs := range map[error][]error{
		blas.ErrInvalidSize: {
			blas.DotStridedBatched(h, 1, x, 1, 1, x, 1, 1, -1, y),
			blas.Dgmm(h, blas.Left, -1, 2, x, 2, x, 1, y, 2),
			blas.Dgmm(h, blas.Left, 2, 2, x, 2, x, 1, y, 1),
			blas.Gemv(h, blas.NoTrans, 2, 2, 1, x, 2, x, 0, 1, y, 1),
			blas.Gemv(h, blas.NoTrans, 0, 2, 1, x, 0, x, 1, 1, y, 1),
			blas.GerStridedBatched(h, 2, 2, 1, x, 1, 0, x, 1, 0, y, 2, 4, -1),
			blas.Ger(h, 2, 2, 1, x, 1, x, 0, y, 2),
			blas.Axpy(h, 5, 1, x, 0, y, 1),
			blas.Iamax(h, 1<<31, x, 1, new(int32)),
			blas.Nrm2(h, 4, x, 1, []float32{}),
			blas.Nrm2StridedBatched(h, 2, x, 1, 2, 2, new(float32)),
			blas.Scal(h, 4, x, y, 1),
			blas.ScalStridedBatched(h, 1, blas.PerBatch(x.Slice(0, 3)), y, 1, 1, 4),
		},
		blas.ErrInvalidPointer: {
			blas.Nrm2(h, 4, x, 1, []float32(nil)),
			blas.Nrm2(h, 0, x, 1, (*float32)(nil)),
			blas.Axpy(h, 4, 1, null, 1, y, 1),
			blas.Scal(h, 4, null, y, 1),
			blas.Scal(h, 4, blas.BatchScalar[float32]{}, y, 1),
			blas.ScalBatched(h, 4, 2, blas.Batch[float32]{}, 1, 1),
		},
		blas.ErrInvalidValue: {
			blas.Dgmm(h, 0, 2, 2, x, 2, x, 1, y, 2),
			blas.Gemv(h, 0, 2, 2, 1, x, 2, x, 1, 1, y, 1),
			blas.Scal(h, 4, 1e39, y, 1),
		},
		blas.ErrNotImplemented: {
			blas.Nrm2(h, 4, x, 1, new(float64)),
			blas.Scal(h, 4, 2i, y, 1),
			blas.Scal(h, 4, blas.NewFloat16(2), y, 1),
			blas.ScalEx(h, 4, 2, y, 1, 0),
			blas.Rotg(h, new(float32), new(float32), new(float64), new(float32)),
		},
		blas.ErrOverlap: {
			blas.Copy(h, 3, y, 1, y.Slice(1, 4), 1),
			blas.Axpy(h, 3, 2, x, 1, y, 0),
			blas.Scal(h, 4, y.Slice(2, 3), y, 1),
		},
	} {
		for i, err := range errs {
			assert.ErrorIs(t, err, want, "call %d", i)
		}
	}
	holds(t, y, 5, 6, 7, 8)
}

func TestZeroAndNegativeSteps(t *testing.T) {
	h := open(t)
	x, dots := floats(t, h, 1, 2, 3, 4), floats(t, h, nan, nan)
	require.NoError(t, blas.DotStridedBatched(h, 2, x, 1, -2, floats(t, h, 1, 10), -1, 0, 2, dots))
	holds(t, dots, 34, 12)
	require.NoError(t, blas.DotStridedBatched(h, 2, x, 2, 1, floats(t, h, 10), 0, 0, 2, dots))
	holds(t, dots, 40, 60)
	require.NoError(t, blas.Copy(h, 2, x, 0, dots, 1))
	holds(t, dots, 1, 1)
	require.NoError(t, blas.Axpy(h, 2, 2, x, 0, dots, 1))
	holds(t, dots, 3, 3)
	require.NoError(t, blas.Dgmm(h, blas.Right, 2, 2, x, 2, dots, 0, x, 2))
	holds(t, x, 3, 6, 9, 12)
}

func TestInPlace(t *testing.T) {
	h := open(t)
	x := floats(t, h, 1, 2)
	require.NoError(t, blas.Axpy(h, 2, 2, x, 1, x, 1))
	holds(t, x, 3, 6)
	require.NoError(t, blas.Axpby(h, 2, 3, x, 1, -1, x, 1))
	holds(t, x, 6, 12)
	require.NoError(t, blas.DivOrZero(h, 2, 1, floats(t, h, 24), 0, x, 1, x, 1))
	holds(t, x, 4, 2)
}

func TestZeroScalarsHideNaN(t *testing.T) {
	t.Run("host", func(t *testing.T) { zeroHidesNaN(t, open(t), 0) })
	t.Run("device", func(t *testing.T) {
		h := open(t)
		zeroHidesNaN(t, h, floats(t, h, 0))
	})
}

func zeroHidesNaN[S blas.Scalar[float32]](t *testing.T, h *blas.Handle, zero S) {
	bad, y := floats(t, h, nan, inf), floats(t, h, 1, 2)
	require.NoError(t, blas.Axpy(h, 2, zero, bad, 1, y, 1))
	require.NoError(t, blas.Ger(h, 2, 1, zero, bad, 1, bad, 1, y, 2))
	holds(t, y, 1, 2)
	require.NoError(t, blas.Axpby(h, 2, zero, bad, 1, 2, y, 1))
	holds(t, y, 2, 4)
	require.NoError(t, blas.Gemv(h, blas.NoTrans, 2, 1, zero, bad, 2, bad, 1, 2, y, 1))
	holds(t, y, 4, 8)
	require.NoError(t, blas.Gemv(h, blas.NoTrans, 1, 2, 1, y, 1, y, 1, zero, bad, 1))
	holds(t, bad, 80, inf)
	require.NoError(t, blas.Axpby(h, 2, 3, y, 1, zero, bad, 1))
	holds(t, bad, 12, 24)

	kept := floats(t, h, nan, inf, 3)
	require.NoError(t, blas.Scal(h, 3, zero, kept, 1))
	holds(t, kept, nan, nan, 0)
}

func TestSearchesWithTiesAndNaN(t *testing.T) {
	h := open(t)
	x := floats(t, h, 3, nan, -1, 1 /**/, nan, 5, 1, 5 /**/, -4, -2, -9, -2)
	indices, values := make([]int32, 3), floats(t, h, 0, 0, 0)
	require.NoError(t, blas.IaminStridedBatched(h, 4, x, 1, 4, 3, indices))
	assert.Equal(t, []int32{3, 1, 2}, indices)
	require.NoError(t, blas.ArgmaxStridedBatched(h, 4, x, 1, 4, 3, indices, values))
	assert.Equal(t, []int32{1, 1, 2}, indices)
	holds(t, values, 3, nan, -2)
	require.NoError(t, blas.AmaxStridedBatched(h, 4, x, 1, 4, 3, values))
	holds(t, values, nan, nan, 9)

	// 3+3i has the smaller modulus, but the larger |re| + |im|.
	require.NoError(t, blas.Iamax(h, 2, upload[complex64](t, h, 5, 3+3i), 1, indices))
	assert.EqualValues(t, 2, indices[0])
}

func TestDivOrZero(t *testing.T) {
	h := open(t)
	x, y := floats(t, h, 1, 0, inf, nan, 1, 0x1p-148), floats(t, h, 0, 0, 0, 0, 3, 2)
	require.NoError(t, blas.DivOrZero(h, 6, 1, x, 1, y, 1, x, 1))
	holds(t, x, 0, 0, 0, nan, 1.0/3, 0x1p-149)
	require.NoError(t, blas.DivOrZero(h, 1, nan, y, 1, y, 1, y, 1))
	holds(t, y.Slice(0, 1), nan)

	z := upload[complex64](t, h, 0x1p127+0x1p127i)
	require.NoError(t, blas.DivOrZero(h, 1, 1, z, 1, upload[complex64](t, h, 0x1p127-0x1p127i), 1, z, 1))
	assert.Equal(t, []complex64{1i}, download(t, z))
}

func TestComplexDivOrZeroAtTheEndOfTheRange(t *testing.T) {
	h := open(t)
	x := upload[complex64](t, h, 7.0502797e37+1.4306136e38i, 3e38+1i, 1)
	y := upload(t, h, 0.20718911+0.42041957i, 0.5, complex(inf, 0))
	require.NoError(t, blas.DivOrZero(h, 3, 1, x, 1, y, 1, x, 1))
	z := download(t, x)
	assert.Equal(t, float32(math.MaxFloat32), real(z[0]))
	assert.Equal(t, []complex64{complex(inf, 2), 0}, z[1:])
}

func TestRealRotg(t *testing.T) {
	h := open(t)
	const half = 0.70710678
	for _, want := range []struct{ a, b, r, z, c, s float32 }{
		{-4, 3, -5, -0.6, 0.8, -0.6},
		{3, -4, -5, -1 / 0.6, -0.6, 0.8},
		{1, -1, -2 * half, -2 * half, -half, half},
		{0, 0, 0, 0, 1, 0},
		{0, 2, 2, 1, 0, 1},
		{0x4p120, 0x3p120, 0x5p120, 0.6, 0.8, 0.6},
		{0x4p-149, 0x3p-149, 0x5p-149, 0.6, 0.8, 0.6},
	} {
		a, b, c, s := want.a, want.b, nan, nan
		require.NoError(t, blas.Rotg(h, &a, &b, &c, &s))
		near(t, want.r, a)
		near(t, want.z, b)
		near(t, want.c, c)
		near(t, want.s, s)
	}
}

func TestComplexRotgOnTheHost(t *testing.T) {
	a, b, c, s := []complex64{3i, 0}, []complex64{4, 2i}, make([]float32, 2), make([]complex64, 2)
	require.NoError(t, blas.RotgStridedBatched(open(t), a, 1, b, 1, c, 1, s, 1, 2))
	near(t, 5i, a[0])
	near(t, 0.6, c[0])
	near(t, 0.8i, s[0])
	assert.Equal(t, []any{complex64(2i), float32(0), complex64(1)}, []any{a[1], c[1], s[1]})
	assert.Equal(t, []complex64{4, 2i}, b)
}

func TestRotmFlags(t *testing.T) {
	h := open(t)
	for flag, want := range map[float32][]float32{-2: {1, 10}, -1: {42, 53}, 0: {41, 13}, 1: {12, 49}} {
		param := []float32{flag, 2, 3, 4, 5}
		xy := floats(t, h, 1, 10)
		require.NoError(t, blas.Rotm(h, 1, xy, 1, xy.Slice(1, 2), 1, param))
		holds(t, xy, want...)
		xy = floats(t, h, 1, 10)
		require.NoError(t, blas.Rotm(h, 1, xy, 1, xy.Slice(1, 2), 1, upload(t, h, param...)))
		holds(t, xy, want...)
	}
}

func TestRotmgLeavesImpliedEntries(t *testing.T) {
	var d1, d2, x1, y1 float32 = 1, 1, 2, 4
	param := []float32{9, 9, 9, 9, 9}
	require.NoError(t, blas.Rotmg(open(t), &d1, &d2, &x1, &y1, param))
	assert.Equal(t, []float32{0.8, 0.8, 5, 4}, []float32{d1, d2, x1, y1})
	assert.Equal(t, []float32{1, 0.5, 9, 9, 0.5}, param)
}

func TestRealScalarsMultiplyEachPart(t *testing.T) {
	h := open(t)
	x, y := upload(t, h, complex(inf, 1)), upload[complex64](t, h, 1i)
	require.NoError(t, blas.Scal(h, 1, 2, x, 1))
	require.NoError(t, blas.Scal(h, 1, floats(t, h, 3), x, 1))
	assert.Equal(t, []complex64{complex(inf, 6)}, download(t, x))
	require.NoError(t, blas.Rot(h, 1, x, 1, y, 1, 1, 2))
	assert.Equal(t, []complex64{complex(inf, 8)}, download(t, x))
}

func TestRotExIgnoresTheImaginaryPartOfC(t *testing.T) {
	h := open(t)
	xy := upload[complex64](t, h, 1, 10)
	require.NoError(t, blas.RotEx(h, 1, xy, 1, xy.Slice(1, 2), 1, 2+7i, 1i, blas.C64))
	assert.Equal(t, []complex64{2 + 10i, 20 + 1i}, download(t, xy))
}

func TestGemvOfNarrowMatrices(t *testing.T) {
	h := open(t)
	needFloat16(t, h)
	a, x := upload(t, h, narrow(blas.NewBFloat16, 256, 1)...), upload(t, h, narrow(blas.NewBFloat16, 1, 1)...)
	wide, narrowed := floats(t, h, nan), upload(t, h, blas.BFloat16{})
	require.NoError(t, blas.GemvStridedBatched(h, blas.NoTrans, 1, 2, floats(t, h, 2), a, 1, 0, x, 1, 0, 0, wide, 1, 0, 1))
	holds(t, wide, 514)
	require.NoError(t, blas.GemvStridedBatched(h, blas.NoTrans, 1, 2, 2, a, 1, 0, x, 1, 0, 0, narrowed, 1, 0, 1))
	assert.Equal(t, narrow(blas.NewBFloat16, 512), download(t, narrowed))
}
