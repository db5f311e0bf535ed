package core

import (
	"github.com/vkblas/vkblas/internal/kernel"
)

// The routines that take a matrix.
var (
	Dgmm = define(Routine{
		Name: "dgmm", order: "side m n A x C batch_count", InPlace: true,
		Operands: []OperandSpec{
			matrix("A", Read),
			vectorOf("x", Read, func(c *Call) int { return c.mOrN(c.Side == Left) }),
			matrix("C", Write),
		},
		check: checkDgmm, job: dgmmJob,
	}, signatures{typed: "sdgmm s s s, ddgmm d d d, cdgmm c c c, zdgmm z z z"})
	Gemv = define(Routine{
		Name: "gemv", order: "trans m n alpha A x beta y batch_count", Scalars: []string{"alpha", "beta"},
		Operands: []OperandSpec{
			matrix("A", Read).gated(ifAlpha, always),
			vectorOf("x", Read, func(c *Call) int { return c.mOrN(c.Trans != NoTrans) }).gated(ifAlpha, always),
			vectorOf("y", Read|Write, func(c *Call) int { return c.mOrN(c.Trans == NoTrans) }).gated(ifBeta, always),
		},
		check: checkGemv, job: gemvJob,
	}, signatures{
		typed:       "sgemv s s s s s, dgemv d d d d d, cgemv c c c c c, zgemv z z z z z",
		batchedOnly: "hshgemv s s h h h, hssgemv s s h h s, tstgemv s s bf bf bf, tssgemv s s bf bf s",
	})
	// Ger is also geru.
	Ger  = ger("ger", 0, signatures{typed: "sger s s s s, dger d d d d, cgeru c c c c, zgeru z z z z"})
	Gerc = ger("gerc", kernel.Conjugate, signatures{aliases: "sger s s s s, dger d d d d", typed: "cgerc c c c c, zgerc z z z z"})
)

func (c *Call) mOrN(isM bool) int {
	if isM {
		return c.M
	}
	return c.N
}

// across turns an operand so that its first two dimensions change places.
func across(o kernel.Operand) kernel.Operand {
	o.Steps[0], o.Steps[1] = o.Steps[1], o.Steps[0]
	return o
}

func dgmmJob(p *placement) kernel.Job {
	job := p.elementwise(kernel.Dgmm, 2)
	if p.Side == Right {
		job.Operands[1] = across(job.Operands[1])
	}
	return job
}

func gemvJob(p *placement) kernel.Job {
	flags := kernel.Conjugate.If(p.Trans == ConjTrans) | kernel.WideOutput.If(p.Operands[2].Type != p.Operands[0].Type)
	job := p.reduction(kernel.GemvT, flags, 2)
	job.Y, job.Out, job.Scalars = p.operands[1], across(job.Out), p.scalars
	if p.Trans == NoTrans {
		job.Kernel, job.X, job.Dims = kernel.GemvN, across(job.X), [3]int{p.N, p.M, p.Batch}
	}
	if p.Access(0) == 0 {
		job.Dims[0] = 0
	}
	return job
}

func ger(name string, conjugate kernel.Flags, types signatures) *Routine {
	return define(Routine{
		Name: name, order: "m n alpha x y A batch_count", Scalars: []string{"alpha"},
		Operands: []OperandSpec{
			vectorOf("x", Read, func(c *Call) int { return c.M }).gated(ifAlpha, always),
			vector("y", Read).gated(ifAlpha, always),
			matrix("A", Read|Write).gated(ifAlpha, ifAlpha),
		},
		check: checkGer,
		job: func(p *placement) kernel.Job {
			job := p.elementwise(kernel.Ger, 2)
			job.Operands[1], job.Flags = across(job.Operands[1]), conjugate
			return job
		},
	}, types)
}
