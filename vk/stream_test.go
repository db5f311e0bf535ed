package vk

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestALongDependentChainUsesFlatMemory(t *testing.T) {
	r := newRig(t, 0)
	data := r.zeros()
	commands, want := r.chain(data, 0, 5000)
	for _, command := range commands {
		require.NoError(t, r.Throttle(t.Context()))
		r.enqueue(command)
	}
	assert.Equal(t, want, r.lastWord(data))
	assert.LessOrEqual(t, r.count("vkAllocateCommandBuffers"), maxInFlight+1)
	assert.LessOrEqual(t, r.count("vkQueueSubmit"), len(commands)/gatherCommands+2)
}

func TestWorkStartsOnFlushOrWhenEnoughHasGathered(t *testing.T) {
	r := newRig(t, 8*gatherCost)
	data := r.zeros()
	assert.Zero(t, r.count("vkQueueSubmit"))
	ticket, err := r.Flush()
	require.NoError(t, err)
	assert.EqualValues(t, 1, ticket)
	assert.Equal(t, 1, r.count("vkQueueSubmit"))

	commands, _ := r.chain(data, 0, gatherCommands)
	r.enqueue(commands...)
	assert.Equal(t, 2, r.count("vkQueueSubmit"))
}

func TestAnIdleDeviceStartsBeforeALongCallIsEncoded(t *testing.T) {
	r := newRig(t, 8*gatherCost)
	data := r.zeros()
	r.run()
	before := r.count("vkQueueSubmit")
	commands, _ := r.chain(data, 0, maxCommands)
	r.enqueue(commands...)
	assert.Equal(t, before+2, r.count("vkQueueSubmit"))
}

func TestABusyDeviceGathersMoreAndAnIdleOneStartsAtOnce(t *testing.T) {
	r := newRig(t, 16*gatherCost)
	costly := affine(r.pipeline, r.zeros(), 1, 1, 1)
	costly.Cost = gatherCost
	for range 2 {
		r.run()
		before := r.count("vkQueueSubmit")
		var submissions []int
		for range 8 {
			r.enqueue(costly)
			submissions = append(submissions, r.count("vkQueueSubmit")-before)
		}
		assert.Equal(t, []int{1, 1, 2, 2, 2, 2, 3, 3}, submissions)
	}
}

func TestFlushedWorkRunsToItsEndUnattended(t *testing.T) {
	r := newRig(t, launchCost)
	const count = 5 * maxInFlight
	data := r.alloc(affineBytes)
	submitted := make(chan struct{}, count)
	r.hook("vkQueueSubmit", func(_ []uintptr, forward func() uintptr) uintptr {
		defer func() { submitted <- struct{}{} }()
		return forward()
	})
	commands, _ := r.chain(data, 0, count)
	r.enqueue(commands...)
	for range count {
		<-submitted
	}
	assert.Equal(t, count, r.count("vkQueueSubmit"))
}

func TestAWaitCanBeGivenUpAndTheWorkStillRuns(t *testing.T) {
	r := newRig(t, 4*launchCost)
	sleeping, resume := r.stall()
	data := r.zeros()
	commands, want := r.chain(data, 0, maxBacklog+100)
	ticket := r.enqueue(commands...)

	ctx, cancel := context.WithCancel(t.Context())
	waiter := background(func() error { return r.Wait(ctx, ticket) })
	throttled := background(func() error { return r.Throttle(ctx) })
	<-sleeping
	cancel()
	assert.ErrorIs(t, <-waiter, context.Canceled)
	assert.ErrorIs(t, <-throttled, context.Canceled)
	assert.Equal(t, maxInFlight, r.count("vkQueueSubmit"), "the rest stays out of the driver")

	resume()
	assert.Equal(t, want, r.lastWord(data))
	assert.NoError(t, r.Wait(ctx, ticket), "finished work is not a cancelled wait")
}

func TestASpinningWaitGoesToSleep(t *testing.T) {
	r := newRig(t, 0)
	r.adapter.Kind = Discrete
	sleeping, resume := r.stall()
	ticket := r.enqueue(Zero(r.alloc(4)))
	waiter := background(func() error { return r.Wait(t.Context(), ticket) })
	<-sleeping
	resume()
	assert.NoError(t, <-waiter)
}

func TestWaitRefusesATicketThatWasNeverGiven(t *testing.T) {
	r := newRig(t, 0)
	assert.NoError(t, r.Wait(t.Context(), 0))
	assert.ErrorContains(t, r.Wait(t.Context(), 1), "ticket 1")
}

func TestASequenceReplaysAndOutlivesItsQueuedRuns(t *testing.T) {
	r := newRig(t, 0)
	r.adapter.slowSecondaries = false
	data := r.zeros()
	commands, _ := r.chain(data, 0, 300)
	sequence, err := r.NewSequence(commands)
	require.NoError(t, err)
	var want uint32
	for range 3 {
		r.enqueue(sequence.Commands()...)
		_, want = r.chain(data, want, len(commands))
	}
	sequence.Free()
	assert.Zero(t, r.count("vkFreeCommandBuffers"))
	assert.Equal(t, want, r.lastWord(data))
	assert.Equal(t, len(commands), r.count("vkCmdDispatch"), "a replay records nothing again")
	assert.Equal(t, 2, r.count("vkFreeCommandBuffers"))
}

func TestEachPipelineKeepsItsConstants(t *testing.T) {
	r := newRig(t, 0)
	unspecialized, err := r.NewPipeline(affineModule)
	require.NoError(t, err)
	data := r.zeros()
	r.enqueue(affine(r.pipeline, data, 5, 1, 1), affine(unspecialized, data, 1, 1, 1), affine(r.pipeline, data, 0, 1, 1))
	assert.EqualValues(t, 6*affineFactor, r.lastWord(data))
}

// roundTrip uploads a word, runs a short chain on it, directly and replayed, and checks the download.
func roundTrip(ctx context.Context, d *Device, p Pipeline, start uint32) error {
	data, err := d.Alloc(ctx, affineBytes)
	if err != nil {
		return err
	}
	defer d.Free(data)
	step := affine(p, data, 1, 1, 1)
	sequence, err := d.NewSequence([]Command{step})
	if err != nil {
		return err
	}
	defer sequence.Free()
	// Eight of these fill the pool, so concurrent callers wait for each other.
	lease, err := d.Lease(ctx, maxSmallLease)
	if err != nil {
		return err
	}
	binary.LittleEndian.PutUint32(lease.Bytes(), start)
	upload := []Command{Copy(data, lease.Slice(0, affineBytes)), step}
	ticket, err := d.Enqueue(slices.Concat(upload, sequence.Commands(), []Command{Copy(lease.Region, data)})...)
	defer lease.Release(ticket)
	if err != nil {
		return err
	}
	if err := d.Wait(ctx, ticket); err != nil {
		return err
	}
	if got, want := binary.LittleEndian.Uint32(lease.Bytes()), (start*affineFactor+1)*affineFactor+1; got != want {
		return fmt.Errorf("got %d, want %d", got, want)
	}
	return nil
}

func TestConcurrentUse(t *testing.T) {
	r := newRig(t, 0)
	var users sync.WaitGroup
	for user := range uint32(16) {
		users.Go(func() {
			for round := range uint32(50) {
				assert.NoError(t, roundTrip(t.Context(), r.Device, r.pipeline, user<<16|round))
			}
		})
	}
	users.Wait()
}

func TestConcurrentClose(t *testing.T) {
	r := newRig(t, 0)
	var busy, users sync.WaitGroup
	for user := range uint32(16) {
		busy.Add(1)
		users.Go(func() {
			err := roundTrip(t.Context(), r.Device, r.pipeline, user)
			busy.Done()
			for err == nil {
				err = roundTrip(t.Context(), r.Device, r.pipeline, user)
			}
			assert.ErrorIs(t, err, ErrClosed)
		})
	}
	busy.Wait()
	r.Close()
	users.Wait()
}
