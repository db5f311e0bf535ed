package vk

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPinnedMemoryIsSharedWithTheHostAndOutlivesItsWork(t *testing.T) {
	r := newRig(t, 0)
	r.run()
	before := r.alive("Memory")
	region, host, err := r.AllocPinned(12)
	require.NoError(t, err)
	copy(host, "abcdefghijkl")
	r.run(Fill(region.Slice(0, 4), 0x34333231), Copy(region.Slice(8, 4), region.Slice(2, 4)))
	assert.Equal(t, "1234efgh34ef", string(host))

	_, resume := r.stall()
	ticket := r.enqueue(Zero(region))
	r.Free(region)
	done, err := r.IsDone(ticket)
	require.NoError(t, err)
	assert.False(t, done)
	assert.Equal(t, before+1, r.alive("Memory"))
	resume()
	assert.Eventually(t, func() bool { done, _ := r.IsDone(ticket); return done }, time.Minute, time.Millisecond)
	assert.Equal(t, before, r.alive("Memory"))
}
