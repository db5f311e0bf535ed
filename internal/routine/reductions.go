package routine

import (
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
)

// The routines that reduce a vector to a value.
var (
	Dot = dot("dot", 0, 8, slices.Concat(
		each(f16, bf16, f32, f64), []Types{{Name: "cdotu", All: c64}, {Name: "zdotu", All: c128}},
	))
	Dotc = dot("dotc", kernel.Conjugate, 9, append(aliases("dot", f16, bf16, f32, f64), each(c64, c128)...))
	Nrm2 = reduction(kernel.Nrm2, 0, Routine{
		Name: "nrm2", Flops: flops(2, 8), Trial: Trial{Growth: Norm, Set: "large"},
		Types: slices.Concat(
			withRealResult("nrm2"), []Types{{All: f16, Exec: f32}, {All: bf16, Exec: f32}}, eachEx(f32, f64),
			[]Types{{All: c64, But: but{"result": f32}, Exec: f32}, {All: c128, But: but{"result": f64}, Exec: f64}}, widenedHalves,
		),
		Log: Logging{TraceFirst: "N x a_type incx stride_x b_type", ProfileFirst: "N a_type incx stride_x b_type"},
	})
	Asum  = reduction(kernel.Asum, 0, Routine{Name: "asum", Types: withRealResult("asum"), Flops: flops(2, 4), Trial: Trial{Growth: Sum, Set: "stream"}})
	Iamax = reduction(kernel.Iamax, 0, Routine{Name: "iamax", Types: withIndexResult("amax"), Trial: Trial{Set: "large"}})
	Iamin = reduction(kernel.Iamax, kernel.Smallest, Routine{Name: "iamin", Types: withIndexResult("amin"), Trial: Trial{Set: "stream"}})
	Amax  = reduction(kernel.Amax, 0, Routine{Name: "amax", Extension: true, Types: withRealResult("amax"), Trial: Trial{Set: "stream"}})

	SignedSum = reduction(kernel.Asum, kernel.Signed, Routine{Name: "signed_sum", Extension: true, Types: each(f32, f64), Trial: Trial{Growth: Sum, Set: "stream"}})
	Argmax    = extreme("argmax", 0)
	Argmin    = extreme("argmin", kernel.Smallest)
)

var widenedHalves = extensions([]Types{{All: f16, But: but{"result": f32}, Exec: f32}, {All: bf16, But: but{"result": f32}, Exec: f32}})

func extreme(name string, flags kernel.Flags) *Routine {
	return define(Routine{
		Name: name, Extension: true, PositiveInc: true,
		Args:  []Arg{N, vector("x", Read), Batch, result("index"), result("value")},
		Types: []Types{{All: f32, But: but{"index": i32}}, {All: f64, But: but{"index": i32}}},
		Check: checkReduction, Trial: Trial{Summed: N.dim, Set: "stream"},
		Plan: func(p *Placed) kernel.Job {
			job := p.reduction(kernel.Argmax, flags, 1)
			job.Y = p.At[2]
			return job
		},
	})
}

func reduction(shader *kernel.ReductionKernel, flags kernel.Flags, r Routine) *Routine {
	r.Args, r.Trial.Summed = []Arg{N, vector("x", Read), Batch, result("result")}, N.dim
	r.PositiveInc, r.Check = true, checkReduction
	r.Plan = func(p *Placed) kernel.Job { return p.reduction(shader, flags, 1) }
	return define(r)
}

func dot(name string, conjugate kernel.Flags, complexFlops float64, typed []Types) *Routine {
	return define(Routine{
		Name: name, Args: []Arg{N, vector("x", Read), vector("y", Read), Batch, result("result")},
		Types: slices.Concat(typed, []Types{
			{All: f16, Exec: f16}, {All: f16, Exec: f32}, {All: bf16, Exec: f32},
			{All: f32, Exec: f32}, {All: f32, But: but{"result": f64}, Exec: f64},
		}, eachEx(f64, c64, c128), widenedHalves),
		Check: checkDot, Flops: flops(2, complexFlops), Log: Logging{Columns: pairColumns + " algo"},
		Trial: Trial{Summed: N.dim, Growth: Sum, Multiplies: true, Set: "large"},
		Plan: func(p *Placed) kernel.Job {
			job := p.reduction(kernel.Dot, conjugate, 2)
			job.Y, job.Widen = p.At[1], job.Type == f32 && p.Operands[2].Type == f64
			return job
		},
	})
}

// aliases are the real forms of a conjugating routine, which belong to the plain one.
func aliases(plain string, types ...dtype.Type) (list []Types) {
	for _, t := range types {
		list = append(list, Types{Name: t.Letter() + plain, All: t, Alias: true, Function: plain})
	}
	return list
}

func withRealResult(name string) []Types {
	return append(each(f32, f64),
		Types{Name: "sc" + name, All: c64, But: but{"result": f32}}, Types{Name: "dz" + name, All: c128, But: but{"result": f64}})
}

func withIndexResult(name string) (list []Types) {
	for _, t := range []dtype.Type{f32, f64, c64, c128} {
		list = append(list, Types{Name: "i" + t.Letter() + name, All: t, But: but{"result": i32}})
	}
	return list
}

func checkReduction(c *Call) (Verdict, error) {
	for i := range c.Routine.Operands {
		if c.Routine.Operands[i].Kind == Result && c.Operands[i].IsNull() {
			return DoNothing, c.nullOperand(i)
		}
	}
	if c.IsEmpty() {
		return ZeroResults, nil
	}
	return Compute, c.nulls()
}

func checkDot(c *Call) (Verdict, error) {
	if c.Batch <= 0 {
		return DoNothing, c.notNegative(Batch)
	}
	return checkReduction(c)
}
