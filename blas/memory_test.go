package blas_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/blas"
)

func TestAllocGivesZeros(t *testing.T) {
	h := open(t)
	require.NoError(t, floats(t, h, 1, 2, 3).Free())
	require.NoError(t, h.Synchronize())
	x, err := blas.Alloc[float32](h, 3)
	require.NoError(t, err)
	holds(t, x, 0, 0, 0)

	_, err = blas.Alloc[float32](h, -1)
	assert.ErrorIs(t, err, blas.ErrInvalidSize)
	_, err = blas.Alloc[complex128](h, math.MaxInt)
	assert.ErrorIs(t, err, blas.ErrMemory)
}

func TestMemoryOfEachSize(t *testing.T) {
	h := open(t)
	editMemory[byte](t, h, 1, 2, 3)
	editMemory(t, h, blas.NewFloat16(1), blas.NewFloat16(2), blas.NewFloat16(3))
	editMemory[int32](t, h, 1, 2, 3)
	editMemory[int64](t, h, 1, 2, 3)
	editMemory(t, h, 1i, 2i, 3i)
}

func editMemory[T blas.Storable](t *testing.T, h *blas.Handle, a, b, c T) {
	var zero T
	s := upload(t, h, a, a, a, a, a, a)
	require.NoError(t, s.Slice(1, 5).Slice(0, 2).Upload([]T{b, c}))
	require.NoError(t, blas.CopySlice(h, s.Slice(3, 5), s.Slice(1, 3)))
	require.NoError(t, blas.Zero(h, s.Slice(1, 2)))
	assert.Equal(t, []T{a, zero, c, b, c, a}, download(t, s))
	assert.Equal(t, []T{c, b}, download(t, s.Slice(2, 4)))
}

func TestBadRangesAndLengths(t *testing.T) {
	h := open(t)
	x := floats(t, h, 1, 2, 3)
	for _, bad := range []blas.Slice[float32]{x.Slice(-1, 2), x.Slice(2, 1), x.Slice(0, 4), x.Slice(0, 1).Slice(0, 2)} {
		assert.Zero(t, bad.Len())
		assert.ErrorIs(t, blas.Zero(h, bad), blas.ErrInvalidSize)
		assert.ErrorIs(t, blas.Scal(h, 1, 2, bad, 1), blas.ErrInvalidSize)
	}
	assert.ErrorIs(t, x.Upload(make([]float32, 2)), blas.ErrInvalidSize)
	assert.ErrorIs(t, x.Download(make([]float32, 4)), blas.ErrInvalidSize)
	assert.ErrorIs(t, blas.CopySlice(h, x, floats(t, h, 9)), blas.ErrInvalidSize)
	assert.ErrorIs(t, blas.CopySlice(h, x.Slice(0, 2), x.Slice(1, 3)), blas.ErrOverlap)
	holds(t, x, 1, 2, 3)
}

func TestEmptyIsNotNull(t *testing.T) {
	h := open(t)
	empty := floats(t, h)
	assert.NoError(t, empty.Download(nil))
	assert.ErrorIs(t, null.Download(nil), blas.ErrInvalidPointer)
	assert.NoError(t, blas.Nrm2StridedBatched(h, 1, null, 1, 1, 0, empty))
	assert.NoError(t, blas.Nrm2StridedBatched(h, 1, null, 1, 1, 0, []float32{}))
	assert.ErrorIs(t, blas.Nrm2StridedBatched(h, 1, null, 1, 1, 0, null), blas.ErrInvalidPointer)
}

func TestFree(t *testing.T) {
	h := open(t)
	x := floats(t, h, 1, 2)
	xs, err := blas.NewBatch(h, x.Slice(0, 1), x.Slice(1, 2))
	require.NoError(t, err)
	assert.Equal(t, 2, xs.Len())
	require.NoError(t, xs.Free())
	assert.ErrorIs(t, blas.ScalBatched(h, 1, 2, xs, 1, 2), blas.ErrInvalidPointer)
	assert.ErrorIs(t, x.Slice(0, 1).Free(), blas.ErrInvalidPointer)
	holds(t, x, 1, 2)

	require.NoError(t, x.Free())
	assert.ErrorIs(t, x.Free(), blas.ErrInvalidPointer)
	assert.ErrorIs(t, blas.Zero(h, x.Slice(0, 1)), blas.ErrInvalidPointer)
	_, err = blas.NewBatch(h, x)
	assert.ErrorIs(t, err, blas.ErrInvalidPointer)

	assert.NoError(t, null.Free())
	assert.NoError(t, blas.Batch[float32]{}.Free())
	assert.Zero(t, blas.Batch[float32]{}.Len())
}

func TestStridedTransfers(t *testing.T) {
	h := open(t)
	device := floats(t, h, 9, 9, 9, 9, 9, 9, 9)
	require.NoError(t, blas.SetVector(h, 3, []float32{1, 0, 2, 0, 3}, 2, device, 3))
	holds(t, device, 1, 9, 9, 2, 9, 9, 3)
	host := []float32{8, 8, 8, 8, 8, 8, 8}
	require.NoError(t, blas.GetVector(h, 3, device, 3, host, 2))
	assert.Equal(t, []float32{1, 8, 2, 8, 3, 8, 8}, host)

	require.NoError(t, blas.SetMatrix(h, 3, 2, []float32{1, 2, 3, 4, 5, 6}, 3, device, 4))
	holds(t, device, 1, 2, 3, 2, 4, 5, 6)
	require.NoError(t, blas.GetMatrix(h, 1, 2, device, 4, host, 6))
	assert.Equal(t, []float32{1, 8, 2, 8, 3, 8, 4}, host)

	assert.NoError(t, blas.SetVector(h, 0, nil, 0, null, 0))
	assert.NoError(t, blas.GetMatrix(h, 2, 0, null, 0, nil, 0))
	assert.ErrorIs(t, blas.SetVector(h, 1, host, -1, device, 1), blas.ErrInvalidSize)
	assert.ErrorIs(t, blas.GetVector(h, 2, device, 1, host, 7), blas.ErrInvalidSize)
	assert.ErrorIs(t, blas.SetMatrix(h, 2, 2, host, 2, device, 1), blas.ErrInvalidSize)
	assert.ErrorIs(t, blas.GetMatrix(h, 2, 2, device, 2, nil, 2), blas.ErrInvalidPointer)
}
