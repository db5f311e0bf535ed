package vk

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBytesSurviveTheRoundTrip(t *testing.T) {
	r := newRig(t, 0)
	for _, size := range []int{1, 255, 257, maxSmallLease, maxSmallLease + 1, MaxLease} {
		region, lease := r.alloc(size+3).Slice(3, size), r.borrow(size)
		_, _ = rand.Read(lease.Bytes())
		want := slices.Clone(lease.Bytes())
		lease.Release(r.enqueue(Copy(region, lease.Region)))
		assert.True(t, slices.Equal(want, r.download(region)), "%d bytes", size)
	}
}

func TestLeaseSizesOutOfRangeAreRefused(t *testing.T) {
	r := newRig(t, 0)
	for _, size := range []int{-1, 0, MaxLease + 1} {
		_, err := r.Lease(t.Context(), size)
		assert.ErrorContains(t, err, "not within")
	}
}

// drain borrows until nothing of that size is left.
func (r *rig) drain(size int) (leases []Lease) {
	for {
		lease, ok, err := r.TryLease(size)
		require.NoError(r.t, err)
		if !ok {
			return leases
		}
		leases = append(leases, lease)
	}
}

func releaseAll(leases []Lease, ticket Ticket) {
	for _, lease := range leases {
		lease.Release(ticket)
	}
}

func TestStagingIsBounded(t *testing.T) {
	r := newRig(t, 0)
	total := 0
	for _, size := range []int{maxSmallLease, MaxLease} {
		leases := r.drain(size)
		total += size * len(leases)
		releaseAll(leases, 0)
		again := r.drain(size)
		releaseAll(again, 0)
		assert.Len(t, again, len(leases))
	}
	assert.LessOrEqual(t, total, 64<<20)
	assert.Equal(t, 2, r.count("vkAllocateMemory"))
}

func TestALeaseIsNotReusedBeforeItsTicket(t *testing.T) {
	r := newRig(t, 0)
	leases := r.drain(maxSmallLease)
	sleeping, resume := r.stall()
	releaseAll(leases, r.enqueue(Zero(leases[0].Region)))
	waiter := background(r.borrowAndReturn)
	<-sleeping
	assert.Empty(t, r.drain(1))
	assert.Empty(t, waiter)
	resume()
	assert.NoError(t, <-waiter)
}

func (r *rig) borrowAndReturn() error {
	lease, err := r.Lease(r.t.Context(), 1)
	if err == nil {
		lease.Release(0)
	}
	return err
}

func TestLeaseWaitsForAnotherHolder(t *testing.T) {
	r := newRig(t, 0)
	leases := r.drain(maxSmallLease)
	waiter := background(r.borrowAndReturn)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := r.Lease(ctx, 1)
	assert.ErrorIs(t, err, context.Canceled)

	releaseAll(leases, 0)
	assert.NoError(t, <-waiter)
}

func TestCloseWakesBorrowersAndWaitsForHolders(t *testing.T) {
	r := newRig(t, 0)
	leases := r.drain(maxSmallLease)
	waiter := background(r.borrowAndReturn)
	var closers sync.WaitGroup
	closeAndCheck := func() {
		r.Close()
		assert.Zero(t, r.alive("Device"), "each Close returns after the release")
	}
	closers.Go(closeAndCheck)
	assert.ErrorIs(t, <-waiter, ErrClosed)
	closers.Go(closeAndCheck)

	_, _ = rand.Read(leases[0].Bytes())
	assert.Zero(t, r.count("vkFreeMemory"))
	releaseAll(leases, 0)
	closers.Wait()
}
