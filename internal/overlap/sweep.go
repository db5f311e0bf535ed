package overlap

import (
	"cmp"
	"slices"
)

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

// entry is a region in one of the bands that it touches.
type entry struct {
	band, low, high, side int
	region                *Region
}

// sweep tests the pairs whose bounds meet in a band: those from different sides, or all of one side.
func sweep(across bool, sides ...[]Region) bool {
	pairBudget := 1 << 21
	for _, regions := range sides {
		for i := range regions {
			pairBudget += 16 * regions[i].Dims[2]
		}
	}
	var open [2][]entry
	for _, e := range banded(sides) {
		other := e.side
		if across {
			other = 1 - e.side
		}
		open[other] = slices.DeleteFunc(open[other], func(o entry) bool { return o.band != e.band || o.high <= e.low })
		for _, o := range open[other] {
			if pairBudget--; pairBudget < 0 || !Disjoint(o.region, e.region) {
				return false
			}
		}
		open[e.side] = append(open[e.side], e)
	}
	return true
}

// banded views memory as a matrix, and sorts the regions into bands of its rows. Any column
// length would be right; the regions' own keeps the rows and tiles of one matrix apart.
func banded(sides [][]Region) (entries []entry) {
	column, heights, count := 0, 0, 0
	for _, regions := range sides {
		if len(regions) > 0 {
			r := &regions[0]
			column = gcd(column, max(abs(r.Steps[0])*min(r.Dims[0]-1, 1), abs(r.Steps[1])*min(r.Dims[1]-1, 1)))
		}
	}
	column = max(column, 1)
	for _, regions := range sides {
		for i := range regions {
			_, height := regions[i].rows(column)
			heights, count = heights+height, count+1
		}
	}
	// With bands of the mean height, a region lies in three on average at most.
	bandHeight := max(heights/max(count, 1), 1)
	bands := (column-1)/bandHeight + 1
	for side, regions := range sides {
		for i := range regions {
			low, high := regions[i].Bounds()
			top, height := regions[i].rows(column)
			bottom := top + height - 1
			first, last := top/bandHeight, bottom%column/bandHeight+bottom/column*bands
			for band := first; band <= min(last, first+bands-1); band++ {
				entries = append(entries, entry{band % bands, low, high, side, &regions[i]})
			}
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.band, b.band), cmp.Compare(a.low, b.low)) })
	return entries
}

// rows bounds the addresses of r modulo column. They may wrap around.
func (r *Region) rows(column int) (top, height int) {
	folded := *r
	for d := range folded.Steps {
		folded.Steps[d] %= column
	}
	low, high := folded.Bounds()
	return (low%column + column) % column, min(high-low, column)
}

func abs(n int) int { return max(n, -n) }
