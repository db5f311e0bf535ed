package vk

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// skipNext treats the next submission as amdgpu does after a reset: it is signalled, and its commands never run.
func (r *rig) skipNext() {
	r.hook("vkQueueSubmit", func(args []uintptr, forward func() uintptr) uintptr {
		r.hook("vkQueueSubmit", nil)
		argument[submitInfo](args, 2).commandBufferCount = 0
		return forward()
	})
}

func (r *rig) flush(commands ...Command) Ticket {
	r.enqueue(commands...)
	ticket, err := r.Flush()
	require.NoError(r.t, err)
	return ticket
}

func TestWorkThatWasSignalledButNeverRanIsALostDevice(t *testing.T) {
	// Earlier submissions leave receipts that were set. Later ones that do run must not cover for the lost one.
	for _, c := range []struct{ before, behind int }{{0, 0}, {3 * maxInFlight, 0}, {1, maxInFlight - 1}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			r := newRig(t, 0)
			data := r.alloc(affineBytes)
			for range c.before {
				r.run(Zero(data))
			}
			r.skipNext()
			ticket := r.flush(Zero(data))
			for range c.behind {
				ticket = r.flush(Zero(data))
			}
			require.ErrorIs(t, r.Wait(t.Context(), ticket), ErrDeviceLost)
			assert.ErrorIs(t, r.Err(), ErrDeviceLost)
		})
	}
}

func TestSkippedWorkIsFoundWithoutAWait(t *testing.T) {
	r := newRig(t, 0)
	data := r.alloc(affineBytes)
	r.skipNext()
	for range maxInFlight {
		r.flush(Zero(data))
	}
	require.NoError(t, r.fn.DeviceWaitIdle.try(r.handle))
	r.enqueue(Zero(data))
	_, err := r.Flush()
	assert.ErrorIs(t, err, ErrDeviceLost)
}

func TestSlowWorkOnAMDIsTrustedOnlyIfTheKernelTakesAnotherJob(t *testing.T) {
	r := posingAs(t, 25, 0)
	data := r.alloc(affineBytes)
	slowly := func() Ticket {
		ticket := r.flush(Zero(data))
		requested := &r.stream.inFlight[0].receipt.requested
		*requested = requested.Add(-2 * suspectAfter)
		return ticket
	}
	for range 2 {
		require.NoError(t, r.Wait(t.Context(), slowly()))
	}
	assert.Equal(t, 4, r.count("vkQueueSubmit"))

	ticket := slowly()
	r.hook("vkQueueSubmit", func(args []uintptr, forward func() uintptr) uintptr {
		if argument[submitInfo](args, 2).commandBufferCount == 0 {
			return forward()
		}
		return failWith(ErrorDeviceLost)(args, forward)
	})
	assert.ErrorIs(t, r.Wait(t.Context(), ticket), ErrDeviceLost)
}
