package machine

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// poison is a NaN as an f16, a bf16, an f32 and an f64, and no buffer's address.
const poison = 0x7ff77ff7_7ff77ff7

func fillWithPoison(bytes []byte) {
	var pattern [8]byte
	binary.LittleEndian.PutUint64(pattern[:], poison)
	for filled := copy(bytes, pattern[:]); filled < len(bytes); filled *= 2 {
		copy(bytes[filled:], bytes[:filled])
	}
}

// Poisoned returns size bytes of poison, in reused if that has room.
func Poisoned(reused []byte, size int) []byte {
	bytes := slices.Grow(reused[:0], size)[:size]
	fillWithPoison(bytes)
	return bytes
}

// Each buffer has a slot of the address space to itself, so that no stray address lands in another.
const (
	slotBits  = 34
	slotCount = 1 << 13
	// The first slot starts with a dispatch's arguments.
	pushOffset, gridOffset = 0x1000, 0x1100
)

// Buffer is live memory.
type Buffer struct {
	Address uint64
	Bytes   []byte
	// fetchedBy holds, for each line, who counted it last.
	fetchedBy []uint32
}

// Memory is the device's address space.
type Memory struct {
	base  uint64
	slots [slotCount]*Buffer
	// newest is the last slot given out. They go round, so that a freed address stays dead for long.
	newest uint64
}

// NewMemory returns an empty address space, which starts where RADV's compiler takes that of a GFX generation to.
func NewMemory(generation int) *Memory {
	m := &Memory{}
	if generation >= 9 {
		m.base = 0xffff8000_00000000
	}
	m.slots[0] = &Buffer{Address: m.base + pushOffset}
	return m
}

// Map makes bytes live. The buffer lies across a multiple of 2^32, which tries every carry in an address.
func (m *Memory) Map(bytes []byte) (*Buffer, error) {
	const alignment = 256
	for range slotCount {
		if m.newest = (m.newest + 1) % slotCount; m.slots[m.newest] == nil {
			m.slots[m.newest] = &Buffer{Address: m.base + m.newest<<slotBits + 1<<32 - uint64(len(bytes)/2&^(alignment-1)), Bytes: bytes}
			return m.slots[m.newest], nil
		}
	}
	return nil, errors.New("every slot of the address space is taken")
}

// Unmap ends a buffer's life.
func (m *Memory) Unmap(b *Buffer) { m.slots[(b.Address-m.base)>>slotBits] = nil }

func (m *Memory) gridAddress() uint64 { return m.base + gridOffset }

func (m *Memory) setArguments(d *Dispatch) {
	b := m.slots[0]
	b.Bytes = Poisoned(b.Bytes, gridOffset-pushOffset)
	copy(b.Bytes, d.Push)
	for _, size := range d.Groups {
		b.Bytes = binary.LittleEndian.AppendUint32(b.Bytes, size)
	}
}

// find returns the buffer that holds size bytes at an address, and their offset in it.
func (m *Memory) find(address uint64, size int) (*Buffer, int) {
	b := m.slots[(address-m.base)>>slotBits%slotCount]
	if b == nil || address-b.Address >= uint64(len(b.Bytes)) || int(address-b.Address)+size > len(b.Bytes) {
		panic(fault{m.outside(address, size, b)})
	}
	return b, int(address - b.Address)
}

// ErrOutside is wrapped by the fault of an access that is not within a live buffer, or within shared memory.
var ErrOutside = errors.New("access out of bounds")

func (m *Memory) outside(address uint64, size int, near *Buffer) error {
	if near == nil || (address-m.base)>>slotBits >= slotCount {
		return fmt.Errorf("%w: %d bytes at %#x, where no buffer is", ErrOutside, size, address)
	}
	return fmt.Errorf("%w: %d bytes at offset %d of a buffer of %d", ErrOutside, size, int64(address-near.Address), len(near.Bytes))
}
