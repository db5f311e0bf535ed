package overlap

import (
	"math"
	"slices"
	"sort"
)

// Members is a set of start addresses, sorted and cut into evenly spaced runs.
type Members []run

type run struct{ start, count, step int }

// NewMembers leaves the addresses as they are.
func NewMembers(addresses []int) Members {
	sorted := addresses
	if !slices.IsSorted(addresses) {
		sorted = slices.Clone(addresses)
		slices.Sort(sorted)
	}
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

// Extent gives the first and the last of the addresses, and the least distance between any two.
func (m Members) Extent() (low, high, gap int) {
	gap = math.MaxInt
	for i, r := range m {
		if i == 0 {
			low = r.start
		} else {
			gap = min(gap, r.start-high)
		}
		if high = r.start + (r.count-1)*r.step; r.count > 1 {
			gap = min(gap, r.step)
		}
	}
	return low, high, gap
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

// Near returns the runs that can reach the bytes of other, where each member has the given shape.
func (m Members) Near(shape, other *Region) Members {
	before, after := shape.Bounds()
	low, high := other.Bounds()
	from := sort.Search(len(m), func(i int) bool { return m[i].start+(m[i].count-1)*m[i].step+after > low })
	to := sort.Search(len(m), func(i int) bool { return m[i].start+before >= high })
	return m[from:max(from, to)]
}
