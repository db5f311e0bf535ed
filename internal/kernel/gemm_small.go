package kernel

import (
	"sync"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// The pipeline for any shape gives an invocation smallPart rows and columns, and its problems smallBytes of shared memory.
const (
	smallPart    = 4
	smallBytes   = 20 << 10
	smallLongest = 128
)

// A pipeline for one shape is some times as fast, and takes as long to compile as many large batches take to run.
// So only a large batch gets one, and only so many shapes do.
const (
	ownPipelineBytes = 32 << 20
	mostOwnPipelines = 512
)

// stagedConstants are those of shaders/skeleton/staged.glsl.
var stagedConstants = []string{"group", "part_m", "part_n", "m", "n", "k", "per_group", "layouts", "pads_a", "pads_b", "pads_d", "capacity"}

var smallKernels = defineProduct(Kernel{
	Name: "gemm_small", constants: stagedConstants, unrolls: true,
	variants: func(t *target, v Variant) []Variant {
		if v.Guard {
			return nil
		}
		all := []Variant{anyShapeVariant(v)}
		if t.survey && v.Kernel.Class == Fused {
			for i, n := range []int{3, 8, 17, 24} {
				all = append(all, denseCube(v.input(), n, i == 1 || i == 2).smallShape().plan(v).variant)
			}
		}
		return all
	},
	// Shared memory is the limit, and a workgroup has all of its loads in flight at once.
	limits: func(Variant) Limits { return Limits{Waves: 1} },
})

// denseCube is a problem for a survey.
func denseCube(t dtype.Type, n int, tables bool) *product {
	size := t.Size()
	dense := Operand{Table: tables, Steps: [3]int{size, n * size, n * n * size}}
	return &product{input: t, m: n, n: n, k: n, operands: [4]Operand{dense, dense, dense, dense}, sizes: [4]int{size, size, size, size}}
}

// smallPlan gives each workgroup perGroup whole problems. That is 0 if not even one fits.
type smallPlan struct {
	variant  Variant
	perGroup int
	// own says that the pipeline is for one shape. It takes only full workgroups.
	own bool
}

func anyShapeVariant(blank Variant) Variant {
	return blank.with(smallGroup, smallPart, smallPart, 0, 0, 0, 0, 0, 0, 0, 0, smallBytes/blank.input().Compute().Size())
}

// planSmall reports whether p's problems fit the small kernel.
func (l *Launcher) planSmall(p *product) (plan smallPlan, fits bool) {
	blank := l.blank(smallKernels.of(p.portable), p.input.String())
	if p.k == 0 || max(p.m, p.n, p.k) > smallLongest || blank.Guard {
		return plan, false
	}
	if plan = p.anyShapePlan(blank); p.batch*p.bytes() >= l.ownPipelineBytes && (p.partial() == noOperand || !l.spillsEarly()) {
		// What does not fill a workgroup is left to the pipeline for any shape.
		if own := l.ownPlan(blank, p.smallShape()); own.perGroup == 1 || own.perGroup > 0 && plan.perGroup > 0 {
			return own, true
		}
	}
	return plan, plan.perGroup > 0
}

func (p *product) anyShapePlan(blank Variant) smallPlan {
	// The shader pads each line, and each matrix, to an odd length.
	elements := func(operand int) int {
		dims, along := p.dims(operand), p.turned(operand)
		return (dims[along]|1)*dims[1-along] | 1
	}
	bytes := max(elements(opA)+elements(opB), elements(opD)) * p.input.Compute().Size()
	return smallPlan{variant: anyShapeVariant(blank), perGroup: min(smallGroup/(ceilDiv(p.m, smallPart)*ceilDiv(p.n, smallPart)), smallBytes/bytes)}
}

// ownPlan is blank once the launcher has met too many shapes.
func (l *Launcher) ownPlan(blank Variant, shape smallShape) smallPlan {
	shape.roomy = l.SharedMemory >= loneSharedBytes+2<<10
	l.mu.Lock()
	plan := l.ownPlans[shape]
	if plan == nil && len(l.ownPlans) < mostOwnPipelines {
		plan = sync.OnceValue(func() smallPlan { return shape.plan(blank) })
		l.ownPlans[shape] = plan
	}
	l.mu.Unlock()
	if plan == nil {
		return smallPlan{}
	}
	return plan()
}

// smallShape is all that a pipeline for one shape depends on.
type smallShape struct {
	input    dtype.Type
	portable bool
	m, n, k  int
	// turned is of A and of B.
	turned [2]int
	// No operand has gaps between its lines, or between its problems either.
	tightLines, tightBatch bool
	// packed says that every operand can be moved a packet of sums' worth at a time.
	packed    bool
	structure Flags
	// With solves, the triangle divides the other input, or the identity.
	solves, identity bool
	// roomy lets a workgroup's only problem take more shared memory than every device has.
	roomy bool
}

func (p *product) smallShape() smallShape {
	// A packet that spans two problems cannot have a beta for each.
	s := smallShape{
		input: p.input, portable: p.portable, m: p.m, n: p.n, k: p.k, turned: [2]int{p.turned(opA), p.turned(opB)},
		tightLines: true, tightBatch: p.scalars[1].Step == 0, packed: true, structure: p.flags & structureFlags,
	}
	// Nor can one of a triangle have an alpha for each, which may leave it unwritten.
	s.tightBatch = s.tightBatch && (p.partial() != opD || p.scalars[0].Step == 0)
	for i, o := range p.operands {
		dims := p.dims(i)
		s.tightLines = s.tightLines && (p.leading(i) == dims[p.turned(i)] || dims[1-p.turned(i)] == 1)
		s.tightBatch = s.tightBatch && s.tightLines && !o.Table && o.Steps[2] == dims[0]*dims[1]*p.sizes[i]
	}
	unit := perPacket(p.input)
	for i, o := range p.operands {
		dims := p.dims(i)
		if !s.tightLines {
			s.packed = s.packed && p.aligned(i, unit)
			continue
		}
		// The whole matrix, or the whole batch, is one line.
		o.Steps = [3]int{2: o.Steps[2] * oneIf(!s.tightBatch)}
		s.packed = s.packed && (s.tightBatch || dims[0]*dims[1]%unit == 0) && o.linesAligned(0, unit*p.sizes[i])
	}
	return s
}

// bytes estimates the traffic of one problem.
func (p *product) bytes() (total int) {
	for i, size := range p.sizes {
		dims := p.dims(i)
		total += max(dims[0]*dims[1]*size, traffic(size, p.operands[i].Steps[2]))
	}
	return total
}

func (s smallPlan) append(l *Launcher, commands []vk.Command, p product) ([]vk.Command, error) {
	pipeline, err := l.pipeline(s.variant)
	if err != nil {
		return nil, err
	}
	first := len(commands)
	if rest := p.batch % s.perGroup; s.own && rest > 0 {
		last := p.batches(p.batch-rest, rest, 1)
		if commands, err = last.anyShapePlan(l.blank(s.variant.Kernel, s.variant.Type)).append(l, commands, last); err != nil {
			return nil, err
		}
		p.batch -= rest
	}
	cost := max(p.bytes(), l.flopCost(productFlops(p.input)*p.m*p.n*p.k, p.input, s.variant.Kernel.Class))
	count := min(max(l.maxCost/(cost*s.perGroup), 1), vk.MaxGroups) * s.perGroup
	for at := 0; at < p.batch; at += count {
		piece := p.batches(at, count, 1)
		a := piece.arguments(l, chunkUnit)
		a.sizes = [3]uint32{uint32(p.m | p.n<<8 | p.k<<16), uint32(s.perGroup), uint32(piece.batch)}
		commands = append(commands, dispatch(pipeline, &a, ceilDiv(piece.batch, s.perGroup), 1, piece.batch*cost))
	}
	return together(commands, first), nil
}
