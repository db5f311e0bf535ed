package reference

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
)

// enoughSweeps is a limit that a routine has no excuse for reaching.
const enoughSweeps = 30

// Syevj judges the eigenvalues against those of a tridiagonal form, A·V = V·W, Vᴴ·V = I, and what is reported of the sweeps.
func Syevj(s *Solve) (float64, error) {
	a, values, reports := s.Operands["A"], s.Operands["D"].After, s.has("W")
	if reports {
		values = s.Operands["W"].After
	}
	given, n := a.Before.hermitian(s.Uplo), a.Before.Rows
	if !allFinite(given.Data) {
		return 0, s.spread(values)
	}
	norm := norm2(given.Data)
	given, values = given.over(norm), values.over(norm)
	// What is left off the diagonal adds to the error.
	near1, info := Solve{Eps: s.Eps, Tiny: s.Tiny / cmp.Or(norm, 1)}, s.integer("info")
	if reports {
		left, sweeps, tolerance := real(s.Operands["residual"].After.over(norm).Data[0]), s.integer("n_sweeps"), s.Eps
		if s.Tolerance > 0 {
			tolerance = s.Tolerance
		}
		converged := left <= 1.01*tolerance+near1.Tiny && sweeps <= s.MostSweeps
		gaveUp := left >= 0.99*tolerance && sweeps == s.MostSweeps && sweeps < enoughSweeps
		if right := info == 0 && converged || info == 1 && gaveUp; !right || sweeps < 0 {
			return 0, fmt.Errorf("info is %d after %d sweeps, with %g of the norm left off the diagonal", info, sweeps, left)
		}
		near1.Eps += left / 10
	} else if info != 0 {
		return 0, fmt.Errorf("info is %d", info)
	}
	byValue := func(x, y complex128) int { return cmp.Compare(real(x), real(y)) }
	if s.Sorts && !slices.IsSortedFunc(values.Data, byValue) {
		return 0, fmt.Errorf("the eigenvalues %v do not ascend", values.Data[:min(n, 8)])
	}
	sorted, exact, worst := slices.SortedFunc(slices.Values(values.Data), byValue), eigenvalues(given), 0.0
	for k := range n {
		worst = max(worst, near1.ratio(sorted[k:k+1], exact[k:k+1], 1, n))
	}
	if !s.Vectors {
		return worst, nil
	}
	adjoint, size := a.After.op(ConjTrans), given.norm1()
	return max(worst, worstOf(n, given, func(j int) float64 {
		v := a.After.column(j)
		return max(near1.ratio(given.times(v), addMultiple(make(vector, n), values.Data[j], v), size, n), s.ratio(adjoint.times(v), unit(n, j), 1, n))
	})), nil
}

// eigenvalues are those of a Hermitian matrix whose Frobenius norm is at most 1, by bisection on a tridiagonal form. They ascend.
func eigenvalues(a Matrix) vector {
	diagonal, beside := tridiagonal(a)
	below := func(x float64) (count int) {
		pivot := 1.0
		for k, d := range diagonal {
			if pivot = d - x - beside[k]*beside[k]/pivot; pivot <= 0 {
				count, pivot = count+1, min(pivot, -math.SmallestNonzeroFloat64)
			}
		}
		return count
	}
	values := make(vector, a.Rows)
	for k := range values {
		low := -2.0
		for step := 2.0; step > 0x1p-56; step /= 2 {
			if below(low+step) <= k {
				low += step
			}
		}
		values[k] = complex(low, 0)
	}
	return values
}

// tridiagonal reduces by Householder reflections. beside[k] is the modulus between k − 1 and k.
func tridiagonal(a Matrix) (diagonal, beside []float64) {
	for beside = []float64{0}; ; {
		if diagonal = append(diagonal, real(a.at(0, 0))); a.Rows == 1 {
			return diagonal, beside
		}
		v, whole := a.column(0)[1:], a
		a = matrixOf(len(v), len(v), func(i, j int) complex128 { return whole.at(i+1, j+1) })
		beside = append(beside, norm2(v))
		v[0] += cmplx.Rect(norm2(v), cmplx.Phase(v[0]))
		v = over(v, norm2(v))
		w := a.times(v)
		addMultiple(w, -inner(v, w), v)
		for j := range a.Cols {
			addMultiple(addMultiple(a.Data[j*a.Rows:][:a.Rows], -2*cmplx.Conj(w[j]), v), -2*cmplx.Conj(v[j]), w)
		}
	}
}
