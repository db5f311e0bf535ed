package reference

import "math"

// Array gives the element at an offset. [Of] makes one of a slice.
type Array[T Number] func(offset int) T

// Of returns the Array of a slice's elements.
func Of[T Number](s []T) Array[T] { return func(offset int) T { return s[offset] } }

// Product is a result that is worked out element by element, as those are asked for. A vector's are in column 0.
type Product interface {
	At(i, j int) Sum
	// Factors lists the pairs that an element's terms are made of.
	Factors(i, j int) (left, right []complex128)
}

// Uplo names the stored triangle.
type Uplo int

// The triangles.
const (
	Upper Uplo = iota
	Lower
)

// Diag says whether a triangle's diagonal is stored, or is all ones.
type Diag int

// The kinds of diagonal.
const (
	NonUnit Diag = iota
	Unit
)

// matrix has elements on the diagonals from below under the main one to above over it. The others are not even zeros: they make no term.
type matrix[T Number] struct {
	at           func(i, j int) T
	below, above int
}

const everywhere = math.MaxInt / 2

func full[T Number](a Array[T], lda int) matrix[T] {
	return matrix[T]{func(i, j int) T { return a(i + j*lda) }, everywhere, everywhere}
}

func column[T Number](n int, x Array[T], incx int) matrix[T] {
	return matrix[T]{func(i, _ int) T { return x(at(i, n, incx)) }, everywhere, everywhere}
}

func identity[T Number]() matrix[T] {
	return matrix[T]{at: func(i, j int) T { return map[bool]T{true: 1}[i == j] }}
}

func banded[T Number](kl, ku int, a Array[T], lda int) matrix[T] {
	return matrix[T]{func(i, j int) T { return a(ku + i - j + j*lda) }, kl, ku}
}

func triangleBand[T Number](uplo Uplo, k int, a Array[T], lda int) matrix[T] {
	if uplo == Upper {
		return banded(0, k, a, lda)
	}
	return banded(k, 0, a, lda)
}

func triangle[T Number](uplo Uplo, a Array[T], lda int) matrix[T] {
	m := triangleBand(uplo, everywhere, a, lda)
	m.at = full(a, lda).at
	return m
}

func packed[T Number](uplo Uplo, n int, ap Array[T]) matrix[T] {
	if uplo == Upper {
		return matrix[T]{func(i, j int) T { return ap(i + j*(j+1)/2) }, 0, everywhere}
	}
	return matrix[T]{func(i, j int) T { return ap(i + j*(2*n-j-1)/2) }, everywhere, 0}
}

func (m matrix[T]) op(op Operation) matrix[T] {
	switch op {
	case NoTrans:
		return m
	case Trans:
		return matrix[T]{func(i, j int) T { return m.at(j, i) }, m.above, m.below}
	default:
		return matrix[T]{func(i, j int) T { return conj(m.at(j, i)) }, m.above, m.below}
	}
}

func (m matrix[T]) withDiagonal(value func(i int) T) matrix[T] {
	return matrix[T]{func(i, j int) T {
		if i == j {
			return value(i)
		}
		return m.at(i, j)
	}, m.below, m.above}
}

func (m matrix[T]) diag(diag Diag) matrix[T] {
	if diag == Unit {
		return m.withDiagonal(func(int) T { return 1 })
	}
	return m
}

// mirrored completes a triangle with its transpose: symmetric with Trans, and Hermitian with ConjTrans.
func (m matrix[T]) mirrored(op Operation) matrix[T] {
	other, reach := m.op(op), max(m.below, m.above)
	both := matrix[T]{func(i, j int) T {
		if i-j <= m.below && j-i <= m.above {
			return m.at(i, j)
		}
		return other.at(i, j)
	}, reach, reach}
	if op == ConjTrans {
		return both.withDiagonal(func(i int) T { return realPart(m.at(i, i)) })
	}
	return both
}

// term is scalar*left*right, where left has length columns.
type term[T Number] struct {
	scalar      T
	left, right matrix[T]
	length      int
}

func (t term[T]) factors(i, j int) (left, right []T) {
	if t.scalar == 0 {
		return nil, nil
	}
	for l := max(i-t.left.below, j-t.right.above, 0); l <= min(i+t.left.above, j+t.right.below, t.length-1); l++ {
		left, right = append(left, t.left.at(i, l)), append(right, t.right.at(l, j))
	}
	return left, right
}

// product is its terms plus beta*c. What stands beside a zero scalar is not read, and a scalar of 1 is not multiplied by.
type product[T Number] struct {
	terms []term[T]
	beta  T
	c     matrix[T]
	// A hermitian result has a real diagonal.
	hermitian bool
}

func multiply[T Number](alpha T, left, right matrix[T], length int, beta T, c matrix[T]) product[T] {
	return product[T]{terms: []term[T]{{alpha, left, right, length}}, beta: beta, c: c}
}

func (p product[T]) At(i, j int) (sum Sum) {
	add := func(scalar T, s Sum) {
		if scalar != 1 {
			s = Sum{wideMul(scalar, s.WideComplex), modulus(scalar).Mul(s.Terms)}
		}
		sum = Sum{sum.add(s.WideComplex), sum.Terms.Add(s.Terms)}
	}
	for _, t := range p.terms {
		if left, right := t.factors(i, j); len(left) > 0 {
			add(t.scalar, Dot(len(left), left, 1, right, 1))
		}
	}
	if p.beta != 0 {
		old := p.c.at(i, j)
		add(p.beta, Sum{NewWideComplex(old), modulus(old)})
	}
	if p.hermitian && i == j {
		sum.Im = Wide{}
	}
	return sum
}

func (p product[T]) Factors(i, j int) (left, right []complex128) {
	for _, t := range p.terms {
		lefts, rights := t.factors(i, j)
		for l := range lefts {
			left, right = append(left, complex(parts(lefts[l]))), append(right, complex(parts(rights[l])))
		}
	}
	return left, right
}
