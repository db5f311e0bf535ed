package reference

import (
	"errors"
	"math"
	"math/cmplx"
	"slices"
)

// Matrix is a packed matrix, or with one column a list.
type Matrix struct {
	Rows, Cols int
	Data       []complex128
}

// Operand is a solver's argument before the call and after it.
type Operand struct{ Before, After Matrix }

// Solve is one call of a solver with what it left. A solver's reference takes that, and returns the worst of LAPACK's
// scaled residuals, which LAPACK holds below 30, or an error for what no rounding explains.
type Solve struct {
	// Operands has those of the routine, by rocSOLVER's names.
	Operands map[string]Operand
	Complex  bool
	// Eps is the type's, and Tiny is the most that an underflow loses.
	Eps, Tiny float64

	Uplo           Uplo
	Op             Operation
	Side           Side
	Vectors, Sorts bool
	Tolerance      float64
	MostSweeps     int
}

type vector = []complex128

func (m Matrix) at(i, j int) complex128 { return m.Data[i+j*m.Rows] }

func (m Matrix) column(j int) vector { return slices.Clone(m.Data[j*m.Rows:][:m.Rows]) }

func matrixOf(rows, cols int, element func(i, j int) complex128) Matrix {
	m := Matrix{rows, cols, make(vector, rows*cols)}
	for k := range m.Data {
		m.Data[k] = element(k%rows, k/rows)
	}
	return m
}

func (m Matrix) op(op Operation) Matrix {
	switch op {
	case NoTrans:
		return m
	case Trans:
		return matrixOf(m.Cols, m.Rows, func(i, j int) complex128 { return m.at(j, i) })
	default:
		return matrixOf(m.Cols, m.Rows, func(i, j int) complex128 { return cmplx.Conj(m.at(j, i)) })
	}
}

// part has zeros in place of the elements that keep refuses.
func (m Matrix) part(rows, cols int, keep func(i, j int) bool) Matrix {
	return matrixOf(rows, cols, func(i, j int) complex128 {
		if keep(i, j) {
			return m.at(i, j)
		}
		return 0
	})
}

func (m Matrix) upper() Matrix {
	return m.part(min(m.Rows, m.Cols), m.Cols, func(i, j int) bool { return i <= j })
}

func (m Matrix) unitLower() Matrix {
	l := m.part(m.Rows, min(m.Rows, m.Cols), func(i, j int) bool { return i > j })
	for k := range l.Cols {
		l.Data[k+k*l.Rows] = 1
	}
	return l
}

// lower is the stored triangle, or the conjugate transpose of an upper one.
func (m Matrix) lower(uplo Uplo) Matrix {
	if uplo == Upper {
		m = m.op(ConjTrans)
	}
	return m.part(m.Rows, m.Cols, func(i, j int) bool { return i >= j })
}

func (m Matrix) hermitian(uplo Uplo) Matrix {
	l := m.lower(uplo)
	return matrixOf(m.Rows, m.Cols, func(i, j int) complex128 {
		if i == j {
			return complex(real(l.at(i, i)), 0)
		}
		return l.at(i, j) + cmplx.Conj(l.at(j, i))
	})
}

func (m Matrix) times(x vector) vector {
	y := make(vector, m.Rows)
	for j, factor := range x[:m.Cols] {
		addMultiple(y, factor, m.Data[j*m.Rows:][:m.Rows])
	}
	return y
}

func addMultiple(y vector, factor complex128, x vector) vector {
	for i := range x {
		y[i] += factor * x[i]
	}
	return y
}

func inner(x, y vector) (sum complex128) {
	for i := range x {
		sum += cmplx.Conj(x[i]) * y[i]
	}
	return sum
}

// over divides by a norm, unless that is 0. Its reciprocal could overflow.
func over(x vector, norm float64) vector {
	x = slices.Clone(x)
	for i := 0; i < len(x) && norm != 0; i++ {
		x[i] = complex(real(x[i])/norm, imag(x[i])/norm)
	}
	return x
}

func (m Matrix) over(norm float64) Matrix { return Matrix{m.Rows, m.Cols, over(m.Data, norm)} }

func unit(n, i int) vector {
	e := make(vector, n)
	e[i] = 1
	return e
}

func norm1(x vector) (sum float64) {
	for _, element := range x {
		sum += cmplx.Abs(element)
	}
	return sum
}

func norm2(x vector) (norm float64) {
	for _, element := range x {
		norm = math.Hypot(norm, cmplx.Abs(element))
	}
	return norm
}

func (m Matrix) norm1() (most float64) {
	for j := range m.Cols {
		most = max(most, norm1(m.Data[j*m.Rows:][:m.Rows]))
	}
	return most
}

func allFinite(x vector) bool {
	return !slices.ContainsFunc(x, func(x complex128) bool { return !finite(real(x)) || !finite(imag(x)) })
}

// ratio scales the distance between two vectors that are made of terms of that size, by n roundings. LAPACK's unit is half of Eps.
func (s *Solve) ratio(got, want vector, size float64, n int) float64 {
	miss := norm1(addMultiple(slices.Clone(got), -1, want))
	if math.IsNaN(miss) {
		return math.Inf(1)
	}
	return miss / (float64(max(n, 1)) * (s.Eps/2*size + float64(len(got)+1)*s.Tiny))
}

// worstOf takes every column, or where each costs as much as a large matrix has elements, a few from the last to the first.
func worstOf(columns int, large Matrix, ratio func(j int) float64) (worst float64) {
	const mostTerms, fewest = 1 << 22, 4
	count := min(columns, max(mostTerms/max(len(large.Data), 1), fewest))
	for k := range count {
		worst = max(worst, ratio(k*(columns-1)/max(count-1, 1)))
	}
	return worst
}

func (s *Solve) integer(name string) int { return int(real(s.Operands[name].After.Data[0])) }

func (s *Solve) has(name string) bool { return s.Operands[name].After.Data != nil }

// spread is the verdict on a problem with a NaN or an Inf: that must show.
func (s *Solve) spread(outputs ...Matrix) error {
	if s.has("info") && s.integer("info") > 0 || slices.ContainsFunc(outputs, func(m Matrix) bool { return !allFinite(m.Data) }) {
		return nil
	}
	return errors.New("an input is not finite, but every output is, and info is 0")
}

// checkInfo wants the first zero on a factor's diagonal.
func (s *Solve) checkInfo(factor Matrix) error {
	want := 0
	for k := min(factor.Rows, factor.Cols); k > 0; k-- {
		if factor.at(k-1, k-1) == 0 {
			want = k
		}
	}
	if s.integer("info") != want {
		return errors.New("info does not name the first zero on the factor's diagonal")
	}
	return nil
}

// solution judges B by its residuals, given what the matrix does to a vector, and its norm. A problem that failed must keep its B.
func (s *Solve) solution(factor Matrix, norm float64, residual func(x, b vector, size float64) float64) (float64, error) {
	b := s.Operands["B"]
	if s.has("info") && s.integer("info") > 0 {
		same := func(x, y complex128) bool { return x == y || cmplx.IsNaN(x) && cmplx.IsNaN(y) }
		if !slices.EqualFunc(b.Before.Data, b.After.Data, same) {
			return 0, errors.New("info is not 0, and yet B changed")
		}
		return 0, nil
	}
	return worstOf(b.Before.Cols, factor, func(j int) float64 {
		x := b.After.column(j)
		if !allFinite(x) && s.isNearlySingular(factor) {
			return 0
		}
		return residual(x, b.Before.column(j), norm*(norm1(x)+float64(len(x))*s.Tiny/s.Eps))
	}), nil
}

func (s *Solve) isNearlySingular(factor Matrix) bool {
	least, most := math.Inf(1), 0.0
	for k := range min(factor.Rows, factor.Cols) {
		least, most = min(least, cmplx.Abs(factor.at(k, k))), max(most, cmplx.Abs(factor.at(k, k)))
	}
	return least <= s.Eps*most
}

// both is the verdict on a factorization and then on its solve.
func both(s *Solve, first, second func(*Solve) (float64, error)) (float64, error) {
	factored, err := first(s)
	if err != nil {
		return factored, err
	}
	solved, err := second(s)
	return max(factored, solved), err
}
