package check

import (
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
)

// This file holds the cases of the fast routines, whose edges are those of tiles and not of packets.

type shape struct{ m, n, k, batch int }

func (s shape) of(family harness.Case, form routine.Form) harness.Case {
	family.M, family.N, family.K, family.Batch = s.m, s.n, s.k, s.batch
	return harness.NewCase(family.Signature, form, family.Ints)
}

// The first of these takes the small kernel, and the second the tiled one and a fold.
var quickProducts = []shape{{7, 5, 9, 8}, {33, 3, 520, 8}}

// digestedProducts are portable, since only those have the same bits everywhere.
func (l Level) digestedProducts(family harness.Case) (cases []harness.Case) {
	turned, shapes := family.Orientations(), quickProducts
	if l == Full {
		shapes = []shape{{7, 5, 9, 8}, {4, 4, 4, 8}, {33, 3, 520, 8}, {2, 130, 5, 8}, {1, 2, 17000, 8}}
	}
	for i, s := range shapes {
		c := s.of(turned[(5+4*i)%len(turned)], routine.StridedBatched)
		c.Data, c.Portable = harness.Mixed, true
		cases = append(cases, c)
	}
	return cases
}

// otherProducts are the quick level's cases in the device's own arithmetic, and in every form.
func otherProducts(family harness.Case) (cases []harness.Case) {
	for i, form := range routine.Forms {
		c := quickProducts[i%len(quickProducts)].of(family, form)
		c.Data = harness.Mixed
		cases = append(cases, c)
	}
	return cases
}

// productShapes leave the choice of the kernel to the launcher.
var productShapes = []shape{
	{1, 1, 1, 300}, {2, 2, 2, 130}, {3, 5, 7, 40}, {4, 4, 4, 70}, {8, 8, 8, 19}, {16, 16, 16, 5}, {17, 15, 31, 3}, {32, 32, 32, 2},
	{1, 129, 3, 2}, {130, 2, 33, 2}, {33, 31, 129, 1}, {3, 2, 1030, 3}, {5, 3, 0, 3},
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
		if c.Portable, c.Tile = portable, tile; tile > 0 {
			c.SetScalar(0, -2, c.Scalars[0].Place) // a zero would launch another variant
		}
		cases = append(cases, c)
	}
	// The typed routine launches nothing that the _ex one does not.
	everyKernel := family.IsEx() && !repeats(family.Signature) && (family.Type() == dtype.I8 || family.Signature.Operands[2] == family.Type())
	for i, s := range productShapes {
		add(s, choose(len(turned)), i%2 == 1, choose(2) == 1, 0)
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

var largeShapes = []shape{
	{1, 2, 3, manyBatches}, {32, 32, 32, 100}, {1025, 1023, 130, 1}, {512, 512, 512, 2}, {40000, 3, 17, 1}, {3, 40000, 17, 1},
	{16, 16, 300000, 1}, {1030, 520, 4200, 1},
}

func largeProducts(choose harness.Chooser, family harness.Case) (cases []harness.Case) {
	turned := family.Orientations()
	for i, s := range largeShapes {
		c := s.of(turned[choose(len(turned))], routine.Forms[(1+i)%len(routine.Forms)])
		c.Vary(choose, i%2 == 1)
		c.Tile = 0
		cases = append(cases, c)
	}
	return cases
}
