package routine

import (
	"github.com/vkblas/vkblas/internal/kernel"
)

// The routines of Level 2 on a matrix that is stored in part.
var (
	Gbmv = matvec("gbmv", classic, []Arg{OnlyTrans, M, N, KL, KU}, OperandSpec{Name: "A", Kind: Matrix, Access: Read, Rows: M.dim, Cols: N.dim, Stored: banded})
	Symv = mirroredMatvec("symv", classic, symmetric)
	Hemv = mirroredMatvec("hemv", complexes, hermitian)
	Sbmv = mirroredMatvec("sbmv", reals, symmetric|banded)
	Hbmv = mirroredMatvec("hbmv", complexes, hermitian|banded)
	Spmv = mirroredMatvec("spmv", reals, symmetric|packed)
	Hpmv = mirroredMatvec("hpmv", complexes, hermitian|packed)

	Trmv = triangularVector("trmv", triangle, false)
	Tbmv = triangularVector("tbmv", triangle|banded, false)
	Tpmv = triangularVector("tpmv", triangle|packed, false)
	Trsv = triangularVector("trsv", triangle, true)
	Tbsv = triangularVector("tbsv", triangle|banded, true)
	Tpsv = triangularVector("tpsv", triangle|packed, true)

	Syr  = rankUpdate("syr", classic, symmetric, "x")
	Her  = rankUpdate("her", realScalars(complexes, "alpha"), hermitian, "x")
	Spr  = rankUpdate("spr", classic, symmetric|packed, "x")
	Hpr  = rankUpdate("hpr", realScalars(complexes, "alpha"), hermitian|packed, "x")
	Syr2 = rankUpdate("syr2", classic, symmetric, "x", "y")
	Her2 = rankUpdate("her2", complexes, hermitian, "x", "y")
	Spr2 = rankUpdate("spr2", reals, symmetric|packed, "x", "y")
	Hpr2 = rankUpdate("hpr2", complexes, hermitian|packed, "x", "y")
)

var reals, complexes, classic = each(f32, f64), each(c64, c128), each(f32, f64, c64, c128)

func realScalars(types []Types, names ...string) (list []Types) {
	for _, t := range types {
		t.But = but{}
		for _, name := range names {
			t.But[name] = t.All.Real()
		}
		list = append(list, t)
	}
	return list
}

// level2 completes a description. Each element of its matrix takes part in so many multiply-adds.
func level2(r Routine, matrix int, multiplyAdds float64) *Routine {
	r.Args, r.NonzeroInc, r.LeastLD, r.Log.Keys = append(r.Args, Batch), true, 1, map[string]string{"stride_ap": "stride_a"}
	r.Flops = func(c *Call) float64 { return c.multiplyAdds(multiplyAdds * new(c.Stored(matrix)).Count()) }
	r.Product, r.Trial.Multiplies, r.Trial.Growth, r.Trial.Set = true, true, Sum, "level2"
	if r.Trial.Summed == nil {
		r.Trial.Summed = N.dim
	}
	return define(r)
}

func sizesOf(storage Storage) []Arg {
	if storage&banded != 0 {
		return []Arg{N, K}
	}
	return []Arg{N}
}

func mirroredMatvec(name string, types []Types, storage Storage) *Routine {
	return matvec(name, types, append([]Arg{Uplo}, sizesOf(storage)...), square("A", Read, N.dim, storage))
}

func matvec(name string, types []Types, ints []Arg, a OperandSpec) *Routine {
	in, out, multiplyAdds := Dim(N.dim), Dim(N.dim), 2.0
	if a.Stored&mirrored == 0 {
		in, out, multiplyAdds = OnlyTrans.pick(N, M), OnlyTrans.pick(M, N), 1
	}
	return level2(Routine{
		Name: name, Types: types, NoOp: keepsOutput, Trial: Trial{Summed: in},
		Args: append(ints, alpha, a.gated(ifAlpha, always), vectorOf("x", Read, in).gated(ifAlpha, always), beta, vectorOf("y", Read|Write, out).gated(ifBeta, always)),
		Plan: func(p *Placed) kernel.Job {
			return &kernel.Matvec{Type: p.KernelType(), Batch: p.Batch, A: p.matrixAt(0), X: p.At[1], Y: p.At[2], Scalars: p.ScalarsAt}
		},
	}, 0, multiplyAdds)
}

func triangularVector(name string, storage Storage, solves bool) *Routine {
	one := kernel.Scalar{Value: 1}
	return level2(Routine{
		Name: name, Types: classic, Solves: solves,
		Args: append(append([]Arg{Uplo, TransA, Diag}, sizesOf(storage)...), square("A", Read, N.dim, storage), vector("x", Read|Write)),
		Plan: func(p *Placed) kernel.Job {
			t, a, x := p.KernelType(), p.matrixAt(0), p.At[1]
			if solves {
				return &kernel.Triangular{Type: t, Columns: 1, Batch: p.Batch, T: a, B: x, X: x, Solves: true, Vector: true, Alpha: one}
			}
			return &kernel.Matvec{Type: t, Batch: p.Batch, A: a, X: x, Y: x, InPlace: true, Scalars: [2]kernel.Scalar{one}}
		},
	}, 0, 1)
}

func rankUpdate(name string, types []Types, storage Storage, vectors ...string) *Routine {
	r, last := Routine{Name: name, Types: types, Args: []Arg{Uplo, N, alpha}, NoOp: func(c *Call) bool { return c.is(0, 0) }}, len(vectors)
	for _, name := range vectors {
		r.Args = append(r.Args, vector(name, Read).gated(ifAlpha, always))
	}
	r.Args = append(r.Args, square("A", Read|Write, N.dim, storage).gated(ifAlpha, ifAlpha))
	if last == 2 && storage&conjugates == 0 {
		r.Log.BenchFirst = "precision uplo N alpha lda incx incy"
	}
	r.Plan = func(p *Placed) kernel.Job {
		return &kernel.RankUpdate{Type: p.KernelType(), Batch: p.Batch, A: p.matrixAt(last), X: p.At[0], Y: p.At[last-1], Twice: last == 2, Alpha: p.ScalarsAt[0]}
	}
	return level2(r, last, float64(last))
}
