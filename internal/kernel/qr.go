package kernel

import "slices"

var qrKernel = defineSolver("qr", "in_place")

// QR factors A, with the reflectors' weights in the list. An info says where R has its first zero on the diagonal.
func (s Solver) QR() Job { return s.atOnce(qrKernel, flagFactors|flagTransposed, Solver.qrInSteps) }

func (s Solver) qrInSteps() Job {
	factor := func(first, width int) Job {
		return &team{s.panel(first, width, s.Type.Size(), Matrix{}), qrKernel, flagFactors | flagTransposed}
	}
	rows, cols := s.A.sides()
	var jobs []Job
	for first := 0; first < min(rows, cols); {
		if rest := cols - first; rest <= s.room(rows-first) {
			return InOrder(append(jobs, factor(first, rest))...)
		}
		width := min(s.panelWidth(rows-first), rows-first, cols-first)
		if jobs = append(jobs, factor(first, width)); first+width < cols {
			jobs = append(jobs, s.reflections(first, width, s.A.after(first, first+width), true))
		}
		first += width
	}
	return InOrder(jobs...)
}

// reflections applies a panel's to a block that starts in its first row.
func (s Solver) reflections(first, width int, block Matrix, adjoint bool) Job {
	return &team{s.on(s.A, block).panel(first, width, s.Type.Size(), block), qrKernel, flagTransposed.If(adjoint)}
}

// ApplyQ is B = Q·B or Qᴴ·B, where each column of A is a reflector.
func (s Solver) ApplyQ(adjoint bool) Job {
	rows, count := s.A.sides()
	var jobs []Job
	for first := 0; first < count; {
		width := min(s.panelWidth(rows-first), count-first)
		jobs, first = append(jobs, s.reflections(first, width, s.B.after(first, 0), adjoint)), first+width
	}
	if !adjoint {
		slices.Reverse(jobs)
	}
	return InOrder(jobs...)
}

// FormQ replaces A by the first columns of the product of its first count reflectors.
func (s Solver) FormQ(count int) Job {
	s.A, s.B = s.A.block(0, 0, s.A.Rows, count), s.A
	return s.fromIdentity(func(s Solver) Job { return s.ApplyQ(false) })
}

// LeastSquares factors A, which has no more columns than rows, and solves for B in the problems of full rank.
// It finds the X that minimizes A·X − B, or with shortest the least X for which Aᴴ·X = B. An A without columns gives zeros.
func (s Solver) LeastSquares(shortest bool) Job {
	switch _, cols := s.A.sides(); {
	case cols == 0:
		zeros := &move{Solver: s.on(Matrix{}, s.B)}
		s.A, s.B = Matrix{}, Matrix{}
		return InOrder(zeros, &team{Solver: s, kernel: qrKernel}) // which only writes the info
	case shortest:
		return s.leastSquaresInSteps(true)
	default:
		return s.atOnce(qrKernel, flagFactors|flagTransposed|flagSolves, func(s Solver) Job { return s.leastSquaresInSteps(false) })
	}
}

func (s Solver) leastSquaresInSteps(shortest bool) Job {
	rows, cols := s.A.sides()
	given, solve := rows, func(s Solver) Job {
		return InOrder(s.ApplyQ(true), s.substitution(s.A.triangle(true, false), s.B))
	}
	if shortest {
		given, solve = cols, func(s Solver) Job {
			return InOrder(s.substitution(s.A.triangle(true, false).Transpose(true), s.B), s.ApplyQ(false))
		}
	}
	_, others := s.B.sides()
	weights := cols * s.Type.Size()
	return s.inSlabs(rangeBytes+weights, func(slab Solver, _ int, workspace uint64) Job {
		slab.scaling = scaling{workspace, rows + cols - given}
		slab.List.Operand = Operand{Base: workspace + uint64(slab.Batch*rangeBytes), Steps: [3]int{2: weights}}
		return InOrder(
			ZeroList(s.Type, Operand{Base: workspace, Steps: [3]int{2: rangeBytes}}, rangeBytes/s.Type.Size(), slab.Batch),
			slab.inPlace(slab.A, flagMeasures, 1, 0), slab.inPlace(slab.B.block(0, 0, given, others), flagMeasures, 0, 1),
			slab.inPlace(slab.A, 0, 1, 0), slab.qrInSteps(), slab.aside(given, solve), slab.inPlace(slab.A.block(0, 0, cols, cols), flagUpperOnly, -1, 0),
		)
	})
}
