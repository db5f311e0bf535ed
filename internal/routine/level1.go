package routine

import (
	"cmp"
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
)

const pairColumns = "N incx incy stride_x stride_y batch_count"

// The routines that work on vectors element by element.
var (
	Axpy = define(Routine{
		Name:  "axpy",
		Args:  []Arg{N, alpha, vector("x", Read).gated(ifAlpha, always), vector("y", Read|Write).gated(ifAlpha, ifAlpha).over("x"), Batch},
		Types: slices.Concat(each(f16, f32, f64, c64, c128), halfEx, eachEx(f32, f64, c64, c128)),
		Check: checkAxpy, Plan: elementwise(kernel.Axpy, 1), Flops: flops(2, 8),
		Log: Logging{Columns: "N alpha incx incy stride_x stride_y batch_count"}, Trial: Trial{Set: "stream"},
	})
	Axpby = define(Routine{
		Name: "axpby", Extension: true,
		Args:  []Arg{N, alpha, vector("x", Read).gated(ifAlpha, always), beta, vector("y", Read|Write).gated(ifBeta, always).over("x"), Batch},
		Types: each(f16, bf16, f32, f64, c64, c128),
		Plan:  planAxpby, Flops: flops(3, 14), Trial: Trial{Set: "stream"},
	})
	Scal = define(Routine{
		Name: "scal", PositiveInc: true,
		Args: []Arg{N, alpha, vector("x", Read|Write), Batch},
		Types: logging("b_type=alpha", slices.Concat(
			each(f32, f64),
			[]Types{{Name: "csscal", All: c64, But: but{"alpha": f32}}, {Name: "zdscal", All: c128, But: but{"alpha": f64}}},
			each(c64, c128), halfEx, eachEx(f32, f64),
			[]Types{{All: c64, But: but{"alpha": f32}, Exec: c64}, {All: c128, But: but{"alpha": f64}, Exec: c128}},
			eachEx(c64, c128),
		)),
		Check: checkScal, Plan: elementwise(kernel.Scal, 0), Flops: flops(1, 6), Trial: Trial{Set: "stream", Scalars: []float64{-1}},
	})
	Copy = define(Routine{
		Name: "copy", Args: []Arg{N, vector("x", Read), vector("y", Write).over("x"), Batch}, Types: withHalves,
		NoOp: ontoItself, Plan: moving(kernel.Copy), Log: Logging{Columns: pairColumns}, Trial: Trial{Set: "roof"},
	})
	Swap = define(Routine{
		Name: "swap", Args: []Arg{N, vector("x", Read|Write), vector("y", Read|Write).over("x"), Batch}, Types: withHalves,
		NoOp: ontoItself, Plan: moving(kernel.Swap), Log: Logging{Columns: pairColumns}, Trial: Trial{Set: "stream"},
	})
	FillVector = define(Routine{
		Name: "fill_vector", Extension: true, Args: []Arg{N, alpha, vector("x", Write), Batch}, Types: each(dtype.Elements...),
		Plan: func(p *Placed) kernel.Job { return p.elementwise(kernel.FillVector, 0).AsFill() }, Trial: Trial{Set: "stream"},
	})
	DivOrZero = define(Routine{
		Name: "div_or_zero", Extension: true,
		Args:  []Arg{N, alpha, vector("x", Read), vector("y", Read), vector("z", Write).over("x", "y"), Batch},
		Types: each(f32, f64, c64, c128),
		Plan:  elementwise(kernel.DivOrZero, 2), Trial: Trial{Set: "stream"},
	})
)

var withHalves = append(each(f32, f64, c64, c128), extensions(each(f16, bf16))...)

// moving is the plan of a routine that moves bits to its second operand.
func moving(shader *kernel.ElementwiseKernel) func(*Placed) kernel.Job {
	return func(p *Placed) kernel.Job {
		job := p.elementwise(shader, 1)
		job.Type = kernel.Moved(job.Type)
		return job
	}
}

var halfEx = []Types{
	{All: f16, Exec: f16},
	{All: f16, But: but{"alpha": f32}, Exec: f32}, {All: f16, Exec: f32},
	{All: bf16, But: but{"alpha": f32}, Exec: f32}, {All: bf16, Exec: f32},
}

// ontoItself reports that x and y are one and the same element, repeated.
func ontoItself(c *Call) bool {
	x, y := &c.Operands[0], &c.Operands[1]
	return x.Inc == 0 && y.Inc == 0 && x.Stride == y.Stride && !x.IsNull() && c.samePointer(0, 1)
}

func checkAxpy(c *Call) (Verdict, error) {
	if c.IsEmpty() {
		return DoNothing, nil
	}
	if err := cmp.Or(c.nullScalars(), c.CheckTypes()); err != nil || c.is(0, 0) {
		return DoNothing, err
	}
	return Compute, c.nulls()
}

func checkScal(c *Call) (Verdict, error) {
	if c.IsEmpty() {
		return DoNothing, nil
	}
	early := c.nulls()
	if c.Ex {
		early = cmp.Or(c.CheckTypes(), c.nullScalars())
	}
	if early != nil || c.is(0, 1) {
		return DoNothing, early
	}
	return Compute, c.nulls()
}

func planAxpby(p *Placed) kernel.Job {
	job := p.elementwise(kernel.Axpby, 1)
	if p.Access(0) == 0 {
		// x may be null, and the shader still works out its addresses.
		job.Operands[0] = job.Operands[1]
	}
	return job
}
