package core

import (
	"github.com/vkblas/vkblas/internal/kernel"
)

// paramLength is the flag and the four entries of a modified rotation.
const paramLength = 5

// The plane rotations.
var (
	Rot = define(Routine{
		Name: "rot", order: "n x y c s batch_count", Scalars: []string{"c", "s"},
		Operands: []OperandSpec{vector("x", Read|Write), vector("y", Read|Write)},
		check:    checkElementwise, job: rotJob,
	}, signatures{
		typed: "srot s s s s, drot d d d d, csrot s s c c, zdrot d d z z, crot s c c c, zrot d z z z",
		ex:    "h h h h s, bf bf bf bf s, s s s s s, d d d d d, s s c c c, d d z z z, c c c c c, z z z z z",
	})
	Rotg = define(Routine{
		Name: "rotg", order: "a b c s batch_count",
		Operands: []OperandSpec{values("a", Read|Write, 1), values("b", Read|Write, 1), values("c", Write, 1), values("s", Write, 1)},
		check:    checkElementwise, job: perBatch(kernel.Rotg),
	}, signatures{typed: "srotg s s s s, drotg d d d d, crotg c c s c, zrotg z z d z"})
	Rotm = define(Routine{
		Name: "rotm", order: "n x y param batch_count",
		Operands: []OperandSpec{vector("x", Read|Write), vector("y", Read|Write), values("param", Read, paramLength).passedByValue()},
		check:    checkRotm, job: rotmJob,
	}, signatures{typed: "srotm s s s, drotm d d d"})
	Rotmg = define(Routine{
		Name: "rotmg", order: "d1 d2 x1 y1 param batch_count",
		Operands: []OperandSpec{
			values("d1", Read|Write, 1), values("d2", Read|Write, 1), values("x1", Read|Write, 1),
			values("y1", Read, 1), values("param", Write, paramLength),
		},
		check: checkElementwise, job: perBatch(kernel.Rotmg),
	}, signatures{typed: "srotmg s s s s s, drotmg d d d d d"})
)

func perBatch(shader *kernel.PerBatchKernel) func(*placement) kernel.Job {
	return func(p *placement) kernel.Job {
		return &kernel.PerBatch{Kernel: shader, Type: p.kernelType(), Batch: p.Batch, Operands: p.operands}
	}
}

func rotJob(p *placement) kernel.Job {
	job := p.elementwise(kernel.Rot, 1)
	// Only the real part of c counts, even where rot_ex stores it as complex.
	job.Scalars[0].Narrow = job.Scalars[0].Narrow || job.Type.IsComplex()
	return job
}

func rotmJob(p *placement) kernel.Job {
	job := p.elementwise(kernel.Rotm, 1)
	param := &p.Operands[2]
	// The shader finds a batch's entries from the first.
	job.Operands[2].Steps[0] = 0
	if param.Host == nil {
		return job
	}
	var h [paramLength]complex128
	for i := range h {
		h[i] = param.Type.Get(param.Host[i*param.Type.Size():])
	}
	switch flag := real(h[0]); {
	case flag < 0:
	case flag == 0:
		h[1], h[4] = 1, 1
	default:
		h[2], h[3] = -1, 1
	}
	job.Raw, job.Flags = new([2][16]byte), kernel.HostParam
	for i, entry := range h[1:] {
		param.Type.Put(job.Raw[i/2][i%2*8:], entry)
	}
	return job
}
