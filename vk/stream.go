package vk

import (
	"context"
	"runtime"
	"slices"
	"time"
	"unsafe"
)

// Ticket counts the commands that a device has been given. It is done when that many have run.
type Ticket uint64

const (
	// maxInFlight bounds the submissions with the driver. The rest of a long
	// call stays here, where waiting for it can be given up and Close can drop it.
	maxInFlight = 4
	// Work is submitted unasked once this much has gathered. That starts an idle device soon.
	// A submission takes 10 to 60 µs, so the cost doubles each time until the device is seen idle again.
	gatherCommands = 64
	gatherCost     = 32 << 20
)

// stream holds commands as plain data until they are submitted, so a
// submission that fails for lack of memory loses nothing and can be tried again.
type stream struct {
	queue    uintptr
	pool     uint64
	timeline uint64 // its value is the ticket of the last finished submission
	maxCost  int

	pending     []Command
	pendingCost int
	costToStart int
	// wanted is the ticket up to which someone has asked for submission.
	enqueued, wanted, submitted, completed Ticket
	// watched is the ticket up to which pump stays to retire the work.
	watched Ticket

	inFlight []submission
	idle     []uintptr // primary command buffers
	next     uintptr   // the one that is begun for the next submission, or 0
	deferred []deferredAction
	pumping  bool
	receipts receipts

	// What the driver reads during a call lives here, so that a stream of dispatches makes no garbage.
	frame      frame
	push       [PushBytes]byte
	beginning  commandBufferBeginInfo
	submitting submitArguments
}

type submission struct {
	buffer    uintptr
	ticket    Ticket
	receipt   receipt
	arguments Region
}

type deferredAction struct {
	ticket Ticket
	run    func()
}

func (d *Device) openStream(maxCost int) (err error) {
	s := &d.stream
	s.maxCost = maxCost
	var queue uintptr
	d.fn.GetDeviceQueue.call(d.handle, uintptr(d.adapter.queueFamily), 0, uintptr(unsafe.Pointer(&queue)))
	s.queue = queue
	s.pool, err = create(&d.fn.CreateCommandPool, d.handle, &commandPoolCreateInfo{
		sType:            structureTypeCommandPoolCreateInfo,
		flags:            commandPoolCreateResetCommandBufferBit,
		queueFamilyIndex: d.adapter.queueFamily,
	})
	if err != nil {
		return err
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	s.timeline, err = create(&d.fn.CreateSemaphore, d.handle, &semaphoreCreateInfo{
		sType: structureTypeSemaphoreCreateInfo,
		pNext: unsafe.Pointer(pin(&pins, &semaphoreTypeCreateInfo{sType: structureTypeSemaphoreTypeCreateInfo, semaphoreType: semaphoreTypeTimeline})),
	})
	if err != nil {
		return err
	}
	return d.openReceipts()
}

func (d *Device) closeStream() {
	// Nothing may be destroyed under running work. Only a lack of memory is worth
	// another try: on a lost device the work counts as finished.
	for range 100 {
		if err := d.fn.DeviceWaitIdle.try(d.handle); err == nil || resultOf(err) == ErrorDeviceLost {
			break
		}
		time.Sleep(waitSlice)
	}
	d.destroy(&d.fn.DestroyCommandPool, d.stream.pool)
	d.destroy(&d.fn.DestroySemaphore, d.stream.timeline)
	d.closeReceipts()
}

// Enqueue appends commands to the stream, all or none, and never waits for the
// GPU. They start on Flush or Wait, or when enough work has gathered.
func (d *Device) Enqueue(commands ...Command) (Ticket, error) {
	if err := CheckGrids(commands); err != nil {
		return 0, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.failure != nil {
		return 0, d.failure
	}
	s := &d.stream
	if s.completed == s.enqueued {
		s.costToStart = min(gatherCost, s.maxCost)
	}
	first := len(s.pending)
	s.pending = append(s.pending, commands...)
	d.arguments.copyBlocks(s.pending, first)
	s.enqueued += Ticket(len(commands))
	for i := range commands {
		s.pendingCost += commands[i].cost()
	}
	if s.enqueued-s.wanted >= gatherCommands || s.pendingCost >= s.costToStart {
		s.wanted, s.costToStart = s.enqueued, min(2*s.costToStart, s.maxCost)
		// The commands stay queued if this fails; the next Flush or Wait tries again and reports.
		_ = d.advance()
	}
	return s.enqueued, d.failure
}

// Flush starts all enqueued work, and returns its ticket.
func (d *Device) Flush() (Ticket, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stream.wanted = d.stream.enqueued
	return d.stream.enqueued, d.advance()
}

// advance submits wanted work while there is room, and leaves the rest to pump.
func (d *Device) advance() error {
	s := &d.stream
	if d.failure != nil || s.submitted >= s.wanted {
		return d.failure
	}
	if len(s.inFlight) == maxInFlight {
		done, err := d.poll(new(reading))
		if err == nil {
			err = d.retire(done)
		}
		if err != nil {
			return d.note(err)
		}
	}
	for s.submitted < s.wanted && len(s.inFlight) < maxInFlight {
		if err := d.submit(); err != nil {
			return d.note(err)
		}
	}
	d.startPump()
	return nil
}

// finishUnattended sees the enqueued work through, so that what it holds is released even if no one waits.
func (d *Device) finishUnattended() {
	s := &d.stream
	s.wanted, s.watched = s.enqueued, s.enqueued
	_ = d.advance() // the next Flush or Wait tries again and reports
	d.startPump()
}

func (s *stream) needsPump() bool {
	return len(s.inFlight) > 0 && (s.submitted < s.wanted || s.completed < s.watched)
}

func (d *Device) startPump() {
	if s := &d.stream; s.needsPump() && !s.pumping {
		s.pumping = true
		go d.pump()
	}
}

// pump feeds the device while wanted work is waiting for room.
func (d *Device) pump() {
	d.mu.Lock()
	defer d.mu.Unlock()
	s := &d.stream
	for s.needsPump() {
		oldest := s.inFlight[0].ticket
		d.mu.Unlock()
		err := d.wait(context.Background(), oldest, false)
		d.mu.Lock()
		if err != nil {
			break // the next Flush or Wait tries again and reports
		}
	}
	s.pumping = false
}

// submitArguments is all that vkQueueSubmit reads, in one object to pin.
type submitArguments struct {
	info      submitInfo
	timeline  timelineSemaphoreSubmitInfo
	buffer    uintptr
	semaphore uint64
	value     uint64
}

// submit hands the driver the first pending commands. On failure the stream is as it was.
func (d *Device) submit() error {
	s := &d.stream
	ready := s.pending
	// An idle device starts on these while the rest is encoded.
	if len(s.inFlight) == 0 {
		ready = ready[:min(len(ready), gatherCommands)]
	}
	count, cost := oneSubmission(ready, s.maxCost)
	if err := d.beginNext(); err != nil {
		return err
	}
	arguments, err := d.placeBlocks(s.pending[:count])
	if err != nil {
		return err
	}
	next := submission{buffer: s.next, ticket: s.submitted + Ticket(count), arguments: arguments}
	s.next = 0
	d.encode(next.buffer, s.pending[:count])
	// Waiting on the semaphore alone does not make writes visible to the host.
	d.barrier(next.buffer, &hostBarrier, workStages, pipelineStageHostBit)
	next.receipt = d.requestReceipt(next.buffer)
	if err := d.endAndSubmit(next.buffer, next.ticket); err != nil {
		d.releaseBlocks(arguments)
		return err
	}

	s.submitted, s.pendingCost = next.ticket, s.pendingCost-cost
	s.inFlight = append(s.inFlight, next)
	s.receipts.issued++
	if count == len(s.pending) {
		s.pending = s.pending[:0]
	} else {
		s.pending = s.pending[count:]
	}
	// Done while the device is busy, this takes a tenth off a small blocking call.
	_ = d.beginNext() // the next submission tries again and reports
	return nil
}

func (d *Device) endAndSubmit(buffer uintptr, ticket Ticket) error {
	if err := d.end(buffer); err != nil {
		return err
	}
	s := &d.stream
	var pins runtime.Pinner
	defer pins.Unpin()
	a := pin(&pins, &s.submitting)
	a.buffer, a.semaphore, a.value = buffer, s.timeline, uint64(ticket)
	a.timeline = timelineSemaphoreSubmitInfo{sType: structureTypeTimelineSemaphoreSubmitInfo, signalSemaphoreValueCount: 1, pSignalSemaphoreValues: &a.value}
	a.info = submitInfo{
		sType: structureTypeSubmitInfo, pNext: unsafe.Pointer(&a.timeline),
		commandBufferCount: 1, pCommandBuffers: &a.buffer,
		signalSemaphoreCount: 1, pSignalSemaphores: &a.semaphore,
	}
	err := d.fn.QueueSubmit.try(s.frame.of(s.queue, 1, uintptr(unsafe.Pointer(&a.info)), 0)...)
	if err != nil {
		s.idle = append(s.idle, buffer)
	}
	return err
}

func (d *Device) beginNext() (err error) {
	s := &d.stream
	if s.next != 0 {
		return nil
	}
	if err := d.clearNextReceipt(); err != nil {
		return err
	}
	var reused uintptr
	if n := len(s.idle); n > 0 {
		reused, s.idle = s.idle[n-1], s.idle[:n-1]
	}
	s.next, err = d.begin(reused, commandBufferLevelPrimary, commandBufferUsageOneTimeSubmitBit)
	return err
}

// retire takes the submissions up to done for completed if they did run, and recycles what they were holding.
func (d *Device) retire(done Ticket) error {
	s := &d.stream
	finished := 0
	for ; finished < len(s.inFlight) && s.inFlight[finished].ticket <= done; finished++ {
		if err := d.checkReceipt(s.inFlight[finished].receipt); err != nil {
			return err
		}
	}
	for _, flight := range s.inFlight[:finished] {
		s.completed, s.idle = flight.ticket, append(s.idle, flight.buffer)
		d.releaseBlocks(flight.arguments)
	}
	s.inFlight = slices.Delete(s.inFlight, 0, finished)
	for len(s.deferred) > 0 && s.deferred[0].ticket <= s.completed {
		s.deferred[0].run()
		s.deferred[0] = deferredAction{}
		s.deferred = s.deferred[1:]
		d.staging.wake()
	}
	return nil
}

// afterQueuedWork runs action, under d.mu, once all work enqueued so far is done.
func (d *Device) afterQueuedWork(action func()) {
	s := &d.stream
	if s.completed == s.enqueued {
		action()
		return
	}
	s.deferred = append(s.deferred, deferredAction{s.enqueued, action})
}

// firstDeferred is 0 if no action is waiting.
func (s *stream) firstDeferred() Ticket {
	if len(s.deferred) == 0 {
		return 0
	}
	return s.deferred[0].ticket
}
