package routine

import (
	"cmp"
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/status"
)

// The routines of Level 3 beside gemm.
var (
	Symm = mirroredProduct("symm", classic, symmetric)
	Hemm = mirroredProduct("hemm", complexes, hermitian)

	Syrk  = rankK("syrk", classic, symmetric, 1, "A")
	Herk  = rankK("herk", realScalars(complexes, "alpha", "beta"), hermitian, 1, "A")
	Syr2k = rankK("syr2k", classic, symmetric, 2, "A", "B")
	Her2k = rankK("her2k", realScalars(complexes, "beta"), hermitian, 2, "A", "B")
	Syrkx = rankK("syrkx", classic, symmetric, 1, "A", "B")
	Herkx = rankK("herkx", realScalars(complexes, "beta"), hermitian, 1, "A", "B")
	Gemmt = intoTriangle(Routine{
		Name: "gemmt", Types: classic,
		Args: []Arg{Uplo, TransA, TransB, N, K, alpha, factor("A", TransA, N, K), factor("B", TransB, K, N)},
		Plan: func(p *Placed) kernel.Job {
			g := p.product(2)
			g.M = p.N
			return kernel.TriangleOfProducts(p.matrixAt(2), g)
		},
	}, triangle, 1)

	Trmm = triangularMatrix(Routine{
		Name: "trmm", Args: []Arg{matrix("B", Read).gated(ifAlpha, always), matrix("C", Write).over("B")},
		Check: func(c *Call) (Verdict, error) {
			verdict, err := checkInOrder(c)
			if err == nil && verdict == Compute && c.samePointer(1, 2) && c.Operands[1].Inc != c.Operands[2].Inc {
				err = status.Because(status.InvalidValue, "C is B, which needs ldb = ldc")
			}
			return verdict, err
		},
	})
	Trsm  = triangularMatrix(Routine{Name: "trsm", Args: []Arg{matrix("B", Read|Write).gated(ifAlpha, always)}, Solves: true, TypedEx: true})
	Trtri = level3(Routine{
		Name: "trtri", Types: classic, Solves: true, Trial: Trial{Summed: N.dim},
		Args: []Arg{Uplo, Diag, N, square("A", Read, N.dim, triangle), square("invA", Write, N.dim, 0)},
		Log:  Logging{Keys: map[string]string{"ldinva": "ldb", "stride_inva": "stride_b"}},
		Plan: func(p *Placed) kernel.Job {
			return kernel.Inverse(kernel.Triangular{Type: p.KernelType(), Batch: p.Batch, T: p.matrixAt(0), Portable: p.Portable}, p.matrixAt(1))
		},
	}, func(c *Call) float64 { return float64(c.N) * float64(c.N) * float64(c.N) / 6 })

	// GeamEx is gemm_ex with sums and minima in place of products and sums.
	GeamEx = define(Routine{
		Name: "geam", Types: eachEx(f16, f32, f64), ScalarsOfExec: true, Hints: []*Int{Semiring},
		Args: []Arg{
			TransA, TransB, M, N, K, alpha, factor("A", TransA, M, K), factor("B", TransB, K, N),
			beta, matrix("C", Read).gated(ifBeta, always), matrix("D", Write).over("C"), Batch,
		},
		Refuses: func(dtype.Type) int { return ConjTrans },
		Check: func(c *Call) (Verdict, error) {
			if err := cmp.Or(c.checkExec(), c.checkEnums(), c.checkSizes(), c.checkInPlace(2, 3)); err != nil {
				return DoNothing, err
			}
			return checkInOrder(c.withoutIdleAlpha())
		},
		Plan:  func(p *Placed) kernel.Job { return &kernel.MinPlus{Gemm: p.product(2), Sums: p.Semiring != MinPlus} },
		Flops: func(c *Call) float64 { return flops(2, 0)(c) * float64(c.K) },
		Log:   Logging{NoBytes: true}, Product: true, Trial: Trial{Summed: K.dim, Growth: Sum, Set: "min-plus"},
	})
)

// level3 completes a description, given the multiply-adds of one problem.
func level3(r Routine, multiplyAdds func(*Call) float64) *Routine {
	r.Args, r.Fast, r.Log.NoBytes = append(r.Args, Batch), true, true
	r.Flops = func(c *Call) float64 { return c.multiplyAdds(multiplyAdds(c)) }
	r.Product, r.Trial.Multiplies, r.Trial.Growth, r.Trial.Set = true, true, Sum, "level3"
	return define(r)
}

// order is that of the square matrix on one side of a product.
var order = Side.pick(M, N)

func besideSquare(share float64) func(*Call) float64 {
	return func(c *Call) float64 { return share * float64(c.M) * float64(c.N) * float64(order.Of(&c.Ints)) }
}

func mirroredProduct(name string, types []Types, storage Storage) *Routine {
	return level3(Routine{
		Name: name, Types: types, NoOp: keepsOutput, Trial: Trial{Summed: order},
		Args: []Arg{
			Side, Uplo, M, N, alpha, square("A", Read, order, storage).gated(ifAlpha, always), matrix("B", Read).gated(ifAlpha, always),
			beta, matrix("C", Read|Write).gated(ifBeta, always),
		},
		Plan: func(p *Placed) kernel.Job {
			g := p.product(2)
			if g.K, g.ConjugateA, g.ConjugateB = order.Of(&p.Ints), false, false; p.Side == Right {
				g.A = g.B
			}
			return kernel.SymmetricProduct(g, p.matrixAt(0), p.Side == Right)
		},
	}, besideSquare(1))
}

// intoTriangle completes a description whose Args end with the factors. It adds so many products.
func intoTriangle(r Routine, storage Storage, products float64) *Routine {
	r.Args = append(r.Args, beta, square("C", Read|Write, N.dim, storage).gated(ifBeta, always))
	r.NoOp, r.Trial.Summed = func(c *Call) bool { return keepsOutput(c) || c.K == 0 && c.is(1, 1) }, K.dim
	r.Check = func(c *Call) (Verdict, error) { return checkInOrder(c.withoutIdleAlpha()) }
	return level3(r, func(c *Call) float64 { return products * float64(c.N) * (float64(c.N) + 1) / 2 * float64(c.K) })
}

// rankK multiplies the first factor by the last one's transpose, and for two products also the last by the first's.
func rankK(name string, types []Types, storage Storage, products int, factors ...string) *Routine {
	r, last, conjugate := Routine{Name: name, Types: types, Args: []Arg{Uplo, TransA, N, K, alpha}}, len(factors)-1, storage&conjugates != 0
	for _, name := range factors {
		r.Args = append(r.Args, factor(name, TransA, N, K))
	}
	r.Refuses = func(t dtype.Type) int {
		switch {
		case !t.IsComplex():
			return 0
		case conjugate:
			return Trans
		default:
			return ConjTrans
		}
	}
	r.Plan = func(p *Placed) kernel.Job {
		g := p.product(last + 1)
		g.M, g.B, g.ConjugateB = p.N, p.At[last].Across(), conjugate && p.TransA == NoTrans
		other := g
		other.A, other.B = p.At[last], p.At[0].Across()
		return kernel.TriangleOfProducts(p.matrixAt(last+1), []kernel.Gemm{g, other}[:products]...)
	}
	return intoTriangle(r, storage, float64(products))
}

// triangularMatrix completes a description whose Args are those after A.
func triangularMatrix(r Routine) *Routine {
	r.Args = slices.Concat([]Arg{Side, Uplo, TransA, Diag, M, N, alpha, square("A", Read, order, triangle).gated(ifAlpha, always)}, r.Args)
	r.Types, r.Trial.Summed = classic, order
	r.Plan = func(p *Placed) kernel.Job {
		t := &kernel.Triangular{
			Type: p.KernelType(), Columns: p.N, Batch: p.Batch, T: p.matrixAt(0), B: p.At[1], X: p.At[len(p.Routine.Operands)-1],
			Solves: p.Routine.Solves, Alpha: p.ScalarsAt[0], Portable: p.Portable,
		}
		// Two arrays of pointers may hold the same ones.
		t.InPlace = !t.Solves && (p.samePointer(1, 2) || p.IsTable(1))
		// X·op(A) is the transpose of op(A)ᵀ·Xᵀ.
		if p.Side == Right {
			t.Columns, t.T.Transposed, t.B, t.X, t.Turned = p.M, !t.T.Transposed, t.B.Across(), t.X.Across(), true
		}
		return t
	}
	return level3(r, besideSquare(0.5))
}
