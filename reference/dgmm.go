package reference

// Side says on which side of A the diagonal matrix of [Dgmm] stands.
type Side int

// The sides.
const (
	Left Side = iota
	Right
)

// Dgmm sets C = diag(x)*A or C = A*diag(x), for an m by n matrix A.
func Dgmm[T Number](side Side, m, n int, a []T, lda int, x []T, incx int, c []T, ldc int) {
	for j := range n {
		for i := range m {
			ix := at(i, m, incx)
			if side == Right {
				ix = at(j, n, incx)
			}
			c[i+j*ldc] = mul(a[i+j*lda], x[ix])
		}
	}
}
