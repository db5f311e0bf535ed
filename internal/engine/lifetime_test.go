package engine_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

func getVector(s device.Span) device.Strided {
	return device.Strided{ToHost: true, Vector: true, Cols: 1, ElementSize: word, Device: s, Host: make([]byte, word), DeviceStep: 1, HostStep: 1}
}

// usesOfMemory gives s to each operation of a handle that takes memory.
func usesOfMemory(h *engine.Handle, good, s device.Span) []error {
	get, set := getVector(s), getVector(s)
	set.ToHost = false
	return []error{
		h.Run(vectorCall(routine.Copy, 0, good, s)), h.Zero(s), h.Copy(s, good), h.Copy(good, s), h.Transfer(get), h.Transfer(set),
		errorOf(h.NewTable(1, func(int) device.Span { return s })),
	}
}

// usesOfHandle makes every kind of call that can fail.
func usesOfHandle(h *engine.Handle, p *problem, r *engine.Recording) []error {
	nothing, x := func(*engine.Handle) error { return nil }, p.buffers[0][0]
	return append(usesOfMemory(h, x, x),
		p.run(h), h.Replay(r), h.Flush(), h.Synchronize(), errorOf(h.Alloc(1, word)), errorOf(h.Upload([]byte{1})),
		errorOf(h.Record(nothing)), errorOf(h.WorkspaceSize(nothing)))
}

func TestFreedOperandsAreRefused(t *testing.T) {
	h := shared(t)
	forEachForm(t, func(t *testing.T, r *routine.Routine, form routine.Form) {
		for i, spec := range r.Operands {
			p := smallProblem(t, h, r, form)
			require.NoError(t, p.buffers[i][len(p.buffers[i])-1].Free())
			if !p.IsTable(i) {
				assertFails(t, p.run(h), status.InvalidPointer, spec.Name+" was freed")
				continue
			}
			assertFails(t, p.run(h), status.InvalidPointer, "member 2 of "+spec.Name+" was freed")
			p.Batch--
			require.NoError(t, p.run(h), "the members before it")
			require.NoError(t, p.Operands[i].Table.Free())
			assertFails(t, p.run(h), status.InvalidPointer, ": "+spec.Name+" was freed")
		}
		for i, name := range r.Scalars {
			p := smallProblem(t, h, r, form)
			require.NoError(t, p.scalarsToDevice(t, h)[i].Free())
			assertFails(t, p.run(h), status.InvalidPointer, name+" was freed")
		}
	})
}

func TestFreedMemoryStaysFreedWhenItsAddressIsReused(t *testing.T) {
	h := shared(t)
	old := uploadFloats(t, h, 1, 2)
	require.NoError(t, old.Free())
	successor := uploadFloats(t, h, 3, 4)
	data := make([]byte, 2*word)
	for _, err := range append(usesOfMemory(h, successor, old), old.Free(), old.Read(t.Context(), data, word), old.Write(t.Context(), data, word)) {
		assertFails(t, err, status.InvalidPointer, "freed")
	}
	assert.Equal(t, []float64{3, 4}, downloadFloats(t, successor))
}

func TestFreeTakesAWholeAllocationOnce(t *testing.T) {
	h := shared(t)
	x := uploadFloats(t, h, 1, 2)
	table := tableOf(t, h, x)
	recording := recordingOf(t, h, func(h *engine.Handle) error { return h.Zero(x) })
	assertFails(t, x.Slice(1, 2, word).Free(), status.InvalidPointer, "only part")
	for _, free := range []func() error{table.Free, recording.Free, x.Free} {
		assert.Equal(t, []float64{1, 2}, downloadFloats(t, x))
		require.NoError(t, free())
		assertFails(t, free(), status.InvalidPointer, "already freed")
	}
	for _, free := range []func() error{device.Span{}.Free, (*device.Table)(nil).Free, (*engine.Recording)(nil).Free} {
		assert.NoError(t, free())
	}
}

func TestAnotherDevicesMemoryIsRefused(t *testing.T) {
	h := shared(t)
	other, _ := openWatched(t)
	const reason = " belongs to another device"
	forEachForm(t, func(t *testing.T, r *routine.Routine, form routine.Form) {
		ours, theirs := smallProblem(t, h, r, form), smallProblem(t, other, r, form)
		ours.scalarsToDevice(t, h)
		theirs.scalarsToDevice(t, other)
		for i, spec := range r.Operands {
			c := *ours.Call
			c.Operands[i] = theirs.Operands[i]
			assertFails(t, h.Run(&c), status.InvalidPointer, spec.Name+reason)
		}
		for i, name := range r.Scalars {
			c := *ours.Call
			c.Scalars[i] = theirs.Scalars[i]
			assertFails(t, h.Run(&c), status.InvalidPointer, name+reason)
		}
	})
	theirs := uploadFloats(t, other, 1)
	replayed := h.Replay(recordingOf(t, other, func(h *engine.Handle) error { return h.Zero(theirs) }))
	for _, err := range append(usesOfMemory(h, uploadFloats(t, h, 2), theirs), replayed) {
		assertFails(t, err, status.InvalidPointer, reason)
	}
}

func TestANilOrClosedHandleIsRefused(t *testing.T) {
	closed := openHandle(t, engine.Config{})
	derived := closed.WithContext(t.Context())
	require.NoError(t, closed.Close())
	recording := recordingOf(t, shared(t), smallProblem(t, shared(t), routine.Scal, routine.Plain).run)
	forEachRoutine(t, func(t *testing.T, r *routine.Routine) {
		p := smallProblem(t, shared(t), r, routine.Plain)
		for _, h := range []*engine.Handle{nil, (*engine.Handle)(nil).WithContext(t.Context()), closed, derived} {
			for _, err := range append(usesOfHandle(h, p, recording), h.Close()) {
				assertFails(t, err, status.InvalidHandle, "the handle is")
			}
		}
	})
	assertFails(t, shared(t).Replay(nil), status.InvalidPointer, "nil")
}

// litter takes freshly freed memory, and overwrites it.
func litter(t *testing.T, h *engine.Handle) {
	for range 16 {
		uploadFloats(t, h, repeated(-1e30, 64)...)
	}
}

func TestFreeingInputsUnderQueuedWork(t *testing.T) {
	h := shared(t)
	forEachForm(t, func(t *testing.T, r *routine.Routine, form routine.Form) {
		p := smallProblem(t, h, r, form)
		want, scalars := undisturbed(t, p.Call, 1), p.scalarsToDevice(t, h)
		require.NoError(t, p.run(h))
		for i, spec := range r.Operands {
			require.NoError(t, p.Operands[i].Table.Free())
			if spec.Access == routine.Read {
				scalars, p.buffers[i], want[i] = append(scalars, p.buffers[i]...), nil, nil
			}
		}
		for _, s := range scalars {
			require.NoError(t, s.Free())
		}
		litter(t, h)
		requireSameBytes(t, want, p.contents(t))
	})
}

func TestClosingOneHandleLeavesItsQueuedWork(t *testing.T) {
	h := openHandle(t, engine.Config{WorkspaceSize: new(1 << 10)})
	const n = 100_000
	x, sum := uploadFloats(t, h, repeated(1, n)...), uploadFloats(t, h, 0)
	require.NoError(t, h.Run(vectorCall(routine.Asum, 0, x, sum)))
	require.NoError(t, h.Close())
	litter(t, shared(t))
	assert.Equal(t, []float64{n}, downloadFloats(t, sum))
}

func TestClosingTheLastHandleUnderQueuedWorkAndWaiters(t *testing.T) {
	h, d := openWatched(t)
	x := uploadFloats(t, h, 1, 2, 3)
	table := tableOf(t, h, x)
	recording := recordingOf(t, h, func(h *engine.Handle) error { return h.Zero(x) })
	waiters := stalledWaiters(t, h, d, x)
	require.NoError(t, h.Close())
	for _, waiter := range waiters {
		assert.ErrorIs(t, <-waiter, status.InvalidHandle)
	}
	assert.Empty(t, d.objects())
	assert.ErrorIs(t, x.Read(t.Context(), make([]byte, x.Size()), word), vk.ErrClosed)
	assertFails(t, shared(t).Zero(x), status.InvalidPointer, "one that was closed")
	for _, free := range []func() error{table.Free, recording.Free, x.Free} {
		assert.NoError(t, free())
	}
}

// stalledWaiters starts each kind of wait on a device that has a backlog and finishes nothing.
func stalledWaiters(t *testing.T, h *engine.Handle, d *driver, x device.Span) []<-chan error {
	require.NoError(t, errorOf(hostSum(h, x)))
	asleep := d.stall()
	waiters := []<-chan error{
		inBackground(func() error { return errorOf(hostSum(h, x)) }),
		inBackground(func() error { return x.Read(t.Context(), make([]byte, x.Size()), word) }),
		inBackground(func() error { return queueUntilRefused(h, x) }),
		inBackground(func() (err error) {
			for err == nil {
				err = h.Synchronize()
			}
			return err
		}),
	}
	for range 10 * len(waiters) {
		<-asleep
	}
	return waiters
}

func queueUntilRefused(h *engine.Handle, x device.Span) (err error) {
	for err == nil {
		err = h.Zero(x)
	}
	return err
}

func TestHostMemoryIsReadBeforeTheCallReturns(t *testing.T) {
	h := shared(t)
	for _, n := range []int{3, 3 << 20} {
		want := noise(dtype.F32, n, 1)
		data := append([]byte(nil), want...)
		x := uploadBytes(t, h, data)
		clear(data)
		runtime.GC()
		requireSameBytes(t, [][]byte{want}, [][]byte{downloadBytes(t, x)})
	}

	x, y := uploadFloats(t, h, 1), uploadFloats(t, h, 10)
	c := vectorCall(routine.Rotm, 0, x, y)
	c.Operands[2].Host = bytesOf(dtype.F32, -1, 1, 2, 3, 4)
	require.NoError(t, h.Run(c))
	clear(c.Operands[2].Host)
	assert.Equal(t, []float64{31, 42}, append(downloadFloats(t, x), downloadFloats(t, y)...))
}

// collectGarbage returns once the cleanups of what is unreachable now have had their turn.
func collectGarbage() {
	for range 3 {
		done := make(chan struct{})
		runtime.AddCleanup(new([64]byte), func(done chan struct{}) { close(done) }, done)
		runtime.GC()
		<-done
	}
}

func TestTablesAndRecordingsKeepTheirMemoryFromTheCollector(t *testing.T) {
	h := shared(t)
	sum := uploadFloats(t, h, 0)
	recording := recordingOf(t, h, func(h *engine.Handle) error {
		x, err := h.Upload(bytesOf(dtype.F32, 1, 2, 3))
		require.NoError(t, err)
		c := packedCall(routine.Asum, routine.Batched, 1, 3, 1)
		c.Operands[0].Table, err = h.NewTable(1, func(int) device.Span { return x })
		require.NoError(t, err)
		c.Operands[1].Span = sum
		return h.Run(c)
	})
	collectGarbage()
	litter(t, h)
	require.NoError(t, h.Replay(recording))
	assert.Equal(t, []float64{6}, downloadFloats(t, sum))
}

func TestTheCollectorFreesWhatWasDropped(t *testing.T) {
	h, d := openWatched(t)
	const count = 12
	for range count {
		x, err := h.Alloc(2<<20, word)
		require.NoError(t, err)
		require.NoError(t, errorOf(h.NewTable(1, func(int) device.Span { return x })))
		require.NoError(t, errorOf(h.Record(func(h *engine.Handle) error { return h.Zero(x) })))
	}
	assert.EventuallyWithT(t, func(t *assert.CollectT) {
		runtime.GC()
		assert.NoError(t, h.Synchronize())
		assert.LessOrEqual(t, d.objects()["Memory"], 3, "the first block, a spare and staging")
		assert.Equal(t, count, d.reached()["vkFreeCommandBuffers"])
	}, time.Minute, 10*time.Millisecond)
}
