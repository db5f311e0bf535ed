package reference

// Ger sets A = x*(alpha*y)ᵀ + A; for complex types it is geru. A zero alpha
// leaves A untouched.
func Ger[T Number](m, n int, alpha T, x []T, incx int, y []T, incy int, a []T, lda int) {
	ger(m, n, alpha, x, incx, func(j int) T { return y[at(j, n, incy)] }, a, lda)
}

// Gerc is [Ger] with y conjugated.
func Gerc[T Number](m, n int, alpha T, x []T, incx int, y []T, incy int, a []T, lda int) {
	ger(m, n, alpha, x, incx, func(j int) T { return conj(y[at(j, n, incy)]) }, a, lda)
}

func ger[T Number](m, n int, alpha T, x []T, incx int, y func(j int) T, a []T, lda int) {
	if alpha == 0 || m <= 0 {
		return
	}
	for j := range n {
		factor := mul(alpha, y(j))
		for i := range m {
			a[i+j*lda] = mul(x[at(i, m, incx)], factor) + a[i+j*lda]
		}
	}
}
