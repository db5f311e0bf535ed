package sweep

import (
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
)

// This file holds the solvers' sets. Their batches have half the bytes of a large operand.

// smallSolvers have a target at every order: their speed over the peer's up to an order of 8, and above.
var smallSolvers = []struct {
	routine      *routine.Routine
	tiny, others float64
}{
	{routine.Gesv, 5, 2}, {routine.Posv, 5, 2}, {routine.Potrf, 2, 2}, {routine.Getrf, 2, 1}, {routine.GetriOutofplace, 2, 1},
	{routine.Geqrf, 2, 2}, {routine.Gels, 2, 2}, {routine.Syevj, 2, 2},
}

// solving is a batch of square problems with one right-hand side. Jacobi's method gets a sixteenth as many.
func (pl *plan) solving(r *routine.Routine, t dtype.Type, n, turn int) problem {
	p := problem{routine: r, typ: t, form: batchForms[turn%2], bare: true}
	p.Ints = routine.Ints{M: n, N: n, K: 1, Uplo: routine.Lower, Sort: routine.Ascending, Batch: max(pl.size/2/(n*n*t.Size()), 1)}
	if !r.Has(routine.RightSides) {
		p.K = n
	}
	if r.Has(routine.Vectors) {
		p.Batch = max(p.Batch/16, 1)
	}
	return p.withOwnSizes()
}

// firstSolve is large enough for a pipeline of its own.
var firstSolve = problem{routine: routine.Gesv, typ: dtype.F32, form: routine.StridedBatched, bare: true, Ints: routine.Ints{M: 20, N: 20, K: 1, Batch: 1000}}.withOwnSizes()

var realTypes = []dtype.Type{dtype.F32, dtype.F64}

// solvers has every routine and type at one order.
func (pl *plan) solvers() {
	for turn, r := range routine.All {
		for _, s := range r.Signatures {
			if r.Trial.Set == pl.set {
				pl.add(pl.solving(r, s.All, 6, turn), Target{})
			}
		}
	}
}

// solverBatches goes by size first, so that the routines share their pointer arrays.
func (pl *plan) solverBatches() {
	for _, t := range realTypes {
		for n := 2; n <= max(pl.side(64), 2); n += map[bool]int{true: 1, false: 16}[n < 32] {
			for _, s := range smallSolvers {
				pl.add(pl.solving(s.routine, t, n, n), Target{Peer: map[bool]float64{true: s.tiny, false: s.others}[n <= 8]})
			}
		}
	}
}

func (pl *plan) largeSolvers() {
	for _, s := range smallSolvers {
		for turn, n := range []int{96, 256, 512} {
			pl.add(pl.solving(s.routine, realTypes[turn%2], pl.side(n), turn), noSlower)
		}
	}
	for _, r := range []*routine.Routine{routine.Getrf, routine.Potrf} {
		for _, n := range []int{4096, 8192, 16384} {
			p := pl.solving(r, dtype.F32, pl.side(n), 0)
			p.form, p.Batch = routine.Plain, 1
			pl.add(p, Target{Peer: 0.7})
		}
	}
}

// asPeersSolver lists the work in the forms that the peer may have: it has one for each routine, and reports nothing of its sweeps.
func asPeersSolver(p problem) (ways []problem) {
	if p.form == routine.Plain {
		return []problem{p}
	}
	if p.routine.Has(routine.Sweeps) {
		p.routine = routine.Syev
	}
	for _, p.form = range batchForms {
		ways = append(ways, p.withOwnSizes())
	}
	return ways
}
