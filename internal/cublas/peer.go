package cublas

import (
	"encoding/binary"
	"errors"
	"math"
	"runtime"
	"unsafe"

	"github.com/vkblas/vkblas/internal/harness"
)

// Peer is cuBLAS as a harness.Library.
type Peer struct {
	*Library
	slots   map[int]slot
	tables  harness.Tables[uintptr]
	host    runtime.Pinner
	solvers solverState
}

type slot struct {
	address uintptr
	size    int
}

// NewPeer opens cuBLAS.
func NewPeer() (*Peer, error) {
	l, err := Open()
	p := &Peer{Library: l, slots: map[int]slot{}}
	p.tables.Make, p.tables.Free = p.table, l.free
	return p, err
}

// Reserve implements harness.Library.
func (p *Peer) Reserve(i, size int) error {
	if p.slots[i].size >= size {
		return nil
	}
	freeErr := errors.Join(p.tables.Keep(0), p.free(p.slots[i].address))
	delete(p.slots, i)
	address, err := p.alloc(size)
	if err == nil {
		p.slots[i] = slot{address, size}
	}
	return errors.Join(freeErr, err)
}

// Largest implements harness.Library.
func (*Peer) Largest() int { return math.MaxInt }

// Loose implements harness.Library.
func (*Peer) Loose() bool { return true }

func (p *Peer) address(at harness.Location) uintptr {
	return p.slots[at.Slot].address + uintptr(at.Offset)
}

func (p *Peer) Write(at harness.Location, data []byte) error { return p.write(p.address(at), data) }

func (p *Peer) Read(at harness.Location, data []byte) error { return p.read(p.address(at), data) }

// Copy implements harness.Library.
func (p *Peer) Copy(dst, src harness.Location, size int) error {
	return p.copy(p.address(dst), p.address(src), size)
}

// Attach implements harness.Library, for scalars on the host.
func (p *Peer) Attach(b *harness.Bound) (_ func() error, err error) {
	p.host.Unpin()
	var at Addresses
	onHost := false
	pin := func(data []byte) uintptr {
		p.host.Pin(&data[0])
		onHost = true
		return uintptr(unsafe.Pointer(&data[0]))
	}
	for i := range b.Call.Routine.Operands {
		switch m := b.Operand(i); {
		case m == nil:
			at.Operands[i] = pin(b.Call.Operands[i].Host)
		case b.Call.IsTable(i):
			if at.Operands[i], err = p.tables.Get(m); err != nil {
				return nil, err
			}
		default:
			at.Operands[i] = p.address(m.At(0))
		}
	}
	for i := range b.Call.Routine.Scalars {
		s := &b.Call.Scalars[i]
		value := make([]byte, s.Type.Size())
		s.Type.Put(value, s.Value)
		at.Scalars[i] = pin(value)
	}
	if b.Call.Routine.Solver {
		return p.bindSolver(b.Call, at)
	}
	return p.bind(b.Call, b.Turns(), at, onHost)
}

func (p *Peer) table(m *harness.Members) (uintptr, error) {
	return p.tableOf(m.Count, func(b int) uintptr { return p.address(m.At(b)) })
}

func (p *Peer) tableOf(count int, member func(b int) uintptr) (uintptr, error) {
	members := make([]byte, 0, 8*count)
	for b := range count {
		members = binary.LittleEndian.AppendUint64(members, uint64(member(b)))
	}
	address, err := p.alloc(len(members))
	if err != nil {
		return 0, err
	}
	return address, p.write(address, members)
}

// Close implements harness.Library.
func (p *Peer) Close() error {
	defer p.host.Unpin()
	err := errors.Join(p.tables.Keep(0), p.closeSolvers())
	for _, slot := range p.slots {
		err = errors.Join(err, p.free(slot.address))
	}
	return errors.Join(err, p.Library.Close())
}
