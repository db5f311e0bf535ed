package routine

import (
	"cmp"
	"math"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
)

// The routines that pick some of their input.
var (
	TopK = define(Routine{
		Name: "top_k", Extension: true, NonzeroInc: true, Within: [][2]Dim{{Winners.dim, N.dim}},
		Args: []Arg{
			Order, N, Winners, vector("x", Read), vectorOf("values", Write, Winners.dim), vectorOf("indices", Write, Winners.dim), Batch,
		},
		Types: withIndices(f16, bf16, f32, f64), Trial: Trial{Summed: N.dim, Set: "selection"},
		Check: checkSelection(N), NoOp: func(c *Call) bool { return c.K == 0 },
		Plan: func(p *Placed) kernel.Job {
			return &kernel.TopK{
				Type: p.KernelType(), N: p.N, K: min(max(p.K, 0), kernel.MaxTopK), Batch: p.Batch, X: p.At[0], Values: p.At[1], Indices: p.At[2],
				Flags: kernel.Smallest.If(p.Order == Smallest) | kernel.WideOutput.If(p.Operands[2].Type == dtype.I64),
			}
		},
	})
	Gather = define(Routine{
		Name: "gather", Extension: true,
		Args:  []Arg{M, N, K, block("A", Read, M.dim, K.dim), vector("indices", Read), matrix("B", Write), Batch},
		Types: withIndices(dtype.Elements...), Trial: Trial{Summed: K.dim, Adjust: columnIndices, Set: "selection"},
		Check: checkSelection(K), Ignores: func(_ *kernel.Program, ints Ints, operand int) bool { return operand == 0 && ints.K == 0 },
		Plan: func(p *Placed) kernel.Job {
			return &kernel.Gather{
				Type: p.KernelType(), Dims: p.Dims(), Columns: p.K, A: p.At[0], Indices: p.At[1].Across(), B: p.At[2], Wide: p.Operands[1].Type == dtype.I64,
			}
		},
	})
)

func withIndices(types ...dtype.Type) []Types {
	list := each(types...)
	for i := range list {
		list[i].But = but{"indices": i32}
	}
	return list
}

// checkSelection holds the size that indices count in to 31 bits, which is what the kernels have.
func checkSelection(counted *Int) func(*Call) (Verdict, error) {
	return func(c *Call) (Verdict, error) {
		if err := cmp.Or(c.checkEnums(), c.checkSizes(), c.checkWithin()); err != nil {
			return DoNothing, err
		}
		if size := *counted.In(&c.Ints); size > math.MaxInt32 {
			return DoNothing, aboveLimit(counted, size, math.MaxInt32)
		}
		return checkInOrder(c)
	}
}

// columnIndices are out of order, some repeated and a few out of range. Those in even places, which make tiled data, are nearly a permutation.
func columnIndices(operand, k, seed int, value float64) float64 {
	switch {
	case operand != 1:
		return value
	case (k+seed)%97 == 96:
		return float64(-k % 3)
	}
	return float64(1 + ((k/2 + k%2*5) ^ seed%4))
}
