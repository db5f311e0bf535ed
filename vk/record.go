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
		buffer, err := d.record(0, commandBufferLevelSecondary, commands[:count])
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

// record fills a command buffer, a new one if buffer is 0. On failure it frees the buffer.
func (d *Device) record(buffer uintptr, level uint32, commands []Command) (uintptr, error) {
	if buffer == 0 {
		info := commandBufferAllocateInfo{sType: structureTypeCommandBufferAllocateInfo, commandPool: d.stream.pool, level: level, commandBufferCount: 1}
		var allocated uintptr
		if err := d.fn.AllocateCommandBuffers.try(d.handle, uintptr(unsafe.Pointer(&info)), uintptr(unsafe.Pointer(&allocated))); err != nil {
			return 0, err
		}
		buffer = allocated
	}

	begin := commandBufferBeginInfo{sType: structureTypeCommandBufferBeginInfo, flags: commandBufferUsageOneTimeSubmitBit}
	if level == commandBufferLevelSecondary {
		var pins runtime.Pinner
		defer pins.Unpin()
		begin.flags = commandBufferUsageSimultaneousUseBit
		begin.pInheritanceInfo = pin(&pins, &commandBufferInheritanceInfo{sType: structureTypeCommandBufferInheritanceInfo})
	}
	err := d.fn.BeginCommandBuffer.try(buffer, uintptr(unsafe.Pointer(&begin)))
	if err == nil {
		d.encode(buffer, commands)
		if level == commandBufferLevelPrimary {
			// Waiting on the semaphore alone does not make writes visible to the host.
			d.barrier(buffer, &hostBarrier, pipelineStageHostBit)
		}
		err = d.fn.EndCommandBuffer.try(buffer)
	}
	if err != nil {
		d.freeCommandBuffer(buffer)
		return 0, err
	}
	return buffer, nil
}
