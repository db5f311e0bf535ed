package engine_test

import (
	"cmp"
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/vk"
)

func onCPU(h *engine.Handle) bool { return h.Device().Kind == vk.CPU }

func skipIfSlow(t *testing.T, h *engine.Handle) {
	if onCPU(h) && !*fullSize {
		t.Skip("too slow for a CPU device without -full; TestLongCallsAreSplit is the scaled form")
	}
}

// longCalls are longer than a submission in each dimension that the routine has, in turn.
func longCalls(r *routine.Routine) map[string]*routine.Call {
	const long = 3*maxSubmission/word/2 + 3
	calls := map[string]*routine.Call{"batches": packedCall(r, routine.StridedBatched, 2, 3, long/3)}
	if r.Solver {
		// One workgroup takes a whole column, so only batches and panels can be split.
		calls["n"] = packedCall(r, routine.Batched, 90, 90, 12)
		calls["n"].Sweeps, calls["batches"].Sweeps = 1, 1
		if r == routine.Syev || r.Trial.Twin {
			return nil // which is another's work, and for syev with no bound on its sweeps
		}
		return calls
	}
	if r.Has(routine.M) {
		calls["m"] = packedCall(r, routine.Plain, long, 2, 1)
	}
	if r.Has(routine.N) {
		calls["n"] = packedCall(r, routine.Batched, 2, long, 2)
	}
	// A square matrix grows as the square of its size.
	for _, name := range []string{"m", "n"} {
		banded := r.Trial.Set == "level2" && (r.Has(routine.K) || r.Has(routine.KL))
		if r.Operands[0].Stored != 0 && !banded || r.Operands[len(r.Operands)-1].IsSquare() {
			delete(calls, name)
			calls["n"] = packedCall(r, routine.Batched, 300, 300, 9)
		}
	}
	if r == routine.Gbmv {
		calls["n"] = packedCall(r, routine.Batched, long, long, 2)
		delete(calls, "m")
	}
	if r == routine.GeamEx {
		// Its one tile is large, and a CPU takes minutes over thin problems.
		return map[string]*routine.Call{"n": packedCall(r, routine.Batched, 200, 1000, 4)}
	}
	if r == routine.Tbsv {
		delete(calls, "n") // which takes two dispatches for every 64 elements
	}
	if r == routine.Trsv {
		// With one block its workgroups are alike, as the bound takes them to be. tpsv has the case of two.
		calls["n"] = packedCall(r, routine.Batched, 256, 256, 12)
	}
	if r == routine.Gemv {
		calls["transposed"] = packedCall(r, routine.Plain, long, 2, 1)
		calls["transposed"].TransA = routine.Trans
		calls["only scaling y"] = packedCall(r, routine.Plain, long, 1, 1)
		calls["only scaling y"].Scalars[0].Value = 0
	}
	return calls
}

// assertBounded checks that no submission has more of the workgroups than maxSubmission is of the longest operand.
func assertBounded(t *testing.T, c *routine.Call, submissions []submission) {
	t.Helper()
	bytes, total, most := 0, 0, 0
	for i := range c.Routine.Operands {
		dims := c.Layout(i).Dims
		bytes = max(bytes, dims[0]*dims[1]*dims[2]*word)
	}
	for _, s := range submissions {
		assert.Regexp(t, `^[|d]+h$`, s.commands)
		total, most = total+s.workgroups, max(most, s.workgroups)
	}
	assert.Greater(t, len(submissions), 1)
	assert.LessOrEqual(t, most, total*maxSubmission/bytes+1)
}

func TestLongCallsAreSplit(t *testing.T) {
	o := observedDevice(t)
	forEachRoutine(t, func(t *testing.T, r *routine.Routine) {
		for name, c := range longCalls(r) {
			if testing.Short() && name != "n" {
				continue
			}
			t.Run(name, func(t *testing.T) {
				want := undisturbed(t, c, 1)
				direct, recorded := newProblem(t, o.Handle, c), newProblem(t, o.Handle, c)
				recording := recordingOf(t, o.Handle, recorded.run)
				assertBounded(t, c, o.submissionsOf(t, direct.run))
				assertBounded(t, c, o.submissionsOf(t, func(h *engine.Handle) error { return h.Replay(recording) }))
				requireSameBytes(t, want, direct.contents(t))
				requireSameBytes(t, want, recorded.contents(t))
			})
		}
	})
}

// bothWays runs a call directly and from a recording. verify must also wipe the result.
func bothWays(t *testing.T, h *engine.Handle, c *routine.Call, verify func()) {
	require.NoError(t, h.Run(c))
	verify()
	require.NoError(t, h.Replay(recordingOf(t, h, func(h *engine.Handle) error { return h.Run(c) })))
	verify()
}

func TestADotOfMoreThan2To32Elements(t *testing.T) {
	skipIfSlow(t, shared(t))
	d := newDriver(t)
	config := d.config()
	config.Private.MaxSubmission = 1 << 30
	h := openHandle(t, config)
	const n = 1<<32 + 3<<12 // exact in float32
	one, sum := uploadFloats(t, h, 1), uploadFloats(t, h, 0)
	c := vectorCall(routine.Dot, 0, one, one, sum)
	c.N, c.Operands[0].Inc, c.Operands[1].Inc = n, 0, 0
	bothWays(t, h, c, func() {
		assert.Equal(t, []float64{n}, downloadFloats(t, sum))
		require.NoError(t, h.Zero(sum))
	})
	assert.Greater(t, d.reached()["vkQueueSubmit"], 2*n*word/config.Private.MaxSubmission)
}

func TestTenMillionBatches(t *testing.T) {
	const batch = 10_000_000
	h := shared(t)
	skipIfSlow(t, h)
	values, want := make([]float64, batch+1), make([]float64, batch)
	for i := range want {
		values[i+1], want[i] = float64(i%1_000_003), values[i]+float64(i%1_000_003)
	}
	x, sums := uploadFloats(t, h, values...), uploadFloats(t, h, values[1:]...)
	table, err := h.NewTable(batch, func(i int) device.Span { return x.Slice(i, i+2, word) })
	require.NoError(t, err)
	defer func() { assert.NoError(t, table.Free()) }()
	for form, operand := range map[routine.Form]routine.Operand{routine.Batched: {Table: table}, routine.StridedBatched: {Span: x, Stride: 1}} {
		c := packedCall(routine.Asum, form, 1, 2, batch)
		operand.Type, operand.Inc = dtype.F32, 1
		c.Operands[0], c.Operands[1].Span = operand, sums
		bothWays(t, h, c, func() {
			assert.True(t, slices.Equal(want, downloadFloats(t, sums)), form)
			require.NoError(t, h.Zero(sums))
		})
	}
}

func TestAContextGivesUpEveryKindOfWait(t *testing.T) {
	h, d := openWatched(t)
	x, spare := uploadFloats(t, h, 1, 2, 3), uploadFloats(t, h, 0)
	host := bytesOf(dtype.F32, 7)
	sum, get := vectorCall(routine.Asum, 0, x), getVector(x)
	sum.Operands[1].Host, get.Host = host, host
	for name, wait := range map[string]func(*engine.Handle) error{
		"synchronize":  func(h *engine.Handle) error { return cmp.Or(h.Zero(spare), h.Synchronize()) },
		"host result":  func(h *engine.Handle) error { return h.Run(sum) },
		"download":     func(h *engine.Handle) error { return h.Transfer(get) },
		"full backlog": func(h *engine.Handle) error { return queueUntilRefused(h, spare) },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		asleep := d.stall()
		done := inBackground(func() error { return wait(h.WithContext(ctx)) })
		<-asleep
		cancel()
		assert.ErrorIs(t, <-done, context.Canceled, name)
		d.heal()
		requireSum(t, h, x, 6)
		assert.Equal(t, []float64{7}, floatsOf(host), "%s: the host is not written after the call has returned", name)
	}
}

func TestAWaitForWorkspaceMemoryHoldsUpNoOtherCall(t *testing.T) {
	d := newDriver(t)
	d.shrinkHeaps(1 << 30) // a large device would keep the large block as its spare
	h := openHandle(t, d.config())
	x, sum := allocFloats(t, h, foldedLength), uploadFloats(t, h, 0)
	allocFloats(t, h, (16<<20-4096)/word-foldedLength) // the rest of the first block
	large, err := h.Alloc(260<<20, 1)
	require.NoError(t, cmp.Or(err, h.Synchronize()))
	asleep := d.stall()
	stalled := *d.meddle.Load()
	refused := make(chan struct{}, 16)
	d.set(func(call string, args []uintptr, forward func() uintptr) uintptr {
		if call != "vkAllocateMemory" {
			return stalled(call, args, forward)
		}
		refused <- struct{}{}
		result := vk.ErrorOutOfDeviceMemory
		return uintptr(uint32(result))
	})
	require.NoError(t, cmp.Or(h.Zero(sum), large.Free()))
	<-asleep
	waiting := inBackground(func() error { return h.Run(vectorCall(routine.Asum, 0, x, sum)) })
	<-refused
	assert.NoError(t, h.Zero(sum))
	d.heal()
	assert.NoError(t, <-waiting)
}

func TestTheLongestCallCanBeGivenUpAndClosed(t *testing.T) {
	d := newDriver(t)
	config := d.config()
	config.Private.MaxSubmission = 32 << 20
	h := openHandle(t, config)
	one := uploadFloats(t, h, 1)
	c := vectorCall(routine.Dot, 0, one, one)
	c.N, c.Operands[0].Inc, c.Operands[1].Inc, c.Operands[2].Host = routine.MaxWork, 0, 0, make([]byte, word)
	ctx, cancel := context.WithCancel(t.Context())
	d.set(func(call string, _ []uintptr, forward func() uintptr) uintptr {
		if call == "vkQueueSubmit" {
			cancel()
		}
		return forward()
	})
	assert.ErrorIs(t, h.WithContext(ctx).Run(c), context.Canceled)
	require.NoError(t, h.Close())
	assert.Less(t, d.reached()["vkQueueSubmit"], routine.MaxWork*word/config.Private.MaxSubmission, "the rest is dropped")
}
