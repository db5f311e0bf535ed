package vk

import (
	"runtime"
	"unsafe"
)

// Sequence is commands that were encoded once and can be enqueued many times.
type Sequence struct {
	device *Device
	steps  []Command
}

// NewSequence encodes commands. Their memory and pipelines must be alive whenever it is enqueued.
func (d *Device) NewSequence(commands []Command) (*Sequence, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.failure != nil {
		return nil, d.failure
	}
	s := &Sequence{device: d}
	for len(commands) > 0 {
		count, cost := oneSubmission(commands, d.stream.maxCost)
		buffer, err := d.begin(0, commandBufferLevelSecondary)
		if err == nil {
			d.encode(buffer, commands[:count])
			err = d.end(buffer)
		}
		if err != nil {
			d.freeSteps(s.steps)
			return nil, d.note(err)
		}
		// The recorded buffer starts with a barrier, and still needs one before it:
		// NVIDIA otherwise lets it overtake a dispatch of the primary buffer.
		s.steps = append(s.steps, Command{kind: executeCommand, recorded: buffer, Cost: cost})
		commands = commands[count:]
	}
	return s, nil
}

// Commands returns what to enqueue to run the sequence once.
func (s *Sequence) Commands() []Command { return s.steps }

// Free releases the sequence once its enqueued runs are done.
func (s *Sequence) Free() {
	d, steps := s.device, s.steps
	s.steps = nil
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.failure == nil {
		d.afterQueuedWork(func() { d.freeSteps(steps) })
	}
}

func (d *Device) freeSteps(steps []Command) {
	for i := range steps {
		d.freeCommandBuffer(steps[i].recorded)
	}
}

func (d *Device) freeCommandBuffer(buffer uintptr) {
	d.fn.FreeCommandBuffers.call(d.handle, uintptr(d.stream.pool), 1, uintptr(unsafe.Pointer(&buffer)))
}

// begin opens a command buffer, a new one if buffer is 0, with a barrier
// against all earlier work in the queue. On failure it frees the buffer.
func (d *Device) begin(buffer uintptr, level uint32) (uintptr, error) {
	s := &d.stream
	if buffer == 0 {
		info := commandBufferAllocateInfo{sType: structureTypeCommandBufferAllocateInfo, commandPool: s.pool, level: level, commandBufferCount: 1}
		var allocated uintptr
		if err := d.fn.AllocateCommandBuffers.try(d.handle, uintptr(unsafe.Pointer(&info)), uintptr(unsafe.Pointer(&allocated))); err != nil {
			return 0, err
		}
		buffer = allocated
	}

	s.beginning = commandBufferBeginInfo{sType: structureTypeCommandBufferBeginInfo, flags: commandBufferUsageOneTimeSubmitBit}
	if level == commandBufferLevelSecondary {
		var pins runtime.Pinner
		defer pins.Unpin()
		s.beginning.flags = commandBufferUsageSimultaneousUseBit
		s.beginning.pInheritanceInfo = pin(&pins, &commandBufferInheritanceInfo{sType: structureTypeCommandBufferInheritanceInfo})
	}
	if err := d.fn.BeginCommandBuffer.try(s.frame.of(buffer, uintptr(unsafe.Pointer(&s.beginning)))...); err != nil {
		d.freeCommandBuffer(buffer)
		return 0, err
	}
	d.barrier(buffer, &workBarrier, workStages)
	return buffer, nil
}

// end closes a command buffer. On failure it frees the buffer.
func (d *Device) end(buffer uintptr) error {
	err := d.fn.EndCommandBuffer.try(d.stream.frame.of(buffer)...)
	if err != nil {
		d.freeCommandBuffer(buffer)
	}
	return err
}
