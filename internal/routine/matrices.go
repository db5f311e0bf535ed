package routine

import (
	"github.com/vkblas/vkblas/internal/kernel"
)

// The routines that take a matrix and vectors.
var (
	Dgmm = define(Routine{
		Name:  "dgmm",
		Args:  []Arg{Side, M, N, matrix("A", Read), vectorOf("x", Read, Side.pick(M, N)), matrix("C", Write).over("A", "x"), Batch},
		Types: withHalves, Plan: planDgmm, Flops: flops(1, 6), Trial: Trial{Multiplies: true, Set: "large"},
		Log: Logging{Columns: "side M N lda stride_a incx ldc stride_c batch_count", NoBytes: true},
	})
	Gemv = define(Routine{
		Name: "gemv", NonzeroInc: true, LeastLD: 1,
		Args: []Arg{
			OnlyTrans, M, N, alpha, matrix("A", Read).gated(ifAlpha, always), vectorOf("x", Read, OnlyTrans.pick(N, M)).gated(ifAlpha, always),
			beta, vectorOf("y", Read|Write, OnlyTrans.pick(M, N)).gated(ifBeta, always), Batch,
		},
		Types: append(each(f32, f64, c64, c128), logging("c_type=y compute_type=alpha", []Types{
			{Name: "hshgemv", All: f16, But: but{"alpha": f32, "beta": f32}, BatchedOnly: true},
			{Name: "hssgemv", All: f32, But: but{"A": f16, "x": f16}, BatchedOnly: true},
			{Name: "tstgemv", All: bf16, But: but{"alpha": f32, "beta": f32}, BatchedOnly: true},
			{Name: "tssgemv", All: f32, But: but{"A": bf16, "x": bf16}, BatchedOnly: true},
		})...),
		NoOp: keepsOutput,
		Plan: planGemv, Trial: Trial{Summed: OnlyTrans.pick(N, M), Growth: Sum, Multiplies: true, Set: "gemv"},
		Flops: func(c *Call) float64 {
			return flops(2, 8)(c) + flops(2, 6)(c)/float64(c.Routine.Trial.Summed.Of(&c.Ints))
		},
	})
	// Ger is also geru.
	Ger = ger("ger", 0, append(each(f32, f64),
		Types{Name: "cgeru", All: c64, Function: "geru"}, Types{Name: "zgeru", All: c128, Function: "geru"}))
	Gerc = ger("gerc", kernel.Conjugate, append(aliases("ger", f32, f64), each(c64, c128)...))
)

func planDgmm(p *Placed) kernel.Job {
	job := p.elementwise(kernel.Dgmm, 2)
	if p.Side == Right {
		job.Operands[1] = job.Operands[1].Across()
	}
	return job
}

func planGemv(p *Placed) kernel.Job {
	job := p.reduction(kernel.GemvT, kernel.Conjugate.If(p.TransA == ConjTrans), 2)
	job.Y, job.Out, job.Scalars = p.At[1], job.Out.Across(), p.ScalarsAt
	if p.TransA == NoTrans {
		job.Kernel, job.X, job.Dims = kernel.GemvN, job.X.Across(), [3]int{p.N, p.M, p.Batch}
	}
	if p.Access(0) == 0 {
		job.Dims[0] = 0
	}
	return job
}

func ger(name string, conjugate kernel.Flags, types []Types) *Routine {
	return define(Routine{
		Name: name, NonzeroInc: true, LeastLD: 1, Types: types,
		Args: []Arg{
			M, N, alpha, vectorOf("x", Read, M.dim).gated(ifAlpha, always), vector("y", Read).gated(ifAlpha, always),
			matrix("A", Read|Write).gated(ifAlpha, ifAlpha).over("x"), Batch,
		},
		NoOp:  func(c *Call) bool { return c.is(0, 0) },
		Flops: flops(2, 8), Trial: Trial{Multiplies: true, Set: "stream"},
		Log: Logging{Columns: "M N alpha lda stride_a incx stride_x incy stride_y batch_count"},
		Plan: func(p *Placed) kernel.Job {
			job := p.elementwise(kernel.Ger, 2)
			job.Operands[1], job.Flags = job.Operands[1].Across(), conjugate
			return job
		},
	})
}
