package vk

import (
	"context"
	"fmt"
)

// MaxLease is the most staging memory that one lease holds.
const MaxLease = 8 << 20

// The small pool serves results and short transfers, so that most programs
// never pay for pinning the large one. Together they stay under 64 MiB.
const (
	smallPoolSize = 1 << 20
	largePoolSize = 6 * MaxLease
	maxSmallLease = smallPoolSize / 8
)

type staging struct {
	small, large stagingPool
	// changed is closed when memory comes back or the device fails.
	changed chan struct{}
}

type stagingPool struct {
	size  int
	block *block
	free  freeList
}

func newStaging() staging {
	return staging{
		small: stagingPool{size: smallPoolSize, free: newFreeList()},
		large: stagingPool{size: largePoolSize, free: newFreeList()},
	}
}

func (s *staging) wake() {
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

// Lease is a loan of memory that both the host and the device can reach.
// Release it soon: other transfers and Close wait for it.
type Lease struct {
	Region
	device *Device
	pool   *stagingPool
}

// Bytes is the host's view. What the device wrote is there once its command's ticket is done.
func (l Lease) Bytes() []byte { return l.bytes() }

// Release gives the memory back, for reuse once ticket is done; 0 means at once.
func (l Lease) Release(ticket Ticket) {
	d := l.device
	defer d.users.Done()
	d.mu.Lock()
	defer d.mu.Unlock()
	whole := Region{l.block, l.offset, alignUp(l.size)}
	if ticket <= d.stream.completed {
		l.pool.free.give(whole)
	} else {
		d.afterQueuedWork(func() { l.pool.free.give(whole) })
	}
	d.staging.wake()
}

// TryLease is Lease without waiting: ok is false if the staging memory is all in use.
func (d *Device) TryLease(size int) (lease Lease, ok bool, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.lease(size)
}

// Lease borrows 1 to MaxLease bytes, and waits if need be. A caller that
// already holds a lease must use TryLease, or two callers can wait for each other.
func (d *Device) Lease(ctx context.Context, size int) (Lease, error) {
	for {
		d.mu.Lock()
		lease, ok, err := d.lease(size)
		if ok || err != nil {
			d.mu.Unlock()
			return lease, err
		}
		if d.staging.changed == nil {
			d.staging.changed = make(chan struct{})
		}
		changed, releasing := d.staging.changed, d.stream.firstDeferred()
		d.mu.Unlock()

		if releasing != 0 {
			if err := d.Wait(ctx, releasing); err != nil {
				return Lease{}, err
			}
			continue
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return Lease{}, ctx.Err()
		}
	}
}

func (d *Device) lease(size int) (Lease, bool, error) {
	if size < 1 || size > MaxLease {
		return Lease{}, false, fmt.Errorf("a lease of %d bytes is not within 1 to %d", size, MaxLease)
	}
	if d.failure != nil {
		return Lease{}, false, d.failure
	}
	pool := &d.staging.small
	if size > maxSmallLease {
		pool = &d.staging.large
	}
	if pool.block == nil {
		b, err := d.newBlock(pool.size, stagingMemory)
		if err != nil {
			return Lease{}, false, fmt.Errorf("%d bytes of staging memory: %w", pool.size, err)
		}
		pool.block = b
		pool.free.add(b)
	}
	region, ok := pool.free.take(alignUp(size))
	if !ok {
		return Lease{}, false, nil
	}
	d.users.Add(1)
	return Lease{region.Slice(0, size), d, pool}, true, nil
}
