package routine

import (
	"cmp"
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/status"
)

// Gemm is C = alpha·op(A)·op(B) + beta·C. GemmEx puts that in a matrix of its own, D, and mixes types.
var (
	Gemm = product(Routine{
		Args:  []Arg{matrix("C", Read|Write).gated(ifBeta, always)},
		Types: each(f16, f32, f64, c64, c128),
		NoOp:  keepsOutput,
		Check: func(c *Call) (Verdict, error) { return checkInOrder(c.withoutIdleAlpha()) },
		Log:   Logging{Columns: "transA transB M N K alpha lda stride_a beta ldb stride_b ldc stride_c batch_count"},
	})
	GemmEx = product(Routine{
		Args: []Arg{matrix("C", Read).gated(ifBeta, always), matrix("D", Write).over("C")},
		Types: slices.Concat(eachEx(f16), []Types{
			mixed(f16, f16, f32), mixed(f16, f32, f32), mixed(bf16, bf16, f32), mixed(bf16, f32, f32), mixed(dtype.I8, i32, i32),
		}, eachEx(f32, f64, c64, c128)),
		ScalarsOfExec: true, Hints: []*Int{Algo, Solution, Flags}, Check: checkGemmEx,
		Log: Logging{Columns: "transA transB M N K alpha lda beta ldb ldc ldd batch_count"},
	})
)

// product completes a description, whose Args are those between beta and the batch count.
func product(r Routine) *Routine {
	r.Args = slices.Concat([]Arg{TransA, TransB, M, N, K, alpha, factor("A", TransA, M, K), factor("B", TransB, K, N), beta}, r.Args, []Arg{Batch})
	r.Name, r.Fast, r.Plan, r.Log.NoBytes = "gemm", true, planGemm, true
	r.Flops = func(c *Call) float64 { return flops(2, 8)(c) * float64(c.K) }
	r.Product, r.Trial = true, Trial{Summed: K.dim, Growth: Sum, Multiplies: true}
	return define(r)
}

func mixed(input, output, exec dtype.Type) Types {
	return Types{All: exec, But: but{"A": input, "B": input, "C": output, "D": output}, Exec: exec}
}

// withoutIdleAlpha makes alpha a host zero where there is nothing to multiply: it may then be null, or NaN.
func (c *Call) withoutIdleAlpha() *Call {
	if c.K == 0 {
		c.Scalars[0] = Scalar{Type: c.Scalars[0].Type}
	}
	return c
}

func checkGemmEx(c *Call) (Verdict, error) {
	const in, out = 2, 3
	if err := c.checkExec(); err != nil {
		return DoNothing, err
	}
	if verdict, err := checkInOrder(c.withoutIdleAlpha()); err != nil || verdict != Compute {
		return verdict, err
	}
	err := c.checkInPlace(in, out)
	if err == nil && c.samePointer(in, out) && c.Operands[in].Type != c.Operands[out].Type {
		err = status.Because(status.InvalidValue, "D is C, which needs one type for both")
	}
	if err = cmp.Or(err, c.CheckTypes(), c.checkAligned()); err == nil && c.Algo == algoBySolution && c.Solution > 0 {
		err = status.Because(status.InvalidValue, "solution_index %d is unknown: vkblas has only 0", c.Solution)
	}
	if c.ChecksOnly() {
		return DoNothing, err
	}
	return Compute, err
}

// checkExec refuses an execution type that goes with no other types at all.
func (c *Call) checkExec() error {
	if slices.ContainsFunc(c.Routine.Signatures, func(s *Signature) bool { return s.Exec == c.Exec }) {
		return nil
	}
	return c.CheckTypes()
}

// checkAligned gives gemm_ex's own status for what would be refused later in any case.
func (c *Call) checkAligned() error {
	for i, spec := range c.Routine.Operands {
		if size := c.Operands[i].Type.Real().Size(); size > 0 && c.Access(i) != 0 && c.Operands[i].Address()%uint64(size) != 0 {
			return status.Because(status.InvalidSize, "%s is not aligned to %d bytes", spec.Name, size)
		}
	}
	return nil
}

func planGemm(p *Placed) kernel.Job {
	job := &p.room.gemm
	if *job = p.product(2); p.Type() == dtype.I8 {
		job.Input = dtype.I8
	}
	if p.Tile != nil {
		job.Tile = *p.Tile
	}
	return job
}

// product multiplies the first two operands into the last, and adds operand c.
func (p *Placed) product(c int) kernel.Gemm {
	last := len(p.Routine.Operands) - 1
	g := kernel.Gemm{
		Input: p.KernelType(), Output: p.Operands[last].Type, M: p.M, N: p.N, K: p.K, Batch: p.Batch,
		A: p.At[0], B: p.At[1], D: p.At[last], Scalars: p.ScalarsAt, Portable: p.Portable,
		ConjugateA: p.TransA == ConjTrans, ConjugateB: p.TransB == ConjTrans,
	}
	if p.Access(c)&Read != 0 {
		g.C = p.At[c]
	}
	return g
}
