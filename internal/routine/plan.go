package routine

import (
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
)

// Placed is a checked call whose arguments have been found in memory.
type Placed struct {
	Call
	// At holds the operands that are used, with the steps of op(A) for a matrix that has an operation.
	At        [MaxOperands]kernel.Operand
	ScalarsAt [MaxScalars]kernel.Scalar

	// room backs the job, so that a small call allocates nothing.
	room struct {
		reduction   kernel.Reduction
		elementwise kernel.Elementwise
		gemm        kernel.Gemm
	}
}

// KernelType is the first operand's. A size query may not know it to be valid.
func (p *Placed) KernelType() dtype.Type {
	if slices.Contains(dtype.Elements, p.Type()) {
		return p.Type()
	}
	return f32
}

// elementwise is the plan of a routine whose operands are the shader's, and whose output is operand lead.
func elementwise(shader *kernel.ElementwiseKernel, lead int) func(*Placed) kernel.Job {
	return func(p *Placed) kernel.Job { return p.elementwise(shader, lead) }
}

func (p *Placed) elementwise(shader *kernel.ElementwiseKernel, lead int) *kernel.Elementwise {
	p.room.elementwise = kernel.Elementwise{
		Kernel: shader, Type: p.KernelType(), Dims: p.Dims(),
		Operands: [3]kernel.Operand(p.At[:3]), Lead: lead, Scalars: p.ScalarsAt,
	}
	return &p.room.elementwise
}

// reduction folds the first operand into operand out.
func (p *Placed) reduction(shader *kernel.ReductionKernel, flags kernel.Flags, out int) *kernel.Reduction {
	p.room.reduction = kernel.Reduction{
		Kernel: shader, Type: p.KernelType(), Dims: p.Dims(), X: p.At[0], Out: p.At[out],
		Flags: flags | kernel.WideOutput.If(p.Operands[out].Type == dtype.I64 || p.Type().Is16Bit() && p.Operands[out].Type == f32),
	}
	return &p.room.reduction
}

func perBatch(shader *kernel.PerBatchKernel) func(*Placed) kernel.Job {
	return func(p *Placed) kernel.Job {
		return &kernel.PerBatch{Kernel: shader, Type: p.KernelType(), Batch: p.Batch, Operands: p.At}
	}
}
