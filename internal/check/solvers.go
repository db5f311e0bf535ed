package check

import (
	"math/rand/v2"
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
)

// This file holds the solvers' cases. In their shapes k counts right-hand sides or reflectors, and a square matrix has order m.

var (
	// The quick shapes fit shared memory, and the second registers. The edges lie around that limit, which is from 41 to 83 a side by type.
	solverShapes = productLists{
		quick:    []shape{{7, 5, 3, 8}, {6, 6, 1, 8}},
		digested: []shape{{7, 5, 3, 8}, {3, 3, 1, 8}, {18, 21, 2, 8}, {27, 27, 1, 8}, {90, 86, 72, 1}},
		edges: []shape{
			{1, 1, 1, 300}, {2, 3, 2, 70}, {4, 4, 1, 40}, {8, 8, 1, 9}, {13, 13, 1, 5}, {17, 9, 5, 5}, {29, 29, 1, 3}, {33, 40, 1, 3}, {5, 130, 140, 2}, {64, 64, 9, 2}, {97, 85, 70, 2},
		},
		large: []shape{{2, 2, 1, manyBatches}, {32, 32, 1, 300}, {300, 280, 70, 3}, {700, 900, 2, 1}, {9, 3000, 2000, 1}},
	}
	// Of these, no panel fits shared memory.
	tallShapes = productLists{edges: []shape{{2100, 5, 2, 2}}, large: []shape{{300000, 3, 2, 1}}}
	// Jacobi's method takes some thirty times the work, and leaves shared memory at an order of 31 to 89.
	eigenShapes = productLists{
		quick:    []shape{{7, 1, 1, 8}},
		digested: []shape{{7, 1, 1, 8}, {18, 1, 1, 8}, {66, 1, 1, 1}},
		edges:    []shape{{1, 1, 1, 100}, {2, 1, 1, 70}, {3, 1, 1, 40}, {8, 1, 1, 9}, {17, 1, 1, 3}, {30, 1, 1, 2}, {65, 1, 1, 1}},
		large:    []shape{{3, 1, 1, manyBatches}, {62, 1, 1, 5}, {130, 1, 1, 2}},
	}
)

// solverEdges gives each shape some orientations in turn, and the small ones every kind of data.
func solverEdges(choose harness.Chooser, family harness.Case, shapes func(*productLists) []shape) (cases []harness.Case) {
	turned, list := family.Orientations(), shapes(shapesOf(family.Routine))
	if family.Routine.Has(routine.M) {
		list = append(list[:len(list):len(list)], shapes(&tallShapes)...)
	}
	if repeats(family.Signature) {
		list = list[:1]
	}
	add := func(s shape, orientation int, kind harness.Kind) {
		c := s.of(turned[orientation%len(turned)], routine.Forms[len(cases)%len(routine.Forms)])
		c.Data = kind
		c.Vary(choose, len(cases)%2 == 1)
		cases = append(cases, c)
	}
	for i, s := range list {
		// The last shapes take several dispatches. Over its types, a routine meets each orientation there.
		if add(s, typeRank(family)+i, harness.Kinds[choose(len(harness.Kinds))]); s.m > 64 {
			add(s, 0, harness.HPL)
		}
	}
	return cases
}

// OwnSolvers are cases for the pipelines for one shape, which only large batches get unasked. The first shape has teams of one.
// The others are staged or not, with one row for an invocation or several; and the last have LU's tall panels.
func OwnSolvers() (cases []harness.Case) {
	names := []string{"gesv", "getrf", "getrf_npvt", "getri", "getri_npvt_outofplace", "posv", "potrf", "geqrf", "gels", "syevj"}
	shapes := []shape{{3, 3, 2, 70}, {11, 7, 1, 20}, {21, 18, 1, 11}, {43, 42, 1, 5}, {61, 60, 1, 1}, {300, 40, 1, 2}, {2100, 17, 1, 1}}
	choose := rand.New(rand.NewPCG(1, 1)).IntN
	for family := range harness.Families() {
		if !slices.Contains(names, family.Routine.Name) || family.Type().IsComplex() {
			continue
		}
		for _, s := range shapes {
			if s.m > 64 && family.Routine != routine.Getrf {
				break
			}
			turned := family.Orientations()
			c := s.of(turned[choose(len(turned))], routine.Forms[1+len(cases)%2])
			if c.Data = harness.Mixed; c.Routine == routine.Gels {
				c.TransA = routine.NoTrans
			}
			c.Vary(choose, choose(2) == 1)
			cases = append(cases, c)
		}
		// This has the most registers, and an odd order.
		if family.Routine == routine.Syevj && family.Type() == dtype.F32 {
			cases = append(cases, shape{95, 1, 1, 1}.of(family, routine.Plain))
		}
		// RADV would spill this one.
		if family.Routine == routine.Gels && family.Type() == dtype.F64 {
			cases = append(cases, shape{64, 8, 1, 2}.of(family, routine.StridedBatched))
		}
		// Here NVIDIA's driver spills the address of a member: see located in shaders/lib/address.glsl.
		if family.Uplo = routine.Lower; family.Routine == routine.Posv && family.Type() == dtype.F32 {
			cases = append(cases, shape{23, 23, 1, 11}.of(family, routine.Batched))
		}
	}
	return cases
}
