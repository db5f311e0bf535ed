package kernel

import (
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

var multiplyAddsKernel = define(Kernel{
	Name: "multiply_adds", Class: Fused, Types: realTypes,
	limits: func(Variant) Limits { return Limits{Waves: streamingWaves, MultiplyAddShare: 0.99} },
})

// MultiplyAdds does nothing else, in f32 or f64. Its speed is the roof of any product on the device's ordinary units.
type MultiplyAdds struct {
	Type dtype.Type
	// AtLeast is the floating-point operations wanted. Some milliseconds' worth hide the start and the end.
	AtLeast int
}

// The numbers of shaders/multiply_adds.comp.
const (
	roofChains, roofPerRound, roofRounds = 16, 32, 16
	roofFactor                           = 0.999
	roofGroupFlops                       = 2 * vk.GroupSize * roofChains * roofPerRound * roofRounds
)

// Flops is the operations that the job does.
func (m *MultiplyAdds) Flops() int {
	return max(ceilDiv(m.AtLeast, roofGroupFlops), 1) * roofGroupFlops
}

// Workspace implements Job. The totals go there, so that no compiler can leave the work out.
func (m *MultiplyAdds) Workspace(*Launcher) int { return vk.GroupSize*m.Type.Size() + packetBytes }

// Append implements Job.
func (m *MultiplyAdds) Append(l *Launcher, commands []vk.Command, workspace uint64) ([]vk.Command, error) {
	pipeline, err := l.pipeline(l.blank(multiplyAddsKernel, m.Type.String()))
	if err != nil {
		return nil, err
	}
	arguments := struct {
		totals uint64
		factor float32
		rounds uint32
		_      [vk.PushBytes - 16]byte
	}{totals: workspace + -workspace%packetBytes, factor: roofFactor, rounds: roofRounds}
	first, cost := len(commands), l.flopCost(roofGroupFlops, m.Type, Fused)
	for _, size := range Boxes([3]int{m.Flops() / roofGroupFlops, 1, 1}, gridLimits(1), l.maxCost/cost) {
		commands = append(commands, dispatch(pipeline, &arguments, size[0], 1, size[0]*cost))
	}
	return together(commands, first), nil
}
