package vk

import (
	"math"
	"runtime"
	"slices"
	"unsafe"
)

// Drivers grant more memory than they have. A card's excess then lives across PCIe, and
// on an APU a later submission fails, which RADV reports as the loss of the device.

// reserveOf is what allocations leave of a heap for staging, command buffers, page tables and the display.
func reserveOf(heapSize int) int { return min(heapSize/10, 512<<20) }

// deviceHeaps lists the heaps that Alloc draws on.
func (a *Adapter) deviceHeaps() (heaps []uint32) {
	for _, index := range a.memoryTypes(deviceMemory, math.MaxUint32) {
		if heap := a.memory.memoryTypes[index].heapIndex; !slices.Contains(heaps, heap) {
			heaps = append(heaps, heap)
		}
	}
	return heaps
}

// room is how many bytes of new blocks each heap can take now.
func (d *Device) room() (room [16]int) {
	budget := d.adapter.budget()
	for i, heap := range d.adapter.memory.memoryHeaps {
		size := int(heap.size)
		left := size - d.heap.committed[i]
		if budget == nil {
			// What others hold is unknown, so even a large heap keeps a whole tenth.
			left -= size / 10
		} else {
			left = min(left, int(budget.heapBudget[i])-int(budget.heapUsage[i])) - reserveOf(size)
		}
		room[i] = max(left, 0)
	}
	return room
}

// budget is what other programs leave to this one, or nil if the driver does not tell.
func (a *Adapter) budget() *physicalDeviceMemoryBudgetPropertiesEXT {
	if !a.extensions["VK_EXT_memory_budget"] {
		return nil
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	budget := pin(&pins, &physicalDeviceMemoryBudgetPropertiesEXT{sType: structureTypePhysicalDeviceMemoryBudgetPropertiesExt})
	properties := physicalDeviceMemoryProperties2{sType: structureTypePhysicalDeviceMemoryProperties2, pNext: unsafe.Pointer(budget)}
	a.instance.fn.GetPhysicalDeviceMemoryProperties2.call(a.handle, uintptr(unsafe.Pointer(&properties)))
	return budget
}

// Memory returns how many bytes Alloc has handed out, and how many more it could hand out now, though not
// always in one piece. Their sum falls short of Info.Memory by a reserve and by what other programs hold.
func (d *Device) Memory() (used, free int, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.failure != nil {
		return 0, 0, d.failure
	}
	return d.heap.allocated, d.available(), nil
}

func (d *Device) available() (free int) {
	for b := range d.heap.blocks {
		if b.use == deviceMemory {
			free += b.size - b.inUse
		}
	}
	room := d.room()
	for _, heap := range d.adapter.deviceHeaps() {
		free += room[heap]
	}
	return free
}
