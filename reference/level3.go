package reference

import "math"

// Gemm is alpha*op(A)*op(B) + beta*C.
func Gemm[T Number](opA, opB Operation, _, _, k int, alpha T, a Array[T], lda int, b Array[T], ldb int, beta T, c Array[T], ldc int) Product {
	return multiply(alpha, full(a, lda).op(opA), full(b, ldb).op(opB), k, beta, full(c, ldc))
}

// GemmEx is [Gemm], which does not look at D. For integers, widen the operands to float64.
func GemmEx[T Number](opA, opB Operation, m, n, k int, alpha T, a Array[T], lda int, b Array[T], ldb int, beta T, c Array[T], ldc int, _ Array[T], _ int) Product {
	return Gemm(opA, opB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

// Gemmt is [Gemm], of which only one triangle is of use.
func Gemmt[T Number](_ Uplo, opA, opB Operation, n, k int, alpha T, a Array[T], lda int, b Array[T], ldb int, beta T, c Array[T], ldc int) Product {
	return Gemm(opA, opB, n, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

// beside multiplies the m by n matrix b by a square one on that side.
func beside[T Number](side Side, m, n int, alpha T, square, b matrix[T], beta T, c matrix[T]) Product {
	if side == Left {
		return multiply(alpha, square, b, m, beta, c)
	}
	return multiply(alpha, b, square, n, beta, c)
}

// Symm is alpha*A*B + beta*C, or alpha*B*A + beta*C, for a symmetric A.
func Symm[T Number](side Side, uplo Uplo, m, n int, alpha T, a Array[T], lda int, b Array[T], ldb int, beta T, c Array[T], ldc int) Product {
	return beside(side, m, n, alpha, triangle(uplo, a, lda).mirrored(Trans), full(b, ldb), beta, full(c, ldc))
}

// Hemm is [Symm] for a Hermitian A.
func Hemm[T Number](side Side, uplo Uplo, m, n int, alpha T, a Array[T], lda int, b Array[T], ldb int, beta T, c Array[T], ldc int) Product {
	return beside(side, m, n, alpha, triangle(uplo, a, lda).mirrored(ConjTrans), full(b, ldb), beta, full(c, ldc))
}

// Syrk is alpha*op(A)*op(A)ᵀ + beta*C.
func Syrk[T Number](uplo Uplo, op Operation, n, k int, alpha T, a Array[T], lda int, beta T, c Array[T], ldc int) Product {
	return Syrkx(uplo, op, n, k, alpha, a, lda, a, lda, beta, c, ldc)
}

// Herk is alpha*op(A)*op(A)ᴴ + beta*C.
func Herk[T Number](uplo Uplo, op Operation, n, k int, alpha float64, a Array[T], lda int, beta float64, c Array[T], ldc int) Product {
	return Herkx(uplo, op, n, k, fromReal[T](alpha), a, lda, a, lda, beta, c, ldc)
}

// Syrkx is alpha*op(A)*op(B)ᵀ + beta*C.
func Syrkx[T Number](uplo Uplo, op Operation, _, k int, alpha T, a Array[T], lda int, b Array[T], ldb int, beta T, c Array[T], ldc int) Product {
	return rankK(Trans, false, k, alpha, full(a, lda).op(op), full(b, ldb).op(op), beta, triangle(uplo, c, ldc))
}

// Herkx is alpha*op(A)*op(B)ᴴ + beta*C.
func Herkx[T Number](uplo Uplo, op Operation, _, k int, alpha T, a Array[T], lda int, b Array[T], ldb int, beta float64, c Array[T], ldc int) Product {
	return rankK(ConjTrans, false, k, alpha, full(a, lda).op(op), full(b, ldb).op(op), fromReal[T](beta), triangle(uplo, c, ldc))
}

// Syr2k is [Syrkx] plus alpha*op(B)*op(A)ᵀ.
func Syr2k[T Number](uplo Uplo, op Operation, _, k int, alpha T, a Array[T], lda int, b Array[T], ldb int, beta T, c Array[T], ldc int) Product {
	return rankK(Trans, true, k, alpha, full(a, lda).op(op), full(b, ldb).op(op), beta, triangle(uplo, c, ldc))
}

// Her2k is [Herkx] plus conj(alpha)*op(B)*op(A)ᴴ.
func Her2k[T Number](uplo Uplo, op Operation, _, k int, alpha T, a Array[T], lda int, b Array[T], ldb int, beta float64, c Array[T], ldc int) Product {
	return rankK(ConjTrans, true, k, alpha, full(a, lda).op(op), full(b, ldb).op(op), fromReal[T](beta), triangle(uplo, c, ldc))
}

// Trmm is alpha*op(A)*B, or alpha*B*op(A), for a triangular A. It does not look at C.
func Trmm[T Number](side Side, uplo Uplo, op Operation, diag Diag, m, n int, alpha T, a Array[T], lda int, b Array[T], ldb int, _ Array[T], _ int) Product {
	return beside(side, m, n, alpha, triangle(uplo, a, lda).diag(diag).op(op), full(b, ldb), 0, matrix[T]{})
}

// Trsm is the residual op(A)*solution - alpha*B, or solution*op(A) - alpha*B. With a zero alpha it is the solution itself.
func Trsm[T Number](side Side, uplo Uplo, op Operation, diag Diag, m, n int, alpha T, a Array[T], lda int, b Array[T], ldb int, solution Array[T]) Product {
	square := triangle(uplo, a, lda).diag(diag).op(op)
	if alpha == 0 {
		square = identity[T]()
	}
	return beside(side, m, n, 1, square, full(solution, ldb), -alpha, full(b, ldb))
}

// Trtri is the residual A*solution - I, for a triangular A.
func Trtri[T Number](uplo Uplo, diag Diag, n int, a Array[T], lda int, _ Array[T], ldinvA int, solution Array[T]) Product {
	return multiply(1, triangle(uplo, a, lda).diag(diag), full(solution, ldinvA), n, -1, identity[T]())
}

// Semiring says what [GeamEx] computes.
type Semiring int

// The semirings.
const (
	MinPlus Semiring = iota
	PlusMin
)

// GeamEx takes a = alpha*op(A)(i, l), b = alpha*op(B)(l, j) and c = beta*C(i, j). With MinPlus it is the least of c and all a + b, and with PlusMin
// c plus the sum of the lesser of each a and b. Minima skip NaNs. A zero beta leaves c out, and with k = 0 the result is c. It does not look at D.
func GeamEx[T Real](opA, opB Operation, _, _, k int, alpha T, a Array[T], lda int, b Array[T], ldb int, beta T, c Array[T], ldc int, _ Array[T], _ int, semiring Semiring) Product {
	return minima[T]{multiply(alpha, full(a, lda).op(opA), full(b, ldb).op(opB), k, beta, full(c, ldc)), semiring}
}

type minima[T Real] struct {
	product[T]
	semiring Semiring
}

// At rounds each a, b and c as a device does, and nothing else.
func (m minima[T]) At(i, j int) (sum Sum) {
	t := m.terms[0]
	left, right := t.factors(i, j)
	if t.scalar == 0 {
		left, right = make([]T, t.length), make([]T, t.length)
	}
	least := math.Inf(1)
	take := func(x T) {
		if value := NewWide(float64(x)); m.semiring == PlusMin || t.length == 0 {
			sum = Sum{WideComplex{Re: sum.Re.Add(value)}, sum.Terms.Add(value.Abs())}
		} else if float64(x) < least {
			least = float64(x)
		}
	}
	for l := range left {
		switch a, b := T(t.scalar*left[l]), T(t.scalar*right[l]); { //nolint:unconvert // it keeps Go from fusing a product with the sum
		case m.semiring == MinPlus:
			take(a + b)
		case b < a || math.IsNaN(float64(a)):
			take(b)
		default:
			take(a)
		}
	}
	if m.beta != 0 {
		take(m.beta * m.c.at(i, j))
	}
	if m.semiring == MinPlus && t.length > 0 {
		sum.Re = NewWide(least)
	}
	return sum
}
