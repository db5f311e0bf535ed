package core

import (
	"github.com/vkblas/vkblas/internal/kernel"
)

// The routines that work on vectors element by element.
var (
	Axpy = define(Routine{
		Name: "axpy", order: "n alpha x y batch_count", Scalars: []string{"alpha"}, InPlace: true,
		Operands: []OperandSpec{vector("x", Read).gated(ifAlpha, always), vector("y", Read|Write).gated(ifAlpha, ifAlpha)},
		check:    checkAxpy, job: elementwise(kernel.Axpy, 1),
	}, signatures{
		typed: "haxpy h h h, saxpy s s s, daxpy d d d, caxpy c c c, zaxpy z z z",
		ex:    "h h h h, s h h s, h h h s, s bf bf s, bf bf bf s, s s s s, d d d d, c c c c, z z z z",
	})
	Axpby = define(Routine{
		Name: "axpby", Extension: true, order: "n alpha x beta y batch_count", Scalars: []string{"alpha", "beta"}, InPlace: true,
		Operands: []OperandSpec{vector("x", Read).gated(ifAlpha, always), vector("y", Read|Write).gated(ifBeta, always)},
		check:    checkElementwise, job: axpbyJob,
	}, signatures{
		typed: "haxpby h h h h, bfaxpby bf bf bf bf, saxpby s s s s, daxpby d d d d, caxpby c c c c, zaxpby z z z z",
	})
	Scal = define(Routine{
		Name: "scal", order: "n alpha x batch_count", Scalars: []string{"alpha"}, PositiveInc: true,
		Operands: []OperandSpec{vector("x", Read|Write)},
		check:    checkScal, job: elementwise(kernel.Scal, 0),
	}, signatures{
		typed: "sscal s s, dscal d d, csscal s c, zdscal d z, cscal c c, zscal z z",
		ex:    "h h h, s h s, h h s, s bf s, bf bf s, s s s, d d d, s c c, d z z, c c c, z z z",
	})
	Copy = define(Routine{
		Name: "copy", order: "n x y batch_count", InPlace: true,
		Operands: []OperandSpec{vector("x", Read), vector("y", Write)},
		check:    checkElementwise, job: elementwise(kernel.Copy, 1),
	}, signatures{typed: "scopy s s, dcopy d d, ccopy c c, zcopy z z"})
	Swap = define(Routine{
		Name: "swap", order: "n x y batch_count", InPlace: true,
		Operands: []OperandSpec{vector("x", Read|Write), vector("y", Read|Write)},
		check:    checkElementwise, job: elementwise(kernel.Swap, 1),
	}, signatures{typed: "sswap s s, dswap d d, cswap c c, zswap z z"})
	DivOrZero = define(Routine{
		Name: "div_or_zero", Extension: true, order: "n alpha x y z batch_count", Scalars: []string{"alpha"}, InPlace: true,
		Operands: []OperandSpec{vector("x", Read), vector("y", Read), vector("z", Write)},
		check:    checkElementwise, job: elementwise(kernel.DivOrZero, 2),
	}, signatures{typed: "sdiv_or_zero s s s s, ddiv_or_zero d d d d, cdiv_or_zero c c c c, zdiv_or_zero z z z z"})
)

// elementwise is the job of a routine whose operands are the shader's, and whose output is operand lead.
func elementwise(shader *kernel.ElementwiseKernel, lead int) func(*placement) kernel.Job {
	return func(p *placement) kernel.Job { return p.elementwise(shader, lead) }
}

func (p *placement) elementwise(shader *kernel.ElementwiseKernel, lead int) *kernel.Elementwise {
	p.room.elementwise = kernel.Elementwise{
		Kernel: shader, Type: p.kernelType(), Dims: p.Dims(),
		Operands: [3]kernel.Operand(p.operands[:3]), Lead: lead, Scalars: p.scalars,
	}
	return &p.room.elementwise
}

func axpbyJob(p *placement) kernel.Job {
	job := p.elementwise(kernel.Axpby, 1)
	if p.Access(0) == 0 {
		// x may be null, and the shader still works out its addresses.
		job.Operands[0] = job.Operands[1]
	}
	return job
}
