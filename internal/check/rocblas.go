package check

import (
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

// This file holds rocBLAS's own test matrices.

// vectorMatrix is a cross product. Each stride is |n·inc·scale|, rounded down.
type vectorMatrix struct {
	forms   []routine.Form
	lengths []int
	incs    [][2]int
	batches []int
	scale   float64
	data    harness.Kind
}

var (
	plainForm    = routine.Forms[:1]
	batchedForms = routine.Forms[1:]

	anyInc      = [][2]int{{-1}, {0}, {1}, {2}}
	positiveInc = [][2]int{{1, 1}, {2, 2}}
	eightIncs   = [][2]int{{1, 1}, {1, 2}, {2, 1}, {1, -1}, {-1, 1}, {-3, -3}, {0, 1}, {0, 0}}
	twoIncs     = [][2]int{{1, 1}, {-3, -3}}

	one, anyBatch = []int{1}, []int{-1, 0, 257}
)

var reductionMatrices = []vectorMatrix{
	{plainForm, []int{-1, 0, 5, 10, 500, 1000, 1024, 1025, 7111, 10000, 33792, 50000, 1049600}, anyInc, one, 1, harness.RandInt},
	{batchedForms, []int{-1, 0, 5, 33792}, anyInc, anyBatch, 1.5, harness.RandInt},
	{batchedForms, []int{50000, 1048576}, positiveInc, []int{2}, 1.5, harness.HPL},
	{routine.Forms, []int{300001}, positiveInc, []int{65}, 1, harness.HPL},
	{routine.Forms, []int{5}, positiveInc, []int{3}, 1, harness.AllNaN},
}

var dotMatrices = []vectorMatrix{
	{plainForm, []int{-1, 0, 1025, 13000}, eightIncs, one, 1, harness.RandInt},
	{batchedForms, []int{-1, 0, 1023, 13000}, eightIncs, anyBatch, 1, harness.RandInt},
	{plainForm, []int{511, 10001, 13001, 16001, 33000}, twoIncs, one, 1, harness.RandInt},
	{routine.Forms, []int{5000, 800000, 1000000}, twoIncs, []int{1, 7}, 1, harness.HPL},
	{batchedForms[:1], []int{256}, eightIncs, []int{10002, 15003}, 2, harness.RandInt},
	{batchedForms[1:], []int{256}, eightIncs, []int{5001, 15003}, 2, harness.RandInt},
	{routine.Forms, []int{5}, positiveInc, []int{3}, 1, harness.AllNaN},
}

// farApart stands in for rocBLAS's length and increment of 2^31 + 1, which need 8 GiB an operand.
const farApart = 1<<25 + 1

var stressMatrices = []vectorMatrix{
	{plainForm, []int{farApart}, twoIncs[:1], one, 1, harness.HPL},
	{plainForm, []int{2}, [][2]int{{farApart, 1}}, one, 1, harness.HPL},
}

// thinned keeps every third of the heaviest cases, starting from a type's own
// turn. So each shape still runs in some types, and each type on some shapes.
func thinned(cases []harness.Case, turn int) []harness.Case {
	const heavy = 1 << 21
	return slices.DeleteFunc(cases, func(c harness.Case) bool {
		if dims := c.Shape().Dims(); c.Null || c.Form == routine.Plain || dims[0]*dims[1]*dims[2] <= heavy {
			return false
		}
		turn++
		return turn%3 != 0
	})
}

// matrixSuites are rocBLAS's tables of shapes for the routines on matrices.
var matrixSuites = map[*routine.Routine]func(harness.Case) []harness.Case{routine.Dgmm: dgmmCases}

func rocblasCases(family harness.Case) (cases []harness.Case) {
	var matrices []vectorMatrix
	switch r := family.Routine; {
	case r.Extension:
		return nil
	case matrixSuites[r] != nil:
		return matrixSuites[r](family)
	case !r.HasKind(routine.Result):
		return nil
	case r.PositiveInc:
		matrices = reductionMatrices
	default:
		matrices = dotMatrices
	}
	if family.Type() == dtype.F32 {
		matrices = slices.Concat(matrices, stressMatrices)
	}
	for _, m := range matrices {
		for _, form := range m.forms {
			cases = append(cases, m.cases(family, form)...)
		}
	}
	return cases
}

func (m vectorMatrix) cases(family harness.Case, form routine.Form) (cases []harness.Case) {
	if form == routine.Plain {
		m.batches = one
	}
	result := len(family.Routine.Operands) - 1
	for _, n := range m.lengths {
		for _, incs := range m.incs {
			for _, batch := range m.batches {
				c := harness.NewCase(family.Signature, form, harness.Sizes(0, n, batch))
				for i, inc := range incs[:result] {
					c.Space(i, inc, 0, int(float64(max(n*inc, -n*inc))*m.scale))
				}
				c.Data, c.Null, c.Operands[result].OnHost = m.data, c.Shape().IsEmpty(), len(cases)%2 == 0
				// Unlike rocBLAS's, our dot refuses a negative batch count.
				if batch < 0 && !c.Routine.PositiveInc {
					c.Status = status.InvalidSize
				}
				cases = append(cases, c)
			}
		}
	}
	return cases
}

type dgmmShape struct {
	m, n, lda, incx, ldc int
	status               status.Status
}

var dgmmShapes = []dgmmShape{
	{2, 2, 2, 0, 2, 0}, {3, 3, 3, -1, 3, 0}, {3, 33, 35, 2, 35, 0}, {10, 11, 100, 3, 13, 0},
	{192, 193, 194, 1, 196, 0}, {640, 641, 960, -2, 962, 0}, {1001, 1000, 1003, 3, 1001, 0}, {2, 4300000, 2, 1, 4, 0},
	{0, 2, 0, 1, 0, 0}, {2, 0, 2, 1, 2, 0},
	{-1, 2, 2, 1, 2, status.InvalidSize}, {2, -1, 2, 1, 2, status.InvalidSize},
	{3, 2, 2, 1, 3, status.InvalidSize}, {3, 2, 3, 1, 2, status.InvalidSize},
}

func dgmmCases(family harness.Case) (cases []harness.Case) {
	for turn, turned := range family.Orientations() {
		add := func(s dgmmShape, form routine.Form, batch, scale int) {
			turned.M, turned.N, turned.Batch = s.m, s.n, batch
			c := harness.NewCase(family.Signature, form, turned.Ints)
			length, _ := c.Extent(1)
			c.Space(0, 0, s.lda, s.lda*s.n*scale)
			c.Space(1, s.incx, 0, length*max(s.incx, -s.incx)*scale)
			c.Space(2, 0, s.ldc, s.ldc*s.n*scale)
			c.Data, c.Status, c.Null = harness.RandInt, s.status, s.status != status.Success || c.Shape().IsEmpty()
			cases = append(cases, c)
		}
		add(dgmmShape{4011, 4012, 4012, 2, 4014, 0}, routine.Plain, 1, 1)
		for _, s := range dgmmShapes {
			add(s, routine.Plain, 1, 1)
			add(s, routine.Batched, 2, 1)
			add(s, routine.StridedBatched, 2, 1+turn)
		}
		for _, form := range batchedForms {
			add(dgmmShapes[0], form, 0, 1)
			add(dgmmShape{2, 2, 2, 1, 2, status.InvalidSize}, form, -1, 1)
		}
	}
	return cases
}
