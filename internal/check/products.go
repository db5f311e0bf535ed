package check

import (
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
)

// This file holds the cases of the routines that are judged as products, whose edges are those of tiles and not of packets.

// In a shape, m is the order of a square matrix, and k also gives the width of a band.
type shape struct{ m, n, k, batch int }

func (s shape) of(family harness.Case, form routine.Form) harness.Case {
	family.M, family.N, family.K, family.KL, family.KU, family.Batch = s.m, s.n, s.k, s.k, (s.k+1)/2, s.batch
	switch r := family.Routine; {
	case !r.Has(routine.M):
		family.N = s.m
	case r.Has(routine.Side) && family.Side == routine.Right:
		family.M, family.N = s.n, s.m
	case r.Has(routine.KL):
		family.N += s.m
	}
	return harness.NewCase(family.Signature, form, family.Ints)
}

// productLists are a routine's shapes for each purpose.
type productLists struct{ quick, digested, edges, large []shape }

var (
	// The first quick shape takes the small kernel, and the second the tiled one and a fold.
	gemmShapes = productLists{
		quick:    []shape{{7, 5, 9, 8}, {33, 3, 520, 8}},
		digested: []shape{{7, 5, 9, 8}, {4, 4, 4, 8}, {33, 3, 520, 8}, {2, 130, 5, 8}, {1, 2, 17000, 8}},
		edges: []shape{
			{1, 1, 1, 300}, {2, 2, 2, 130}, {3, 5, 7, 40}, {4, 4, 4, 70}, {8, 8, 8, 19}, {16, 16, 16, 5}, {17, 15, 31, 3}, {32, 32, 32, 2},
			{1, 129, 3, 2}, {130, 2, 33, 2}, {33, 31, 129, 1}, {3, 2, 1030, 3}, {5, 3, 0, 3},
		},
		large: []shape{
			{1, 2, 3, manyBatches}, {32, 32, 32, 100}, {1025, 1023, 130, 1}, {512, 512, 512, 2}, {40000, 3, 17, 1}, {3, 40000, 17, 1},
			{16, 16, 300000, 1}, {1030, 520, 4200, 1},
		},
	}
	// A routine whose output is a square matrix keeps it small, since each element takes the CPU microseconds.
	updateShapes = productLists{
		quick:    []shape{{7, 5, 9, 8}},
		digested: []shape{{7, 5, 9, 8}, {18, 3, 2, 8}},
		edges:    []shape{{1, 1, 1, 200}, {2, 3, 3, 30}, {8, 8, 8, 9}, {13, 2, 0, 3}, {33, 3, 35, 2}, {70, 1, 5, 1}, {131, 1, 2, 1}},
		large:    []shape{{2, 1, 2, manyBatches}, {1100, 1, 130, 2}, {9, 1, 5000, 2}},
	}
	// One whose input is square has tiles of 128, and diagonal blocks of 256 at most.
	squareShapes = productLists{
		quick:    []shape{{7, 2, 2, 8}, {70, 1, 66, 8}},
		digested: []shape{{7, 5, 2, 8}, {70, 2, 66, 8}, {270, 1, 3, 8}},
		edges: []shape{
			{1, 1, 0, 200}, {2, 3, 5, 30}, {8, 8, 3, 9}, {17, 9, 1, 5}, {33, 2, 32, 3}, {64, 1, 9, 3}, {65, 3, 64, 2}, {5, 140, 2, 1},
			{129, 2, 128, 2}, {257, 1, 2, 2}, {300, 1, 130, 1},
		},
		large: []shape{{2, 1, 1, manyBatches}, {1100, 130, 700, 1}, {425, 3, 40, 20}, {3, 40000, 1, 1}, {3000, 2, 5, 1}},
	}
)

func shapesOf(r *routine.Routine) *productLists {
	switch {
	case r.Has(routine.Vectors):
		return &eigenShapes
	case r.Solver:
		return &solverShapes
	case r.Operands[len(r.Operands)-1].IsSquare():
		return &updateShapes
	case r.Operands[0].Stored != 0:
		return &squareShapes
	default:
		return &gemmShapes
	}
}

// digestedProducts are portable, since only those have the same bits everywhere.
func (l Level) digestedProducts(family harness.Case) (cases []harness.Case) {
	turned, shapes := family.Orientations(), shapesOf(family.Routine).quick
	if l == Full {
		shapes = shapesOf(family.Routine).digested
	}
	for i, s := range shapes {
		c := s.of(turned[(5+4*i)%len(turned)], routine.StridedBatched)
		c.Data, c.Portable = harness.Mixed, family.Routine.Fast
		cases = append(cases, c)
	}
	return cases
}

// otherProducts are the quick level's cases in the device's own arithmetic, and in every form.
func otherProducts(family harness.Case) (cases []harness.Case) {
	shapes := shapesOf(family.Routine).quick
	for i, form := range routine.Forms {
		s := shapes[i%len(shapes)]
		if s.batch = 2; form == routine.StridedBatched && family.Routine.Fast {
			s.batch = len(harness.Edges)
		}
		c := s.of(family, form)
		c.Data = harness.Mixed
		cases = append(cases, c)
	}
	return cases
}

// mostTiles is at least the number of tiles that a device chooses between for one type.
const mostTiles = 10

// productEdges gives each shape and each tile aligned operands and others. Forms, orientations and kinds of data take turns.
func productEdges(choose harness.Chooser, family harness.Case) (cases []harness.Case) {
	turned, kinds := family.Orientations(), harness.Kinds[:harness.AllNaN]
	add := func(s shape, orientation int, aligned, portable bool, tile int) {
		c := s.of(turned[orientation%len(turned)], routine.Forms[len(cases)%len(routine.Forms)])
		c.Data = kinds[choose(len(kinds))]
		c.Vary(choose, aligned)
		if c.Portable, c.Tile = portable && c.Routine.Fast, tile; tile > 0 {
			c.SetScalar(0, -2, c.Scalars[0].Place) // a zero would launch another variant
		}
		cases = append(cases, c)
	}
	// The typed routine launches nothing that the _ex one does not.
	productShapes := shapesOf(family.Routine).edges
	everyKernel := family.Routine.Fast && family.IsEx() && !repeats(family.Signature) && (family.Type() == dtype.I8 || family.Signature.Operands[2] == family.Type())
	for i, s := range productShapes {
		add(s, choose(len(turned)), i%2 == 1, choose(2) == 1, 0)
	}
	// Over its types, a routine meets every orientation in a problem that takes several steps.
	for i := slices.Index(family.Routine.Signatures, family.Signature); i < len(turned) && !family.IsEx(); i += len(family.Routine.Signatures) {
		add(productShapes[len(productShapes)/2+i%2], i, false, false, 0)
	}
	for _, portable := range []bool{false, true} {
		for i := 0; i < len(productShapes) && everyKernel; i++ {
			add(productShapes[i], 0, true, portable, 0)
			add(productShapes[i], choose(len(turned)), false, portable, 0)
		}
		for tile := 1; tile <= mostTiles && everyKernel; tile++ {
			add([]shape{{129, 17, 35, 1}, {15, 131, 33, 1}}[tile%2], choose(len(turned)), false, portable, tile)
		}
	}
	for i := 0; i < len(turned) && everyKernel; i++ {
		add([]shape{{144, 16, 48, 1}, {16, 144, 48, 1}}[i%2], i, true, false, 1)
	}
	return cases
}

func largeProducts(choose harness.Chooser, family harness.Case) (cases []harness.Case) {
	turned := family.Orientations()
	for i, s := range shapesOf(family.Routine).large {
		c := s.of(turned[choose(len(turned))], routine.Forms[(1+i)%len(routine.Forms)])
		c.Vary(choose, i%2 == 1)
		c.Tile = 0
		cases = append(cases, c)
	}
	return cases
}
