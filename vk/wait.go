package vk

import (
	"context"
	"fmt"
	"runtime"
	"time"
	"unsafe"
)

const (
	// spinTime is how long a wait polls before it sleeps. Waking from a sleep
	// costs some 30 µs, more than a small call takes.
	spinTime = 150 * time.Microsecond
	// waitSlice is how long a sleeping wait goes without looking at its context.
	waitSlice = 20 * time.Millisecond
	// maxBacklog is how many commands may wait for submission before Throttle holds callers back.
	maxBacklog = 1024
)

// Wait submits the work up to ticket and returns when it is done, when the
// device fails, or when ctx ends. Work that was given up on still runs.
func (d *Device) Wait(ctx context.Context, ticket Ticket) error {
	// A CPU device needs the core that spinning would take.
	return d.wait(ctx, ticket, d.adapter.Kind != CPU)
}

// IsDone submits the work up to ticket, and reports without waiting whether it is done.
func (d *Device) IsDone(ticket Ticket) (bool, error) {
	if err := d.enter(); err != nil {
		return false, err
	}
	defer d.users.Done()
	done, err := d.poll(new(reading))
	next, err := d.step(ticket, done, err)
	return err == nil && next == 0, err
}

// Throttle waits while a long backlog of commands is waiting for the device.
// Calling it before Enqueue keeps host memory flat.
func (d *Device) Throttle(ctx context.Context) error {
	d.mu.Lock()
	backlog, enqueued := len(d.stream.pending), d.stream.enqueued
	d.mu.Unlock()
	if backlog <= maxBacklog {
		return nil
	}
	return d.wait(ctx, enqueued-maxBacklog, false)
}

func (d *Device) wait(ctx context.Context, ticket Ticket, spin bool) error {
	if err := d.enter(); err != nil {
		return err
	}
	defer d.users.Done()
	var done Ticket
	var err error
	for {
		var next Ticket
		if next, err = d.step(ticket, done, err); err != nil || next == 0 {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if spin {
			done, err = d.spin(next)
			spin = false
		} else {
			done, err = d.sleep(next)
		}
	}
}

// step takes in what the last look at the timeline found, and returns the
// submission to wait for next, or 0 if ticket is done.
func (d *Device) step(ticket, done Ticket, lookErr error) (next Ticket, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	s := &d.stream
	switch {
	case lookErr != nil:
		return 0, d.note(lookErr)
	case d.failure != nil:
		return 0, d.failure
	case ticket > s.enqueued:
		return 0, fmt.Errorf("ticket %d is not of this device", ticket)
	}
	if err := d.retire(done); err != nil {
		return 0, d.note(err)
	}
	s.wanted = max(s.wanted, ticket)
	err = d.advance()
	if ticket <= s.completed {
		return 0, d.failure
	}
	// A failure to submit later work is not this waiter's, unless it lost the device.
	if err != nil && (ticket > s.submitted || d.failure != nil) {
		return 0, err
	}
	// With a backlog, wake at the oldest submission to refill its place.
	for _, flight := range s.inFlight {
		if next = flight.ticket; next >= ticket || s.submitted < s.wanted {
			break
		}
	}
	return next, nil
}

// reading is the memory of a look at the timeline. A spin reuses one.
type reading struct {
	frame frame
	value uint64
}

func (d *Device) poll(r *reading) (Ticket, error) {
	if err := d.fn.GetSemaphoreCounterValue.try(r.frame.of(d.handle, uintptr(d.stream.timeline), uintptr(unsafe.Pointer(&r.value)))...); err != nil {
		return 0, err
	}
	// Some drivers release the waiters of a lost device by setting every bit.
	if r.value == ^uint64(0) {
		return 0, &CallError{Call: d.fn.GetSemaphoreCounterValue.name, Result: ErrorDeviceLost}
	}
	return Ticket(r.value), nil
}

func (d *Device) spin(ticket Ticket) (Ticket, error) {
	for r, start := new(reading), time.Now(); ; {
		done, err := d.poll(r)
		if err != nil || done >= ticket || time.Since(start) > spinTime {
			return done, err
		}
	}
}

func (d *Device) sleep(ticket Ticket) (Ticket, error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	target := pin(&pins, &[2]uint64{d.stream.timeline, uint64(ticket)})
	info := semaphoreWaitInfo{sType: structureTypeSemaphoreWaitInfo, semaphoreCount: 1, pSemaphores: &target[0], pValues: &target[1]}
	err := d.fn.WaitSemaphores.try(d.handle, uintptr(unsafe.Pointer(&info)), uintptr(waitSlice.Nanoseconds()))
	if err != nil && resultOf(err) != Timeout {
		return 0, err
	}
	return d.poll(new(reading))
}
