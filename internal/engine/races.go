package engine

import (
	"slices"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/overlap"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

// area is the memory that one argument covers.
type area struct {
	device.Area
	name            string
	written, onHost bool
	// operand is nil for a scalar, a pointer array and the workspace.
	operand *routine.OperandSpec
	// index is the operand's.
	index int
}

func (p *placement) cover(name string, address uint64, size int, written bool) {
	p.areas = append(p.areas, area{name: name, written: written, Area: device.Area{Shape: overlap.Contiguous(int(address), size)}})
}

// checkRaces refuses a call unless its result is proved not to depend on the order in which the device works.
func (p *placement) checkRaces() error {
	for i := range p.areas {
		a := &p.areas[i]
		if !a.written {
			continue
		}
		written := p.withoutRepeats(*a)
		if !written.Distinct() {
			return overlapsItself(a.name)
		}
		for j := range p.areas {
			b := &p.areas[j]
			if j == i || j < i && b.written || a.onHost != b.onHost || !b.written && p.writesLast(a) {
				continue
			}
			inPlace := written.Shape == a.Shape && a.Shape == b.Shape && (a.mayBe(b) || b.mayBe(a))
			if !written.Disjoint(&b.Area, inPlace) && !storedApart(p.partOf(a, written), p.partOf(b, b.Area), new(mostParts)) {
				return status.Because(status.ErrOverlap, "%s is written, and may share memory with %s", a.name, b.name)
			}
		}
	}
	return nil
}

func overlapsItself(name string) error {
	return status.Because(status.ErrOverlap, "%s is written, and its elements or batches may share memory", name)
}

func (a *area) mayBe(b *area) bool {
	return a.operand != nil && b.operand != nil && slices.Contains(a.operand.Over, b.name)
}

// writesLast reports an operand of one element in a call with one result, which is stored after all has been read.
func (p *placement) writesLast(a *area) bool {
	// A product may store its sum on the way, a solver its steps, and a selection an element that others have yet to read.
	if a.operand == nil || p.Batch != 1 || p.Routine.Product || p.Routine.Solver || p.Routine.Selects {
		return false
	}
	for i := range p.Routine.Operands {
		if p.Access(i)&routine.Write != 0 && p.layouts[i].Dims != [3]int{1, 1, 1} {
			return false
		}
	}
	return true
}

// repeats reports the dimensions along which the call only overwrites its outputs again and again. Along a
// vector BLAS says that the last element stays. Batches have no order, so there all must write the same.
func (p *placement) repeats() (along, batches bool) {
	along = p.Dims()[0] > 1 && !p.Routine.HasMatrix && !p.Routine.Selects
	batches = p.Batch > 1 && p.Form == routine.StridedBatched && !p.Scalars[0].PerBatch && !p.Scalars[1].PerBatch
	for i := 0; i < len(p.Routine.Operands) && (along || batches); i++ {
		access, steps := p.Access(i), &p.layouts[i].Steps
		along = along && (access&routine.Write == 0 || access == routine.Write && p.Routine.Operands[i].Kind == routine.Vector && steps[0] == 0)
		batches = batches && access != routine.Read|routine.Write && steps[2] == 0 && p.Operands[i].Host == nil
	}
	return along, batches
}

// withoutRepeats is what is left of an output once dropRepeats has done its work.
func (p *placement) withoutRepeats(a area) device.Area {
	along, batches := p.repeats()
	if along && a.operand != nil {
		a.Shape.Dims[0] = 1
	}
	if batches {
		a.Shape.Dims[2] = 1
	}
	return a.Area
}

// dropRepeats cuts the call down to the work whose results stay.
func (p *placement) dropRepeats() {
	along, batches := p.repeats()
	if along {
		for i := range p.At {
			p.At[i].Offset += (p.N - 1) * p.At[i].Steps[0]
			p.At[i].Steps[0] = 0
		}
		p.N = 1
	}
	if batches {
		p.Batch = 1
	}
}
