package overlap

import (
	"cmp"
	"slices"
)

// Members is a set of start addresses, sorted and cut into evenly spaced runs.
type Members []run

type run struct{ start, count, step int }

// NewMembers sorts a copy of addresses.
func NewMembers(addresses []int) Members {
	sorted := slices.Clone(addresses)
	slices.Sort(sorted)
	var runs Members
	for len(sorted) > 0 {
		r := run{start: sorted[0], count: 1}
		// Any two addresses are evenly spaced; joining them would only blur the bounds.
		if len(sorted) > 2 && sorted[2]-sorted[1] == sorted[1]-sorted[0] {
			r.step = sorted[1] - sorted[0]
			for r.count < len(sorted) && sorted[r.count]-sorted[r.count-1] == r.step {
				r.count++
			}
		}
		runs, sorted = append(runs, r), sorted[r.count:]
	}
	return runs
}

// Place returns the regions of a batch whose every member has the given shape.
// The shape starts relative to a member's address, and leaves its last dimension unused.
func (m Members) Place(shape Region) []Region {
	regions := make([]Region, len(m))
	for i, r := range m {
		regions[i] = shape
		regions[i].Start += r.start
		regions[i].Dims[2], regions[i].Steps[2] = r.count, r.step
	}
	return regions
}

// AllDistinct reports whether the elements of all the regions are proved to share no byte.
func AllDistinct(regions []Region) bool {
	for i := range regions {
		if !Distinct(&regions[i]) {
			return false
		}
	}
	return sweep(false, regions)
}

// AllDisjoint reports whether every region of a is proved disjoint from every region of b.
func AllDisjoint(a, b []Region) bool { return sweep(true, a, b) }

// sweep tests the pairs whose bounds meet: those from different sides, or all of one side.
func sweep(across bool, sides ...[]Region) bool {
	type entry struct {
		low, high, side int
		region          *Region
	}
	var entries []entry
	for side, regions := range sides {
		for i := range regions {
			low, high := regions[i].Bounds()
			entries = append(entries, entry{low, high, side, &regions[i]})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.low, b.low) })

	pairBudget := 1<<21 + 16*len(entries)
	var open [2][]entry
	for _, e := range entries {
		other := e.side
		if across {
			other = 1 - e.side
		}
		open[other] = slices.DeleteFunc(open[other], func(o entry) bool { return o.high <= e.low })
		for _, o := range open[other] {
			if pairBudget--; pairBudget < 0 || !Disjoint(o.region, e.region) {
				return false
			}
		}
		open[e.side] = append(open[e.side], e)
	}
	return true
}
