package reference

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"
)

// reflectors are the product Q of I − weight·v·vᴴ, for each column v.
type reflectors struct {
	vectors Matrix
	weights vector
}

func reflectorsOf(a, weights Matrix) reflectors { return reflectors{a.unitLower(), weights.Data} }

// times is Q·x, or Qᴴ·x. x is padded with zeros.
func (q reflectors) times(x vector, adjoint bool) vector {
	x = slices.Concat(x, make(vector, q.vectors.Rows-len(x)))
	for done := range q.weights {
		k, weight := done, cmplx.Conj(q.weights[done])
		if !adjoint {
			k = len(q.weights) - 1 - done
			weight = q.weights[k]
		}
		v := q.vectors.column(k)
		addMultiple(x, -weight*inner(v, x), v)
	}
	return x
}

// roundingsIn is LAPACK's allowance for m rows, but grows more slowly from 64 on: in float32, a tall matrix could not fail otherwise.
func roundingsIn(m int) int { return min(m, int(8*math.Sqrt(float64(m)))) }

// Geqrf judges Q·R = A, and Qᴴ·Q = I.
func Geqrf(s *Solve) (float64, error) {
	a := s.Operands["A"]
	if !allFinite(a.Before.Data) {
		return 0, s.spread(a.After)
	}
	q, r, norm, m := reflectorsOf(a.After, s.Operands["tau"].After), a.After.upper(), a.Before.norm1(), a.Before.Rows
	return worstOf(a.Before.Cols, a.Before, func(j int) float64 {
		e := unit(m, j%m)
		return max(s.ratio(q.times(r.column(j), false), a.Before.column(j), norm, roundingsIn(m)), s.ratio(q.times(q.times(e, false), true), e, 1, m))
	}), nil
}

// Ormqr judges C = op(Q)·C or C·op(Q).
func Ormqr(s *Solve) (float64, error) {
	c, adjoint := s.Operands["C"], s.Op != NoTrans
	if !allFinite(c.Before.Data) {
		return 0, s.spread(c.After)
	}
	if s.Side == Right {
		c, adjoint = Operand{c.Before.op(ConjTrans), c.After.op(ConjTrans)}, !adjoint
	}
	q, norm := reflectorsOf(s.Operands["A"].Before, s.Operands["tau"].Before), c.Before.norm1()
	return worstOf(c.Before.Cols, q.vectors, func(j int) float64 {
		return s.ratio(c.After.column(j), q.times(c.Before.column(j), adjoint), norm, min(c.Before.Rows, 8*len(q.weights)))
	}), nil
}

// Orgqr judges that A is the first columns of Q.
func Orgqr(s *Solve) (float64, error) {
	a := s.Operands["A"]
	q, m := reflectorsOf(a.Before, s.Operands["tau"].Before), a.Before.Rows
	return worstOf(a.After.Cols, a.After, func(j int) float64 { return s.ratio(a.After.column(j), q.times(unit(m, j), false), 1, m) }), nil
}

// Gels judges that the triangular factor is A's, and that X has the least residual, or is the shortest with none.
func Gels(s *Solve) (float64, error) {
	a, b, shortest := s.Operands["A"], s.Operands["B"], s.Op != NoTrans
	if a.Before.Rows < a.Before.Cols {
		a, shortest = Operand{a.Before.op(ConjTrans), a.After.op(ConjTrans)}, !shortest
	}
	m, n, norm := a.Before.Rows, a.Before.Cols, norm2(a.Before.Data)
	given := b.Before.part(b.Before.Rows, b.Before.Cols, func(i, _ int) bool { return i < n || !shortest && n > 0 })
	switch err := s.checkInfo(a.After); {
	case err != nil:
		return 0, err
	case n == 0:
		return s.ratio(b.After.Data, given.Data, 0, 1), nil
	case !finite(norm) || !allFinite(given.Data):
		return 0, s.spread(a.After, b.After)
	}
	// With a norm of 1, products of two stay in range.
	tall, r, near1 := a.Before.over(norm), a.After.upper().over(norm), Solve{Eps: s.Eps, Tiny: s.Tiny / cmp.Or(norm, 1)}
	adjoint, rAdjoint := tall.op(ConjTrans), r.op(ConjTrans)
	factored := worstOf(n, tall, func(j int) float64 {
		return near1.ratio(rAdjoint.times(r.column(j)), adjoint.times(tall.column(j)), 1, roundingsIn(m))
	})
	solved, err := s.solution(r, norm, func(x, b vector, size float64) float64 {
		if shortest {
			return max(near1.ratio(adjoint.times(x), over(b[:n], norm), size/norm, roundingsIn(m)), near1.outsideRange(tall, x))
		}
		// The residual is at right angles to A's columns, and the rows below X have its norm.
		size = norm*(norm2(x[:n])+s.Tiny/s.Eps) + norm2(b)
		residual, left := over(addMultiple(a.Before.times(x), -1, b), size), vector{complex(norm2(over(x[n:], size)), 0)}
		near1 := Solve{Eps: s.Eps, Tiny: max(near1.Tiny, s.Tiny/size)}
		return max(near1.ratio(adjoint.times(residual), make(vector, n), 1, roundingsIn(m)), near1.ratio(left, vector{complex(norm2(residual), 0)}, 1, roundingsIn(m)))
	})
	return max(factored, solved), err
}

// outsideRange is how far x is from being a combination of a's columns, by Gram-Schmidt. That is too slow for a large a.
func (s *Solve) outsideRange(a Matrix, x vector) float64 {
	const mostTerms = 1 << 24
	if len(a.Data)*a.Cols > mostTerms {
		return 0
	}
	var basis, coordinates []vector
	project := func(v vector) vector {
		along := make(vector, a.Cols)
		for range 2 {
			for k, direction := range basis {
				part := inner(direction, v)
				along[k] += part
				addMultiple(v, -part, direction)
			}
		}
		return along
	}
	for j := range a.Cols {
		v := a.column(j)
		along := project(v)
		along[j] = complex(norm2(v), 0)
		basis, coordinates = append(basis, over(v, norm2(v))), append(coordinates, along)
	}
	// An error in a's columns counts times their weights.
	x = over(x, norm1(x))
	weights := project(x)
	for j, column := range slices.Backward(coordinates) {
		if real(column[j]) <= 16*float64(a.Rows)*s.Eps {
			return 0 // rounding alone may have chosen this direction
		}
		weights[j] /= column[j]
		addMultiple(weights, -weights[j], column[:j])
	}
	return s.ratio(x, make(vector, len(x)), 1+norm1(weights), a.Rows)
}
