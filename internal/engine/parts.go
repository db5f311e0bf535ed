package engine

import (
	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/routine"
)

// mostParts bounds the search for a proof that a triangle or a band misses another operand, where its whole array does not.
const mostParts = 512

// part is some columns of an area, in the least box that holds what they store.
type part struct {
	device.Area
	// whole is the box of all columns. shape is nil for an area that fills its box, which then stays whole.
	whole      *device.Area
	shape      *kernel.Shape
	first, end int
}

func (p *placement) partOf(a *area, box device.Area) part {
	if a.operand == nil || a.operand.Stored == 0 || a.operand.Kind == routine.Packed {
		return part{Area: box}
	}
	return part{whole: &box, shape: new(p.Stored(a.index))}.columns(0, box.Shape.Dims[1])
}

func (p part) columns(first, end int) part {
	leading := p.whole.Shape.Steps[1] / p.whole.Shape.Size
	low, high := p.whole.Shape.Dims[0], 0
	for _, j := range [...]int{first, end - 1} {
		from, to := p.shape.Column(j)
		low, high = min(low, p.shape.Offset(from, j)-j*leading), max(high, p.shape.Offset(to, j)-j*leading)
	}
	p.Area, p.first, p.end = *p.whole, first, end
	p.Shape.Start += (low + first*leading) * p.Shape.Size
	p.Shape.Dims[0], p.Shape.Dims[1] = high-low, end-first
	return p
}

// storedApart halves the wider of two parts until their boxes miss each other, or the budget is spent.
func storedApart(a, b part, budget *int) bool {
	if *budget--; a.Disjoint(&b.Area, false) {
		return true
	}
	if b.end-b.first > a.end-a.first {
		a, b = b, a
	}
	middle := (a.first + a.end) / 2
	return *budget > 0 && middle > a.first && storedApart(a.columns(a.first, middle), b, budget) && storedApart(a.columns(middle, a.end), b, budget)
}
