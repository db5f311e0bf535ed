package core

import (
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
)

const dotEx = "h h h h, h h h s, bf bf bf s, s s s s, s s d d, d d d d, c c c c, z z z z"

// The routines that reduce a vector to a value.
var (
	Dot = dot("dot", 0, signatures{
		typed: "hdot h h h, bfdot bf bf bf, sdot s s s, ddot d d d, cdotu c c c, zdotu z z z", ex: dotEx,
	})
	Dotc = dot("dotc", kernel.Conjugate, signatures{
		aliases: "hdot h h h, bfdot bf bf bf, sdot s s s, ddot d d d", typed: "cdotc c c c, zdotc z z z", ex: dotEx,
	})
	Nrm2 = reduction(Routine{Name: "nrm2"}, kernel.Nrm2, 0, signatures{
		typed: "snrm2 s s, dnrm2 d d, scnrm2 c s, dznrm2 z d",
		ex:    "h h s, bf bf s, s s s, d d d, c s s, z d d",
	})
	Asum = reduction(Routine{Name: "asum"}, kernel.Asum, 0, signatures{
		typed: "sasum s s, dasum d d, scasum c s, dzasum z d",
	})
	Iamax = reduction(Routine{Name: "iamax"}, kernel.Iamax, 0, signatures{
		typed: "isamax s i32, idamax d i32, icamax c i32, izamax z i32",
	})
	Iamin = reduction(Routine{Name: "iamin"}, kernel.Iamax, kernel.Smallest, signatures{
		typed: "isamin s i32, idamin d i32, icamin c i32, izamin z i32",
	})
	Amax = reduction(Routine{Name: "amax", Extension: true}, kernel.Amax, 0, signatures{
		typed: "samax s s, damax d d, scamax c s, dzamax z d",
	})
	Argmax = define(Routine{
		Name: "argmax", Extension: true, PositiveInc: true, order: "n x batch_count index value",
		Operands: []OperandSpec{vector("x", Read), result("index"), result("value")},
		check:    checkReduction,
		job: func(p *placement) kernel.Job {
			job := p.reduction(kernel.Argmax, 0, 1)
			job.Y = p.operands[2]
			return job
		},
	}, signatures{typed: "sargmax s i32 s, dargmax d i32 d"})
)

func reduction(r Routine, shader *kernel.ReductionKernel, flags kernel.Flags, types signatures) *Routine {
	r.order, r.PositiveInc, r.check = "n x batch_count result", true, checkReduction
	r.Operands = []OperandSpec{vector("x", Read), result("result")}
	r.job = func(p *placement) kernel.Job { return p.reduction(shader, flags, 1) }
	return define(r, types)
}

func dot(name string, conjugate kernel.Flags, types signatures) *Routine {
	return define(Routine{
		Name: name, order: "n x y batch_count result",
		Operands: []OperandSpec{vector("x", Read), vector("y", Read), result("result")},
		check:    checkDot,
		job: func(p *placement) kernel.Job {
			job := p.reduction(kernel.Dot, conjugate, 2)
			job.Y, job.Widen = p.operands[1], job.Type == dtype.F32 && p.Operands[2].Type == dtype.F64
			return job
		},
	}, types)
}

// reduction folds the first operand into operand out.
func (p *placement) reduction(shader *kernel.ReductionKernel, flags kernel.Flags, out int) *kernel.Reduction {
	p.room.reduction = kernel.Reduction{
		Kernel: shader, Type: p.kernelType(), Dims: p.Dims(), X: p.operands[0], Out: p.operands[out],
		Flags: flags | kernel.WideOutput.If(p.Operands[out].Type == dtype.I64),
	}
	return &p.room.reduction
}
