package kernel

import "iter"

var subtracting = [2]Scalar{{Value: -1}, {Value: 1}}

func (t *Triangular) substitution(l *Launcher) Job {
	if t.T.Rows <= t.side() {
		if t.Vector {
			m := &Matvec{Type: t.Type, Batch: t.Batch, A: t.T, X: t.X, Y: t.X}
			if own, ok := l.staged(m, true); ok {
				return own
			}
		} else if own, ok := t.inRegisters(l); ok {
			return own
		}
		return diagonalBlocks{t}
	}
	if t.Vector {
		return Steps{Jobs: t.blockByBlock}
	}
	// Halves leave most of the work to large products.
	free, tied := t.halves()
	between, rest := t.product(tied[0], free[0], tied[1], free[1], t.X, subtracting), t.part(tied[0], tied[1])
	if !t.scaled {
		between.Scalars[1], rest.scaled = t.Alpha, true
	}
	return InOrder(t.part(free[0], free[1]), between, rest)
}

// blockByBlock solves for a block of a vector, and takes it out of the elements that its columns reach: first out of
// the next block, and out of the others while that is solved.
func (t *Triangular) blockByBlock(uint64) iter.Seq[Job] {
	n, side, reach := t.T.Rows, t.side(), t.T.Below+t.T.Above
	// An upper triangle's places count from the end.
	placed := func(first, end int) (_, count int) {
		if t.isUpper() {
			return n - end, end - first
		}
		return first, end - first
	}
	update := func(solved, first, end int) *Matvec {
		row, rows := placed(first, min(end, n, solved+reach))
		column, cols := placed(max(solved-side, first-reach), solved)
		return &Matvec{
			Type: t.Type, Batch: t.Batch, A: t.T.block(row, column, rows, cols), X: t.X.at([3]int{column}), Y: t.X.at([3]int{row}), Scalars: subtracting, untiled: true,
		}
	}
	return func(yield func(Job) bool) {
		for done := 0; done < n; done += side {
			next := done + side
			if done > 0 && reach > 0 && !yield(update(done, done, next)) || !yield(diagonalBlocks{t.part(placed(done, min(next, n)))}) {
				return
			}
			if done > 0 && next < min(n, done+reach) && !yield(beside{update(done, next, n)}) {
				return
			}
		}
	}
}

// Inverse puts that of t's triangle in x, which is in full storage, with zeros in the other triangle.
func Inverse(t Triangular, x Matrix) Job {
	t.Columns, t.B, t.X, t.Solves, t.Alpha = x.Cols, x.origin(t.Type), x.origin(t.Type), true, Scalar{Value: 1}
	if t.identity = x.Rows <= t.side(); t.identity {
		return &t
	}
	dims := [3]int{x.Rows, x.Cols, t.Batch}
	identity, other := x, x
	identity.Below, identity.Above, identity.Unit = 0, 0, true
	// A singular triangle leaves NaNs there.
	if other.Below = -1; t.isUpper() {
		other.Below, other.Above = x.Below, -1
	}
	return InOrder(&spread{typ: t.Type, dims: dims, source: identity, d: x}, &t, &spread{typ: t.Type, dims: dims, d: other})
}
