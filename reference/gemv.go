package reference

// Operation says how a routine reads a matrix.
type Operation int

// The operations.
const (
	NoTrans Operation = iota
	Trans
	ConjTrans
)

// Gemv returns the elements of alpha*op(A)*x + beta*y for an m by n matrix A,
// and leaves y as it is. A zero alpha reads neither A nor x, a zero beta does
// not read y, and a beta of 1 adds y without multiplying. An empty matrix
// gives nil.
func Gemv[T Number](op Operation, m, n int, alpha T, a []T, lda int, x []T, incx int, beta T, y []T, incy int) []Sum {
	if m <= 0 || n <= 0 {
		return nil
	}
	rows, length, rowStep, inc := m, n, 1, lda
	if op != NoTrans {
		rows, length, rowStep, inc = n, m, lda, 1
	}
	absAlpha := NewWideComplex(alpha).Abs()
	result := make([]Sum, rows)
	for i := range result {
		sum := &result[i]
		if alpha != 0 {
			row := dot(length, a[i*rowStep:], inc, x, incx, op == ConjTrans)
			*sum = Sum{wideMul(alpha, row.WideComplex), absAlpha.Mul(row.Terms)}
		}
		if beta != 0 {
			term := NewWideComplex(y[at(i, rows, incy)])
			if beta != 1 {
				term = wideMul(beta, term)
			}
			*sum = Sum{sum.add(term), sum.Terms.Add(term.Abs())}
		}
	}
	return result
}
