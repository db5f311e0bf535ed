package suite

import (
	"iter"
	"math"
	"math/rand/v2"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/dtype"
)

// size is a case's sizes. The length of a vector or a column is in packets, since the kernels' edges are.
type size struct{ packets, columns, batch int }

// Where a reduction takes another pass.
const (
	onePassPackets = 4096
	twoPassPackets = 4 << 20
)

// sizes holds a list of sizes for each shape of routine.
type sizes struct{ reduction, elementwise, matrix, perBatch []size }

func (s sizes) of(c *Case) []size {
	switch {
	case c.has(core.MParam):
		return s.matrix
	case c.isReduction():
		return s.reduction
	case c.has(core.NParam):
		return s.elementwise
	default:
		return s.perBatch
	}
}

func (c *Case) isReduction() bool {
	return c.Routine.Operands[len(c.Routine.Operands)-1].Kind == core.Result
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
	perBatch:    batches(manyBatches),
}

// everySignature yields a small case of each signature.
func everySignature() iter.Seq[Case] {
	return func(yield func(Case) bool) {
		for _, r := range core.Routines {
			for _, s := range Signatures(r) {
				if !yield(NewCase(r, s, core.StridedBatched, 1, 1, 1)) {
					return
				}
			}
		}
	}
}

// repeats reports whether an earlier signature, or another routine, does the same work as c's.
func (c *Case) repeats() bool {
	for _, s := range Signatures(c.Routine) {
		if s.Alias && s.Operands[0] == c.Type() {
			return true
		}
		if s.Scalars == c.Signature.Scalars && s.Operands == c.Signature.Operands {
			return s != c.Signature
		}
	}
	return false
}

// sized returns a packed case of c's signature.
func (c *Case) sized(form core.Form, s size, elementsShort int) Case {
	length := s.packets*c.perPacket() - elementsShort
	if c.has(core.MParam) {
		return NewCase(c.Routine, c.Signature, form, length, s.columns, s.batch)
	}
	return NewCase(c.Routine, c.Signature, form, 0, length, s.batch)
}

// orientations is how many sides or operations the routine has.
func (c *Case) orientations() int {
	switch {
	case c.has(core.TransParam):
		return 3
	case c.has(core.SideParam):
		return 2
	default:
		return 1
	}
}

// spread gives each size to the packed kernel and to the general one, in each
// orientation. Forms and kinds of data take turns, and the rest is chosen.
func spread(choose Chooser, family Case, list []size) (cases []Case) {
	forms, kinds := Forms(family.Signature), Kinds[:AllNaN]
	for turn := range family.orientations() {
		for _, aligned := range []bool{true, false} {
			firstForm, firstKind := choose(len(forms)), choose(len(kinds))
			for i, s := range list {
				short := 0
				// Past a long row, a packed kernel leaves a ragged end to the general one.
				if !aligned || s.packets == 1024 {
					short = choose(family.perPacket())
				}
				c := family.sized(forms[(firstForm+i)%len(forms)], s, short)
				c.orient(turn)
				c.Data = kinds[(firstKind+i)%len(kinds)]
				c.vary(choose, aligned)
				cases = append(cases, c)
			}
		}
	}
	return cases
}

// scalarEdges makes each scalar 0, 1 and subnormal on the device, where the kernel has to tell them apart.
func scalarEdges(family Case) (cases []Case) {
	for i := range family.Routine.Scalars {
		for _, value := range []float64{0, 1, math.Ldexp(3, formatOf(family.Signature.Scalars[i]).tiniest())} {
			for short, kind := range []Kind{WideRange, Special} {
				c := family.sized(core.StridedBatched, size{9, 2, 3}, short)
				c.SetScalar(i, complex(value, 0), Device)
				c.Data = kind
				cases = append(cases, c)
			}
		}
	}
	return cases
}

// empties are the quick returns.
func empties(family Case) []Case {
	r, s := family.Routine, family.Signature
	cases := []Case{NewCase(r, s, core.Batched, 2, 2, 0)}
	if family.has(core.NParam) {
		cases = append(cases, NewCase(r, s, core.StridedBatched, 2, 0, 3))
	}
	return cases
}

// threePasses is a constant vector, whose rounding errors all pull one way.
func threePasses(family Case) Case {
	c := family.sized(core.Plain, size{packets: twoPassPackets + 5}, 0)
	if c.Routine == core.Dot || c.Routine == core.Asum || c.Routine == core.Nrm2 {
		c.Data = Constant
	}
	return c
}

func fixedChooser() Chooser { return rand.New(rand.NewPCG(1, 2)).IntN }

// Quick lists every routine, signature and form, at the sizes where kernels have edges.
func Quick() (cases []Case) {
	choose := fixedChooser()
	for family := range everySignature() {
		list := few
		if !family.repeats() {
			list = edges
			cases = append(cases, scalarEdges(family)...)
		}
		cases = append(cases, spread(choose, family, list.of(&family))...)
		cases = append(cases, empties(family)...)
		if family.Routine == core.Iamax && family.Type() == dtype.C128 {
			cases = append(cases, threePasses(family))
		}
	}
	return cases
}

// Full is Quick with large shapes and rocBLAS's own test matrices.
func Full() []Case {
	cases, choose := Quick(), fixedChooser()
	for family := range everySignature() {
		if family.repeats() {
			continue
		}
		cases = append(cases, spread(choose, family, large.of(&family))...)
		cases = append(cases, thinned(rocblasCases(family), typeRank(family))...)
		if family.isReduction() {
			cases = append(cases, threePasses(family))
		}
	}
	return cases
}
