package device

import (
	"context"

	"github.com/vkblas/vkblas/vk"
)

// turn is a time in which one caller has the queue to itself.
type turn struct {
	over chan struct{}
	// staging is the caller's own, since those who wait for the queue may hold all the rest.
	staging vk.Lease
}

type turnKey struct{}

// Alone calls work while nothing else is queued. It gives up only before work has begun, so the
// context that work gets never ends. Under that context a download may be of 256 bytes at most.
func (d *Device) Alone(ctx context.Context, work func(context.Context) error) error {
	staging, err := d.gpu.Lease(ctx, vk.Alignment)
	if err != nil {
		return err
	}
	defer staging.Release(0)
	if err := d.lockInTurn(ctx); err != nil {
		return err
	}
	t := &turn{make(chan struct{}), staging}
	d.turn = t
	d.mu.Unlock()
	defer func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.turn = nil
		close(t.over)
	}()
	return work(context.WithValue(context.WithoutCancel(ctx), turnKey{}, t))
}

// lockInTurn takes d.mu once no one else has the queue.
func (d *Device) lockInTurn(ctx context.Context) error {
	for d.mu.Lock(); d.turn != nil && ctx.Value(turnKey{}) != d.turn; d.mu.Lock() {
		over := d.turn.over
		d.mu.Unlock()
		select {
		case <-over:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
