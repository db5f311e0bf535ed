package engine_test

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

func TestABufferAboveTheLimitIsAMemoryError(t *testing.T) {
	h := shared(t)
	x, limit := uploadFloats(t, h, 1, 2, 3), h.Device().MaxAllocation
	for _, count := range []int{limit/16 + 1, 1 << 56, 1 << 60, 1<<60 + 1, math.MaxInt} {
		assertFails(t, errorOf(h.Alloc(count, 16)), status.MemoryError, "asked", strconv.Itoa(limit))
	}
	assertFails(t, errorOf(h.Alloc(math.MinInt, 16)), status.InvalidSize)
	requireSum(t, h, x, 6)
}

func TestFillingTheDeviceLosesNothing(t *testing.T) {
	const heapSize, piece = 32 << 20, 1 << 20
	d := newDriver(t)
	d.shrinkHeaps(heapSize)
	h := openHandle(t, d.config())
	x := uploadFloats(t, h, 1, 2, 3)
	var held []device.Span
	s, err := h.Alloc(piece, 1)
	for ; err == nil; s, err = h.Alloc(piece, 1) {
		held = append(held, s)
		require.LessOrEqual(t, len(held)*piece, h.Device().Memory)
	}
	assertFails(t, err, status.MemoryError, "1048576 bytes asked", fmt.Sprintf("of %d in use", h.Device().Memory))
	assertFails(t, errorOf(h.Upload(make([]byte, piece))), status.MemoryError, "1048576 bytes asked")
	require.NoError(t, held[0].Free())
	allocFloats(t, h, piece/word)
	requireSum(t, h, x, 6)
	assert.Equal(t, make([]byte, piece), downloadBytes(t, held[1]), "a full device can be read")
}

func TestACallWithoutRoomForItsWorkspaceOrResultsIsAMemoryError(t *testing.T) {
	h, d := openWatched(t)
	x := uploadFloats(t, h, 1)
	long := vectorCall(routine.Dot, 0, x, x, uploadFloats(t, h, 7))
	long.N, long.Operands[0].Inc, long.Operands[1].Inc = routine.MaxWork, 0, 0
	many := packedCall(routine.Asum, routine.StridedBatched, 1, 1, 8<<20)
	many.Operands[0].Span, many.Operands[0].Stride, many.Operands[1].Host = x, 0, make([]byte, many.Batch*word)

	d.failFrom("vkAllocateMemory", 0, vk.ErrorOutOfDeviceMemory)
	assertFails(t, h.Run(long), status.MemoryError, "workspace", "bytes asked")
	assertFails(t, h.Run(many), status.MemoryError, "host results", "33554432 bytes asked")
	assertFails(t, errorOf(h.Record(func(h *engine.Handle) error { return h.Run(long) })), status.MemoryError, "bytes asked")
	d.heal()
	assert.Equal(t, []float64{7}, downloadFloats(t, long.Operands[2].Span))
	requireSum(t, h, x, 1)
}

// session is a whole use of the library, in steps that can each be tried again.
type session struct {
	h         *engine.Handle
	x, y      device.Span
	recording *engine.Recording
	sum       float64
	result    []byte
}

func (s *session) steps(config engine.Config) []func() error {
	s.result = make([]byte, foldedLength*word)
	return []func() error{
		func() (err error) { s.h, err = engine.New(config); return err },
		func() (err error) {
			s.x, err = s.h.Upload(bytesOf(dtype.F32, repeated(2, foldedLength)...))
			return err
		},
		func() (err error) { s.y, err = s.h.Alloc(5<<20, word); return err },
		func() (err error) { s.sum, err = hostSum(s.h, s.x); return err },
		func() (err error) {
			s.recording, err = s.h.Record(func(h *engine.Handle) error { return h.Copy(s.y.Slice(0, foldedLength, word), s.x) })
			return err
		},
		func() error { return s.h.Replay(s.recording) },
		func() error { return s.y.Slice(0, foldedLength, word).Read(context.Background(), s.result, word) },
	}
}

// runSession calls failed for each step that fails, and tries it again if told to.
func runSession(t *testing.T, d *driver, failed func(error) (again bool)) {
	var s session
	defer func() {
		if s.h != nil {
			assert.NoError(t, cmp.Or(s.recording.Free(), s.x.Free(), s.h.Close()))
		}
	}()
	for _, step := range s.steps(d.config()) {
		if err := step(); err != nil {
			if !failed(err) {
				return
			}
			require.NoError(t, step())
		}
	}
	assert.EqualValues(t, 2*foldedLength, s.sum)
	requireSameBytes(t, [][]byte{bytesOf(dtype.F32, repeated(2, foldedLength)...)}, [][]byte{s.result})
}

// failEachCall runs a session once for each time that it makes one of the calls, which fails from then on.
func failEachCall(t *testing.T, calls string, result vk.Result, failed func(*testing.T, *driver, error) (again bool)) {
	clean, pattern := newDriver(t), regexp.MustCompile(calls)
	runSession(t, clean, func(err error) bool { return assert.NoError(t, err) })
	// How often a wait looks at the timeline varies from run to run.
	looks := regexp.MustCompile("^vk(Wait|Get)Semaphore")
	for call, count := range clean.reached() {
		if looks.MatchString(call) {
			count = min(count, 3)
		}
		for spared := 0; spared < min(count, scaled(1, count, count)) && pattern.MatchString(call); spared++ {
			t.Run(fmt.Sprintf("%s/%d", call, spared), func(t *testing.T) {
				d, reported := newDriver(t), false
				failures := d.failFrom(call, spared, result)
				runSession(t, d, func(err error) bool {
					reported = true
					assert.ErrorContains(t, err, call+": "+result.String())
					return failed(t, d, err)
				})
				// The command buffer that is begun after the last submission is never used.
				unused := call == "vkBeginCommandBuffer" && spared == count-1
				assert.True(t, reported || unused || failures() == 0 && looks.MatchString(call), "the failure was not reported")
			})
		}
	}
}

func TestAnyCallMayRunOutOfMemory(t *testing.T) {
	const fallible = "^vk(Create|Allocate|Enumerate|Bind|Map|Begin|End|QueueSubmit|Wait|GetSemaphore)"
	failEachCall(t, fallible, vk.ErrorOutOfHostMemory, func(t *testing.T, d *driver, err error) bool {
		d.heal()
		return assert.ErrorIs(t, err, status.MemoryError)
	})
}

func TestAnySubmissionOrWaitMayLoseTheDevice(t *testing.T) {
	failEachCall(t, "^vk(CreateDevice|QueueSubmit|Wait|GetSemaphore)", vk.ErrorDeviceLost, func(t *testing.T, _ *driver, err error) bool {
		assert.ErrorIs(t, err, vk.ErrDeviceLost)
		return false
	})
}

func TestALostDeviceFailsEveryWaiterAndLaterCall(t *testing.T) {
	h, d := openWatched(t)
	x := uploadFloats(t, h, 1, 2, 3)
	recording := recordingOf(t, h, func(h *engine.Handle) error { return h.Zero(x) })
	var problems []*problem
	for _, r := range singleRoutines {
		problems = append(problems, smallProblem(t, h, r, routine.Batched))
	}
	waiters := stalledWaiters(t, h, d, x)
	d.failFrom("vkGetSemaphoreCounterValue", 0, vk.ErrorDeviceLost)
	for _, waiter := range waiters {
		assert.ErrorIs(t, <-waiter, vk.ErrDeviceLost)
	}

	d.heal()
	data := make([]byte, x.Size())
	for _, p := range problems {
		for _, err := range append(usesOfHandle(h, p, recording), x.Read(t.Context(), data, word), x.Write(t.Context(), data, word)) {
			assert.ErrorIs(t, err, vk.ErrDeviceLost)
		}
	}
	assert.NoError(t, cmp.Or(recording.Free(), x.Free(), h.Close()))
}

func TestANewHandleReplacesALostSharedDevice(t *testing.T) {
	shared(t)
	d := newDriver(t)
	restore, err := device.InterceptShared(d.intercept)
	require.NoError(t, err)
	t.Cleanup(restore)
	first, second := openHandle(t, engine.Config{}), openHandle(t, engine.Config{})
	old := uploadFloats(t, first, 1, 2, 3)
	require.Equal(t, 1, d.objects()["Device"])

	d.failFrom("vkQueueSubmit", 0, vk.ErrorDeviceLost)
	require.ErrorIs(t, first.Synchronize(), vk.ErrDeviceLost)
	d.heal()
	assert.ErrorIs(t, second.Flush(), vk.ErrDeviceLost)

	fresh := openHandle(t, engine.Config{})
	x := uploadFloats(t, fresh, 4, 5)
	assertFails(t, fresh.Zero(old), status.InvalidPointer, "another device")
	require.NoError(t, cmp.Or(first.Close(), second.Close()))
	requireSum(t, openHandle(t, engine.Config{}), x, 9)
	assert.Equal(t, 1, d.objects()["Device"])
}
