package vk

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// wholeRun opens, computes and closes.
func wholeRun(t *testing.T, options Options) error {
	instance, err := NewInstance(options)
	if err != nil {
		return err
	}
	defer instance.Close()
	adapters, err := instance.Adapters()
	if err != nil {
		return err
	}
	device, err := best(t, adapters).Open(0)
	if err != nil {
		return err
	}
	defer device.Close()
	pipeline, err := device.NewPipeline(affineModule, affineFactor)
	if err != nil {
		return err
	}
	return roundTrip(t.Context(), device, pipeline, 7)
}

func TestAFailureOfAnyCallGivesAnErrorAndLeaksNothing(t *testing.T) {
	fallible := regexp.MustCompile(`^vk(Create|Allocate|Enumerate|Bind|Map|Begin|End|QueueSubmit)`)
	clean := newSpy(t)
	require.NoError(t, wholeRun(t, clean.options()))
	// The command buffer that is begun after the last submission is never used.
	clean.calls["vkAllocateCommandBuffers"]--
	clean.calls["vkBeginCommandBuffer"]--
	tried := 0
	for call, count := range clean.calls {
		for nth := 1; nth <= count && fallible.MatchString(call); nth++ {
			tried++
			t.Run(fmt.Sprintf("%s/%d", call, nth), func(t *testing.T) {
				s := newSpy(t)
				// From the nth on, since a single failure may be got round.
				s.hook(call, func(args []uintptr, forward func() uintptr) uintptr {
					if s.count(call) < nth {
						return forward()
					}
					return failWith(ErrorOutOfHostMemory)(args, forward)
				})
				err := wholeRun(t, s.options())
				assert.ErrorIs(t, err, ErrOutOfMemory)
				assert.ErrorContains(t, err, call+": VK_ERROR_OUT_OF_HOST_MEMORY")
			})
		}
	}
	assert.Greater(t, tried, 20)
}

func TestWorkThatFailedForLackOfMemoryIsTriedAgain(t *testing.T) {
	for _, call := range []string{"vkAllocateCommandBuffers", "vkBeginCommandBuffer", "vkEndCommandBuffer", "vkQueueSubmit", "vkGetSemaphoreCounterValue", "vkResetEvent", "vkGetEventStatus"} {
		r := newRig(t, 0)
		data := r.zeros()
		commands, want := r.chain(data, 0, gatherCommands)
		r.hook(call, failWith(ErrorOutOfHostMemory))
		require.ErrorIs(t, r.Wait(t.Context(), r.enqueue(commands...)), ErrOutOfMemory, call)
		require.NoError(t, r.Err())
		r.hook(call, nil)
		assert.Equal(t, want, r.lastWord(data), call)
	}
}

func TestAFailureToBeginTheNextBufferIsTheNextSubmissions(t *testing.T) {
	r := newRig(t, 0)
	data := r.zeros()
	r.run()
	r.hook("vkBeginCommandBuffer", failWith(ErrorOutOfHostMemory))
	commands, want := r.chain(data, 0, 2)
	r.run(commands[0])
	require.ErrorIs(t, r.Wait(t.Context(), r.enqueue(commands[1])), ErrOutOfMemory)
	r.hook("vkBeginCommandBuffer", nil)
	assert.Equal(t, want, r.lastWord(data))
}

func TestAWaiterIsSparedTheFailureOfLaterWork(t *testing.T) {
	r := newRig(t, 0)
	r.zeros()
	first, err := r.Flush()
	require.NoError(t, err)
	r.hook("vkQueueSubmit", failWith(ErrorOutOfDeviceMemory))
	r.zeros()
	_, err = r.Flush()
	require.ErrorIs(t, err, ErrOutOfMemory)
	assert.NoError(t, r.Wait(t.Context(), first))
}

func TestCloseDestroysNothingUnderRunningWork(t *testing.T) {
	r := newRig(t, 0)
	r.hook("vkDeviceWaitIdle", func(args []uintptr, forward func() uintptr) uintptr {
		assert.Zero(t, r.count("vkDestroyCommandPool")+r.count("vkDestroyBuffer")+r.count("vkDestroyPipeline"))
		r.hook("vkDeviceWaitIdle", nil)
		return failWith(ErrorOutOfHostMemory)(args, forward)
	})
	commands, _ := r.chain(r.zeros(), 0, gatherCommands)
	r.enqueue(commands...)
	r.Close()
	assert.Equal(t, 2, r.count("vkDeviceWaitIdle"))
}

// requireAllFail ends the device by end while goroutines wait on it. They and every later call must get want.
func (r *rig) requireAllFail(want error, end func()) {
	sleeping, _ := r.stall()
	data := r.zeros()
	commands, _ := r.chain(data, 0, 4*maxInFlight)
	sequence, err := r.NewSequence(commands)
	require.NoError(r.t, err)
	ticket := r.enqueue(commands...)
	releaseAll(r.drain(maxSmallLease), ticket)
	wait := func() error { return r.Wait(r.t.Context(), ticket) }
	waiters := []<-chan error{background(wait), background(wait), background(r.borrowAndReturn)}
	<-sleeping
	end()
	for _, waiter := range waiters {
		assert.ErrorIs(r.t, <-waiter, want)
	}

	second := func(_ any, err error) error { return err }
	for call, err := range map[string]error{
		"Err":         r.Err(),
		"Alloc":       second(r.Alloc(r.t.Context(), 1)),
		"Lease":       r.borrowAndReturn(),
		"Enqueue":     second(r.Enqueue(Zero(data))),
		"Flush":       second(r.Flush()),
		"Memory":      func() error { _, _, err := r.Memory(); return err }(),
		"Wait":        r.Wait(r.t.Context(), 0),
		"NewPipeline": second(r.NewPipeline(affineModule)),
		"NewSequence": second(r.NewSequence(commands)),
	} {
		assert.ErrorIs(r.t, err, want, call)
	}
	r.Free(data)
	sequence.Free()
	assert.Equal(r.t, maxInFlight, r.count("vkQueueSubmit"), "work that had not started is dropped")
}

func TestCloseUnderConcurrentWaiters(t *testing.T) {
	r := newRig(t, launchCost)
	r.requireAllFail(ErrClosed, r.Close)
}

func TestDeviceLossReachesConcurrentWaiters(t *testing.T) {
	everyBit := func(args []uintptr, _ func() uintptr) uintptr {
		*argument[uint64](args, 2) = ^uint64(0)
		return uintptr(Success)
	}
	for name, lose := range map[string]func(*rig){
		"in a wait":         func(r *rig) { r.hook("vkWaitSemaphores", failWith(ErrorDeviceLost)) },
		"in a poll":         func(r *rig) { r.hook("vkGetSemaphoreCounterValue", failWith(ErrorDeviceLost)) },
		"as a full counter": func(r *rig) { r.hook("vkGetSemaphoreCounterValue", everyBit) },
		"in an allocation": func(r *rig) {
			r.hook("vkAllocateMemory", failWith(ErrorDeviceLost))
			_, _ = r.Alloc(t.Context(), firstBlockSize)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, launchCost)
			r.requireAllFail(ErrDeviceLost, func() { lose(r) })
			r.Close()
			assert.NoError(t, wholeRun(t, newSpy(t).options()), "a new device opens")
		})
	}
}

func TestDeviceLossInASubmissionIsFinal(t *testing.T) {
	r := newRig(t, 0)
	commands, _ := r.chain(r.zeros(), 0, gatherCommands)
	r.hook("vkQueueSubmit", failWith(ErrorDeviceLost))
	_, err := r.Enqueue(commands...)
	require.ErrorIs(t, err, ErrDeviceLost)
	r.hook("vkQueueSubmit", nil)
	_, err = r.Flush()
	assert.ErrorIs(t, err, ErrDeviceLost)
	assert.Equal(t, 1, r.count("vkQueueSubmit"))
}
