package vk

import (
	"encoding/binary"
	"fmt"
	"unsafe"
)

// MaxBlockBytes is the size of the largest argument block.
const MaxBlockBytes = 4096

const (
	blockAlignment = 16
	// argumentChunk holds the blocks of the largest submission.
	argumentChunk = maxCommands * MaxBlockBytes
)

// DispatchWithBlock is Dispatch for arguments that outgrow the push constants. The shader finds the
// address of a read-only copy of block, a multiple of 16, in place of the first 8 bytes of arguments.
// The command refers to block until Enqueue or NewSequence has copied it. It panics if block is empty
// or longer than MaxBlockBytes.
func DispatchWithBlock(p Pipeline, arguments *[PushBytes]byte, block []byte, x, y, cost int) Command {
	if len(block) == 0 || len(block) > MaxBlockBytes {
		panic(fmt.Sprintf("vk: an argument block of %d bytes is not within 1 to %d", len(block), MaxBlockBytes))
	}
	c := Dispatch(p, arguments, x, y, cost)
	c.block, c.blockSize = &block[0], uint16(len(block))
	return c
}

func (c *Command) blockBytes() []byte { return unsafe.Slice(c.block, c.blockSize) }

func (c *Command) blockRoom() int {
	return (int(c.blockSize) + blockAlignment - 1) &^ (blockAlignment - 1)
}

// argumentPool is mapped memory that submissions and recordings borrow for their argument blocks.
// The host fills it before the submission, which makes it visible without a barrier.
type argumentPool struct {
	free   freeList
	chunks int
	// waiting holds the blocks of the newest commands that are not yet submitted.
	waiting []byte
}

// copyBlocks parts the pending commands from first on from their callers' memory.
func (p *argumentPool) copyBlocks(pending []Command, first int) {
	if first == 0 {
		p.waiting = p.waiting[:0]
	}
	for i := first; i < len(pending); i++ {
		c := &pending[i]
		if c.block == nil {
			continue
		}
		if cap(p.waiting)-len(p.waiting) < int(c.blockSize) {
			p.waiting = make([]byte, 0, gatherCommands*MaxBlockBytes)
		}
		at := len(p.waiting)
		p.waiting = append(p.waiting, c.blockBytes()...)
		c.block = &p.waiting[at]
	}
}

// placeBlocks puts the blocks of one submission's commands where shaders can read them, and
// their addresses in the commands. The result, which may be empty, is for releaseBlocks.
func (d *Device) placeBlocks(commands []Command) (Region, error) {
	size := 0
	for i := range commands {
		size += commands[i].blockRoom()
	}
	if size == 0 {
		return Region{}, nil
	}
	p := &d.arguments
	region, ok := p.free.take(size)
	if !ok {
		chunk, err := d.newBlock(argumentChunk, argumentMemory)
		if err != nil {
			return Region{}, fmt.Errorf("memory for arguments: %w", err)
		}
		p.chunks++
		p.free.add(chunk)
		region, _ = p.free.take(size)
	}
	at := 0
	for i := range commands {
		if c := &commands[i]; c.block != nil {
			copy(region.bytes()[at:], c.blockBytes())
			binary.LittleEndian.PutUint64(c.push[:], region.Address()+uint64(at))
			at += c.blockRoom()
		}
	}
	return region, nil
}

func (d *Device) releaseBlocks(region Region) {
	if region.size == 0 {
		return
	}
	p := &d.arguments
	p.free.give(region)
	// What a busy stream needs is kept.
	if region.block.inUse == 0 && p.chunks > maxInFlight {
		p.chunks--
		p.free.withdraw(region.block)
		d.destroyBlock(region.block)
	}
}
