package core

import (
	"slices"
	"unsafe"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/overlap"
)

// placement is a call whose arguments have been found in memory.
type placement struct {
	Call
	layouts  [5]Layout
	operands [5]kernel.Operand
	scalars  [2]kernel.Scalar
	uses     []use
	areas    []area
	// room backs uses, areas and the job, so that a call allocates nothing.
	room struct {
		uses        [4]use
		areas       [4]area
		reduction   kernel.Reduction
		elementwise kernel.Elementwise
	}
}

// kernelType is the first operand's. A size query may not know it to be valid.
func (c *Call) kernelType() dtype.Type {
	if t := c.Operands[0].Type; slices.Contains(dtype.Elements, t) {
		return t
	}
	return dtype.F32
}

// lay works out the steps of the operands that the call uses. That is enough to size its workspace.
func (p *placement) lay() {
	c := &p.Call
	p.uses, p.areas = p.room.uses[:0], p.room.areas[:0]
	for i := range c.Routine.Operands {
		if c.Access(i) == 0 {
			continue
		}
		l, size := c.Layout(i), c.Operands[i].Type.Size()
		p.layouts[i] = l
		p.operands[i] = kernel.Operand{
			Table: c.IsTable(i), Offset: l.First * size,
			Steps: [3]int{l.Steps[0] * size, l.Steps[1] * size, l.Steps[2] * size},
		}
	}
}

// locate checks every argument's extent, and fills in the addresses of those on the device.
func (p *placement) locate(d *device) error {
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

func (p *placement) locateOperand(d *device, i int) error {
	spec, o, placed := &p.Routine.Operands[i], &p.Operands[i], &p.operands[i]
	size, needs := o.Type.Size(), p.layouts[i].Length
	a := area{
		name: spec.Name, written: p.Access(i)&Write != 0, isOperand: true,
		shape: overlap.Region{Start: placed.Offset, Size: size, Dims: p.layouts[i].Dims, Steps: placed.Steps},
	}
	var err error
	switch {
	case o.Host != nil:
		err = longEnough(spec.Name, len(o.Host)/size, needs)
		a.onHost = true
		a.shape.Start += int(uintptr(unsafe.Pointer(unsafe.SliceData(o.Host))))
	case placed.Table && o.Table != nil:
		err = p.locateTable(d, i)
		a.table, a.count, a.shape.Dims[2] = o.Table, p.Batch, 1
	case placed.Table:
		return p.locatePointers(d, i, a)
	default:
		placed.Base, err = p.claim(d, spec.Name, p.fromLowest(i), o.Type, needs)
		a.shape.Start += int(placed.Base)
	}
	p.areas = append(p.areas, a)
	return err
}

// fromLowest returns operand i's memory from its lowest address on.
func (p *placement) fromLowest(i int) Span {
	o, l := &p.Operands[i], &p.layouts[i]
	s := o.Span
	if !o.StepsBack || l.Steps[2] >= 0 || s.buffer == nil {
		return s
	}
	back := times(times(l.Dims[2]-1, -l.Steps[2]), o.Type.Size())
	if back > s.offset {
		return Span{invalid: because(InvalidSize, "stride %d steps back past the start of the allocation", o.Stride)}
	}
	return Span{buffer: s.buffer, offset: s.offset - back, size: s.size + back}
}

// claim checks that s is live, aligned and long enough, and returns its address.
func (p *placement) claim(d *device, name string, s Span, t dtype.Type, needs int) (uint64, error) {
	u, err := s.claim(name, d)
	if err != nil {
		return 0, err
	}
	if !aligned(s.Address(), t) {
		return 0, because(InvalidPointer, "%s is not aligned to %d bytes", name, t.Real().Size())
	}
	p.uses = append(p.uses, u)
	return s.Address(), longEnough(name, s.size/t.Size(), needs)
}

func aligned(address uint64, t dtype.Type) bool { return address%uint64(t.Real().Size()) == 0 }

func (p *placement) locateTable(d *device, i int) error {
	name, o := p.Routine.Operands[i].Name, &p.Operands[i]
	t, size := o.Table, o.Type.Size()
	u := use{name: name, buffer: t.pointers.buffer, table: t, count: p.Batch}
	if err := u.check(d); err != nil {
		return err
	}
	if t.Len() < p.Batch {
		return because(InvalidSize, "%s has %d members, and the batch count is %d", name, t.Len(), p.Batch)
	}
	if needs := p.layouts[i].Length; t.shortest[p.Batch-1]/size < needs {
		member := slices.IndexFunc(t.shortest, func(bytes int) bool { return bytes/size < needs })
		return because(longEnough(name, t.shortest[member]/size, needs), "member %d", member)
	}
	if !aligned(t.addressBits, o.Type) {
		return because(InvalidPointer, "a member of %s is not aligned to %d bytes", name, o.Type.Real().Size())
	}
	p.uses = append(p.uses, u)
	p.operands[i].Base, p.operands[i].MemberBits = t.pointers.Address(), t.addressBits
	return nil
}

// locatePointers takes a C caller's array. Only the array itself and the shape of a member can be checked.
func (p *placement) locatePointers(d *device, i int, member area) (err error) {
	o, placed := &p.Operands[i], &p.operands[i]
	if placed.Base, err = p.claim(d, member.name, o.Span, dtype.I64, p.Batch); err != nil {
		return err
	}
	if p.layouts[i].Length > d.info.MaxAllocation/o.Type.Size() {
		return because(InvalidSize, "each member of %s would be longer than the device's largest buffer", member.name)
	}
	member.shape.Dims[2] = 1
	if member.written && !member.distinct() {
		return overlapsItself(member.name)
	}
	placed.MemberBits = ^uint64(0)
	p.areas = append(p.areas, area{name: member.name, shape: overlap.Contiguous(int(placed.Base), 8*p.Batch)})
	return nil
}

func (p *placement) locateScalar(d *device, i int) (err error) {
	name, s, placed := p.Routine.Scalars[i], &p.Scalars[i], &p.scalars[i]
	placed.Value, placed.Narrow = s.Value, s.Type.Size() < p.kernelType().Compute().Size()
	if !s.OnDevice {
		return nil
	}
	size, count := s.Type.Size(), 1
	if s.PerBatch && p.Batch > 1 {
		placed.Step, count = size, p.Batch
	}
	if placed.Address, err = p.claim(d, name, s.Span, s.Type, count); err != nil {
		return err
	}
	if !s.PerBatch && s.Span.size != size {
		return because(InvalidSize, "%s has %d elements: pass one, or mark it PerBatch", name, s.Span.size/size)
	}
	p.areas = append(p.areas, area{name: name, shape: overlap.Contiguous(int(placed.Address), count*size)})
	return nil
}
