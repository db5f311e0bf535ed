package reference

func matvec[T Number](m, n int, alpha T, a matrix[T], x Array[T], incx int, beta T, y Array[T], incy int) Product {
	return multiply(alpha, a, column(n, x, incx), n, beta, column(m, y, incy))
}

// Gbmv is alpha*op(A)*x + beta*y, for an m by n band.
func Gbmv[T Number](op Operation, m, n, kl, ku int, alpha T, a Array[T], lda int, x Array[T], incx int, beta T, y Array[T], incy int) Product {
	if op != NoTrans {
		m, n = n, m
	}
	return matvec(m, n, alpha, banded(kl, ku, a, lda).op(op), x, incx, beta, y, incy)
}

// Symv is alpha*A*x + beta*y, for a symmetric A.
func Symv[T Number](uplo Uplo, n int, alpha T, a Array[T], lda int, x Array[T], incx int, beta T, y Array[T], incy int) Product {
	return matvec(n, n, alpha, triangle(uplo, a, lda).mirrored(Trans), x, incx, beta, y, incy)
}

// Hemv is [Symv] for a Hermitian A.
func Hemv[T Number](uplo Uplo, n int, alpha T, a Array[T], lda int, x Array[T], incx int, beta T, y Array[T], incy int) Product {
	return matvec(n, n, alpha, triangle(uplo, a, lda).mirrored(ConjTrans), x, incx, beta, y, incy)
}

// Sbmv is [Symv] for a band.
func Sbmv[T Number](uplo Uplo, n, k int, alpha T, a Array[T], lda int, x Array[T], incx int, beta T, y Array[T], incy int) Product {
	return matvec(n, n, alpha, triangleBand(uplo, k, a, lda).mirrored(Trans), x, incx, beta, y, incy)
}

// Hbmv is [Hemv] for a band.
func Hbmv[T Number](uplo Uplo, n, k int, alpha T, a Array[T], lda int, x Array[T], incx int, beta T, y Array[T], incy int) Product {
	return matvec(n, n, alpha, triangleBand(uplo, k, a, lda).mirrored(ConjTrans), x, incx, beta, y, incy)
}

// Spmv is [Symv] in packed storage.
func Spmv[T Number](uplo Uplo, n int, alpha T, ap, x Array[T], incx int, beta T, y Array[T], incy int) Product {
	return matvec(n, n, alpha, packed(uplo, n, ap).mirrored(Trans), x, incx, beta, y, incy)
}

// Hpmv is [Hemv] in packed storage.
func Hpmv[T Number](uplo Uplo, n int, alpha T, ap, x Array[T], incx int, beta T, y Array[T], incy int) Product {
	return matvec(n, n, alpha, packed(uplo, n, ap).mirrored(ConjTrans), x, incx, beta, y, incy)
}

// Trmv is op(A)*x, for a triangular A.
func Trmv[T Number](uplo Uplo, op Operation, diag Diag, n int, a Array[T], lda int, x Array[T], incx int) Product {
	return matvec(n, n, 1, triangle(uplo, a, lda).diag(diag).op(op), x, incx, 0, nil, 1)
}

// Tbmv is [Trmv] for a band.
func Tbmv[T Number](uplo Uplo, op Operation, diag Diag, n, k int, a Array[T], lda int, x Array[T], incx int) Product {
	return matvec(n, n, 1, triangleBand(uplo, k, a, lda).diag(diag).op(op), x, incx, 0, nil, 1)
}

// Tpmv is [Trmv] in packed storage.
func Tpmv[T Number](uplo Uplo, op Operation, diag Diag, n int, ap, x Array[T], incx int) Product {
	return matvec(n, n, 1, packed(uplo, n, ap).diag(diag).op(op), x, incx, 0, nil, 1)
}

// Trsv is the residual op(A)*solution - x, for a triangular A.
func Trsv[T Number](uplo Uplo, op Operation, diag Diag, n int, a Array[T], lda int, x Array[T], incx int, solution Array[T]) Product {
	return matvec(n, n, 1, triangle(uplo, a, lda).diag(diag).op(op), solution, incx, -1, x, incx)
}

// Tbsv is [Trsv] for a band.
func Tbsv[T Number](uplo Uplo, op Operation, diag Diag, n, k int, a Array[T], lda int, x Array[T], incx int, solution Array[T]) Product {
	return matvec(n, n, 1, triangleBand(uplo, k, a, lda).diag(diag).op(op), solution, incx, -1, x, incx)
}

// Tpsv is [Trsv] in packed storage.
func Tpsv[T Number](uplo Uplo, op Operation, diag Diag, n int, ap, x Array[T], incx int, solution Array[T]) Product {
	return matvec(n, n, 1, packed(uplo, n, ap).diag(diag).op(op), solution, incx, -1, x, incx)
}

// rankK is alpha*x*mirror(y) + beta*c, where x and y have k columns. If twice, it adds that product's mirror image too.
func rankK[T Number](mirror Operation, twice bool, k int, alpha T, x, y matrix[T], beta T, c matrix[T]) Product {
	p := multiply(alpha, x, y.op(mirror), k, beta, c.mirrored(mirror))
	if p.hermitian = mirror == ConjTrans; p.hermitian {
		alpha = conj(alpha)
	}
	if twice {
		p.terms = append(p.terms, term[T]{alpha, y, x.op(mirror), k})
	}
	return p
}

// Syr is alpha*x*xᵀ + A.
func Syr[T Number](uplo Uplo, n int, alpha T, x Array[T], incx int, a Array[T], lda int) Product {
	return rankK(Trans, false, 1, alpha, column(n, x, incx), column(n, x, incx), 1, triangle(uplo, a, lda))
}

// Her is alpha*x*xᴴ + A.
func Her[T Number](uplo Uplo, n int, alpha float64, x Array[T], incx int, a Array[T], lda int) Product {
	return rankK(ConjTrans, false, 1, fromReal[T](alpha), column(n, x, incx), column(n, x, incx), 1, triangle(uplo, a, lda))
}

// Spr is [Syr] in packed storage.
func Spr[T Number](uplo Uplo, n int, alpha T, x Array[T], incx int, ap Array[T]) Product {
	return rankK(Trans, false, 1, alpha, column(n, x, incx), column(n, x, incx), 1, packed(uplo, n, ap))
}

// Hpr is [Her] in packed storage.
func Hpr[T Number](uplo Uplo, n int, alpha float64, x Array[T], incx int, ap Array[T]) Product {
	return rankK(ConjTrans, false, 1, fromReal[T](alpha), column(n, x, incx), column(n, x, incx), 1, packed(uplo, n, ap))
}

// Syr2 is alpha*x*yᵀ + alpha*y*xᵀ + A.
func Syr2[T Number](uplo Uplo, n int, alpha T, x Array[T], incx int, y Array[T], incy int, a Array[T], lda int) Product {
	return rankK(Trans, true, 1, alpha, column(n, x, incx), column(n, y, incy), 1, triangle(uplo, a, lda))
}

// Her2 is alpha*x*yᴴ + conj(alpha)*y*xᴴ + A.
func Her2[T Number](uplo Uplo, n int, alpha T, x Array[T], incx int, y Array[T], incy int, a Array[T], lda int) Product {
	return rankK(ConjTrans, true, 1, alpha, column(n, x, incx), column(n, y, incy), 1, triangle(uplo, a, lda))
}

// Spr2 is [Syr2] in packed storage.
func Spr2[T Number](uplo Uplo, n int, alpha T, x Array[T], incx int, y Array[T], incy int, ap Array[T]) Product {
	return rankK(Trans, true, 1, alpha, column(n, x, incx), column(n, y, incy), 1, packed(uplo, n, ap))
}

// Hpr2 is [Her2] in packed storage.
func Hpr2[T Number](uplo Uplo, n int, alpha T, x Array[T], incx int, y Array[T], incy int, ap Array[T]) Product {
	return rankK(ConjTrans, true, 1, alpha, column(n, x, incx), column(n, y, incy), 1, packed(uplo, n, ap))
}
