package kernel

import "github.com/vkblas/vkblas/vk"

// A large batch of small solves gets a pipeline for its shape, which is laid out as one of small products is.

var smallSolveKernel = define(Kernel{
	Name: "solve_small", Class: Fused, Types: classicTypes, constants: stagedConstants, unrolls: true,
	variants: func(t *target, v Variant) (all []Variant) {
		if !t.survey || t.spillsEarly() {
			return nil
		}
		for i, structure := range []Flags{flagPartialA | flagLowerTriangle, flagPartialB | flagUpperTriangle} {
			shape := denseCube(v.input(), 7+9*i, i == 0).smallShape()
			shape.structure, shape.solves, shape.identity = structure, true, i == 0
			all = append(all, shape.plan(v).variant)
		}
		return all
	},
	// Shared memory is the limit, and a workgroup has all of its loads in flight at once.
	limits: func(Variant) Limits { return Limits{Waves: 1} },
})

// smallSolves is whole workgroups of those.
type smallSolves struct {
	smallPlan
	product
}

func (smallSolves) Workspace(*Launcher) int { return 0 }

func (s smallSolves) Append(l *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	return s.append(l, commands, s.product)
}

// inRegisters reports whether the solve gets a pipeline for its shape.
func (t *Triangular) inRegisters(l *Launcher) (_ Job, ok bool) {
	// A line of X takes at most 64 registers.
	n, longest := t.T.Rows, min(32, 256/t.Type.Size())
	if t.Portable || t.scaled || n > longest || t.Columns > smallLongest || l.spillsEarly() {
		return nil, false
	}
	g := t.product(0, 0, n, n, t.B, [2]Scalar{t.Alpha})
	g.C = Operand{}
	p := t.structured(g, t.T).product()
	if p.batch*p.bytes() < l.ownPipelineBytes {
		return nil, false
	}
	shape := p.smallShape()
	shape.solves, shape.identity = true, t.identity
	plan := l.ownPlan(l.blank(smallSolveKernel, t.Type.String()), shape)
	if plan.perGroup == 0 || plan.perGroup > t.Batch {
		return nil, false
	}
	if p.batch -= t.Batch % plan.perGroup; p.batch == t.Batch {
		return smallSolves{plan, p}, true
	}
	rest, at := *t, [3]int{2: p.batch}
	rest.Batch, rest.T.Operand, rest.B, rest.X, rest.Alpha = t.Batch-p.batch, t.T.at(at), t.B.at(at), t.X.at(at), t.Alpha.fromBatch(p.batch)
	return InOrder(smallSolves{plan, p}, beside{diagonalBlocks{&rest}}), true
}
