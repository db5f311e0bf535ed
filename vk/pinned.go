package vk

import "fmt"

// AllocPinned returns host memory that commands and shaders can reach too, and the host's view of it.
// The host sees their writes once it has waited for them. Free releases it.
func (d *Device) AllocPinned(size int) (Region, []byte, error) {
	if size <= 0 || size > d.adapter.MaxAllocation {
		return Region{}, nil, fmt.Errorf("%d bytes asked, but the device's limit for one buffer is %d: %w", uint(size), d.adapter.MaxAllocation, ErrOutOfMemory)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.failure != nil {
		return Region{}, nil, d.failure
	}
	// A block is never shared: the host is not in the stream's order, so a next owner could write under queued work.
	b, err := d.newBlock(d.reserved(size), pinnedMemory)
	if err != nil {
		return Region{}, nil, err
	}
	region := Region{b, 0, size}
	return region, region.bytes(), nil
}

func (d *Device) freePinned(b *block) {
	d.afterQueuedWork(func() { d.destroyBlock(b) })
	d.finishUnattended()
}
