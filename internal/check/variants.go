package check

import (
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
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

// OfOneShape has cases of the routines on triangles and bands that get a pipeline for their shape once they are large.
// Each takes a compilation, so unless every one is asked for, a routine has one type and orientation, and those take turns.
func OfOneShape(every bool) (cases []harness.Case) {
	choose, turn := fixedChooser(), 0
	for _, r := range routine.All {
		small := r.Trial.Set == "level2" && !r.Operands[len(r.Operands)-1].IsSquare() || r.Trial.Set == "level3"
		if !small {
			continue
		}
		shapes := []shape{{8, 8, 8, 70}, {13, 3, 2, 70}, {5, 5, 5, 130}, {32, 4, 4, 20}}
		if !r.Fast {
			shapes = append(shapes, shape{61, 1, 20, 9}, shape{1, 1, 0, 1100})
		}
		if !r.Fast && !r.Solves && (r.Has(routine.K) || r.Has(routine.KL)) {
			shapes = []shape{{700, 9, 3, 3}, {13, 3, 2, 70}, {300, 1, 17, 2}, {100, 1, 5, 9}}
		}
		turn++
		for i, signature := range r.Signatures {
			turned := harness.NewCase(signature, routine.Plain, routine.Ints{}).Orientations()
			for j, family := range turned {
				if every && !repeats(signature) || i == turn%len(r.Signatures) && j == 5*turn%len(turned) {
					c := shapes[(turn+i+j)%len(shapes)].of(family, routine.Forms[1+choose(2)])
					c.Vary(choose, choose(2) == 0)
					c.Data, c.Portable, c.Tile = harness.Mixed, false, 0
					cases = append(cases, c)
				}
			}
		}
	}
	return cases
}

// diagonalBlocks gives a triangular matrix several of those. Over its types, a routine meets every orientation, and trmm both in place and not.
func diagonalBlocks(family harness.Case) (cases []harness.Case) {
	r, turned := family.Routine, family.Orientations()
	if !r.Has(routine.Diag) || !r.Solves && !r.Fast || shapesOf(r) != &squareShapes || family.IsEx() {
		return nil
	}
	for i := slices.Index(r.Signatures, family.Signature); i < len(turned); i += len(r.Signatures) {
		c := shape{290, 2, 280, 1}.of(turned[i], routine.Forms[i%len(routine.Forms)])
		if r == routine.Trmm && len(cases)%2 == 1 {
			c.InPlace = "B"
		}
		cases = append(cases, c)
	}
	return cases
}

// longTriangles have partial sums, folded once and twice, which an imaginary alpha turns into the real parts.
func longTriangles(family harness.Case) (cases []harness.Case) {
	if r := family.Routine; !r.Fast || r.Solver || !r.Has(routine.Uplo) || !r.Has(routine.K) || family.Type() != dtype.C64 {
		return nil
	}
	for _, k := range []int{600, 17000} {
		c := shape{2, 2, k, 2}.of(family, routine.StridedBatched)
		if c.Data = harness.RandInt; c.Signature.Scalars[0].IsComplex() {
			c.SetScalar(0, 1i, harness.Host)
		}
		cases = append(cases, c)
	}
	return cases
}

// choleskyPanels has a case of an order that goes by those, with a ragged end. Unless it is for the digest, it has the other triangle and fails.
func choleskyPanels(family harness.Case, digested bool) []harness.Case {
	if family.Routine != routine.Potrf {
		return nil
	}
	if family.Uplo = routine.Upper; digested {
		c := shape{515, 1, 1, 1}.of(family, routine.Plain)
		c.Portable = true
		return []harness.Case{c}
	}
	family.Uplo = routine.Lower
	c := shape{515, 1, 1, 2}.of(family, routine.Batched)
	c.Data = harness.Zeros
	return []harness.Case{c}
}
