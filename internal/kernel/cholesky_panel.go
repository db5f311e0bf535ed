package kernel

import (
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

var panelKernel = define(Kernel{
	Name: "cholesky_panel", MayFuse: true, Types: classicTypes, constants: []string{"tiles"}, unrolls: true, limits: func(Variant) Limits { return Limits{Waves: 2} },
	variants: func(_ *target, v Variant) []Variant { return []Variant{panelVariant(v)} },
})

func panelVariant(blank Variant) Variant {
	const tileSide = 16
	return blank.with(choleskyWidth(blank.input()) / tileSide)
}

// byPanels says that a matrix is so large that few are factored at once, and the time is that of the chain from one column to the next.
// Panels shorten that chain, for some repeated work. They have other bits, so the size of the batch must not decide.
func (s *Solver) byPanels() bool { return s.A.Rows >= 512 }

// choleskyWidth keeps an invocation within 128 registers.
func choleskyWidth(t dtype.Type) int { return 64 >> (t.Size() / 16) }

// choleskyPanel works out A's first columns below their diagonal block, which it leaves as it was. Or it factors every such block.
type choleskyPanel struct {
	Solver
	diagonalBlocks bool
}

func (*choleskyPanel) Workspace(*Launcher) int { return 0 }

func (p *choleskyPanel) Append(l *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	const flagDiagonalBlocks = flagFuses << 1
	pipeline, err := l.pipeline(panelVariant(l.blank(panelKernel, p.Type.String())))
	if err != nil {
		return nil, err
	}
	width, first := choleskyWidth(p.Type), len(commands)
	groups, cost := ceilDiv(p.A.Rows, width)-oneIf(!p.diagonalBlocks), width*width*width*p.Type.Size()
	for origin, box := range Boxes([3]int{groups, p.Batch, 1}, [3]int{vk.MaxGroups, vk.MaxGroups, 1}, l.maxCost/cost) {
		a := new(p.from(origin[1], box[1])).arguments(l, (flagDiagonalBlocks | flagContinues).If(p.diagonalBlocks))
		a.step = int32(origin[0])
		commands = append(commands, dispatch(pipeline, &a, box[0], box[1], l.costOfGroups(box[0]*box[1], cost)))
	}
	return together(commands, first), nil
}
