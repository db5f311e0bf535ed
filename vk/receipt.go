package vk

import (
	"fmt"
	"runtime"
	"time"
	"unsafe"
)

// The timeline says that a submission is over, not that it ran: after a reset amdgpu signals the
// jobs that it killed or skipped, and most versions of RADV hear of it only at the next submission.
// So each submission ends by setting an event of its own, which takes no transfer and no barrier.
type receipts struct {
	// events are used in turn. One more than can be in flight lets the next be cleared early.
	events [maxInFlight + 1]uint64
	issued int
	// probe is a command buffer without work, or 0 until it is needed.
	probe uintptr
}

type receipt struct {
	event     uint64
	requested time.Time
}

// suspectAfter is well below the shortest time after which amdgpu takes a job for hung.
const suspectAfter = time.Second

var errNeverRan = fmt.Errorf("the driver gave up work that it had accepted, as it does when the GPU is reset: %w", ErrDeviceLost)

func (d *Device) openReceipts() (err error) {
	events := &d.stream.receipts.events
	for i := 0; i < len(events) && err == nil; i++ {
		events[i], err = create(&d.fn.CreateEvent, d.handle, &eventCreateInfo{sType: structureTypeEventCreateInfo})
	}
	return err
}

func (d *Device) closeReceipts() {
	for _, event := range d.stream.receipts.events {
		d.destroy(&d.fn.DestroyEvent, event)
	}
}

func (r *receipts) next() uint64 { return r.events[r.issued%len(r.events)] }

func (d *Device) clearNextReceipt() error {
	return d.fn.ResetEvent.try(d.stream.frame.of(d.handle, uintptr(d.stream.receipts.next()))...)
}

// requestReceipt encodes a submission's last command.
func (d *Device) requestReceipt(buffer uintptr) receipt {
	event := d.stream.receipts.next()
	d.fn.CmdSetEvent.call(d.stream.frame.of(buffer, uintptr(event), workStages)...)
	return receipt{event, time.Now()}
}

// checkReceipt returns nil if a submission that is over ran to its end.
func (d *Device) checkReceipt(r receipt) error {
	switch status := Result(int32(d.fn.GetEventStatus.call(d.stream.frame.of(d.handle, uintptr(r.event))...))); {
	case status == eventReset:
		return errNeverRan
	case status != eventSet:
		return &CallError{Call: d.fn.GetEventStatus.name, Result: status}
	case d.adapter.VendorID == vendorAMD && time.Since(r.requested) > suspectAfter:
		return d.probe()
	default:
		return nil
	}
}

// probe finds amdgpu's soft recovery, which kills a hung job's shaders and lets its other commands
// finish. The kernel then refuses the next job. A submission without a command buffer would send it none.
func (d *Device) probe() error {
	s := &d.stream
	if s.receipts.probe == 0 {
		buffer, err := d.begin(0, commandBufferLevelPrimary, commandBufferUsageSimultaneousUseBit)
		if err == nil {
			err = d.end(buffer)
		}
		if err != nil {
			return err
		}
		s.receipts.probe = buffer
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	buffer := s.receipts.probe
	info := submitInfo{sType: structureTypeSubmitInfo, commandBufferCount: 1, pCommandBuffers: pin(&pins, &buffer)}
	return d.fn.QueueSubmit.try(s.queue, 1, uintptr(unsafe.Pointer(&info)), 0)
}
