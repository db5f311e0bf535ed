package reference

// Gemm returns the m by n elements of alpha*op(A)*op(B) + beta*C, column by column, and leaves C as it is.
// A zero alpha or k reads neither A nor B, and a zero beta does not read C. A scalar of 1 is not multiplied by.
func Gemm[T Number](opA, opB Operation, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) []Sum {
	row, column := make([]T, k), make([]T, k)
	var result []Sum
	for j := range n {
		for i := range m {
			var sum Sum
			if alpha != 0 && k > 0 {
				for l := range k {
					row[l], column[l] = operated(opA, a, lda, i, l), operated(opB, b, ldb, l, j)
				}
				sum = scaled(alpha, Dot(k, row, 1, column, 1))
			}
			if beta != 0 {
				old := NewWideComplex(c[i+j*ldc])
				term := scaled(beta, Sum{old, old.Abs()})
				sum = Sum{sum.add(term.WideComplex), sum.Terms.Add(term.Terms)}
			}
			result = append(result, sum)
		}
	}
	return result
}

// GemmEx is [Gemm], which does not look at D. For integers, widen the operands to float64.
func GemmEx[T Number](opA, opB Operation, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int, _ []T, _ int) []Sum {
	return Gemm(opA, opB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

func scaled[T Number](scalar T, s Sum) Sum {
	if scalar == 1 {
		return s
	}
	return Sum{wideMul(scalar, s.WideComplex), NewWideComplex(scalar).Abs().Mul(s.Terms)}
}
