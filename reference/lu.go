package reference

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
)

// factors are those of an LU or a Cholesky factorization.
type factors struct {
	lower, upper Matrix
	// pivots count from 0.
	pivots []int
}

func factorsOf(a, pivots Matrix) factors {
	f := factors{lower: a.unitLower(), upper: a.upper()}
	for _, pivot := range pivots.Data {
		f.pivots = append(f.pivots, int(real(pivot))-1)
	}
	return f
}

// operator returns what op(P·L·U) does to a vector.
func (f factors) operator(op Operation) func(vector) vector {
	lower, upper := f.lower.op(op), f.upper.op(op)
	if op == NoTrans {
		return func(x vector) vector {
			x = lower.times(upper.times(x))
			for k, row := range slices.Backward(f.pivots) {
				x[k], x[row] = x[row], x[k]
			}
			return x
		}
	}
	return func(x vector) vector {
		x = slices.Clone(x)
		for k, row := range f.pivots {
			x[k], x[row] = x[row], x[k]
		}
		return upper.times(lower.times(x))
	}
}

// norm is that of the product, as far as the columns that are looked at show it.
func (f factors) norm(op Operation) float64 {
	product := f.operator(op)
	return worstOf(f.upper.Cols, f.upper, func(j int) float64 { return norm1(product(unit(f.upper.Cols, j))) })
}

// hasOnlyNaNs reports a matrix that has a NaN, and no infinity.
func hasOnlyNaNs(m Matrix) bool {
	return !allFinite(m.Data) && !slices.ContainsFunc(m.Data, cmplx.IsInf)
}

// solved judges the solution of product(X) = B.
func (s *Solve) solved(factor Matrix, product func(vector) vector, norm float64) (float64, error) {
	switch b := s.Operands["B"]; {
	case !allFinite(b.Before.Data) || hasOnlyNaNs(factor):
		return 0, s.spread(b.After)
	case !finite(norm):
		return 0, nil // an infinite pivot gives zeros
	}
	// LAPACK allows no more for a higher order, but tests none above a few hundred.
	roundings := 1 + factor.Rows/256
	return s.solution(factor, norm, func(x, b vector, size float64) float64 { return s.ratio(product(x), b, size, roundings) })
}

// Getrf judges P·L·U = A, and that the pivots are the largest of their columns.
func Getrf(s *Solve) (float64, error) {
	a := s.Operands["A"]
	f := factorsOf(a.After, s.Operands["ipiv"].After)
	for k, row := range f.pivots {
		if row < k || row >= a.After.Rows {
			return 0, fmt.Errorf("pivot %d is row %d, which is out of range", k+1, row+1)
		}
	}
	switch err := s.checkInfo(a.After); {
	case err != nil:
		return 0, err
	case !allFinite(a.Before.Data):
		return 0, s.spread(a.After)
	case f.pivots == nil && s.integer("info") > 0:
		return 0, nil // no factorization exists
	}
	// Complex pivots are chosen by |Re| + |Im|, which allows a modulus of √2.
	most := map[bool]float64{false: 1, true: 1.001 * math.Sqrt2}[s.Complex]
	if f.pivots != nil && slices.ContainsFunc(f.lower.Data, func(x complex128) bool { return cmplx.Abs(x) > most }) {
		return 0, errors.New("an element of L is above 1, so a pivot was not the largest")
	}
	product, norm := f.operator(NoTrans), a.Before.norm1()
	return worstOf(a.Before.Cols, a.Before, func(j int) float64 {
		return s.ratio(product(unit(a.Before.Cols, j)), a.Before.column(j), norm, a.Before.Cols)
	}), nil
}

// Getrs judges op(P·L·U)·X = B.
func Getrs(s *Solve) (float64, error) {
	f := factorsOf(s.Operands["A"].Before, s.Operands["ipiv"].Before)
	return s.solved(f.upper, f.operator(s.Op), f.norm(s.Op))
}

// Gesv judges the factors, and A·X = B.
func Gesv(s *Solve) (float64, error) {
	a := s.Operands["A"]
	return both(s, Getrf, func(s *Solve) (float64, error) { return s.solved(a.After, a.Before.times, a.Before.norm1()) })
}

// Getri judges X·P·L·U = I, row by row.
func Getri(s *Solve) (float64, error) {
	a, x := s.Operands["A"].Before, s.Operands["A"].After
	if s.has("C") {
		x = s.Operands["C"].After
	}
	if err := s.checkInfo(a); err != nil || s.integer("info") > 0 {
		return 0, err
	}
	f, rows := factorsOf(a, s.Operands["ipiv"].Before), x.op(Trans)
	if !allFinite(a.Data) {
		if hasOnlyNaNs(a) {
			return 0, s.spread(x)
		}
		return 0, nil // an infinite pivot gives zeros
	}
	product, size := f.operator(Trans), f.norm(Trans)*rows.norm1()
	return worstOf(a.Cols, a, func(i int) float64 { return s.ratio(product(rows.column(i)), unit(a.Cols, i), size, a.Cols) }), nil
}

// Potrf judges L·Lᴴ = A. Where a pivot failed, it judges the part up to that, which must be on the diagonal.
func Potrf(s *Solve) (float64, error) {
	a, info := s.Operands["A"], s.integer("info")
	given, found, order := a.Before.hermitian(s.Uplo), a.After.lower(s.Uplo), a.Before.Rows
	if info < 0 || info > order {
		return 0, fmt.Errorf("info %d is out of range", info)
	} else if info > 0 {
		order = info
	}
	for k := range order {
		pivot := found.at(k, k)
		if good := real(pivot) > 0 && finite(real(pivot)); good == (k+1 == info) || good && imag(pivot) != 0 {
			return 0, fmt.Errorf("diagonal element %d is %v, and info is %d", k+1, pivot, info)
		}
	}
	given, l := given.part(order, order, func(int, int) bool { return true }), found.part(order, order, func(_, j int) bool { return j+1 != info })
	if !allFinite(given.Data) {
		return 0, s.spread(l)
	}
	adjoint, norm := l.op(ConjTrans), given.norm1()
	return worstOf(order, given, func(j int) float64 {
		product, size := l.times(adjoint.column(j)), norm
		if j+1 == info {
			pivot := real(found.at(j, j))
			product[j], size = product[j]+complex(pivot, 0), norm-pivot
		}
		return s.ratio(product, given.column(j), size, order)
	}), nil
}

// Potrs judges L·Lᴴ·X = B.
func Potrs(s *Solve) (float64, error) {
	l := s.Operands["A"].Before.lower(s.Uplo)
	f := factors{lower: l, upper: l.op(ConjTrans)}
	return s.solved(l, f.operator(NoTrans), f.norm(NoTrans))
}

// Posv judges the factor, and A·X = B.
func Posv(s *Solve) (float64, error) {
	a := s.Operands["A"]
	given := a.Before.hermitian(s.Uplo)
	return both(s, Potrf, func(s *Solve) (float64, error) { return s.solved(a.After.lower(s.Uplo), given.times, given.norm1()) })
}
