package engine_test

import (
	"cmp"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
)

func TestDroppedMemoryIsCollectedBeforeTheDeviceIsFull(t *testing.T) {
	if testing.Short() {
		t.Skip("goes through all of the device's memory")
	}
	h := openHandle(t, engine.Config{Private: &device.Private{}})
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	_, free, err := h.Memory()
	require.NoError(t, err)
	size := min(free/12, h.Device().MaxAllocation)
	for round := range 2 * free / size {
		require.NoError(t, errorOf(h.Alloc(size, 1)), "round %d", round)
	}
}

func TestMemoryCountsWhatIsInUse(t *testing.T) {
	const size = 8 << 20
	h := openHandle(t, engine.Config{Private: &device.Private{}})
	before, free, err := h.Memory()
	require.NoError(t, err)
	assert.Greater(t, free, size)
	assert.Less(t, free, h.Device().Memory)
	x, err := h.Alloc(size, 1)
	require.NoError(t, err)
	during, _, _ := h.Memory()
	require.NoError(t, cmp.Or(x.Free(), h.Synchronize()))
	after, _, _ := h.Memory()
	assert.Equal(t, []int{before + size, before}, []int{during, after})
}

func TestARecordedCallHoldsLittleHeap(t *testing.T) {
	const calls = 5_000
	h := shared(t)
	p := smallProblem(t, h, routine.Axpy, routine.Plain)
	require.NoError(t, p.run(h))
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // which empties the pools
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before := heap()
	recording := recordingOf(t, h, func(h *engine.Handle) (err error) {
		for range calls {
			err = cmp.Or(err, p.run(h))
		}
		return err
	})
	each := (heap() - before) / calls
	t.Log(each, "bytes for each call")
	assert.Less(t, each, 1000)
	runtime.KeepAlive(recording)
}

func BenchmarkFreeingInRandomOrder(b *testing.B) {
	h := shared(b)
	for _, count := range []int{10_000, 100_000, 400_000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			for range b.N {
				b.StopTimer()
				spans := make([]device.Span, count)
				for _, i := range rand.Perm(count) {
					spans[i], _ = h.Alloc(4, word)
				}
				require.NoError(b, h.Synchronize())
				b.StartTimer()
				for _, s := range spans {
					require.NoError(b, s.Free())
				}
			}
		})
	}
}
