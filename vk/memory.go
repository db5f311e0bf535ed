package vk

import (
	"context"
	"errors"
	"fmt"
	"unsafe"
)

// Alignment divides the offset of every allocation within its Vulkan buffer.
const Alignment = 256

const (
	firstBlockSize = 16 << 20
	// Larger requests than half of this get a block of their own.
	maxBlockSize = 256 << 20
	// A larger block is kept as the spare only if the device has room for this many.
	spareShare = 16
)

// Region is a range of memory that commands and shaders can reach.
type Region struct {
	block        *block
	offset, size int
}

// Address is the device address of the region's first byte.
func (r Region) Address() uint64 { return r.block.address + uint64(r.offset) }

// Size is the region's length in bytes.
func (r Region) Size() int { return r.size }

// Slice returns size bytes from offset on. It panics if they are not all in r.
func (r Region) Slice(offset, size int) Region {
	if offset < 0 || size < 0 || size > r.size-offset {
		panic(fmt.Sprintf("vk: %d bytes at %d of a region of %d", size, offset, r.size))
	}
	return Region{r.block, r.offset + offset, size}
}

// bytes is the host's view of a region of a mapped block.
func (r Region) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Add(r.block.mapped, r.offset)), r.size)
}

// heap hands out device memory from a few large blocks: drivers limit the
// number of allocations, and each costs calls into the kernel.
type heap struct {
	blocks    map[*block]struct{}
	committed [16]int // bytes in blocks, by Vulkan heap
	allocated int     // bytes handed out
	free      freeList
	// spare is one empty block, kept so that a loop of Alloc and Free stays out of the driver.
	spare *block
	// released is the ticket after which the blocks given up so far are gone.
	released Ticket
}

func newHeap() heap { return heap{blocks: map[*block]struct{}{}, free: newFreeList()} }

// reserved is how many bytes an allocation takes from its block.
func (d *Device) reserved(size int) int {
	if d.exactBuffers() {
		return max((size+3)&^3, 1) // a shader loads a byte with its word
	}
	return max(alignUp(size), Alignment)
}

func alignUp(size int) int { return (size + Alignment - 1) &^ (Alignment - 1) }

func (d *Device) exactBuffers() bool { return d.adapter.instance.options.Validation == GPUValidation }

// Alloc returns size bytes of device memory with unspecified contents. If memory
// is short, or size is large, it first waits for the work that holds freed blocks.
func (d *Device) Alloc(ctx context.Context, size int) (Region, error) {
	if size < 0 || size > d.adapter.MaxAllocation {
		return Region{}, fmt.Errorf("%d bytes asked, but the device's limit for one buffer is %d: %w", size, d.adapter.MaxAllocation, ErrOutOfMemory)
	}
	for {
		region, releasing, err := d.tryAlloc(size)
		if !errors.Is(err, ErrOutOfMemory) || releasing == 0 {
			return region, err
		}
		if err := d.Wait(ctx, releasing); err != nil {
			return Region{}, err
		}
	}
}

// tryAlloc also returns, on failure, a ticket after which more memory may be free.
func (d *Device) tryAlloc(size int) (Region, Ticket, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.failure != nil {
		return Region{}, 0, d.failure
	}
	h, need := &d.heap, d.reserved(size)
	region, ok := h.free.take(need)
	if !ok {
		// Otherwise a loop of Alloc and Free that runs ahead of the device would fill it.
		if releasing := d.releasing(); releasing != 0 && need > maxBlockSize/2 {
			return Region{}, releasing, ErrOutOfMemory
		}
		b, err := d.grow(need)
		if err != nil {
			d.releaseSpare()
			if d.releasing() == 0 && errors.Is(err, ErrOutOfMemory) {
				b, err = d.newBlock(need, deviceMemory)
			}
		}
		if err != nil {
			return Region{}, d.releasing(),
				fmt.Errorf("%d bytes asked with %d of %d in use and %d free: %w", size, h.allocated, d.adapter.Memory, d.available(), err)
		}
		region, b.inUse = Region{b, 0, need}, need
		if b.size > need {
			h.free.insert(Region{b, need, b.size - need})
		}
	}
	if region.block == h.spare {
		h.spare = nil
	}
	h.allocated += need
	return region.Slice(0, size), 0, nil
}

// grow adds a block with room for need bytes. Blocks double with the memory in use.
func (d *Device) grow(need int) (*block, error) {
	size := min(max(firstBlockSize, alignUp(d.heap.allocated), 2*need), maxBlockSize)
	if need > maxBlockSize/2 || d.exactBuffers() {
		size = need
	}
	return d.newBlock(size, deviceMemory)
}

// Free releases a region exactly as it was allocated. Commands already
// enqueued may still use it: the stream is in order, so they run before any
// command of the memory's next owner, and a block outlives the work queued on it.
func (d *Device) Free(r Region) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.failure != nil {
		return
	}
	if r.block.use == pinnedMemory {
		d.freePinned(r.block)
		return
	}
	h := &d.heap
	r.size = d.reserved(r.size)
	h.allocated -= r.size
	h.free.give(r)
	if r.block.inUse > 0 {
		return
	}
	d.releaseSpare()
	h.spare = r.block
	tooLarge := r.block.size > max(maxBlockSize, d.adapter.Memory/spareShare)
	if tooLarge || d.exactBuffers() {
		d.releaseSpare()
	}
	if tooLarge {
		d.finishUnattended()
	}
}

func (d *Device) releaseSpare() {
	if b := d.heap.spare; b != nil {
		d.heap.spare = nil
		d.heap.free.withdraw(b)
		d.heap.released = d.stream.enqueued
		d.afterQueuedWork(func() { d.destroyBlock(b) })
	}
}

// releasing is the ticket that freed blocks are waiting for, or 0 if none is.
func (d *Device) releasing() Ticket {
	if d.heap.released <= d.stream.completed {
		return 0
	}
	return d.heap.released
}
