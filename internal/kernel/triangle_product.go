package kernel

import "iter"

// multiplication multiplies by the diagonal blocks first, and then adds the product of the staircase beside them.
func (t *Triangular) multiplication(l *Launcher) Job {
	n := t.T.Rows
	// The small kernel sums in another order, so the portable class cannot have it on some devices only.
	if g := t.product(0, 0, n, n, t.B, [2]Scalar{t.Alpha}); !t.Portable && l.isSmall(g) {
		g.C = Operand{}
		return t.structured(g, t.T)
	}
	switch {
	case n <= t.side():
		return diagonalBlocks{t}
	case t.InPlace:
		return t.fromCopies()
	default:
		return InOrder(t.staircases([]Job{diagonalBlocks{t}}, t.B)...)
	}
}

// structured says that g's factor from T is m.
func (t *Triangular) structured(g *Gemm, m Matrix) *Gemm {
	if t.Turned {
		return g.withTriangle(opB, new(m.Transpose(false)))
	}
	return g.withTriangle(opA, &m)
}

// staircases adds the products of what lies outside the diagonal blocks, by halves until their sums are one chain.
func (t Triangular) staircases(jobs []Job, b Operand) []Job {
	n, side, adding := t.T.Rows, t.side(), [2]Scalar{t.Alpha, {Value: 1}}
	if t.B = b; n <= side {
		return jobs
	}
	if n <= 2*side || n > inChains(t.Type).chunk+side {
		free, tied := t.halves()
		for _, half := range []*Triangular{t.part(free[0], free[1]), t.part(tied[0], tied[1])} {
			jobs = half.staircases(jobs, half.B)
		}
		return append(jobs, t.product(tied[0], free[0], tied[1], free[1], b, adding))
	}
	whole := (n - 1) / side * side
	if t.isUpper() {
		return append(jobs, t.structured(t.product(0, side, whole, n-side, b, adding), t.T))
	}
	return append(jobs, t.structured(t.product(side, 0, n-side, whole, b, adding), t.T))
}

// fromCopies keeps B in the workspace, so many columns of so many problems at a time.
func (t *Triangular) fromCopies() Job {
	n := t.T.Rows
	// dense is B as it lies in memory.
	dense := func(o Operand, columns int) Matrix {
		if t.Turned {
			return Matrix{Operand: o, Shape: Dense(columns, n, o.Steps[0]/t.Type.Size())}
		}
		return Matrix{Operand: o, Shape: Dense(n, columns, o.Steps[1]/t.Type.Size())}
	}
	scratch := func(address uint64, columns int) Matrix {
		b := dense(t.B, columns)
		return scratchMatrices(t.Type, address, b.Rows, b.Cols)
	}
	width := panelWidth(t.Type, n, t.Columns)
	each := scratch(0, width).Steps[2]
	problems := min(t.Batch, max(maxShared/each, 1))
	return Steps{problems * each, func(shared uint64) iter.Seq[Job] {
		return func(yield func(Job) bool) {
			for origin, size := range Boxes([3]int{1, t.Columns, t.Batch}, [3]int{1, width, problems}, width*problems) {
				part, kept := *t, scratch(shared, size[1])
				part.Columns, part.Batch, part.B, part.X = size[1], size[2], t.B.at(origin), t.X.at(origin)
				part.T.Operand, part.Alpha = t.T.at([3]int{2: origin[2]}), t.Alpha.fromBatch(origin[2])
				keep := &spread{typ: t.Type, dims: [3]int{kept.Rows, kept.Cols, size[2]}, source: dense(part.B, size[1]), d: kept}
				if kept.Transposed = t.Turned; !yield(InOrder(part.staircases([]Job{keep, diagonalBlocks{&part}}, kept.origin(t.Type))...)) {
					return
				}
			}
		}
	}}
}
