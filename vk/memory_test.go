package vk

import (
	"context"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestLiveAllocationsAreAlignedAndApart(t *testing.T) {
	r := newRig(t, 0)
	sizes := rapid.OneOf(rapid.IntRange(0, 3*Alignment), rapid.IntRange(0, firstBlockSize))
	rapid.Check(t, func(t *rapid.T) {
		var live [8]*Region
		for _, slot := range rapid.SliceOfN(rapid.IntRange(0, len(live)-1), 1, 60).Draw(t, "slots") {
			if old := live[slot]; old != nil {
				r.Free(*old)
				live[slot] = nil
				continue
			}
			size := sizes.Draw(t, "size")
			fresh := r.alloc(size)
			require.Equal(t, size, fresh.Size())
			require.Zero(t, fresh.offset%Alignment)
			require.Zero(t, fresh.Address()%16, "shaders load 16 bytes at once")
			require.LessOrEqual(t, fresh.offset+size, fresh.block.size)
			end := func(r *Region) uint64 { return r.Address() + uint64(max(r.size, 1)) }
			for _, other := range live {
				require.True(t, other == nil || end(other) <= fresh.Address() || end(&fresh) <= other.Address())
			}
			live[slot] = &fresh
		}
		for _, region := range live {
			if region != nil {
				r.Free(*region)
			}
		}
		require.Zero(t, r.heap.allocated)
		require.Equal(t, 1, r.alive("Memory"), "only the spare block stays")
	})
}

func TestManySmallBuffersTakeFewAllocations(t *testing.T) {
	r := newRig(t, 0)
	regions := make([]Region, 200_000)
	for i := range regions {
		regions[i] = r.alloc(1 + i%600)
	}
	assert.LessOrEqual(t, r.count("vkAllocateMemory"), 5)
	for _, region := range regions {
		r.Free(region)
	}
	assert.Equal(t, 1, r.alive("Memory"))
}

func TestFreeingInRandomOrderTakesLinearTime(t *testing.T) {
	r := newRig(t, 0)
	perRegion := func(count int) time.Duration {
		regions := make([]Region, count)
		for i := range regions {
			regions[i] = r.alloc(1)
		}
		rand.Shuffle(count, func(i, j int) { regions[i], regions[j] = regions[j], regions[i] })
		start := time.Now()
		for _, region := range regions {
			r.Free(region)
		}
		return time.Since(start) / time.Duration(count)
	}
	// Quadratic time would give a factor of 100. Cache misses give a few.
	few := max(perRegion(4_000), perRegion(4_000))
	assert.Less(t, min(perRegion(400_000), perRegion(400_000)), 25*few)
}

func TestALoopOfAllocAndFreeStaysOutOfTheDriver(t *testing.T) {
	r := newRig(t, 0)
	for range 100 {
		r.Free(r.alloc(1 << 20))
	}
	assert.Equal(t, 1, r.count("vkAllocateMemory"))
}

func TestFreedLargeBuffersNeitherPileUpNorLinger(t *testing.T) {
	r := newRig(t, 0)
	r.adapter.Memory = spareShare * maxBlockSize // too little to keep one as the spare
	before := r.alive("Memory")
	for range 5 {
		large := r.alloc(maxBlockSize + Alignment)
		assert.Equal(t, before+1, r.alive("Memory"))
		r.enqueue(Zero(large))
		r.Free(large)
	}
	assert.Eventually(t, func() bool { return r.alive("Memory") == before }, time.Minute, time.Millisecond)
}

func TestALargeDeviceKeepsOneFreedLargeBuffer(t *testing.T) {
	r := newRig(t, 0)
	r.adapter.Memory = 2 * spareShare * maxBlockSize
	before := r.count("vkAllocateMemory")
	for range 3 {
		r.Free(r.alloc(maxBlockSize + Alignment))
	}
	assert.Equal(t, before+1, r.count("vkAllocateMemory"))
}

func TestSizesPastTheLimitAreRefusedAtOnce(t *testing.T) {
	r := newRig(t, 0)
	limit := r.Info().MaxAllocation
	for _, size := range []int{-1, limit + 1, math.MaxInt, math.MinInt} {
		_, err := r.Alloc(t.Context(), size)
		require.ErrorIs(t, err, ErrOutOfMemory)
		assert.ErrorContains(t, err, strconv.Itoa(size))
		assert.ErrorContains(t, err, strconv.Itoa(limit))
	}
	assert.Zero(t, r.count("vkCreateBuffer"))
}

// shrink leaves the device size bytes to allocate, in one heap.
func (r *rig) shrink(size uint64) {
	memory := &r.adapter.memory
	memory.memoryHeaps = [16]memoryHeap{}
	memory.memoryHeaps[r.adapter.deviceHeaps()[0]].size = size + size/9
}

func TestRunningOutOfMemoryLosesNothing(t *testing.T) {
	for name, exhaust := range map[string]func(*rig){
		"heap size":        func(r *rig) { r.shrink(2 * firstBlockSize) },
		"allocation count": func(r *rig) { r.adapter.maxAllocations = 4 },
		"driver":           func(r *rig) { r.hook("vkAllocateMemory", failWith(ErrorOutOfDeviceMemory)) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 0)
			data := r.zeros()
			commands, want := r.chain(data, 0, 3)
			r.enqueue(commands...)
			require.Equal(t, want, r.lastWord(data))

			exhaust(r)
			_, err := r.Alloc(t.Context(), 20_000_000)
			require.ErrorIs(t, err, ErrOutOfMemory)
			assert.ErrorContains(t, err, "20000000 bytes asked with 256 of")
			r.alloc(1000)
			assert.Equal(t, want, r.lastWord(data))
		})
	}
}

func TestTheLastOfTheMemoryCanBeHad(t *testing.T) {
	r := newRig(t, 0)
	r.shrink(firstBlockSize + 1<<20)
	r.alloc(firstBlockSize / 2)
	r.alloc(firstBlockSize / 2)
	last := r.alloc(1 << 20)
	r.enqueue(Zero(last), affine(r.pipeline, last, 7, 64, 64))
	assert.EqualValues(t, 7, r.lastWord(last), "a full device can still be read")
}

func TestAllocWaitsForTheWorkThatHoldsFreedMemory(t *testing.T) {
	r := newRig(t, 0)
	r.shrink(3 * firstBlockSize)
	old := r.alloc(firstBlockSize)
	_, resume := r.stall()
	r.enqueue(Zero(old))
	r.Free(old)

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := r.Alloc(cancelled, 3*firstBlockSize)
	require.ErrorIs(t, err, context.Canceled)
	assert.Zero(t, r.count("vkFreeMemory"), "a block outlives the work queued on it")

	resume()
	r.alloc(3 * firstBlockSize)
	assert.Equal(t, 1, r.count("vkFreeMemory"))
}

func TestAllocDoesNotWaitForWorkThatFreesNothing(t *testing.T) {
	r := newRig(t, 0)
	lease := r.borrow(affineBytes)
	r.stall()
	lease.Release(r.enqueue(Zero(lease.Region)))
	r.shrink(firstBlockSize)

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := r.Alloc(cancelled, 2*firstBlockSize)
	assert.ErrorIs(t, err, ErrOutOfMemory)
}

func TestFreedMemoryKeepsServingQueuedWork(t *testing.T) {
	r := newRig(t, 0)
	first, kept := r.zeros(), r.alloc(affineBytes)
	commands, want := r.chain(first, 0, 5)
	r.enqueue(append(commands, Copy(kept, first))...)
	r.Free(first)
	second := r.zeros()
	require.Equal(t, first.Address(), second.Address())
	assert.Zero(t, r.lastWord(second))
	assert.Equal(t, want, r.lastWord(kept))
}

func TestSliceStaysInsideItsRegion(t *testing.T) {
	region := Region{&block{address: 1000}, 256, 10}
	assert.EqualValues(t, 1260, region.Slice(4, 6).Address())
	assert.Zero(t, region.Slice(10, 0).Size())
	for _, bad := range [][2]int{{-1, 1}, {0, -1}, {4, 7}, {11, 0}, {math.MaxInt, math.MaxInt}} {
		assert.Panics(t, func() { region.Slice(bad[0], bad[1]) }, "%v", bad)
	}
}
