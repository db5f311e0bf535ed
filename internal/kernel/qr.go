package kernel

import "slices"

var qrKernel = defineSolver("qr", "in_place")

// QR factors A, with the reflectors' weights in the list. An info says where R has its first zero on the diagonal.
func (s Solver) QR() Job { return s.atOnce(qrKernel, flagFactors|flagTransposed, Solver.qrInSteps) }

// So many reflectors are applied at once, by products.
const qrBlock = 32

func (s Solver) qrInSteps() Job {
	rows, cols := s.A.sides()
	var jobs []Job
	for first, end := 0, 0; end < min(rows, cols); first = end {
		if end = min(first+qrBlock, rows); cols-first <= s.room(rows-first) || !s.repaysProducts(rows-first, end-first, cols-end) {
			return InOrder(s.factorPanels(jobs, first, cols)...)
		}
		jobs = append(s.factorPanels(jobs, first, end), s.blockOfReflections(first, end-first, s.A.after(first, end), true))
	}
	return InOrder(jobs...)
}

// factorPanels takes the columns from first up to end.
func (s Solver) factorPanels(jobs []Job, first, end int) []Job {
	rows, _ := s.A.sides()
	for width := 0; first < min(rows, end); first += width {
		if width = end - first; width > s.room(rows-first) {
			width = min(width, s.panelWidth(rows-first), rows-first)
		}
		jobs = append(jobs, &team{s.panel(first, width, s.Type.Size(), Matrix{}), qrKernel, flagFactors | flagTransposed})
		if rest := end - first - width; rest > 0 {
			jobs = append(jobs, s.reflections(first, width, s.A.block(first, first+width, rows-first, rest), true))
		}
	}
	return jobs
}

// reflections applies a panel's, one by one, to a block that starts in its first row.
func (s Solver) reflections(first, width int, block Matrix, adjoint bool) Job {
	return &team{s.on(s.A, block).panel(first, width, s.Type.Size(), block), qrKernel, flagTransposed.If(adjoint)}
}

// blockBytes is a problem's workspace for width reflectors and a block of rows by cols.
func (s *Solver) blockBytes(rows, width, cols int) int {
	bytes := scratchMatrices(s.Type, 0, rows, 2*width).Steps[2] + scratchMatrices(s.Type, 0, width, width+cols).Steps[2]
	return ceilDiv(bytes, packetBytes) * packetBytes
}

func (s *Solver) repaysProducts(rows, width, cols int) bool {
	return min(width, cols) >= qrBlock/2 && s.blockBytes(rows, width, cols) <= maxShared
}

// blockOfReflections does that by products. With U for the reflectors V times their weights, Qᴴ·C is C − V·Y, where L·Y = Uᴴ·C for
// the unit lower triangle L of Uᴴ·V. For Q itself U and V change places, and the triangle is the upper one.
func (s Solver) blockOfReflections(first, width int, block Matrix, adjoint bool) Job {
	rows, cols := block.sides()
	bytes := s.blockBytes(rows, width, cols)
	return s.on(s.A, block).panel(first, width, s.Type.Size(), block).inSlabs(bytes, func(slab Solver, _ int, workspace uint64) Job {
		both := scratchMatrices(s.Type, workspace, rows, 2*width)
		products := scratchMatrices(s.Type, workspace+uint64(both.Steps[2]), width, width+cols)
		both.Steps[2], products.Steps[2] = bytes, bytes
		left, right, gram, y := both.block(0, 0, rows, width), both.after(0, width), products.block(0, 0, width, width), products.after(0, width)
		spelt := &move{Solver: slab.on(slab.A, left), mode: flagReflectors}
		if spelt.solvedRows = width; adjoint {
			left, right = right, left
		}
		product := func(b, d Matrix) Job {
			const longestUncut = 1024
			g := slab.subtraction(left.Transpose(true), b, d)
			g.C, g.Scalars, g.chained = Operand{}, [2]Scalar{{Value: 1}}, rows <= longestUncut
			return &g
		}
		update := slab.subtraction(right, y, slab.B)
		if c := slab.B; c.Transposed {
			update = slab.subtraction(y.Transpose(c.Conjugated), right.Transpose(c.Conjugated), c.Transpose(c.Conjugated))
		}
		return InOrder(spelt, product(right, gram), product(slab.B, y), slab.substitution(gram.triangle(!adjoint, true), y), &update)
	})
}

// ApplyQ is B = Q·B or Qᴴ·B, where each column of A is a reflector.
func (s Solver) ApplyQ(adjoint bool) Job {
	rows, count := s.A.sides()
	_, cols := s.B.sides()
	var jobs []Job
	for first, width := 0, 0; first < count; first += width {
		apply := s.blockOfReflections
		if width = min(qrBlock, count-first); s.fits(fewColumns) || !s.repaysProducts(rows-first, width, cols) {
			apply, width = s.reflections, min(s.panelWidth(rows-first), count-first)
		}
		jobs = append(jobs, apply(first, width, s.B.after(first, 0), adjoint))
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
