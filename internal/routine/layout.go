package routine

import (
	"github.com/vkblas/vkblas/internal/device"
)

func clamp(step int) int { return min(max(step, -device.MaxLength), device.MaxLength) }

func abs(n int) int { return max(n, -n) }

// Layout places an operand's elements. Element (i, j) of batch b is at First +
// i·Steps[0] + j·Steps[1] + b·Steps[2], counted in elements from the lowest one:
// of the whole operand, or in the batched form of each member.
type Layout struct {
	Dims, Steps [3]int
	First       int
	// Length is how many elements that spans. It saturates far above any memory's size.
	Length int
}

// Layout describes operand i. Sizes below 1 give an empty layout.
func (c *Call) Layout(i int) Layout {
	spec, o := &c.Routine.Operands[i], &c.Operands[i]
	rows, cols := spec.Shape(&c.Ints)
	l := Layout{Dims: [3]int{rows, cols, c.batch()}, Steps: [3]int{1}}
	if min(rows, cols, l.Dims[2]) <= 0 || spec.Stored != 0 && spec.Rows.Of(&c.Ints) <= 0 {
		return Layout{}
	}
	unused := 0
	if spec.Stored&banded != 0 {
		unused = c.trimBand(i, &l)
	}
	switch spec.Kind {
	case Vector:
		l.Steps[0] = clamp(o.Inc)
	case Matrix:
		l.Steps[0], l.Steps[1] = clamp(1+o.RowGap), clamp(o.Inc)
	case List, Packed, Result, Values:
	}
	switch {
	case spec.Kind == Result || c.Form == Batched && o.Host != nil:
		l.Steps[2] = rows
	case c.HasStride(i):
		l.Steps[2] = clamp(o.Stride)
	}
	l.Length = 1
	for d, dim := range l.Dims {
		if dim == 1 {
			l.Steps[d] = 0
		}
		reach := device.Times(dim-1, abs(l.Steps[d]))
		l.Length = device.Plus(l.Length, reach)
		if l.Steps[d] < 0 {
			l.First = device.Plus(l.First, reach)
		}
	}
	if l.Length < device.MaxLength {
		l.Length -= unused
	}
	return l
}

// IsTable reports whether operand i is an array of pointers.
func (c *Call) IsTable(i int) bool {
	return c.Form == Batched && c.Routine.Operands[i].Kind != Result && c.Operands[i].Host == nil && !c.HasStride(i)
}

// HasStride reports whether operand i's batches lie a stride apart.
func (c *Call) HasStride(i int) bool {
	return c.Routine.Operands[i].HasStride(c.Form) && (c.Form != Batched || !c.ListTables)
}

// HasStride reports whether the operand has one in that form.
func (s *OperandSpec) HasStride(form Form) bool {
	return form == StridedBatched && s.Kind != Result || form == Batched && s.Kind == List
}
