package device

import "github.com/vkblas/vkblas/internal/overlap"

// Area is the memory that one argument covers.
type Area struct {
	// With a Table, Shape is relative to each of its first Count members.
	Shape overlap.Region
	Table *Table
	Count int
}

// Distinct reports whether no two of the area's elements share a byte.
func (a *Area) Distinct() bool {
	if !overlap.Distinct(&a.Shape) {
		return false
	}
	if low, high := a.Shape.Bounds(); a.Table == nil || high-low <= a.Table.gap {
		return true
	}
	return a.prove(proof{shape: a.Shape}, a.Table.Len(), func(count int) bool { return overlap.AllDistinct(a.regions(count)) })
}

// prove first asks about the most members that a call could use, since that answer serves every batch count.
func (a *Area) prove(question proof, most int, holds func(count int) bool) bool {
	proved := func(count int) bool {
		question.count = count
		return a.Table.remember(question, func() bool { return holds(count) })
	}
	return proved(most) || proved(a.Count)
}

// Disjoint reports whether a, which is distinct, misses b. With sameShape, a member may also be exactly b's.
func (a *Area) Disjoint(b *Area, sameShape bool) bool {
	aLow, aHigh := a.bounds()
	bLow, bHigh := b.bounds()
	switch {
	case aHigh <= bLow || bHigh <= aLow || sameShape && a.Table == b.Table:
		return true
	case a.Table == nil && b.Table == nil:
		return overlap.Disjoint(&a.Shape, &b.Shape)
	case a.Table == nil:
		return b.Disjoint(a, false)
	}
	const fewRuns = 8
	question, most := proof{shape: a.Shape, otherShape: b.Shape, inPlace: sameShape}, a.Table.Len()
	if b.Table != nil {
		question.otherTable, most = b.Table.membership, min(most, b.Table.Len())
	} else if near := a.Table.sorted.Near(&a.Shape, &b.Shape); len(near) <= fewRuns && overlap.AllDisjoint(near.Place(a.Shape), b.regions(1)) {
		return true
	}
	return a.prove(question, most, func(count int) bool {
		if sameShape && b.Table != nil {
			return overlap.AllDisjoint(a.regions(count), b.regionsApartFrom(a, count))
		}
		return overlap.AllDisjoint(a.regions(count), b.regions(count))
	})
}

func (a *Area) bounds() (low, high int) {
	low, high = a.Shape.Bounds()
	if a.Table == nil {
		return low, high
	}
	return low + a.Table.low, high + a.Table.high
}

func (a *Area) regions(count int) []overlap.Region {
	if a.Table == nil {
		return []overlap.Region{a.Shape}
	}
	return a.Table.members(count).Place(a.Shape)
}

// regionsApartFrom leaves out the members that are worked on in place.
func (a *Area) regionsApartFrom(other *Area, count int) []overlap.Region {
	var apart []int
	for i, address := range a.Table.addresses[:count] {
		if address != other.Table.addresses[i] {
			apart = append(apart, address)
		}
	}
	return overlap.NewMembers(apart).Place(a.Shape)
}
