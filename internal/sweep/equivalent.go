package sweep

import (
	"slices"

	"github.com/vkblas/vkblas/internal/routine"
)

// standIns holds the work that the peer can do with another of its routines.
var standIns = map[*routine.Routine]func(problem) []problem{
	routine.Amax: func(p problem) []problem {
		p.routine = routine.Iamax
		return []problem{p}
	},
	routine.Axpby: asGeam,
	routine.Dot:   func(p problem) []problem { return asGemv(p, false) },
	routine.Dotc:  func(p problem) []problem { return asGemv(p, true) },
}

// equivalents lists the ways in which a peer can do p's work in one call. The fastest counts.
func (p problem) equivalents(has func(*routine.Call) bool) (ways []problem) {
	switch {
	case signature(p.routine, p.typ) == nil || p.method == multiplyAdds || p.portable:
		return nil
	case p.routine.Solver && p.method == coldStart:
		return nil // a process is told only the routine, and the peer lacks its form
	case p.routine.Solver:
		return slices.DeleteFunc(asPeersSolver(p), func(way problem) bool { return !has(new(way.toCase()).Shape()) })
	case p.isBanded() && p.N > 1<<16:
		return nil // one call of cuBLAS's sbmv on 38 million rows did not end within a minute
	case p.routine.Fast && p.method == queued:
		return slices.DeleteFunc(append(asProducts(p), p), func(way problem) bool { return !has(new(way.toCase()).Shape()) })
	case has(new(p.toCase()).Shape()):
		return []problem{p}
	case p.form == routine.StridedBatched && p.joinsUp():
		p.form, p.N, p.Batch = routine.Plain, p.N*p.Batch, 1
		return p.equivalents(has)
	case standIns[p.routine] != nil:
		for _, way := range standIns[p.routine](p) {
			ways = append(ways, way.equivalents(has)...)
		}
	}
	return ways
}

// joinsUp reports whether packed batches are one long problem, since n is the last dimension of every operand.
func (p problem) joinsUp() bool {
	return p.routine.Trial.Summed == nil && !slices.ContainsFunc(p.routine.Operands, func(s routine.OperandSpec) bool {
		last := map[routine.Kind]routine.Dim{routine.Vector: s.Rows, routine.Matrix: s.Cols}[s.Kind]
		return last == nil || last(&p.Ints) != routine.N
	})
}

// asGeam folds the vectors into matrices.
func asGeam(p problem) []problem {
	const mostRows = 1 << 14
	p.routine, p.M = routine.Geam, min(p.N&-p.N, mostRows)
	p.N /= p.M
	return []problem{p}
}

// asGemv takes a batch of dots, in either form, as a strided gemv: with x as a column, or as a row.
func asGemv(p problem, conjugate bool) (ways []problem) {
	p.routine, p.form, p.bare = routine.Gemv, routine.StridedBatched, true
	column, row := p, p
	column.TransA, column.M, column.N = routine.Trans, p.N, 1
	row.TransA, row.M = routine.NoTrans, 1
	if conjugate {
		column.TransA = routine.ConjTrans
	} else {
		ways = append(ways, row)
	}
	if p.layout != interleaved {
		ways = append(ways, column)
	}
	return ways
}
