package kernel

import "math"

var choleskyKernel = defineSolver("cholesky", "")

// Cholesky factors the lower triangle of A as it is read, and solves for B in the problems that are definite.
func (s Solver) Cholesky() Job {
	_, others := s.B.sides()
	if s.fits(math.MaxInt) {
		return &team{Solver: s, kernel: choleskyKernel, mode: flagLowerOnly | flagFactors | flagSolves.If(others > 0)}
	}
	jobs := s.factorTriangle(nil, 0, s.A.Rows)
	if others > 0 {
		jobs = append(jobs, s.aside(s.A.Rows, Solver.SolveCholesky))
	}
	return InOrder(jobs...)
}

// factorTriangle works by halves. It goes on past a pivot that fails, and what it then leaves means nothing.
func (s Solver) factorTriangle(jobs []Job, first, end int) []Job {
	order := end - first
	if order <= s.room(order) {
		s.A, s.B = s.A.block(first, first, order, order), Matrix{}
		return append(jobs, &team{Solver: s, kernel: choleskyKernel, mode: flagLowerOnly | flagFactors, first: first})
	}
	half := powerOfTwo(order) / 2
	middle := first + half
	diagonal, below, rest := s.A.block(first, first, half, half), s.A.block(middle, first, end-middle, half), s.A.block(middle, middle, end-middle, end-middle)
	// X·Lᴴ = B is conj(L)·Xᵀ = Bᵀ, and in an upper triangle's own terms its conjugate.
	diagonal.Conjugated = true
	stored := rest.triangle(false, false)
	stored.Transposed, stored.Conjugated, stored.Hermitian = false, false, true
	jobs = append(s.factorTriangle(jobs, first, middle),
		s.substitution(diagonal.triangle(false, false), below.Transpose(false)), TriangleOfProducts(stored, s.subtraction(below, below.Transpose(true), stored)))
	return s.factorTriangle(jobs, middle, end)
}

// SolveCholesky solves for B with the factor in the lower triangle of A as it is read.
func (s Solver) SolveCholesky() Job {
	if s.fits(fewColumns) {
		return &team{Solver: s, kernel: choleskyKernel, mode: flagLowerOnly | flagSolves}
	}
	lower := s.A.triangle(false, false)
	return InOrder(s.substitution(lower, s.B), s.substitution(lower.Transpose(true), s.B))
}
