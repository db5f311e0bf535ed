package blas_test

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/blas"
)

// bidiagonal is lower, with NaNs above, and comes with A·ones.
func bidiagonal(n int, below f32) (a, b []f32) {
	a = make([]f32, n*n)
	for j := range n {
		copy(a[j*n:], slices.Repeat([]f32{nan}, j))
		copy(a[j+j*n:(j+1)*n], []f32{1, below})
	}
	return a, append([]f32{1}, slices.Repeat([]f32{1 + below}, n-1)...)
}

// The inverse of such a block overflows.
func TestAnIllConditionedTriangleIsSolvedExactly(t *testing.T) {
	h := open(t)
	for _, n := range []int{64, 150} {
		a, b := bidiagonal(n, -0x1p10)
		ones, x, left, right := slices.Repeat([]f32{1}, n), floats(t, h, b...), floats(t, h, b...), floats(t, h, b...)
		require.NoError(t, blas.Trsv(h, blas.Lower, asIs, blas.NonUnit, n, floats(t, h, a...), n, x, 1))
		require.NoError(t, blas.Trsm(h, blas.Left, blas.Lower, asIs, blas.NonUnit, n, 1, 1, floats(t, h, a...), n, left, n))
		require.NoError(t, blas.Trsm(h, blas.Right, blas.Lower, blas.Trans, blas.NonUnit, 1, n, 1, floats(t, h, a...), n, right, 1))
		for _, solution := range []blas.Slice[f32]{x, left, right} {
			holds(t, solution, ones...)
		}
	}
}

func TestASingularTriangleSpoilsItsOwnBatchAlone(t *testing.T) {
	h := open(t)
	const batch, singular = 300, 77
	for _, n := range []int{3, 70} {
		a, b := bidiagonal(n, -2)
		all := slices.Repeat(a, batch)
		all[singular*n*n+1+n] = 0
		matrices, x, y := floats(t, h, all...), floats(t, h, slices.Repeat(b, batch)...), floats(t, h, slices.Repeat(b, batch)...)
		require.NoError(t, blas.TrsvStridedBatched(h, blas.Lower, asIs, blas.NonUnit, n, matrices, n, n*n, x, 1, n, batch))
		require.NoError(t, blas.TrsmStridedBatched(h, blas.Left, blas.Lower, asIs, blas.NonUnit, n, 1, 1, matrices, n, n*n, y, n, n, batch))
		for k, got := range append(download(t, x), download(t, y)...) {
			if k/n%batch == singular && k%n > 0 {
				require.False(t, math.Abs(float64(got)) <= math.MaxFloat32, "element %d is %v", k, got)
			} else {
				require.Equal(t, f32(1), got, k)
			}
		}
	}
}

func TestPivotsAtTheEndsOfTheRange(t *testing.T) {
	h := open(t)
	x, inverse := floats(t, h, 0x1p-141, 0x1p127), filled(t, h, nan, 4)
	require.NoError(t, blas.Tbsv(h, blas.Upper, asIs, blas.NonUnit, 2, 0, floats(t, h, 0x1p-140, 0x1p127), 1, x, 1))
	holds(t, x, 0.5, 1)
	require.NoError(t, blas.Trtri(h, blas.Upper, blas.NonUnit, 2, floats(t, h, 0, nan, 1, 2), 2, inverse, 2))
	holds(t, inverse, inf, 0, -inf, 0.5)
}

func TestASolveNeedsNoWorkspace(t *testing.T) {
	h := open(t)
	needFloat64(t, h)
	var null blas.Slice[float64]
	size, err := h.WorkspaceSize(func(h *blas.Handle) error {
		return errors.Join(
			blas.TrsmStridedBatched(h, blas.Left, blas.Lower, asIs, blas.NonUnit, 425, 425, 1, null, 425, 0, null, 425, 0, 1000),
			blas.Trsv(h, blas.Upper, blas.Trans, blas.Unit, 5000, null, 5000, null, 1),
		)
	})
	require.NoError(t, err)
	assert.Zero(t, size)

	// A product of these sizes would split its sums, if it could.
	const n = 2100
	a, b := bidiagonal(n, -2)
	x := floats(t, h, b...)
	require.NoError(t, blas.Trsm(h.WithWorkspace(upload[byte](t, h, 0)), blas.Left, blas.Lower, asIs, blas.Unit, n, 1, 1, floats(t, h, a...), n, x, n))
	holds(t, x, slices.Repeat([]f32{1}, n)...)
}

func TestBlocksOfOneMatrixMakeACholeskyStep(t *testing.T) {
	h := open(t)
	const n = 3
	a := floats(t, h, 2, 4, 6, nan, 5, 10, nan, nan, 26)
	require.NoError(t, blas.Trsm(h, blas.Right, blas.Lower, blas.Trans, blas.NonUnit, 2, 1, 1, a, n, a.Slice(1, 9), n))
	require.NoError(t, blas.Syrk(h, blas.Lower, asIs, 2, 1, -1, a.Slice(1, 9), n, 1, a.Slice(4, 9), n))
	holds(t, a, 2, 2, 3, nan, 1, 4, nan, nan, 17)
}

func TestWhatIsNotStoredIsFreeForOtherOperands(t *testing.T) {
	h := open(t)
	// y follows the band's last element, within what would be its last column.
	a := floats(t, h, 1, 2, 3, 0, 0)
	band, y := a.Slice(0, 3), a.Slice(3, 5)
	require.NoError(t, blas.Sbmv(h, blas.Lower, 2, 1, 1, band, 2, floats(t, h, 1, 10), 1, 0, y, 1))
	holds(t, a, 1, 2, 3, 21, 32)
	assert.ErrorIs(t, blas.Sbmv(h, blas.Lower, 2, 1, 1, band, 2, floats(t, h, 1, 10), 1, 0, a.Slice(2, 4), 1), blas.ErrOverlap)

	// x goes along the first row, from the second column on, beside a lower triangle.
	square := floats(t, h, 0, 0, 0, 1, 0, 0, 2, nan, 0, 3)
	require.NoError(t, blas.Syr(h, blas.Lower, 3, 1, square.Slice(3, 10), 3, square, 3))
	holds(t, square, 1, 2, 3, 1, 4, 6, 2, nan, 9, 3)
	assert.ErrorIs(t, blas.Syr(h, blas.Upper, 3, 1, square.Slice(3, 10), 3, square, 3), blas.ErrOverlap)
}

func TestScansLookAtWhatIsStored(t *testing.T) {
	var log bytes.Buffer
	h := open(t, blas.WithCheckNumerics(blas.NumericsFail), blas.WithNumericsLog(&log))
	bad, x := complex(nan, 0), filled(t, h, c64(1), 2)
	for name, test := range map[string]struct {
		stored []c64
		call   func(a, y blas.Slice[c64]) error
	}{
		"hemv": {[]c64{complex(1, nan), 2, bad, 3}, func(a, y blas.Slice[c64]) error { return blas.Hemv(h, blas.Lower, 2, 1, a, 2, x, 1, 0, y, 1) }},
		"hpmv": {[]c64{complex(1, nan), 2, complex(3, nan)}, func(a, y blas.Slice[c64]) error { return blas.Hpmv(h, blas.Upper, 2, 1, a, x, 1, 0, y, 1) }},
		"tbmv": {[]c64{bad, 2, bad}, func(a, y blas.Slice[c64]) error { return blas.Tbmv(h, blas.Lower, asIs, blas.Unit, 2, 1, a, 2, y, 1) }},
	} {
		assert.NoError(t, test.call(upload(t, h, test.stored...), filled(t, h, c64(1), 2)), name)
		test.stored[1] = bad
		assert.ErrorIs(t, test.call(upload(t, h, test.stored...), filled(t, h, c64(1), 2)), blas.ErrCheckNumerics, name)
	}
}
