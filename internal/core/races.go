package core

import "github.com/vkblas/vkblas/internal/overlap"

// area is the memory that one argument covers.
type area struct {
	name                       string
	written, onHost, isOperand bool
	// With a table, shape is relative to each of its first count members.
	shape overlap.Region
	table *Table
	count int
}

// checkRaces refuses a call unless all that it writes is proved to be touched in no other way.
func (p *placement) checkRaces() error {
	for i := range p.areas {
		a := &p.areas[i]
		if !a.written {
			continue
		}
		if !a.distinct() {
			return overlapsItself(a.name)
		}
		for j := range p.areas {
			b := &p.areas[j]
			if j == i || j < i && b.written || a.onHost != b.onHost {
				continue
			}
			inPlace := p.Routine.InPlace && a.isOperand && b.isOperand && a.shape == b.shape
			if !a.disjoint(b, inPlace) {
				return because(ErrOverlap, "%s is written, and may share memory with %s", a.name, b.name)
			}
		}
	}
	return nil
}

func overlapsItself(name string) error {
	return because(ErrOverlap, "%s is written, and its elements or batches may share memory", name)
}

func (a *area) distinct() bool {
	if !overlap.Distinct(&a.shape) {
		return false
	}
	if low, high := a.shape.Bounds(); a.table == nil || high-low <= a.table.gap {
		return true
	}
	return a.prove(proof{shape: a.shape}, a.table.Len(), func(count int) bool { return overlap.AllDistinct(a.regions(count)) })
}

// prove first asks about the most members that a call could use, since that answer serves every batch count.
func (a *area) prove(question proof, most int, holds func(count int) bool) bool {
	for _, question.count = range [...]int{most, a.count} {
		if a.table.remember(question, func() bool { return holds(question.count) }) {
			return true
		}
	}
	return false
}

// disjoint reports whether a, which is distinct, misses b. With sameShape, a member may also be exactly b's.
func (a *area) disjoint(b *area, sameShape bool) bool {
	aLow, aHigh := a.bounds()
	bLow, bHigh := b.bounds()
	switch {
	case aHigh <= bLow || bHigh <= aLow || sameShape && a.table == b.table:
		return true
	case a.table == nil && b.table == nil:
		return overlap.Disjoint(&a.shape, &b.shape)
	case a.table == nil:
		return b.disjoint(a, false)
	}
	const fewRuns = 8
	question, most := proof{shape: a.shape, otherShape: b.shape, inPlace: sameShape}, a.table.Len()
	if b.table != nil {
		question.otherTable, most = b.table.membership, min(most, b.table.Len())
	} else if near := a.table.sorted.Near(&a.shape, &b.shape); len(near) <= fewRuns && overlap.AllDisjoint(near.Place(a.shape), b.regions(1)) {
		return true
	}
	return a.prove(question, most, func(count int) bool {
		if sameShape && b.table != nil {
			return overlap.AllDisjoint(a.regions(count), b.regionsApartFrom(a, count))
		}
		return overlap.AllDisjoint(a.regions(count), b.regions(count))
	})
}

func (a *area) bounds() (low, high int) {
	low, high = a.shape.Bounds()
	if a.table == nil {
		return low, high
	}
	return low + a.table.low, high + a.table.high
}

func (a *area) regions(count int) []overlap.Region {
	if a.table == nil {
		return []overlap.Region{a.shape}
	}
	return a.table.members(count).Place(a.shape)
}

// regionsApartFrom leaves out the members that are worked on in place.
func (a *area) regionsApartFrom(other *area, count int) []overlap.Region {
	var apart []int
	for i, address := range a.table.addresses[:count] {
		if address != other.table.addresses[i] {
			apart = append(apart, address)
		}
	}
	return overlap.NewMembers(apart).Place(a.shape)
}
