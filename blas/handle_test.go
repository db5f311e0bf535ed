package blas_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/blas"
)

func errorOf[T any](_ T, err error) error { return err }

func nothing(*blas.Handle) error { return nil }

func TestUnusableHandles(t *testing.T) {
	x := floats(t, open(t), 1)
	closed := open(t)
	derived := closed.WithContext(t.Context())
	require.NoError(t, closed.Close())
	for name, h := range map[string]*blas.Handle{"nil": nil, "zero": {}, "closed": closed, "derived": derived} {
		for i, err := range []error{
			h.Flush(), h.Synchronize(), h.Replay(nil), h.Close(),
			h.WithContext(t.Context()).Flush(), h.WithWorkspace(blas.Slice[byte]{}).Flush(),
			errorOf(h.Record(nothing)), errorOf(h.WorkspaceSize(nothing)),
			errorOf(blas.Alloc[byte](h, 1)), errorOf(blas.Upload(h, []byte{1})), errorOf(blas.NewBatch(h, x)),
			blas.Zero(h, x), blas.CopySlice(h, x, x), blas.SetVector(h, 1, []float32{2}, 1, x, 1), blas.Scal(h, 1, 2, x, 1),
		} {
			assert.ErrorIs(t, err, blas.ErrInvalidHandle, "%s handle, call %d", name, i)
		}
	}
	assert.Zero(t, (*blas.Handle)(nil).Device())
	holds(t, x, 1)
}

func TestNilArguments(t *testing.T) {
	h := open(t, nil, blas.WithTraceLog(nil), blas.WithNumericsLog(nil))
	assert.NoError(t, h.WithContext(nil).Synchronize()) //nolint:staticcheck // a nil context is the case under test
	assert.ErrorIs(t, errorOf(h.Record(nil)), blas.ErrInvalidValue)
	assert.ErrorIs(t, errorOf(h.WorkspaceSize(nil)), blas.ErrInvalidValue)
	for _, r := range []*blas.Recording{nil, {}} {
		assert.ErrorIs(t, h.Replay(r), blas.ErrInvalidPointer)
		assert.NoError(t, r.Free())
	}
}

func TestDeviceChoice(t *testing.T) {
	chosen := open(t).Device()
	devices, err := blas.Devices()
	require.NoError(t, err)
	assert.Equal(t, chosen, devices[chosen.Index])
	assert.Contains(t, []blas.DeviceKind{blas.DiscreteGPU, blas.IntegratedGPU, blas.VirtualGPU, blas.OtherDevice, blas.CPU}, chosen.Kind)

	t.Setenv("VKBLAS_DEVICE", "no such device")
	assert.ErrorContains(t, errorOf(blas.New()), "VKBLAS_DEVICE")
	assert.Equal(t, chosen, open(t, blas.WithDevice(strconv.Itoa(chosen.Index))).Device())
	assert.Equal(t, chosen.Name, open(t, blas.WithDevice(strings.ToUpper(chosen.Name))).Device().Name)
}

func TestBadOptions(t *testing.T) {
	for _, option := range []blas.Option{blas.WithDevice("no such device"), blas.WithCheckNumerics(16), blas.WithWorkspaceSize(-1)} {
		h, err := blas.New(option)
		assert.Nil(t, h)
		assert.ErrorIs(t, err, blas.ErrInvalidValue)
	}
}

func TestEachLogGoesToItsWriter(t *testing.T) {
	var trace, bench, profile strings.Builder
	h := open(t, blas.WithTraceLog(&trace), blas.WithBenchLog(&bench), blas.WithProfileLog(&profile))
	require.NoError(t, blas.Nrm2(h, 1, floats(t, h, 1), 1, new(float32)))
	require.NoError(t, h.Close())
	assert.Contains(t, trace.String(), "rocblas_snrm2,1,")
	assert.Contains(t, bench.String(), "./rocblas-bench -f nrm2 ")
	assert.Contains(t, profile.String(), `rocblas_function: "rocblas_snrm2"`)
}

func TestNumericsModes(t *testing.T) {
	for _, c := range []struct {
		mode            blas.NumericsMode
		value           float32
		reports, refuse bool
	}{
		{blas.NumericsOff, nan, false, false},
		{blas.NumericsInfo, 1, true, false},
		{blas.NumericsWarn, 1, false, false},
		{blas.NumericsWarn, inf, true, false},
		{blas.NumericsFail, 0x1p-140, false, true},
		{blas.NumericsFail | blas.NumericsOnlyNaNInf, 0x1p-140, false, false},
	} {
		var log strings.Builder
		h := open(t, blas.WithCheckNumerics(c.mode), blas.WithNumericsLog(&log))
		err := blas.Nrm2(h, 1, floats(t, h, c.value), 1, new(float32))
		assert.Equal(t, c.refuse, errors.Is(err, blas.ErrCheckNumerics), "%+v: %v", c, err)
		assert.Equal(t, c.reports, strings.Contains(log.String(), "has_NaN"), "%+v", c)
	}
}

func TestWorkspace(t *testing.T) {
	const n = 1 << 20
	h := open(t)
	size, err := h.WorkspaceSize(func(h *blas.Handle) error {
		assert.ErrorIs(t, errorOf(h.WorkspaceSize(nothing)), blas.ErrSizeQueryMismatch)
		return blas.Nrm2(h, n, null, 1, null)
	})
	require.NoError(t, err)
	require.Greater(t, size, 64)

	x, norm := upload(t, h, slices.Repeat([]float32{1}, n)...), floats(t, h, 7)
	small := h.WithWorkspace(upload[byte](t, h, 0))
	assert.ErrorIs(t, blas.Nrm2(small, n, x, 1, norm), blas.ErrMemory)
	assert.ErrorIs(t, blas.Nrm2(open(t, blas.WithWorkspaceSize(1)), n, x, 1, norm), blas.ErrMemory)
	holds(t, norm, 7)
	assert.NoError(t, blas.Nrm2(small.WithWorkspace(blas.Slice[byte]{}), n, x, 1, norm))
	assert.NoError(t, blas.Nrm2(open(t, blas.WithWorkspaceSize(size)), n, x, 1, norm))
	holds(t, norm, 1024)
}

func TestRecording(t *testing.T) {
	h := open(t)
	x, factor := floats(t, h, 1), floats(t, h, 2)
	r, err := h.Record(func(h *blas.Handle) error {
		return errors.Join(blas.Scal(h, 1, factor, x, 1), blas.Scal(h, 1, 10, x, 1))
	})
	require.NoError(t, err)
	holds(t, x, 1)
	require.NoError(t, errors.Join(h.Replay(r), factor.Upload([]float32{3}), h.Replay(r), r.Free()))
	holds(t, x, 600)
	assert.ErrorIs(t, h.Replay(r), blas.ErrInvalidPointer)

	r, err = h.Record(func(h *blas.Handle) error {
		_ = blas.Nrm2(h, 1, x, 1, new(float32))
		return nil
	})
	assert.Nil(t, r)
	assert.ErrorIs(t, err, blas.ErrInvalidValue)
}

func TestContextEndsAWait(t *testing.T) {
	h := open(t)
	x := floats(t, h, 1)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := blas.Dot(h.WithContext(ctx), 1<<24, x, 0, x, 0, new(float32))
	assert.ErrorIs(t, err, context.Canceled)
	assert.NoError(t, h.Synchronize())
}

func TestStatusOf(t *testing.T) {
	for err, want := range map[error]string{
		nil:                       "0 success",
		blas.ErrInvalidHandle:     "1 invalid_handle",
		blas.ErrNotImplemented:    "2 not_implemented",
		blas.ErrUnsupported:       "2 not_implemented",
		blas.ErrInvalidPointer:    "3 invalid_pointer",
		blas.ErrInvalidSize:       "4 invalid_size",
		blas.ErrMemory:            "5 memory_error",
		blas.ErrDeviceLost:        "6 internal_error",
		blas.ErrNoDriver:          "6 internal_error",
		context.Canceled:          "6 internal_error",
		blas.ErrSizeQueryMismatch: "8 size_query_mismatch",
		blas.ErrInvalidValue:      "11 invalid_value",
		blas.ErrOverlap:           "11 invalid_value",
		blas.ErrCheckNumerics:     "13 check_numerics_fail",
	} {
		status := blas.StatusOf(err)
		assert.Equal(t, strings.Replace(want, " ", " rocblas_status_", 1), fmt.Sprintf("%d %v", status, status))
	}
}
