package reference

import "math"

// Formula names one of the expressions by which [Map] stands for all.
type Formula int

// The formulas.
const (
	// Logistic is sigmoid(1.7·a - 0.3).
	Logistic Formula = iota
	// Mixture has every other operation, and four operands.
	Mixture
)

// Map returns, by columns, what a formula gives for each element of E. All but its last function is rounded to T at each step.
func Map[T Real](formula Formula, m, n int, a []T, lda int, b []T, ldb int, c []T, ldc int, d []T, ldd int, _ []T, _ int) []Precise {
	results := make([]Precise, 0, m*n)
	for j := range n {
		for i := range m {
			if formula == Logistic {
				results = append(results, Sigmoid(float64(mul(T(1.7), a[i+j*lda])-T(0.3))))
			} else {
				results = append(results, mixture(a[i+j*lda], b[i+j*ldb], c[i+j*ldc], d[i+j*ldd]))
			}
		}
	}
	return results
}

func mixture[T Real](a, b, c, d T) Precise {
	truth := map[bool]T{true: 1}
	switch {
	case b < 0 && c <= d:
		return Exp(float64((mul(T(1.7), a) - b) / d))
	case b < 0:
		return Log(float64(T(math.Abs(float64(min(a, c)))) + truth[a == b]))
	case c < d:
		return Tanh(float64(max(-a, c)))
	default:
		return Precise{High: round[T](math.Sqrt(float64(mul(a, truth[a != d]))))}
	}
}
