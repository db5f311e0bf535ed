package sweep

import (
	"math/bits"
	"math/rand/v2"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
)

// This file holds the sets of gemm. Their sizes are for full-sized operands, and shrink with them.

// product is C = op(A)·op(B). 16-bit and 8-bit inputs go through the _ex form, with 32-bit sums.
func product(t dtype.Type, m, n, k int) problem {
	p := problem{routine: routine.Gemm, typ: t, bare: true}
	if t.Compute() != t {
		p.routine = routine.GemmEx
	}
	p.Ints = routine.Ints{TransA: routine.NoTrans, TransB: routine.NoTrans, M: m, N: n, K: k, Batch: 1}
	return p
}

func cube(t dtype.Type, n int) problem { return product(t, n, n, n) }

// turned gives p one of the four pairs of N and T.
func (p problem) turned(pair int) problem {
	p.TransA, p.TransB = routine.NoTrans+pair/2, routine.NoTrans+pair%2
	return p
}

// side shrinks a side of a matrix as the operands have shrunk.
func (pl *plan) side(n int) int { return max(n>>(bits.Len(uint(FullSize/pl.size))/2), 1) }

func (pl *plan) products() {
	for n := 256; n <= 8192; n *= 2 {
		for pair := range 4 {
			pl.add(cube(dtype.F32, pl.side(n)).turned(pair), noSlower)
			pl.add(cube(dtype.C64, pl.side(n)).turned(pair), noSlower)
		}
	}
	for n := 2048; n <= 8192; n *= 2 {
		for t, target := range []Target{{Share: 0.85}, {Share: 0.85}, {Peer: 0.55}, {Peer: 0.55}, {}} {
			pl.add(cube([]dtype.Type{dtype.F64, dtype.C128, dtype.F16, dtype.BF16, dtype.I8}[t], pl.side(n)), target)
		}
	}
	portable := cube(dtype.F32, pl.side(4096))
	portable.portable = true
	pl.add(portable, Target{Default: 0.45})
}

func (pl *plan) awkwardProducts() {
	target := Target{Peer: 0.9}
	for _, n := range []int{pl.side(1024), pl.side(4096)} {
		pl.add(cube(dtype.F32, n-1), target)
		pl.add(cube(dtype.F32, n+1), target)
		pl.add(cube(dtype.F32, n).laid(padded), target)
		pl.add(cube(dtype.F32, n).laid(shifted), target)
	}
}

func (pl *plan) skinnyProducts() {
	target, n := Target{Share: 0.85, Peer: 1, Either: true}, pl.side(8192)
	for _, few := range []int{1, 2, 4, 8, 11, 16} {
		pl.add(product(dtype.F32, n, few, n), target)
		pl.add(product(dtype.F32, few, n, n), target)
	}
	pl.add(product(dtype.F32, 32, 32, pl.side(pl.side(1e7))), target)
	pl.add(product(dtype.F32, pl.side(pl.side(1e6)), 64, 64), target)
	pl.add(product(dtype.F32, n, n, 16), target)
}

// productBatches has three operands that together are as large as one of another set.
func (pl *plan) productBatches() {
	add := func(t dtype.Type, n int, target Target) {
		p := cube(t, n)
		p.Batch = pl.size / (3 * n * n * t.Size())
		for _, p.form = range batchForms {
			pl.add(p, target)
		}
	}
	for n := 2; n <= 32; n++ {
		for _, t := range []dtype.Type{dtype.F32, dtype.F64, dtype.C64} {
			target := Target{Share: 0.85}
			if n*n*t.Size()%16 != 0 {
				target.Share = 0.70
			}
			if t == dtype.F32 {
				target.Peer = map[bool]float64{true: 3, false: 1.25}[n <= 16]
			}
			add(t, n, target)
		}
	}
	for _, n := range []int{48, 64, 96, 128, 192, 256} {
		add(dtype.F32, n, noSlower)
	}
}

// randomSet also has a target as a whole: see [Report.meanRatio].
const randomSet, randomMeanTarget = "gemm-random", 1.0

func (pl *plan) randomProducts() {
	random := rand.New(rand.NewPCG(pl.seed, 0))
	draw := func() int { return 1 + random.IntN(pl.side(4096)) }
	for range 200 {
		pl.add(product(dtype.F32, draw(), draw(), draw()).turned(random.IntN(4)), Target{Peer: 0.6})
	}
}

// computeRoofs time a shader of multiply-adds alone.
func (pl *plan) computeRoofs() {
	for _, t := range []dtype.Type{dtype.F32, dtype.F64} {
		pl.add(cube(t, 1).by(multiplyAdds), Target{})
	}
}

// asProducts are the peer's other calls for a product: the other batch form, and gemv.
func asProducts(p problem) (ways []problem) {
	other := p
	switch {
	case p.Batch > 1:
		other.form = routine.Batched + routine.StridedBatched - p.form
	case p.TransA != routine.NoTrans || p.TransB != routine.NoTrans || !p.routine.Has(routine.TransB) || !p.routine.Has(routine.M) || p.typ.Compute() != p.typ:
		return nil
	case p.N == 1:
		other.routine, other.Ints = routine.Gemv, routine.Ints{TransA: routine.NoTrans, M: p.M, N: p.K, Batch: 1}
	case p.M == 1:
		other.routine, other.Ints = routine.Gemv, routine.Ints{TransA: routine.Trans, M: p.K, N: p.N, Batch: 1}
	default:
		return nil
	}
	return []problem{other}
}
