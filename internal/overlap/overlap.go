// Package overlap proves that strided regions of memory share no byte.
//
// Two regions meet if some choice of indices gives two elements within reach
// of each other: a small bounded Diophantine problem. The search for a solution
// has a budget, and a search that runs out proves nothing.
package overlap

import (
	"cmp"
	"slices"
)

// Region is the elements of Size bytes at Start + Σ i[d]·Steps[d], for every
// 0 ≤ i[d] < Dims[d]. It has at least one, and its span is far below 2^62.
type Region struct {
	Start       int
	Size        int
	Dims, Steps [3]int
}

// Contiguous is the region of size bytes at start.
func Contiguous(start, size int) Region {
	return Region{Start: start, Size: size, Dims: [3]int{1, 1, 1}}
}

// Bounds returns the first byte and the one past the last.
func (r *Region) Bounds() (low, high int) {
	low, high = r.Start, r.Start+r.Size
	for d, step := range r.Steps {
		reach := (r.Dims[d] - 1) * step
		low, high = low+min(reach, 0), high+max(reach, 0)
	}
	return low, high
}

// Disjoint reports whether a and b are proved to share no byte.
func Disjoint(a, b *Region) bool {
	aLow, aHigh := a.Bounds()
	bLow, bHigh := b.Bounds()
	if aHigh <= bLow || bHigh <= aLow {
		return true
	}
	terms := make([]term, 0, 6)
	for d := range 3 {
		terms = append(terms, term{a.Steps[d], 0, a.Dims[d] - 1}, term{-b.Steps[d], 0, b.Dims[d] - 1})
	}
	distance := b.Start - a.Start
	return !solvable(terms, distance-a.Size+1, distance+b.Size-1)
}

// Distinct reports whether the elements of r are proved to share no byte with each other.
func Distinct(r *Region) bool {
	// Two different elements differ first in some dimension, upwards without loss of generality.
	for first := range 3 {
		if r.Dims[first] == 1 {
			continue
		}
		terms := append(make([]term, 0, 3), term{r.Steps[first], 1, r.Dims[first] - 1})
		for d := first + 1; d < 3; d++ {
			terms = append(terms, term{r.Steps[d], 1 - r.Dims[d], r.Dims[d] - 1})
		}
		if solvable(terms, 1-r.Size, r.Size-1) {
			return false
		}
	}
	return true
}

// term is step·i, for any from ≤ i ≤ to.
type term struct{ step, from, to int }

// Nested layouts, the usual ones, need a handful of steps.
const searchBudget = 1 << 12

// solvable reports whether the terms can sum to a value within [low, high], or may.
func solvable(terms []term, low, high int) bool {
	// Bring each term to a positive step and a range from 0, and join those of equal step.
	simple := terms[:0]
	for _, t := range terms {
		if t.step < 0 {
			t = term{-t.step, -t.to, -t.from}
		}
		low, high = low-t.step*t.from, high-t.step*t.from
		if t.step == 0 || t.from == t.to {
			continue
		}
		if same := slices.IndexFunc(simple, func(u term) bool { return u.step == t.step }); same >= 0 {
			simple[same].to += t.to - t.from
		} else {
			simple = append(simple, term{t.step, 0, t.to - t.from})
		}
	}
	slices.SortFunc(simple, func(a, b term) int { return cmp.Compare(b.step, a.step) })
	budget := searchBudget
	return search(simple, low, high, &budget)
}

func search(terms []term, low, high int, budget *int) bool {
	if len(terms) == 0 {
		return low <= 0 && 0 <= high
	}
	first, divisor, rest := terms[0], terms[0].step, 0
	for _, t := range terms[1:] {
		divisor, rest = gcd(divisor, t.step), rest+t.step*t.to
	}
	if high < 0 || high/divisor*divisor < low {
		return false
	}
	from := (max(low-rest, 0) + first.step - 1) / first.step
	for i := from; i <= min(first.to, high/first.step); i++ {
		if *budget--; *budget < 0 || search(terms[1:], low-i*first.step, high-i*first.step, budget) {
			return true
		}
	}
	return false
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
