package vk

import (
	"encoding/binary"
	"errors"
	"time"
	"unsafe"
)

// ErrNoClock is the error of a device whose queue cannot tell the time.
var ErrNoClock = errors.New("the device's queue has no timestamps")

// Timestamp holds one reading of the device's clock.
type Timestamp struct {
	device *Device
	pool   uint64
}

// NewTimestamp returns one that has not been written.
func (d *Device) NewTimestamp() (Timestamp, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case d.failure != nil:
		return Timestamp{}, d.failure
	case d.adapter.clockBits == 0:
		return Timestamp{}, ErrNoClock
	}
	pool, err := create(&d.fn.CreateQueryPool, d.handle, &queryPoolCreateInfo{sType: structureTypeQueryPoolCreateInfo, queryType: queryTypeTimestamp, queryCount: 1})
	if err == nil {
		d.queryPools[pool] = struct{}{}
	}
	return Timestamp{d, pool}, d.note(err)
}

// Write is the command that notes when all earlier ones have finished.
func (t Timestamp) Write() Command {
	c := Command{kind: timestampCommand}
	binary.LittleEndian.PutUint64(c.push[:], t.pool)
	return c
}

func (d *Device) encodeTimestamp(buffer uintptr, c *Command) {
	pool := uintptr(binary.LittleEndian.Uint64(c.push[:]))
	d.fn.CmdResetQueryPool.call(buffer, pool, 0, 1)
	d.fn.CmdWriteTimestamp.call(buffer, pipelineStageBottomOfPipeBit, pool, 0)
}

// Since is the time from start to t. The last write of each must be done.
func (t Timestamp) Since(start Timestamp) (time.Duration, error) {
	d := t.device
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.failure != nil {
		return 0, d.failure
	}
	var ticks [2]uint64
	for i, pool := range [...]uint64{start.pool, t.pool} {
		if err := d.fn.GetQueryPoolResults.try(d.handle, uintptr(pool), 0, 1, 8, uintptr(unsafe.Pointer(&ticks[i])), 8, queryResult64Bit); err != nil {
			return 0, d.note(err)
		}
	}
	// A clock of fewer than 64 bits wraps.
	unused := 64 - d.adapter.clockBits
	return time.Duration(float64(int64((ticks[1]-ticks[0])<<unused)>>unused) * d.adapter.tickNanoseconds), nil
}

// Free releases the timestamp once its enqueued writes are done.
func (t Timestamp) Free() {
	d := t.device
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.failure == nil {
		d.afterQueuedWork(func() {
			d.destroy(&d.fn.DestroyQueryPool, t.pool)
			delete(d.queryPools, t.pool)
		})
	}
}
