package engine_test

import (
	"cmp"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
)

func liveHeap() int {
	collectGarbage()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// backlogBytes covers the commands that may be waiting for the device when the heap is measured.
const backlogBytes = 1 << 20

func TestManySmallBuffersTakeFewVulkanAllocations(t *testing.T) {
	if exactBuffers {
		t.Skip("GPU-assisted validation gives each buffer its own allocation")
	}
	h, d := openWatched(t)
	buffers := make([]device.Span, scaled(5_000, 30_000, 200_000))
	for i := range buffers {
		var err error
		buffers[i], err = h.Upload(bytesOf(dtype.F32, float64(i), 1))
		require.NoError(t, err)
	}
	table := tableOf(t, h, buffers...)
	assert.LessOrEqual(t, d.reached()["vkAllocateMemory"], 8)

	c := packedCall(routine.Asum, routine.Batched, 1, 2, len(buffers))
	c.Operands[0].Table, c.Operands[1].Host = table, make([]byte, len(buffers)*word)
	require.NoError(t, h.Run(c))
	for i, sum := range floatsOf(c.Operands[1].Host) {
		require.Equal(t, float64(i+1), sum)
		require.NoError(t, buffers[i].Free())
	}
	require.NoError(t, cmp.Or(table.Free(), h.Synchronize()))
	assert.LessOrEqual(t, d.objects()["Memory"], 4, "the first block, a spare and staging")
}

func TestManyCallsKeepMemoryFlat(t *testing.T) {
	h, d := openWatched(t)
	one, total := uploadFloats(t, h, 1), uploadFloats(t, h, 0)
	add := func(h *engine.Handle) error { return h.Run(vectorCall(routine.Axpy, 1, one, total)) }
	// Nothing here waits, so only the library keeps the queue short.
	churn := func(calls int) {
		for range calls / 100 {
			x, err := h.Upload(make([]byte, word))
			table, tableErr := h.NewTable(1, func(int) device.Span { return one })
			recording, recordErr := h.Record(add)
			require.NoError(t, cmp.Or(err, tableErr, recordErr))
			for range 50 {
				require.NoError(t, cmp.Or(add(h), h.Replay(recording)))
			}
			require.NoError(t, cmp.Or(x.Free(), table.Free(), recording.Free()))
		}
	}
	const warmUp = 2_000
	calls := scaled(5_000, 20_000, 1_000_000)
	churn(warmUp)
	before := liveHeap()
	churn(calls)
	assert.Less(t, liveHeap()-before, backlogBytes)
	assert.Less(t, d.objects()["CommandBuffer"], 40)
	assert.Equal(t, []float64{float64(warmUp + calls)}, downloadFloats(t, total))
	assert.LessOrEqual(t, d.objects()["Memory"], 5)
}

func TestOpenCloseCyclesLeaveNothing(t *testing.T) {
	d := newDriver(t)
	cycle := func() {
		h, err := engine.New(d.config())
		require.NoError(t, err)
		// None of this is freed: Close must do it.
		x, err := h.Upload(bytesOf(dtype.F32, 1, 2, 3))
		require.NoError(t, err)
		require.NoError(t, errorOf(h.Record(func(h *engine.Handle) error { return h.Zero(x) })))
		requireSum(t, h, x, 6)
		require.NoError(t, cmp.Or(h.Zero(x), h.Close()))
		require.Empty(t, d.objects())
	}
	cycle()
	heap, running := liveHeap(), runtime.NumGoroutine()
	for range scaled(3, 10, 500) {
		cycle()
	}
	assert.Less(t, liveHeap()-heap, 64<<10)
	assert.LessOrEqual(t, runtime.NumGoroutine(), running)
}
