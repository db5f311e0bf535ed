package capi

import (
	"encoding/binary"
	"math"
	"sync"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
)

// Garbage from each call would cost more than the rest of a small one.
var calls = sync.Pool{New: func() any { return new(routine.Call) }}

// routineBody runs a copy of blank, which has an entry's types.
func routineBody(blank *routine.Call, params []routine.Param) body {
	return func(l *Library, args []int) error {
		h, err := l.handle(args[0])
		if err != nil {
			return err
		}
		c := calls.Get().(*routine.Call)
		*c = *blank
		err = l.callRoutine(h.current(), c, params, args[1:])
		calls.Put(c)
		return err
	}
}

func (l *Library) callRoutine(m modes, c *routine.Call, params []routine.Param, args []int) error {
	for i := range params {
		setValue(c, &params[i], args[i])
	}
	if m.query != nil {
		return m.ask(c)
	}
	// Pointers come second: how much they point to depends on the values.
	// rocSOLVER has no pointer modes: its scalars come by value, and all else is on the device.
	solver := c.Routine.Solver
	onHost := m.pointerMode == hostMode && !solver
	var scattered [len(c.Operands)][][]byte
	for i := range params {
		switch p, pointer := &params[i], args[i]; {
		case p.Kind == routine.ScalarParam && solver:
			s := &c.Scalars[p.Index]
			s.OnDevice, s.Value = false, complex(math.Float64frombits(uint64(args[i])), 0)
		case pointer == 0:
		case p.Kind == routine.ScalarParam:
			s := &c.Scalars[p.Index]
			if stride := m.strideOf(p.Name); !onHost && c.Form != routine.Plain && stride != nil && *stride != 0 {
				s.PerBatch, s.Gap = true, *stride-1
			}
			l.bindScalar(s, pointer, onHost)
		case p.Kind == routine.OperandParam:
			scattered[p.Index] = l.bindOperand(c, p.Index, pointer, onHost)
		}
	}
	if g := m.stream.capturing(); g != nil {
		return g.add(m.Handle, work{run: func(h *engine.Handle) error { return h.Run(c) }})
	}
	err := m.Run(c)
	for i, members := range &scattered {
		for b, member := range members {
			copy(member, c.Operands[i].Host[b*len(member):])
		}
	}
	return err
}

// setValue takes an argument that is not a pointer, and leaves pointers null.
func setValue(c *routine.Call, p *routine.Param, arg int) {
	switch {
	case p.Kind == routine.ScalarParam:
		c.Scalars[p.Index].OnDevice = true
	case p.Kind == routine.OperandParam:
		c.Operands[p.Index].StepsBack = true
	case p.Kind == routine.TypeParam && (arg < 0 || arg > int(dtype.Invalid)):
		p.Set(c, 0) // a caller may not name the types that only Go has
	default:
		p.Set(c, arg)
	}
}

func (l *Library) bindScalar(s *routine.Scalar, pointer int, onHost bool) {
	size := s.Type.Size()
	if !onHost {
		if l.point(&s.Span, pointer); !s.PerBatch && s.Span.Size() > size {
			s.Span = s.Span.Slice(0, size, 1)
		}
	} else if data := l.hostInput(pointer, size); data != nil {
		s.OnDevice, s.Value = false, s.Type.Get(data)
	} else {
		s.Span = wrongForHostMode(pointer, size)
	}
}

func wrongForHostMode(pointer, size int) device.Span {
	return device.InvalidSpan(uint64(pointer), "the pointer mode is host, but "+notHost(pointer, size))
}

// bindOperand returns the members of a batched host operand, if they must be written back.
func (l *Library) bindOperand(c *routine.Call, i, pointer int, onHost bool) [][]byte {
	spec, o := &c.Routine.Operands[i], &c.Operands[i]
	switch {
	case !onHost || spec.IsArray():
		l.point(&o.Span, pointer)
	case spec.ByValue && c.Form != routine.Plain:
		// Only a shared flag of -2 is looked at, and callers pass device memory here too.
		if o.Host = l.host(pointer, o.Type.Size()); o.Host == nil {
			o.Host = []byte{}
		}
	case c.IsTable(i):
		if members := l.gather(c, i, pointer); spec.Access&routine.Write != 0 {
			return members
		}
	default:
		layout, size := c.Layout(i), o.Type.Size()
		if o.Host = l.host(pointer-layout.First*size, layout.Length*size); o.Host == nil {
			o.Span = wrongForHostMode(pointer, layout.Length*size)
		}
	}
	return nil
}

// gather packs the members of a host array of host pointers into operand i.
func (l *Library) gather(c *routine.Call, i, array int) (members [][]byte) {
	const pointerSize = 8
	o := &c.Operands[i]
	size, arraySize := c.Layout(i).Length*o.Type.Size(), min(max(c.Batch, 0), routine.MaxWork)*pointerSize
	pointers, packed := l.host(array, arraySize), []byte{}
	if pointers == nil {
		o.Span = wrongForHostMode(array, arraySize)
		return nil
	}
	for ; len(pointers) > 0; pointers = pointers[pointerSize:] {
		pointer := int(binary.NativeEndian.Uint64(pointers))
		member := l.host(pointer, size)
		if member == nil {
			o.Span = wrongForHostMode(pointer, size)
			return nil
		}
		members, packed = append(members, member), append(packed, member...)
	}
	o.Host = packed
	return members
}
