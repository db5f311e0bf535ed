package reference

// Geam sets the m by n matrix C = alpha*op(A) + beta*op(B), with the roundings of [Axpby].
// The matrix beside a zero scalar is not read. C may be an input that is not transposed.
func Geam[T Number](opA, opB Operation, m, n int, alpha T, a []T, lda int, beta T, b []T, ldb int, c []T, ldc int) {
	var x, y [1]T
	for j := range n {
		for i := range m {
			if alpha != 0 {
				x[0] = operated(opA, a, lda, i, j)
			}
			if beta != 0 {
				y[0] = operated(opB, b, ldb, i, j)
			}
			Axpby(1, alpha, x[:], 1, beta, y[:], 1)
			c[i+j*ldc] = y[0]
		}
	}
}

// operated is element (i, j) of op(A).
func operated[T Number](op Operation, a []T, lda, i, j int) T {
	switch op {
	case NoTrans:
		return a[i+j*lda]
	case Trans:
		return a[j+i*lda]
	default:
		return conj(a[j+i*lda])
	}
}
