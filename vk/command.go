package vk

import (
	"encoding/binary"
	"fmt"
	"unsafe"
)

// Command is one step of device work. By default it starts only when every
// earlier command has finished, and sees all that they wrote.
type Command struct {
	// Concurrent lets the command overlap those before it, back to the last
	// one that is not concurrent. They must not touch what it writes, nor write what it reads.
	Concurrent bool
	kind       commandKind
	blockSize  uint16
	// Cost estimates the running time, in bytes of memory traffic.
	Cost int

	pipeline Pipeline
	groups   [2]uint32
	// push is a dispatch's arguments, and starts with a fill's word or a timestamp's pool.
	push [PushBytes]byte
	// block is the argument block's first byte. As a slice it would make every command larger.
	block    *byte
	src, dst Region
	recorded *recording
}

type commandKind uint8

const (
	dispatchCommand commandKind = iota
	copyCommand
	fillCommand
	timestampCommand
	executeCommand
)

// Dispatch runs x by y workgroups, each at most MaxGroups.
func Dispatch(p Pipeline, arguments *[PushBytes]byte, x, y, cost int) Command {
	return Command{kind: dispatchCommand, pipeline: p, push: *arguments, groups: [2]uint32{uint32(x), uint32(y)}, Cost: cost}
}

// CheckGrids refuses a dispatch past MaxGroups, of which a driver might drop a part and say nothing.
func CheckGrids(commands []Command) error {
	for i := range commands {
		if c := &commands[i]; c.kind == dispatchCommand && max(c.groups[0], c.groups[1]) > MaxGroups {
			return fmt.Errorf("a dispatch of %d × %d workgroups has more than %d a side", c.groups[0], c.groups[1], MaxGroups)
		}
	}
	return nil
}

// Copy copies src, which is not empty, to the start of dst. They must not overlap.
func Copy(dst, src Region) Command {
	return Command{kind: copyCommand, src: src, dst: dst.Slice(0, src.size), Cost: 2 * src.size}
}

// Fill repeats a word through dst, whose offset and size are multiples of 4 and which is not empty.
func Fill(dst Region, word uint32) Command {
	c := Command{kind: fillCommand, dst: dst, Cost: dst.size}
	binary.LittleEndian.PutUint32(c.push[:], word)
	return c
}

// Zero is Fill with zeros.
func Zero(dst Region) Command { return Fill(dst, 0) }

const (
	workStages = pipelineStageComputeShaderBit | pipelineStageTransferBit
	workWrites = accessShaderWriteBit | accessTransferWriteBit
	workAccess = workWrites | accessShaderReadBit | accessTransferReadBit
)

var (
	workBarrier = memoryBarrier{sType: structureTypeMemoryBarrier, srcAccessMask: workWrites, dstAccessMask: workAccess}
	// shaderBarrier is enough between dispatches. For a transfer RADV also flushes its colour and depth caches.
	shaderBarrier = memoryBarrier{sType: structureTypeMemoryBarrier, srcAccessMask: accessShaderWriteBit, dstAccessMask: accessShaderWriteBit | accessShaderReadBit}
	hostBarrier   = memoryBarrier{sType: structureTypeMemoryBarrier, srcAccessMask: workWrites, dstAccessMask: accessHostReadBit}
)

func (d *Device) barrier(buffer uintptr, barrier *memoryBarrier, stages, nextStages uintptr) {
	d.fn.CmdPipelineBarrier.call(d.stream.frame.of(buffer, stages, nextStages, 0, 1, uintptr(unsafe.Pointer(barrier)), 0, 0, 0, 0)...)
}

// encode writes commands into a command buffer, after a barrier that is the
// caller's to place. All other ordering between commands comes from here.
func (d *Device) encode(buffer uintptr, commands []Command) {
	s := &d.stream
	var bound Pipeline
	between, stages := &workBarrier, uintptr(workStages)
	if onlyDispatches(commands) {
		between, stages = &shaderBarrier, pipelineStageComputeShaderBit
	}
	for i := range commands {
		c := &commands[i]
		if i > 0 && !c.Concurrent {
			d.barrier(buffer, between, stages, stages)
		}
		switch c.kind {
		case dispatchCommand:
			if c.pipeline != bound {
				bound = c.pipeline
				d.fn.CmdBindPipeline.call(s.frame.of(buffer, pipelineBindPointCompute, uintptr(bound.handle))...)
			}
			s.push = c.push
			d.fn.CmdPushConstants.call(s.frame.of(buffer, uintptr(d.layout), shaderStageComputeBit, 0, PushBytes, uintptr(unsafe.Pointer(&s.push)))...)
			d.fn.CmdDispatch.call(s.frame.of(buffer, uintptr(c.groups[0]), uintptr(c.groups[1]), 1)...)
		case copyCommand:
			region := bufferCopy{srcOffset: uint64(c.src.offset), dstOffset: uint64(c.dst.offset), size: uint64(c.src.size)}
			d.fn.CmdCopyBuffer.call(buffer, uintptr(c.src.block.buffer), uintptr(c.dst.block.buffer), 1, uintptr(unsafe.Pointer(&region)))
		case fillCommand:
			d.fn.CmdFillBuffer.call(buffer, uintptr(c.dst.block.buffer), uintptr(c.dst.offset), uintptr(c.dst.size), uintptr(binary.LittleEndian.Uint32(c.push[:])))
		case timestampCommand:
			d.encodeTimestamp(buffer, c)
		case executeCommand:
			d.replay(buffer, c.recorded)
			bound = Pipeline{} // executing leaves the binding undefined
		}
	}
}

func onlyDispatches(commands []Command) bool {
	for i := range commands {
		if c := &commands[i]; c.kind != dispatchCommand && (c.kind != executeCommand || !c.recorded.onlyDispatches) {
			return false
		}
	}
	return true
}

// maxCommands is the most that one submission holds.
const maxCommands = 256

// oneSubmission returns how many of the commands fit in a submission, at least one, and their cost.
func oneSubmission(commands []Command, maxCost int) (count, cost int) {
	for count < min(len(commands), maxCommands) {
		next := commands[count].cost()
		if count > 0 && cost+next > maxCost {
			break
		}
		count, cost = count+1, cost+next
	}
	return count, cost
}

// cost adds what even an empty command takes.
func (c *Command) cost() int { return c.Cost + launchCost }

const launchCost = 64 << 10
