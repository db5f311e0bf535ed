package kernel

var choleskyKernel = defineSolver("cholesky", "")

// Cholesky factors the lower triangle of A as it is read, and solves for B in the problems that are definite.
func (s Solver) Cholesky() Job {
	_, others := s.B.sides()
	return s.atOnce(choleskyKernel, flagLowerOnly|flagFactors|flagSolves.If(others > 0), func(s Solver) Job {
		jobs := s.factorHalves(nil, 0, s.A.Rows)
		if s.byPanels() {
			jobs = append(jobs, &choleskyPanel{Solver: s, diagonalBlocks: true})
		}
		if others > 0 {
			jobs = append(jobs, s.aside(s.A.Rows, Solver.SolveCholesky))
		}
		return InOrder(jobs...)
	})
}

// factorBlock factors some columns, down to the last row; by panels, all but their diagonal blocks. It goes on past a pivot that fails, and what it then leaves means nothing.
func (s Solver) factorBlock(jobs []Job, first, end int) []Job {
	order, part := end-first, s
	if order > longestOwn || s.byPanels() && order > choleskyWidth(s.Type) {
		return s.factorHalves(jobs, first, end)
	}
	if s.byPanels() {
		part.A, part.first = s.A.after(first, first), first
		return append(jobs, &choleskyPanel{Solver: part})
	}
	part.A, part.B, part.first = s.A.block(first, first, order, order), Matrix{}, first
	jobs = append(jobs, part.atOnce(choleskyKernel, flagLowerOnly|flagFactors, func(Solver) Job {
		corner := s
		corner.A = s.A.block(0, 0, end, end)
		return InOrder(corner.factorHalves(nil, first, end)...)
	}))
	if end == s.A.Rows {
		return jobs
	}
	// X·Lᴴ = B is conj(L)·Xᵀ = Bᵀ, and in an upper triangle's own terms its conjugate.
	part.A.Conjugated = true
	return append(jobs, s.substitution(part.A.triangle(false, false), s.A.block(end, first, s.A.Rows-end, order).Transpose(false)))
}

// factorHalves leaves most of the work to large products.
func (s Solver) factorHalves(jobs []Job, first, end int) []Job {
	middle := first + powerOfTwo(end-first)/2
	done, next, rest := middle-first, end-middle, s.A.Rows-end
	level, stored := s.A.block(middle, first, next, done), s.A.block(middle, middle, next, next).triangle(false, false)
	stored.Transposed, stored.Conjugated, stored.Hermitian = false, false, true
	jobs = append(s.factorBlock(jobs, first, middle), TriangleOfProducts(stored, s.subtraction(level, level.Transpose(true), stored)))
	if rest > 0 {
		left, right, below := s.A.block(end, first, rest, done), level, s.A.block(end, middle, rest, next)
		if s.A.Transposed {
			left, right, below = right, left, below.Transpose(true)
		}
		if g := new(s.subtraction(left, right.Transpose(true), below)); g.isOneChain() {
			jobs = append(jobs, beside{g})
		} else {
			jobs = append(jobs, g)
		}
	}
	return s.factorBlock(jobs, middle, end)
}

// SolveCholesky solves for B with the factor in the lower triangle of A as it is read.
func (s Solver) SolveCholesky() Job {
	if s.fits(fewColumns) {
		return &team{Solver: s, kernel: choleskyKernel, mode: flagLowerOnly | flagSolves}
	}
	lower := s.A.triangle(false, false)
	return InOrder(s.substitution(lower, s.B), s.substitution(lower.Transpose(true), s.B))
}
