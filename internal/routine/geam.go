package routine

import (
	"cmp"

	"github.com/vkblas/vkblas/internal/kernel"
)

// Geam is C = alpha·op(A) + beta·op(B).
var Geam = define(Routine{
	Name: "geam",
	Args: []Arg{
		TransA, TransB, M, N, alpha, factor("A", TransA, M, N),
		beta, operated("B", TransB, M, N).gated(ifBeta, always), matrix("C", Write).over("A", "B"), Batch,
	},
	Types: classic, Flops: flops(3, 14), Trial: Trial{Set: "transpose"}, Log: Logging{NoBytes: true},
	Check: func(c *Call) (Verdict, error) {
		if err := cmp.Or(c.checkEnums(), c.checkSizes(), c.checkInPlace(0, 2), c.checkInPlace(1, 2)); err != nil {
			return DoNothing, err
		}
		return checkInOrder(c)
	},
	Plan: func(p *Placed) kernel.Job {
		return &kernel.Geam{
			Type: p.KernelType(), Dims: p.Dims(), A: p.At[0], B: p.At[1], C: p.At[2], Scalars: p.ScalarsAt,
			ConjugateA: p.TransA == ConjTrans, ConjugateB: p.TransB == ConjTrans,
		}
	},
})
