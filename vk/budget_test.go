package vk

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const mib = 1 << 20

// smallDevice has heaps of 400 MiB, and like RADV grants every allocation. With
// others, it reports a budget from which other programs have taken that much of each heap.
func smallDevice(t *testing.T, others *int) *rig {
	const heapSize = 400 * mib
	s := newSpy(t)
	s.hook("vkGetPhysicalDeviceMemoryProperties", after(func(args []uintptr) {
		heaps := &argument[physicalDeviceMemoryProperties](args, 1).memoryHeaps
		for i := range heaps {
			heaps[i].size = heapSize
		}
	}))
	s.hook("vkEnumerateDeviceExtensionProperties", func(args []uintptr, _ func() uintptr) uintptr {
		if *argument[uint32](args, 2) = 1; args[3] != 0 && others != nil {
			copy(argument[extensionProperties](args, 3).extensionName[:], "VK_EXT_memory_budget")
		}
		return uintptr(Success)
	})
	r := openRig(t, s, s.options(), 0)
	s.hook("vkGetPhysicalDeviceMemoryProperties2", func(args []uintptr, _ func() uintptr) uintptr {
		budget := (*physicalDeviceMemoryBudgetPropertiesEXT)(argument[physicalDeviceMemoryProperties2](args, 1).pNext)
		for i := range budget.heapBudget {
			budget.heapBudget[i], budget.heapUsage[i] = uint64(heapSize-*others), uint64(r.heap.committed[i])
		}
		return 0
	})
	return r
}

// fill allocates pieces of 1 MiB until the device is full.
func (r *rig) fill() (pieces []Region) {
	for len(pieces) <= r.Info().Memory/mib {
		piece, err := r.Alloc(r.t.Context(), mib)
		if err != nil {
			require.ErrorIs(r.t, err, ErrOutOfMemory)
			break
		}
		pieces = append(pieces, piece)
	}
	return pieces
}

func (r *rig) usedAndFree() [2]int {
	used, free, err := r.Memory()
	require.NoError(r.t, err)
	return [2]int{used, free}
}

func TestAllocationsStopShortOfTheBudget(t *testing.T) {
	for name, c := range map[string]struct {
		others  *int
		perHeap int
	}{
		"no budget":             {nil, 360 * mib},
		"alone":                 {new(0), 360 * mib},
		"beside other programs": {new(300 * mib), 60 * mib},
	} {
		t.Run(name, func(t *testing.T) {
			r := smallDevice(t, c.others)
			all := c.perHeap * len(r.adapter.deviceHeaps())
			assert.Equal(t, [2]int{0, all}, r.usedAndFree())
			pieces := r.fill()
			require.Len(t, pieces, all/mib)
			assert.Equal(t, [2]int{all, 0}, r.usedAndFree())
			r.Free(pieces[0])
			assert.Equal(t, [2]int{all - mib, mib}, r.usedAndFree())
			r.requireUsable()
		})
	}
}

// requireUsable needs memory for arguments and both staging pools.
func (r *rig) requireUsable() {
	s := newSummer(r)
	s.enqueueOne(make([]byte, 200))
	require.Equal(r.t, s.want, r.lastWord(s.data))
	r.borrow(MaxLease).Release(0)
}

func TestTheBudgetIsReadAgainForEachBlock(t *testing.T) {
	others := 0
	r := smallDevice(t, &others)
	r.alloc(firstBlockSize / 2)
	others = 390 * mib
	_, err := r.Alloc(t.Context(), firstBlockSize)
	require.ErrorIs(t, err, ErrOutOfMemory)
	assert.ErrorContains(t, err, "and 8388608 free")
	others = 0
	r.alloc(firstBlockSize)
}

func TestALargeHeapKeepsATenthOnlyWithoutABudget(t *testing.T) {
	const size = 20 << 30
	r := smallDevice(t, new(400*mib-size))
	r.adapter.memory.memoryHeaps[0].size = size
	assert.Equal(t, size-512*mib, r.room()[0])
	r.adapter.extensions = nil
	assert.Equal(t, size/10*9, r.room()[0])
}

func TestADeviceWithoutAllocationsLeftCanStillBeUsed(t *testing.T) {
	r := smallDevice(t, nil)
	r.adapter.maxAllocations = 5
	r.Free(r.fill()[0])
	r.requireUsable()
}

func TestTheDriversOwnBudgetIsPlausible(t *testing.T) {
	r := newRig(t, 0)
	r.alloc(1000)
	got := r.usedAndFree()
	assert.Equal(t, 1024, got[0])
	assert.Greater(t, got[1], firstBlockSize)
	assert.Less(t, got[1], r.Info().Memory)
}
