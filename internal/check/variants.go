package check

import (
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
)

// This file holds the cases for the kernel variants that the other lists reach only by chance, or not at all.

// transposedTiles nearly fills each of the tiles in which geam turns a matrix round, with one input and with two.
func transposedTiles(family harness.Case) (cases []harness.Case) {
	if !family.Routine.Has(routine.TransB) || family.Routine.Has(routine.K) {
		return nil
	}
	for _, side := range []int{16, 32, 64} {
		family.TransA, family.M, family.N, family.Batch = routine.Trans, side-1, side-2, 3
		both := harness.NewCase(family.Signature, routine.StridedBatched, family.Ints)
		one := both
		one.SetScalar(1, 0, harness.Host)
		cases = append(cases, both, one)
	}
	return cases
}

// repeatedInputs gives each input of an elementwise routine an increment of 0, beside operands that are packed.
func repeatedInputs(family harness.Case) (cases []harness.Case) {
	r := family.Routine
	for i, spec := range r.Operands {
		if spec.Kind == routine.Vector && spec.Access == routine.Read && !r.PositiveInc && !r.NonzeroInc && !r.HasKind(routine.Result) {
			c := sized(family, routine.Batched, size{3, 2, 2}, 0)
			c.Operands[i].Inc = 0
			cases = append(cases, c)
		}
	}
	return cases
}

// longSearches take a second pass, with either room for candidates, and with and without whole packets.
func longSearches(family harness.Case) (cases []harness.Case) {
	if !family.Routine.Has(routine.Winners) {
		return nil
	}
	for i, k := range []int{8, 7, 304, 301} {
		family.N, family.K, family.Batch = 1<<14+504-i%2, k, 2
		c := harness.NewCase(family.Signature, routine.Forms[1+i/2], family.Ints)
		c.Data, c.Index64 = []harness.Kind{harness.HPL, harness.Ties}[i%2], i%3 == 0
		cases = append(cases, c)
	}
	return cases
}

// rareProducts fold their sums twice, and take each tile of a type that matrix units serve to them in each layout, and past them.
func rareProducts(family harness.Case) (cases []harness.Case) {
	if !family.Routine.Fast || !family.IsEx() || !family.Routine.Has(routine.TransB) || repeats(family.Signature) {
		return nil
	}
	add := func(s shape, tile int) {
		c := s.of(family, routine.StridedBatched)
		c.Tile = tile
		cases = append(cases, c)
	}
	add(shape{1, 2, 17000, 2}, 0)
	// The kernels are the same for a 16-bit output.
	if t := family.Type(); t == t.Compute() || family.Signature.Operands[2] != t.Compute() {
		return cases
	}
	const mostMatrixTiles = 4
	for tile := 1; tile <= mostTiles; tile++ {
		add(shape{31, 9, 32, 1}, tile)
	}
	for tile := 1; tile <= mostMatrixTiles; tile++ {
		for layout := range 4 {
			family.TransA, family.TransB = routine.NoTrans+layout%2, routine.NoTrans+layout/2
			add(shape{16, 16, 80, 1}, tile)
		}
	}
	return cases
}
