package kernel

import (
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// PerBatchKernel fills in shaders/skeleton/perbatch.glsl.
type PerBatchKernel struct{ *Kernel }

// The kernels of PerBatch.
var (
	Rotg  = &PerBatchKernel{define(Kernel{Name: "rotg", Types: classicTypes})}
	Rotmg = &PerBatchKernel{define(Kernel{Name: "rotmg", Types: realTypes})}
)

// PerBatch runs a kernel once for each batch, on a few values.
type PerBatch struct {
	Kernel   *PerBatchKernel
	Type     dtype.Type
	Batch    int
	Operands [5]Operand
}

// perBatchArguments is the push constant block of the skeleton.
type perBatchArguments struct {
	operands      [5]start
	count, tables uint32
	_             [40]byte
}

// Workspace implements Job.
func (*PerBatch) Workspace(*Launcher) int { return 0 }

// Append implements Job.
func (p *PerBatch) Append(l *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	pipeline, err := l.pipeline(l.blank(p.Kernel.Kernel, p.Type.String()))
	if err != nil {
		return nil, err
	}
	const batchCost = 512
	first := len(commands)
	piece := min(max(l.maxCost/batchCost, 1), vk.MaxGroups*vk.GroupSize)
	for at := 0; at < p.Batch; at += piece {
		count := min(piece, p.Batch-at)
		arguments := perBatchArguments{count: uint32(count)}
		for i := range p.Operands {
			o := p.Operands[i].at([3]int{2: at})
			arguments.operands[i] = l.start(&o)
			arguments.tables |= uint32(oneIf(o.Table)) << i
		}
		commands = append(commands, dispatch(pipeline, &arguments, ceilDiv(count, vk.GroupSize), 1, count*batchCost))
	}
	return together(commands, first), nil
}
