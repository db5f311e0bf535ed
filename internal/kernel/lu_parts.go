package kernel

import (
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// This file holds the kernels that a large LU factorization or solve has beside its products.

var (
	swapsKernel = define(Kernel{
		Name: "lu_swaps", Types: classicTypes, constants: []string{"at_once"}, unrolls: true,
		variants: func(_ *target, v Variant) []Variant { return []Variant{swapsVariant(v)} },
	})
	columnKernel = define(Kernel{
		Name: "lu_column", MayFuse: true, Types: classicTypes, constants: []string{"widest"}, unrolls: true, limits: func(Variant) Limits { return Limits{Waves: 1} },
		variants: func(_ *target, v Variant) []Variant { return []Variant{v.with(widestByColumns(v.input()))} },
	})
)

// The sizes of shaders/lu_swaps.comp and lu_column.comp.
const pivotsAtOnce, columnsAtOnce, widestPanel = vk.GroupSize / 2, 16, 32

// Lavapipe cuts a longer run short.
const mostSwapsInARun = 1 << 14

// widestByColumns keeps a row within 64 registers.
func widestByColumns(t dtype.Type) int { return widestPanel >> (t.Size() / 16) }

func swapsVariant(blank Variant) Variant {
	return blank.with(columnsAtOnce >> (blank.input().Size() / 16))
}

// swaps applies to B a pivot for each column of A, or with a transposed A undoes them. An info says where A has its first zero on the diagonal.
type swaps struct{ Solver }

func (*swaps) Workspace(*Launcher) int { return 0 }

func (s *swaps) Append(l *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	pipeline, err := l.pipeline(swapsVariant(l.blank(swapsKernel, s.Type.String())))
	if err != nil {
		return nil, err
	}
	_, count := s.A.sides()
	_, others := s.B.sides()
	const cacheLine, manyGroups = 64, 4096
	// A workgroup takes more columns where that leaves enough workgroups.
	chunk := columnsAtOnce * min(max(others*s.Batch/columnsAtOnce/manyGroups, 1), 4)
	cost, runs := min(count, mostSwapsInARun)*chunk*2*cacheLine, ceilDiv(count, mostSwapsInARun)
	for run := range runs {
		if s.A.Transposed && s.List.Base != 0 {
			run = runs - 1 - run
		}
		first := len(commands)
		for origin, box := range Boxes([3]int{max(ceilDiv(others, chunk), 1), s.Batch, 1}, [3]int{vk.MaxGroups, vk.MaxGroups, 1}, l.maxCost/cost) {
			part := s.from(origin[1], box[1])
			part.B = part.B.after(0, origin[0]*chunk)
			a := part.arguments(l, flagTransposed.If(s.A.Transposed)|flagContinues.If(run > 0))
			a.chunk, a.step, a.cols = int32(chunk), int32(run*mostSwapsInARun), int32(min(count, (run+1)*mostSwapsInARun))
			commands = append(commands, dispatch(pipeline, &a, box[0], box[1], l.costOfGroups(box[0]*box[1], cost)))
		}
		together(commands, first)
	}
	return commands, nil
}

// columns factors a tall panel with a dispatch for each column. The workgroups leave their best rows in the workspace for the next.
type columns struct {
	Solver
	workspace uint64
}

// slot is the elements of a problem's workspace: twice a record for each workgroup, and one for the top row.
func (c *columns) slot() int { return 2 * (c.groups() + 1) * (widestPanel + 2) }

func (c *columns) groups() int { return ceilDiv(c.A.Rows, vk.GroupSize) }

func (s Solver) byColumns() Job {
	return s.inSlabs((&columns{Solver: s}).slot()*s.Type.Size(), func(slab Solver, _ int, workspace uint64) Job { return &columns{slab, workspace} })
}

func (*columns) Workspace(*Launcher) int { return 0 }

func (c *columns) Append(l *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	pipeline, err := l.pipeline(l.blank(columnKernel, c.Type.String()).with(widestByColumns(c.Type)))
	if err != nil {
		return nil, err
	}
	cost := c.groups() * (2*vk.GroupSize*c.A.Cols + c.groups()) * c.Type.Size()
	for k := -1; k < c.A.Cols; k++ {
		first := len(commands)
		for origin, box := range Boxes([3]int{c.Batch, 1, 1}, [3]int{vk.MaxGroups, 1, 1}, l.maxCost/cost) {
			a := new(c.from(origin[0], box[0])).arguments(l, flagContinues.If(k > 0))
			a.step, a.slot, a.workspace = int32(k), uint32(c.slot()), c.workspace+uint64(origin[0]*c.slot()*c.Type.Size())
			commands = append(commands, dispatch(pipeline, &a, c.groups(), box[0], box[0]*cost))
		}
		together(commands, first)
	}
	return commands, nil
}
