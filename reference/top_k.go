package reference

import (
	"cmp"
	"slices"
)

// Order says which end of a vector's range [TopK] takes.
type Order int

// The orders.
const (
	Largest Order = iota
	Smallest
)

// TopK sets values to the k largest or smallest elements of x, the most extreme first, and indices to their places, counting from 1.
// Ties go to the lower index, and NaNs come last.
func TopK[T Real](order Order, n, k int, x []T, incx int, values []T, incvalues int, indices []int, incindices int) {
	sign, best := []T{Largest: 1, Smallest: -1}[order], []int{}
	for i := range n {
		// To Less, a NaN is the least of all.
		rank := len(best)
		for rank > 0 && cmp.Less(sign*x[at(best[rank-1], n, incx)], sign*x[at(i, n, incx)]) {
			rank--
		}
		best = slices.Insert(best, rank, i)[:min(len(best)+1, k)]
	}
	for rank, i := range best {
		values[at(rank, k, incvalues)], indices[at(rank, k, incindices)] = x[at(i, n, incx)], i+1
	}
}
