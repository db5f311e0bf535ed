package vk

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"
)

// block is one Vulkan allocation, covered by one buffer.
type block struct {
	buffer, memory uint64
	address        uint64
	size           int
	use            memoryUse
	heap           uint32
	mapped         unsafe.Pointer // nil for device memory
	inUse          int            // bytes handed out
}

type memoryUse int

const (
	deviceMemory memoryUse = iota
	pinnedMemory
	stagingMemory
	argumentMemory
)

// isCallers reports memory that the program asks for. The library's own may draw on what is kept back from it.
func (use memoryUse) isCallers() bool { return use <= pinnedMemory }

// memoryTypes lists the allowed types that suit a use, best first.
func (a *Adapter) memoryTypes(use memoryUse, allowed uint32) (types []uint32) {
	const (
		local  = memoryPropertyDeviceLocalBit
		mapped = memoryPropertyHostVisibleBit | memoryPropertyHostCoherentBit
		cached = mapped | memoryPropertyHostCachedBit
	)
	// Flags must match exactly, which leaves out AMD's uncached types. Vulkan
	// guarantees a coherent mappable type, so mapped memory never needs flushing.
	var wanted []uint32
	switch {
	case use == stagingMemory || use == pinnedMemory:
		// Write-combined memory is slow to read back, and mappable VRAM slower still.
		wanted = []uint32{cached, local | cached, mapped, local | mapped}
	case use == argumentMemory:
		// The host only writes it, and every workgroup reads it.
		wanted = []uint32{local | mapped, local | cached, cached, mapped}
	case a.Kind == Discrete && a.hasMemoryType(local):
		// Neither the small mappable window nor system memory, where kernels would crawl.
		wanted = []uint32{local}
	default:
		// The heaps of an APU are all the same memory.
		wanted = []uint32{local, local | cached, local | mapped, mapped, cached}
	}
	for _, flags := range wanted {
		for i, candidate := range a.memory.memoryTypes[:a.memory.memoryTypeCount] {
			if candidate.propertyFlags == flags && allowed&(1<<i) != 0 {
				types = append(types, uint32(i))
			}
		}
	}
	return types
}

func (a *Adapter) hasMemoryType(flags uint32) bool {
	for _, candidate := range a.memory.memoryTypes[:a.memory.memoryTypeCount] {
		if candidate.propertyFlags == flags {
			return true
		}
	}
	return false
}

func (d *Device) newBlock(size int, use memoryUse) (*block, error) {
	// Both staging pools and the arguments must find a place on a full device.
	const keptBack = 3
	if left := d.adapter.maxAllocations - len(d.heap.blocks); left <= 0 || use.isCallers() && left <= keptBack {
		return nil, fmt.Errorf("the device allows %d allocations: %w", d.adapter.maxAllocations, ErrOutOfMemory)
	}
	b := &block{size: size, use: use}
	if err := d.back(b); err != nil {
		d.destroy(&d.fn.DestroyBuffer, b.buffer)
		d.destroy(&d.fn.FreeMemory, b.memory)
		return nil, d.note(err)
	}
	d.heap.blocks[b] = struct{}{}
	d.heap.committed[b.heap] += size
	return b, nil
}

// back creates a block's buffer and memory.
func (d *Device) back(b *block) (err error) {
	b.buffer, err = create(&d.fn.CreateBuffer, d.handle, &bufferCreateInfo{
		sType: structureTypeBufferCreateInfo,
		size:  uint64(b.size),
		usage: bufferUsageTransferSrcBit | bufferUsageTransferDstBit | bufferUsageStorageBufferBit | bufferUsageShaderDeviceAddressBit,
	})
	if err != nil {
		return err
	}
	if err := d.allocateMemory(b); err != nil {
		return err
	}
	if err := d.fn.BindBufferMemory.try(d.handle, uintptr(b.buffer), uintptr(b.memory), 0); err != nil {
		return err
	}
	info := bufferDeviceAddressInfo{sType: structureTypeBufferDeviceAddressInfo, buffer: b.buffer}
	b.address = uint64(d.fn.GetBufferDeviceAddress.call(d.handle, uintptr(unsafe.Pointer(&info))))
	if b.use == deviceMemory {
		return nil
	}
	var mapped unsafe.Pointer
	err = d.fn.MapMemory.try(d.handle, uintptr(b.memory), 0, uintptr(b.size), 0, uintptr(unsafe.Pointer(&mapped)))
	b.mapped = mapped
	return err
}

func (d *Device) allocateMemory(b *block) error {
	var needs memoryRequirements
	d.fn.GetBufferMemoryRequirements.call(d.handle, uintptr(b.buffer), uintptr(unsafe.Pointer(&needs)))
	var pins runtime.Pinner
	defer pins.Unpin()
	flags := pin(&pins, &memoryAllocateFlagsInfo{sType: structureTypeMemoryAllocateFlagsInfo, flags: memoryAllocateDeviceAddressBit})

	err := ErrOutOfMemory
	for _, index := range d.adapter.memoryTypes(b.use, needs.memoryTypeBits) {
		b.heap = d.adapter.memory.memoryTypes[index].heapIndex
		// The other uses draw on the reserve, so that a full device can still be worked on and read.
		if b.use.isCallers() && b.size > d.room()[b.heap] {
			continue
		}
		b.memory, err = create(&d.fn.AllocateMemory, d.handle, &memoryAllocateInfo{
			sType:           structureTypeMemoryAllocateInfo,
			pNext:           unsafe.Pointer(flags),
			allocationSize:  needs.size,
			memoryTypeIndex: index,
		})
		if !errors.Is(err, ErrOutOfMemory) {
			break
		}
	}
	return err
}

func (d *Device) destroyBlock(b *block) {
	d.destroy(&d.fn.DestroyBuffer, b.buffer)
	d.destroy(&d.fn.FreeMemory, b.memory)
	delete(d.heap.blocks, b)
	d.heap.committed[b.heap] -= b.size
}
