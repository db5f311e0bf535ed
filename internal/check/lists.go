// Package check is the validation of a device: the lists of cases, their digests, and the report.
package check

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
)

// size is a case's sizes. The length of a vector or a column is in packets, since the kernels' edges are.
type size struct{ packets, columns, batch int }

// Where a reduction takes another pass.
const (
	onePassPackets = 4096
	twoPassPackets = 4 << 20
)

// sizes holds a list of sizes for each shape of routine. Expressions take long to judge, and may have smaller ones than other matrices.
type sizes struct{ reduction, elementwise, matrix, expression, perBatch []size }

func (s sizes) of(r *routine.Routine) []size {
	switch {
	case r.Has(routine.Formula) && s.expression != nil:
		return s.expression
	case r.Has(routine.M):
		return s.matrix
	case r.HasKind(routine.Result):
		return s.reduction
	case r.Has(routine.N):
		return s.elementwise
	default:
		return s.perBatch
	}
}

// vectors gives short vectors enough batches to fill more than a workgroup.
func vectors(packets ...int) (list []size) {
	for _, p := range packets {
		list = append(list, size{packets: p, batch: 2 + 1100/(p+3)})
	}
	return list
}

func batches(counts ...int) (list []size) {
	for _, count := range counts {
		list = append(list, size{batch: count})
	}
	return list
}

// edges lie around the ends of tiles, subgroups, workgroups and passes. Each list has a size for each kind of data.
var edges = sizes{
	reduction:   vectors(1, 3, 4, 5, 9, 16, 17, 32, 33, 65, 128, 129, 256, 257, 513, 1025, 2049, onePassPackets, onePassPackets+1, 9000),
	elementwise: vectors(1, 2, 3, 7, 64, 255, 256, 257, 512, 513, 1024, 1025),
	matrix: []size{
		{1, 1, 300}, {1, 33, 9}, {2, 7, 70}, {4, 4, 17}, {5, 9, 5}, {8, 32, 3},
		{9, 33, 3}, {32, 3, 5}, {33, 65, 2}, {257, 2, 3}, {1025, 3, 2}, {2, 1025, 2},
	},
	perBatch: batches(2, 3, 31, 32, 33, 64, 65, 100, 255, 256, 257, 513),
}

// few are for a signature that runs the same kernels as another.
var few = sizes{
	reduction: vectors(2, 33, 300), elementwise: vectors(2, 33, 300),
	matrix: []size{{1, 2, 3}, {3, 9, 2}, {9, 5, 4}},
}

// manyBatches is above the 65,535 workgroups of one axis of a dispatch.
const manyBatches = 65539

var large = sizes{
	reduction:   []size{{2, 0, manyBatches}, {300, 0, 1000}, {70000, 0, 5}},
	elementwise: []size{{2, 0, manyBatches}, {300, 0, 1000}, {300000, 0, 2}},
	matrix:      []size{{1, 3, manyBatches}, {8, 32, 1000}, {400, 600, 2}, {40000, 3, 2}, {1, 70000, 2}},
	expression:  []size{{1, 1, manyBatches}, {20000, 2, 2}},
	perBatch:    batches(manyBatches),
}

// repeats reports whether an earlier signature, or another routine, does the same work.
func repeats(own *routine.Signature) bool {
	if own.Routine.Trial.Twin {
		return true
	}
	for _, s := range own.Routine.Signatures {
		if s.Alias && s.Operands[0] == own.Operands[0] {
			return true
		}
		if s.Scalars == own.Scalars && s.Operands == own.Operands {
			return s != own
		}
	}
	return false
}

// sized returns a packed case with c's signature and enums.
func sized(c harness.Case, form routine.Form, s size, elementsShort int) harness.Case {
	c.M, c.N, c.Batch = s.packets*c.PerPacket()-elementsShort, s.columns, s.batch
	if !c.Routine.Has(routine.M) {
		c.N = c.M
	}
	if c.Routine.Selects {
		c.K = cmp.Or(s.columns, s.packets-1) + 1
	}
	return harness.NewCase(c.Signature, form, c.Ints)
}

// spread gives each size to the packed kernel and to the general one, in each
// orientation. Forms and kinds of data take turns, and the rest is chosen.
func spread(choose harness.Chooser, family harness.Case, list sizes) (cases []harness.Case) {
	forms, kinds := routine.Forms, harness.Kinds[:harness.AllNaN]
	for _, turned := range family.Orientations() {
		for _, aligned := range []bool{true, false} {
			firstForm, firstKind := choose(len(forms)), choose(len(kinds))
			for i, s := range list.of(family.Routine) {
				short := 0
				// Past a long row, a packed kernel leaves a ragged end to the general one.
				if !aligned || s.packets == 1024 {
					short = choose(family.PerPacket())
				}
				c := sized(turned, forms[(firstForm+i)%len(forms)], s, short)
				c.Data = kinds[(firstKind+i)%len(kinds)]
				c.Vary(choose, aligned)
				cases = append(cases, c)
			}
		}
	}
	return cases
}

// scalarEdges makes each scalar 0, 1 and subnormal on the device, where the kernel has to tell them apart.
func scalarEdges(family harness.Case) (cases []harness.Case) {
	for i := range family.Routine.Scalars {
		for _, value := range []float64{0, 1, harness.ThreeTiniest(family.Signature.Scalars[i])} {
			for short, kind := range []harness.Kind{harness.WideRange, harness.Special} {
				c := sized(family, routine.StridedBatched, size{9, 2, 3}, short)
				if family.Routine.Product {
					c = shape{9 - short, 2, 3, 3}.of(family, routine.StridedBatched)
				}
				c.SetScalar(i, complex(value, 0), harness.Device)
				c.Data = kind
				cases = append(cases, c)
			}
		}
	}
	return cases
}

// empties are the quick returns.
func empties(family harness.Case) (cases []harness.Case) {
	for _, p := range family.Routine.Ints {
		if ints := harness.Sizes(2, 2, 3); p.IsSize() {
			*p.In(&ints) = 0
			cases = append(cases, harness.NewCase(family.Signature, routine.Forms[1+len(cases)%2], ints))
		}
	}
	return cases
}

// threePasses gives a sum a constant vector, whose rounding errors all pull one way.
func threePasses(family harness.Case) harness.Case {
	c := sized(family, routine.Plain, size{packets: twoPassPackets + 5}, 0)
	if c.Routine.Trial.Growth != routine.Search {
		c.Data = harness.Constant
	}
	return c
}

func fixedChooser() harness.Chooser { return rand.New(rand.NewPCG(1, 2)).IntN }

// Edges lists every routine, signature and form, at the sizes where kernels have edges.
func Edges() (cases []harness.Case) {
	choose := fixedChooser()
	for family := range harness.Families() {
		switch {
		case family.Routine.Solver:
			cases = append(cases, solverEdges(choose, family, func(l *productLists) []shape { return l.edges })...)
		case family.Routine.Product:
			cases = slices.Concat(cases, scalarEdges(family), productEdges(choose, family))
		case repeats(family.Signature):
			cases = append(cases, spread(choose, family, few)...)
		default:
			cases = slices.Concat(cases, scalarEdges(family), spread(choose, family, edges))
		}
		cases = slices.Concat(cases, empties(family), transposedTiles(family), repeatedInputs(family), longSearches(family), rareProducts(family), diagonalBlocks(family), longTriangles(family), choleskyPanels(family, false))
	}
	return cases
}

// Large lists large shapes and rocBLAS's own test matrices.
func Large() (cases []harness.Case) {
	choose := fixedChooser()
	for family := range harness.Families() {
		if repeats(family.Signature) {
			continue
		}
		if family.Routine.Solver {
			cases = append(cases, solverEdges(choose, family, func(l *productLists) []shape { return l.large })...)
			continue
		}
		if family.Routine.Product {
			cases = append(cases, largeProducts(choose, family)...)
			continue
		}
		cases = append(cases, spread(choose, family, large)...)
		cases = append(cases, thinned(rocblasCases(family), typeRank(family))...)
		if family.Routine.HasKind(routine.Result) {
			cases = append(cases, threePasses(family))
		}
	}
	return cases
}
