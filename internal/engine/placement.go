package engine

import (
	"sync"
	"unsafe"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/overlap"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

// placement is a call with what its checks find out.
type placement struct {
	routine.Placed
	layouts [routine.MaxOperands]routine.Layout
	uses    []device.Use
	areas   []area
	// touchesMore is for memory that has no area: the members of a C caller's array, and a buffer that stands in for host operands.
	touchesMore bool
	// room backs the lists, so that a call allocates nothing.
	room struct {
		uses    [4]device.Use
		areas   [4]area
		extents [4]device.Extent
	}
}

// Garbage from each call would cost more than the rest of a small one.
var placements = sync.Pool{New: func() any { return new(placement) }}

func (h *Handle) newPlacement(c *routine.Call) *placement {
	p := placements.Get().(*placement)
	p.Call = *c
	p.Portable = c.Routine.Fast && (c.Portable || h != nil && h.portable)
	return p
}

func (p *placement) release() {
	*p = placement{}
	placements.Put(p)
}

// lay works out the steps of the operands that the call uses. That is enough to size its workspace.
func (p *placement) lay() {
	p.uses, p.areas = p.room.uses[:0], p.room.areas[:0]
	for i := range p.Routine.Operands {
		if p.Access(i) == 0 {
			continue
		}
		l, size := p.Layout(i), p.Operands[i].Type.Size()
		p.layouts[i] = l
		p.At[i] = kernel.Operand{
			Table: p.IsTable(i), Offset: l.First * size,
			Steps: [3]int{l.Steps[0] * size, l.Steps[1] * size, l.Steps[2] * size},
		}
		if p.Routine.Operands[i].IsTransposed(&p.Ints) {
			p.At[i] = p.At[i].Across()
		}
	}
}

// locate checks every argument's extent, and fills in the addresses of those on the device.
func (p *placement) locate(d *device.Device) error {
	for i := range p.Routine.Operands {
		if p.Access(i) == 0 {
			continue
		}
		if err := p.locateOperand(d, i); err != nil {
			return err
		}
	}
	for i := range p.Routine.Scalars {
		if err := p.locateScalar(d, i); err != nil {
			return err
		}
	}
	return nil
}

func (p *placement) locateOperand(d *device.Device, i int) (err error) {
	spec, o, placed, l := &p.Routine.Operands[i], &p.Operands[i], &p.At[i], &p.layouts[i]
	size := o.Type.Size()
	a := area{name: spec.Name, written: p.Access(i)&routine.Write != 0, operand: spec, index: i}
	a.Shape = overlap.Region{Start: placed.Offset, Size: size, Dims: l.Dims, Steps: placed.Steps}
	if spec.IsTransposed(&p.Ints) {
		a.Shape.Dims[0], a.Shape.Dims[1] = l.Dims[1], l.Dims[0]
	}
	switch {
	case o.Host != nil:
		err = device.LongEnough(spec.Name, len(o.Host)/size, l.Length)
		a.onHost = true
		a.Shape.Start += int(uintptr(unsafe.Pointer(unsafe.SliceData(o.Host))))
	case placed.Table && o.Table != nil:
		err = p.locateTable(d, i)
		a.Table, a.Count, a.Shape.Dims[2] = o.Table, p.Batch, 1
	case placed.Table:
		return p.locatePointers(d, i, a)
	default:
		lowest, ok := o.Span, true
		if o.StepsBack && l.Steps[2] < 0 {
			lowest, ok = o.Span.Back(device.Times(device.Times(l.Dims[2]-1, -l.Steps[2]), size))
		}
		if !ok {
			return status.Because(status.InvalidSize, "%s: stride %d steps back past the start of the allocation", spec.Name, o.Stride)
		}
		placed.Base, err = p.claim(d, spec.Name, lowest, o.Type, l.Length)
		a.Shape.Start += int(placed.Base)
	}
	p.areas = append(p.areas, a)
	return err
}

// claim checks that s is live, aligned and long enough, and returns its address.
func (p *placement) claim(d *device.Device, name string, s device.Span, t dtype.Type, needs int) (uint64, error) {
	u, err := s.Claim(name, d)
	if err != nil {
		return 0, err
	}
	if !aligned(s.Address(), t) {
		return 0, status.Because(status.InvalidPointer, "%s is not aligned to %d bytes", name, t.Real().Size())
	}
	p.uses = append(p.uses, u)
	return s.Address(), device.LongEnough(name, s.Size()/t.Size(), needs)
}

func aligned(address uint64, t dtype.Type) bool { return address%uint64(t.Real().Size()) == 0 }

func (p *placement) locateTable(d *device.Device, i int) error {
	name, o := p.Routine.Operands[i].Name, &p.Operands[i]
	u, err := o.Table.Claim(name, d, p.Batch, p.layouts[i].Length, o.Type.Size())
	if err != nil {
		return err
	}
	if !aligned(o.Table.AddressBits(), o.Type) {
		return status.Because(status.InvalidPointer, "a member of %s is not aligned to %d bytes", name, o.Type.Real().Size())
	}
	p.uses = append(p.uses, u)
	p.At[i].Base, p.At[i].MemberBits = o.Table.Address(), o.Table.AddressBits()
	return nil
}

// locatePointers takes a C caller's array. Only the array itself and the shape of a member can be checked.
func (p *placement) locatePointers(d *device.Device, i int, member area) (err error) {
	o, placed := &p.Operands[i], &p.At[i]
	if placed.Base, err = p.claim(d, member.name, o.Span, dtype.I64, p.Batch); err != nil {
		return err
	}
	if p.layouts[i].Length > d.Info.MaxAllocation/o.Type.Size() {
		return status.Because(status.InvalidSize, "each member of %s would be longer than the device's largest buffer", member.name)
	}
	member.Shape.Dims[2] = 1
	if written := p.withoutRepeats(member); member.written && !written.Distinct() {
		return overlapsItself(member.name)
	}
	placed.MemberBits, p.touchesMore = ^uint64(0), true
	p.cover(member.name, placed.Base, 8*p.Batch, false)
	return nil
}

func (p *placement) locateScalar(d *device.Device, i int) (err error) {
	name, s, placed := p.Routine.Scalars[i], &p.Scalars[i], &p.ScalarsAt[i]
	placed.Value, placed.Narrow = s.Value, s.Type.Size() < p.KernelType().Compute().Size()
	if !s.OnDevice {
		return nil
	}
	size, count := s.Type.Size(), 1
	if s.PerBatch && p.Batch > 1 {
		placed.Step, count = (s.Gap+1)*size, device.Plus(device.Times(p.Batch-1, s.Gap+1), 1)
	}
	if placed.Address, err = p.claim(d, name, s.Span, s.Type, count); err != nil {
		return err
	}
	if !s.PerBatch && s.Span.Size() != size {
		return status.Because(status.InvalidSize, "%s has %d elements: pass one, or mark it PerBatch", name, s.Span.Size()/size)
	}
	p.cover(name, placed.Address, count*size, false)
	return nil
}
