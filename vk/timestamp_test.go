package vk

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (r *rig) timestamp() Timestamp {
	r.t.Helper()
	stamp, err := r.NewTimestamp()
	require.NoError(r.t, err)
	return stamp
}

func TestTimestampsFollowTheClock(t *testing.T) {
	r := newRig(t, 0)
	r.run(Zero(r.zeros()))
	assert.Zero(t, r.count("vkCreateQueryPool"), "none is made unasked")
	start, stop := r.timestamp(), r.timestamp()
	for _, pause := range []time.Duration{40 * time.Millisecond, 5 * time.Millisecond} {
		before := time.Now()
		r.run(start.Write())
		time.Sleep(pause)
		r.run(stop.Write())
		most := time.Since(before)
		took, err := stop.Since(start)
		require.NoError(t, err)
		assert.Greater(t, took, pause*99/100)
		assert.Less(t, took, most*101/100)
	}

	ticket := r.enqueue(stop.Write())
	stop.Free()
	assert.Equal(t, 2, r.alive("QueryPool"), "a queued write keeps it")
	require.NoError(t, r.Wait(t.Context(), ticket))
	assert.Equal(t, 1, r.alive("QueryPool"))
}

func TestAShortClockWraps(t *testing.T) {
	r := newRig(t, 0)
	r.adapter.clockBits, r.adapter.tickNanoseconds = 36, 10
	start, stop := r.timestamp(), r.timestamp()
	r.hook("vkGetQueryPoolResults", func(args []uintptr, _ func() uintptr) uintptr {
		*argument[uint64](args, 5) = map[uint64]uint64{start.pool: 1<<36 - 2, stop.pool: 3}[uint64(args[1])]
		return uintptr(Success)
	})
	forwards, _ := stop.Since(start)
	backwards, _ := start.Since(stop)
	assert.Equal(t, []time.Duration{50, -50}, []time.Duration{forwards, backwards})

	r.adapter.clockBits = 0
	_, err := r.NewTimestamp()
	assert.ErrorIs(t, err, ErrNoClock)
}
