package vk

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMemoryTypeChoice(t *testing.T) {
	const (
		local    = memoryPropertyDeviceLocalBit
		combined = memoryPropertyHostVisibleBit | memoryPropertyHostCoherentBit
		cached   = combined | memoryPropertyHostCachedBit
		// Mappable, but in need of flushing.
		incoherent  = memoryPropertyHostVisibleBit | memoryPropertyHostCachedBit
		amdUncached = 0xc0
		mib, gib    = 1 << 20, 1 << 30
		limit       = 4*gib - 4
	)
	// RADV's types. Buffers cannot use the second, which has 32-bit addresses.
	radv := func(vram, system, window uint32) []memoryType {
		return []memoryType{
			{local, vram}, {local, vram}, {combined, system}, {local | combined, window}, {cached, system},
			{local | amdUncached, vram}, {cached | amdUncached, system},
		}
	}
	usable := func(heap int) int { return (heap - heap/10) &^ (Alignment - 1) }
	for name, c := range map[string]struct {
		kind            Kind
		heaps           []uint64
		types           []memoryType
		barred          uint32
		device, staging []uint32
		memory, largest int
	}{
		"small BAR":     {Discrete, []uint64{8*gib - 256*mib, 16 * gib, 256 * mib}, radv(0, 1, 2), 0b10, []uint32{0}, []uint32{4, 2, 3}, 8*gib - 256*mib, 4*gib - Alignment},
		"resizable BAR": {Discrete, []uint64{16 * gib, 8 * gib}, radv(1, 0, 1), 0b10, []uint32{0}, []uint32{4, 2, 3}, 8 * gib, 4*gib - Alignment},
		"APU":           {Integrated, []uint64{gib, 2 * gib}, radv(1, 0, 1), 0b10, []uint32{0, 3, 2, 4}, []uint32{4, 2, 3}, 3 * gib, usable(2 * gib)},
		"lavapipe":      {CPU, []uint64{2 * gib}, []memoryType{{local | cached, 0}}, 0, []uint32{0}, []uint32{0}, 2 * gib, usable(2 * gib)},
		"cache without coherence": {
			Integrated, []uint64{gib}, []memoryType{{local | incoherent, 0}, {local | combined, 0}}, 0, []uint32{1}, []uint32{1}, gib, usable(gib),
		},
	} {
		a := &Adapter{Info: Info{Kind: c.kind}}
		a.memory.memoryTypeCount = uint32(copy(a.memory.memoryTypes[:], c.types))
		for i, size := range c.heaps {
			a.memory.memoryHeaps[i].size = size
		}
		var properties propertyChain
		properties.v11.maxMemoryAllocationSize = limit
		a.measureMemory(&properties)
		assert.Equal(t, c.device, a.memoryTypes(deviceMemory, math.MaxUint32&^c.barred), name)
		assert.Equal(t, c.staging, a.memoryTypes(stagingMemory, math.MaxUint32&^c.barred), name)
		assert.Equal(t, c.memory, a.Memory, name)
		assert.Equal(t, c.largest, a.MaxAllocation, name)

		properties.v13.maxBufferSize = 100 * mib
		a.measureMemory(&properties)
		assert.Equal(t, 100*mib, a.MaxAllocation, name)
	}
}
