package vk

import (
	"runtime"
	"slices"
	"unsafe"
)

// Sequence is commands that were encoded once and can be enqueued many times.
type Sequence struct {
	device *Device
	steps  []Command
}

// recording is one submission's worth of a sequence.
type recording struct {
	// Either a secondary command buffer holds the commands, or they are encoded again at each replay.
	buffer         uintptr
	commands       []Command
	arguments      Region
	onlyDispatches bool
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
		recorded, err := d.record(slices.Clone(commands[:count]))
		if err != nil {
			d.freeSteps(s.steps)
			return nil, d.note(err)
		}
		// The barrier before a step belongs in the primary buffer: one at the start
		// of the secondary does not keep NVIDIA from overtaking an earlier dispatch.
		s.steps = append(s.steps, Command{kind: executeCommand, recorded: recorded, Cost: cost})
		commands = commands[count:]
	}
	return s, nil
}

func (d *Device) record(commands []Command) (*recording, error) {
	arguments, err := d.placeBlocks(commands)
	if err != nil {
		return nil, err
	}
	r := &recording{arguments: arguments, onlyDispatches: onlyDispatches(commands)}
	if d.adapter.slowSecondaries {
		r.commands = commands
		return r, nil
	}
	if r.buffer, err = d.begin(0, commandBufferLevelSecondary, commandBufferUsageSimultaneousUseBit); err == nil {
		d.encode(r.buffer, commands)
		err = d.end(r.buffer)
	}
	if err != nil {
		d.releaseBlocks(arguments)
		return nil, err
	}
	return r, nil
}

func (d *Device) replay(buffer uintptr, r *recording) {
	if r.buffer == 0 {
		d.encode(buffer, r.commands)
		return
	}
	d.fn.CmdExecuteCommands.call(d.stream.frame.of(buffer, 1, uintptr(unsafe.Pointer(&r.buffer)))...)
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
		r := steps[i].recorded
		d.releaseBlocks(r.arguments)
		if r.buffer != 0 {
			d.freeCommandBuffer(r.buffer)
		}
	}
}

func (d *Device) freeCommandBuffer(buffer uintptr) {
	d.fn.FreeCommandBuffers.call(d.handle, uintptr(d.stream.pool), 1, uintptr(unsafe.Pointer(&buffer)))
}

// begin opens a command buffer, a new one if buffer is 0. A primary one starts with
// a barrier against all earlier work in the queue. On failure it frees the buffer.
func (d *Device) begin(buffer uintptr, level, usage uint32) (uintptr, error) {
	s := &d.stream
	if buffer == 0 {
		info := commandBufferAllocateInfo{sType: structureTypeCommandBufferAllocateInfo, commandPool: s.pool, level: level, commandBufferCount: 1}
		var allocated uintptr
		if err := d.fn.AllocateCommandBuffers.try(d.handle, uintptr(unsafe.Pointer(&info)), uintptr(unsafe.Pointer(&allocated))); err != nil {
			return 0, err
		}
		buffer = allocated
	}

	s.beginning = commandBufferBeginInfo{sType: structureTypeCommandBufferBeginInfo, flags: usage}
	if level == commandBufferLevelSecondary {
		var pins runtime.Pinner
		defer pins.Unpin()
		s.beginning.pInheritanceInfo = pin(&pins, &commandBufferInheritanceInfo{sType: structureTypeCommandBufferInheritanceInfo})
	}
	if err := d.fn.BeginCommandBuffer.try(s.frame.of(buffer, uintptr(unsafe.Pointer(&s.beginning)))...); err != nil {
		d.freeCommandBuffer(buffer)
		return 0, err
	}
	if level == commandBufferLevelPrimary {
		d.barrier(buffer, &workBarrier, workStages, workStages)
	}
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
