package engine_test

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// These tests hold calls that could go wrong without an error.

func TestWorkThatAResetDroppedIsALostDevice(t *testing.T) {
	for name, wait := range map[string]func(*engine.Handle, device.Span) error{
		"a host result": func(h *engine.Handle, x device.Span) error { return errorOf(hostSum(h, x)) },
		"a download":    func(_ *engine.Handle, x device.Span) error { return x.Read(t.Context(), make([]byte, x.Size()), 1) },
	} {
		h, d := openWatched(t)
		x := uploadFloats(t, h, 1, 2)
		requireSum(t, h, x, 3)
		// amdgpu signals the timeline of a submission whose commands it never ran.
		d.set(func(call string, args []uintptr, forward func() uintptr) uintptr {
			if call == "vkQueueSubmit" {
				const commandBufferCount = 10
				pointee[[18]uint32](args, 2)[commandBufferCount] = 0
			}
			return forward()
		})
		assert.ErrorIs(t, cmp.Or(h.Zero(x), wait(h, x)), vk.ErrDeviceLost, name)
	}
}

func TestASliceInErrorIsRefusedEvenByAnEmptyCall(t *testing.T) {
	h := shared(t)
	bad := allocFloats(t, h, 2).Slice(0, 3, word)
	forEachRoutine(t, func(t *testing.T, r *routine.Routine) {
		for _, p := range r.Params(routine.StridedBatched, false) {
			c := smallProblem(t, h, r, routine.StridedBatched).Call
			switch c.N, c.Batch = 0, 0; p.Kind {
			case routine.OperandParam:
				c.Operands[p.Index].Span = bad
			case routine.ScalarParam:
				c.Scalars[p.Index].Span, c.Scalars[p.Index].OnDevice = bad, true
			default:
				continue
			}
			assertFails(t, h.Run(c), status.InvalidSize, p.Name+": slice [0:3] is out of range")
		}
	})
	for _, err := range []error{h.Zero(bad), h.Copy(bad, bad), bad.Read(t.Context(), nil, word), bad.Write(t.Context(), nil, word)} {
		assertFails(t, err, status.InvalidSize, "out of range")
	}
}

func TestConcurrentReplaysAreWholeInEveryMode(t *testing.T) {
	goroutines, replays := 16, scaled(10, 200, 200)
	for name, config := range map[string]engine.Config{
		"plain": {}, "trace": {Trace: io.Discard}, "numerics": {Numerics: new(engine.NumericsFail)},
	} {
		h := openHandle(t, config)
		one, step, total := uploadFloats(t, h, 1), allocFloats(t, h, 1), allocFloats(t, h, 1)
		recording := recordingOf(t, h, func(h *engine.Handle) error {
			return cmp.Or(h.Zero(step), h.Run(vectorCall(routine.Axpy, 1, one, step)), h.Run(vectorCall(routine.Axpy, 1, step, total)))
		})
		var group sync.WaitGroup
		for range goroutines {
			group.Go(func() {
				for range replays {
					assert.NoError(t, h.Replay(recording))
				}
			})
		}
		group.Wait()
		assert.Equal(t, []float64{float64(goroutines * replays)}, downloadFloats(t, total), name)
	}
}

func TestAHandleThatWouldDoNothingIsRefused(t *testing.T) {
	h := shared(t)
	x := uploadFloats(t, h, 1)
	double := func(h *engine.Handle) error { return h.Run(vectorCall(routine.Scal, 2, x)) }
	var ofQuery, ofPanic *engine.Handle
	require.NoError(t, errorOf(h.WorkspaceSize(func(h *engine.Handle) error { ofQuery = h; return double(h) })))
	require.Panics(t, func() { _, _ = h.Record(func(h *engine.Handle) error { ofPanic = h; panic("in the caller") }) })
	for _, ended := range []*engine.Handle{ofQuery, ofPanic, ofQuery.WithContext(t.Context())} {
		assertFails(t, double(ended), status.InvalidHandle, "ended")
		assertFails(t, ended.Zero(x), status.InvalidHandle, "ended")
	}
	assert.Equal(t, []float64{1}, downloadFloats(t, x))
	assertFails(t, errorOf(h.Record(func(*engine.Handle) error { return double(h) })), status.InvalidValue, "no call was made")
	assertFails(t, errorOf(h.Record(func(h *engine.Handle) error {
		return cmp.Or(double(h), h.Zero(x), double(h), h.Zero(x.Slice(0, 9, word)))
	})), status.InvalidSize, "call 4 of the recording")
}

func TestOverwritingOneElementLeavesTheLast(t *testing.T) {
	h := shared(t)
	for _, c := range []struct {
		x    []float64
		incx int
		want float64
	}{{[]float64{42}, 0, 42}, {[]float64{1, 2, 3, 4}, 1, 4}, {[]float64{1, 2, 3, 4}, -1, 1}} {
		y := uploadFloats(t, h, 43)
		call := vectorCall(routine.Copy, 0, uploadFloats(t, h, c.x...), y)
		call.N, call.Operands[0].Inc, call.Operands[1].Inc = 4, c.incx, 0
		require.NoError(t, h.Run(call))
		assert.Equal(t, []float64{c.want}, downloadFloats(t, y))
	}
}

func TestOneResultMayLandInItsInput(t *testing.T) {
	h := shared(t)
	x := uploadFloats(t, h, repeated(1, foldedLength)...)
	require.NoError(t, h.Run(vectorCall(routine.Asum, 0, x, x)))
	assert.Equal(t, []float64{foldedLength, 1}, downloadFloats(t, x)[:2])
}

func TestClosingADerivedHandleLeavesItsParent(t *testing.T) {
	h := openHandle(t, engine.Config{Private: &device.Private{}})
	x, derived := uploadFloats(t, h, 1, 2), h.WithContext(t.Context())
	require.NoError(t, derived.Close())
	assert.ErrorIs(t, derived.Zero(x), status.InvalidHandle)
	requireSum(t, h, x, 3)
}

// stuck is a log that takes no line of a sum until it is released.
type stuck struct{ entered, released chan struct{} }

func (s *stuck) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte("asum")) {
		close(s.entered)
		<-s.released
	}
	return len(line), nil
}

func TestABlockedLogHoldsUpOnlyItsOwnHandle(t *testing.T) {
	log := &stuck{make(chan struct{}), make(chan struct{})}
	blocked, other := openHandle(t, engine.Config{Trace: log}), openHandle(t, engine.Config{Trace: io.Discard})
	x := uploadFloats(t, other, 1, 2)
	done := inBackground(func() error { return errorOf(hostSum(blocked, x)) })
	<-log.entered
	requireSum(t, other, x, 3)
	close(log.released)
	assert.NoError(t, <-done)
}

func TestCloseReportsAFailedNumericsLog(t *testing.T) {
	reader, log := io.Pipe()
	require.NoError(t, reader.Close())
	h := openHandle(t, engine.Config{Numerics: new(engine.NumericsInfo), NumericsLog: log})
	requireSum(t, h, uploadFloats(t, h, 1), 1)
	assert.ErrorIs(t, h.Close(), io.ErrClosedPipe)
}

func TestATransferCanBeCancelled(t *testing.T) {
	h, d := openWatched(t)
	x := allocFloats(t, h, 32<<20)
	require.NoError(t, h.Synchronize())
	defer d.heal()
	for _, transfer := range []func(context.Context, []byte, int) error{x.Read, x.Write} {
		asleep := d.stall()
		ctx, cancel := context.WithCancel(t.Context())
		done := inBackground(func() error { return transfer(ctx, make([]byte, x.Size()), 1) })
		<-asleep
		cancel()
		assert.ErrorIs(t, <-done, context.Canceled)
	}
}
