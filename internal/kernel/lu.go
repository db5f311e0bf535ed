package kernel

var luKernel = defineSolver("lu", "")

// LU factors A, with pivots if there is a list, and solves for B in the problems that are not singular.
func (s Solver) LU() Job {
	_, others := s.B.sides()
	return s.atOnce(luKernel, flagFactors|flagSolves.If(others > 0), Solver.luInSteps)
}

func (s Solver) luInSteps() Job {
	rows, cols := s.A.sides()
	_, others := s.B.sides()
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
	if job := s.panel(first, end-first, s.List.size(), Matrix{}).factorPanel(); job != nil {
		return append(jobs, job)
	}
	middle := first + powerOfTwo(end-first)/2
	jobs = s.updateColumns(s.factorColumns(jobs, first, middle), first, middle, end)
	return s.swapRows(s.factorColumns(jobs, middle, end), middle, end, s.A.block(middle, first, rows-middle, middle-first))
}

// factorPanel is nil for a panel that is better cut in two. Whichever kernel takes it, the bits are the same.
func (s Solver) factorPanel() Job {
	rows, cols := s.A.sides()
	whole := &team{s, luKernel, flagFactors}
	switch {
	case cols > widestPanel && (rows > longestOwn || !s.fits(0)):
		return nil
	case s.fits(0):
		return whole
	case whole.hasOwnShape():
		return chosen(func(l *Launcher) Job {
			if _, gets := whole.getsOwn(l); gets {
				return whole
			}
			return s.byColumns()
		})
	case s.room(rows) < fewColumns && (rows > s.tallestOwn() || s.Type.IsComplex()) && cols <= widestByColumns(s.Type):
		return s.byColumns()
	default:
		return nil
	}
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
	job := &swaps{s.on(s.A, block).panel(first, end-first, s.List.size(), block)}
	// Swaps that follow one another are in different columns.
	if len(jobs) > 0 && isSwaps(jobs[len(jobs)-1]) && end-first <= mostSwapsInARun {
		return append(jobs, beside{job})
	}
	return append(jobs, job)
}

func isSwaps(job Job) bool {
	if b, ok := job.(beside); ok {
		job = b.Job
	}
	_, ok := job.(*swaps)
	return ok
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
	return s.atOnce(luKernel, flagSolves|flagTransposed|flagIdentity, func(s Solver) Job {
		singular := s
		singular.B, singular.List = Matrix{}, Numbers{}
		return InOrder(&swaps{singular}, s.fromIdentity(Solver.SolveLU))
	})
}
