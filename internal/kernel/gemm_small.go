package kernel

import (
	"slices"

	"github.com/vkblas/vkblas/vk"
)

// The numbers of shaders/gemm_small.comp.
const (
	smallColumns = 4
	// smallCapacity is the packets of shared memory, and smallPackets those that an invocation moves of each operand.
	smallCapacity, smallPackets = 1280, 4
	smallLongest                = 128
)

// A pipeline for one shape is about twice as fast, and takes as long to compile as many large batches take to run.
// So only a large batch gets one, and only so many shapes do.
const (
	ownPipelineBytes = 32 << 20
	mostOwnPipelines = 256
)

var smallKernels = defineProduct(Kernel{
	Name: "gemm_small", constants: []string{"unit", "line_rounds", "m", "n", "k", "per_group", "slot", "turns"},
	variants: func(t *target, v Variant) []Variant {
		if v.Guard {
			return nil
		}
		w := perPacket(v.input())
		all := slices.Compact([]Variant{v.with(w, smallPackets), v.with(1, smallPackets), v.with(1, smallPackets*w)})
		if t.survey && v.Kernel.Class == Fused {
			for _, n := range []int{3, 4, 17, 20} {
				dense, size := Operand{Steps: [3]int{v.input().Size(), n * v.input().Size()}}, v.input().Size()
				p := product{input: v.input(), m: n, n: n, k: n, operands: [4]Operand{dense, dense, dense, dense}, sizes: [4]int{size, size, size, size}}
				all = append(all, p.smallPlan(v, true).variant)
			}
		}
		return all
	},
	// Shared memory is the limit, and a workgroup has all of its loads in flight at once.
	limits: func(Variant) Limits { return Limits{Waves: 1} },
})

// smallPlan gives each workgroup perGroup whole problems, each with slot packets of shared memory.
type smallPlan struct {
	variant        Variant
	perGroup, slot int
}

// planSmall reports whether p's problems fit the small kernel.
func (l *Launcher) planSmall(p *product) (plan smallPlan, fits bool) {
	blank := l.blank(smallKernels.of(p.portable), p.input.String())
	if p.k == 0 || max(p.m, p.n, p.k) > smallLongest || blank.Guard {
		return plan, false
	}
	if p.batch*p.bytes() >= l.ownPipelineBytes {
		if plan = p.smallPlan(blank, true); plan.perGroup > 0 && l.admits(plan.variant) {
			return plan, true
		}
	}
	plan = p.smallPlan(blank, false)
	return plan, plan.perGroup > 0
}

// smallPlan is for the pipeline of p's own shape, or for one that serves any. Its perGroup is 0 if not even one problem fits.
func (p *product) smallPlan(blank Variant, own bool) (plan smallPlan) {
	w := perPacket(p.input)
	down, across, unit := ceilDiv(p.m, w), ceilDiv(p.n, smallColumns), w
	for i := range p.operands {
		if p.turned(i) == 1 || !p.aligned(i, w) {
			unit = 1
		}
	}
	// An odd size spreads neighbouring problems over the banks.
	plan.slot = max(p.k*down+across*smallColumns*(ceilDiv(p.k, w)|1), across*smallColumns*down) | 1
	rounds := smallPackets * w / unit
	choices := []int{smallPackets, rounds}
	if own {
		choices = []int{1, 2, 4, 8, 16}
	}
	// Fewer rounds over lines make longer runs in memory. More are worth it where a workgroup then takes clearly more problems.
	for _, lineRounds := range choices {
		problems := min(smallGroup/(down*across), smallCapacity/plan.slot)
		for i := range p.operands {
			dims, along := p.dims(i), p.turned(i)
			problems = min(problems, rounds/lineRounds*(smallGroup/(dims[along]/unit*ceilDiv(dims[1-along], lineRounds))))
		}
		if 7*problems > 8*plan.perGroup {
			plan.variant, plan.perGroup = blank.with(unit, lineRounds), problems
			if own {
				plan.variant = blank.with(unit, lineRounds, p.m, p.n, p.k, problems, plan.slot, p.turned(opA)|p.turned(opB)<<1)
			}
		}
	}
	return plan
}

// admits reports whether v is, or can still become, one of the pipelines for one shape.
func (l *Launcher) admits(v Variant) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.ownPipelines) < mostOwnPipelines {
		l.ownPipelines[v] = true
	}
	return l.ownPipelines[v]
}

// bytes estimates the traffic of one problem.
func (p *product) bytes() (total int) {
	for i, size := range p.sizes {
		dims := p.dims(i)
		total += max(dims[0]*dims[1]*size, traffic(size, p.operands[i].Steps[2]))
	}
	return total
}

func (s smallPlan) append(l *Launcher, commands []vk.Command, p *product) ([]vk.Command, error) {
	pipeline, err := l.pipeline(s.variant)
	if err != nil {
		return nil, err
	}
	cost := max(p.bytes(), l.flopCost(productFlops(p.input)*p.m*p.n*p.k, p.input, s.variant.Kernel.Class))
	first, count := len(commands), min(max(l.maxCost/(cost*s.perGroup), 1), vk.MaxGroups)*s.perGroup
	for at := 0; at < p.batch; at += count {
		piece := p.batches(at, count, 1)
		a := piece.arguments(l, 1, 1)
		a.sizes = [3]uint32{uint32(p.m | p.n<<8 | p.k<<16 | s.perGroup<<24), uint32(s.slot), uint32(piece.batch)}
		commands = append(commands, dispatch(pipeline, &a, ceilDiv(piece.batch, s.perGroup), 1, piece.batch*cost))
	}
	return together(commands, first), nil
}
