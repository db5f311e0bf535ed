package kernel

import (
	"math"
	"slices"
)

var luKernel = defineSolver("lu", "in_place")

// LU factors A, with pivots if there is a list, and solves for B in the problems that are not singular.
func (s Solver) LU() Job {
	rows, cols := s.A.sides()
	_, others := s.B.sides()
	if s.fits(math.MaxInt) {
		return &team{Solver: s, kernel: luKernel, mode: flagFactors | flagSolves.If(others > 0)}
	}
	jobs := s.factorColumns(nil, 0, min(rows, cols))
	if cols > rows {
		jobs = s.updateColumns(jobs, 0, rows, cols)
	}
	if others > 0 {
		jobs = append(jobs, s.aside(rows, Solver.SolveLU))
	}
	return InOrder(jobs...)
}

// factorColumns works by halves, which leaves most of the work to large products.
func (s Solver) factorColumns(jobs []Job, first, end int) []Job {
	rows, _ := s.A.sides()
	if width := end - first; width <= max(s.panelWidth(rows-first), s.room(rows-first)) {
		return append(jobs, s.panel(luKernel, flagFactors, first, width, Matrix{}))
	}
	middle := first + powerOfTwo(end-first)/2
	jobs = s.updateColumns(s.factorColumns(jobs, first, middle), first, middle, end)
	return s.swapRows(s.factorColumns(jobs, middle, end), middle, end, s.A.block(middle, first, rows-middle, middle-first))
}

// updateColumns applies the factors from first up to middle to the columns from there up to end.
func (s Solver) updateColumns(jobs []Job, first, middle, end int) []Job {
	rows, _ := s.A.sides()
	right, width := s.A.block(first, middle, rows-first, end-middle), middle-first
	upper := right.block(0, 0, width, end-middle)
	jobs = append(s.swapRows(jobs, first, middle, right), s.substitution(s.A.block(first, first, width, width).triangle(false, true), upper))
	if middle == rows {
		return jobs
	}
	return append(jobs, new(s.subtraction(s.A.block(middle, first, rows-middle, width), upper, right.after(width, 0))))
}

// swapRows applies the pivots from first up to end to a block that starts in row first. With a transposed A it undoes them.
func (s Solver) swapRows(jobs []Job, first, end int, block Matrix) []Job {
	if s.List.Base == 0 {
		return jobs
	}
	// Lavapipe cuts a longer run short.
	const mostAtOnce = 1 << 13
	var runs []Job
	for done := 0; done < end-first; done += mostAtOnce {
		swaps := s.on(s.A, block).panel(luKernel, flagTransposed.If(s.A.Transposed), first, min(done+mostAtOnce, end-first), block)
		swaps.onlyPivots, swaps.skipped = true, done
		runs = append(runs, swaps)
	}
	if s.A.Transposed {
		slices.Reverse(runs)
	}
	return append(jobs, runs...)
}

// SolveLU solves for B with the factors in A, which may be transposed.
func (s Solver) SolveLU() Job {
	n, transposed := s.A.Rows, s.A.Transposed
	if s.fits(fewColumns) {
		return &team{Solver: s, kernel: luKernel, mode: flagSolves | flagTransposed.If(transposed)}
	}
	solves := []Job{s.substitution(s.A.triangle(false, !transposed), s.B), s.substitution(s.A.triangle(true, transposed), s.B)}
	if transposed {
		return InOrder(s.swapRows(solves, 0, n, s.B)...)
	}
	return InOrder(append(s.swapRows(nil, 0, n, s.B), solves...)...)
}

// InvertLU puts in B, which may be A, the inverse of each problem that is not singular.
// It solves X·A = I, as LAPACK does, so that the residual on that side is the small one.
func (s Solver) InvertLU() Job {
	s.A, s.B = s.A.Transpose(false), s.B.Transpose(false)
	if s.fits(math.MaxInt) {
		return &team{Solver: s, kernel: luKernel, mode: flagSolves | flagTransposed | flagIdentity}
	}
	singular := s
	singular.B, singular.List = Matrix{}, Numbers{}
	return InOrder(&team{Solver: singular, kernel: luKernel, onlyPivots: true}, s.fromIdentity(Solver.SolveLU))
}
