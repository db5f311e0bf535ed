package vkgonum

import (
	gblas "gonum.org/v1/gonum/blas"

	"github.com/vkblas/vkblas/blas"
)

// The functions here take gonum's arguments, and report whether they have done the call.
// They leave gonum those that are too small, and those that are bad, for it to panic in its own words.

func (t *typed[T]) counted(done bool) bool {
	if done {
		t.onDevice.Add(1)
	} else {
		t.onHost.Add(1)
	}
	return done
}

func (t *typed[T]) gemm(tA, tB gblas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) bool {
	if !t.pays(m, n, k, alpha) {
		return t.counted(false)
	}
	right, left, out := transposeOf(a, lda, tA, m, k), transposeOf(b, ldb, tB, k, n), transposeOf(c, ldc, gblas.NoTrans, m, n)
	valid := left.isValid() && right.isValid() && out.isValid()
	if valid {
		t.multiply(alpha, left, right, beta, out, whole)
	}
	return t.counted(valid)
}

func (t *typed[T]) sided(side gblas.Side, uplo gblas.Uplo, tA gblas.Transpose, m, n int, alpha T, a []T, lda int, b []T, ldb int) (s sided[T], ok bool) {
	k := n
	if side == gblas.Left {
		k = m
	}
	if !t.pays(m, n, k, alpha) {
		return s, false
	}
	s = sided[T]{side: otherSide[side], uplo: otherFill[uplo], a: transposeOf(a, lda, tA, k, k), b: transposeOf(b, ldb, gblas.NoTrans, m, n)}
	return s, s.side != 0 && s.uplo != 0 && s.a.isValid() && s.b.isValid()
}

// symm is also hemm, whose mirror is ConjTrans.
func (t *typed[T]) symm(mirror blas.Operation, side gblas.Side, uplo gblas.Uplo, m, n int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) bool {
	s, ok := t.sided(side, uplo, gblas.NoTrans, m, n, alpha, a, lda, b, ldb)
	if !ok {
		return t.counted(false)
	}
	out := transposeOf(c, ldc, gblas.NoTrans, m, n)
	if ok = out.isValid(); ok {
		t.multiplySymmetric(s, mirror, alpha, beta, out)
	}
	return t.counted(ok)
}

// trmm is also trsm, which solves.
func (t *typed[T]) trmm(solves bool, side gblas.Side, uplo gblas.Uplo, tA gblas.Transpose, d gblas.Diag, m, n int, alpha T, a []T, lda int, b []T, ldb int) bool {
	s, ok := t.sided(side, uplo, tA, m, n, alpha, a, lda, b, ldb)
	if ok = ok && diagonals[d] != 0; ok {
		t.applyTriangle(s, diagonals[d], alpha, solves)
	}
	return t.counted(ok)
}

// syrk is also herk, whose mirror is ConjTrans. With a rank of 2 they are syr2k and her2k; with 1, b is a.
func (t *typed[T]) syrk(mirror blas.Operation, rank int, uplo gblas.Uplo, trans gblas.Transpose, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) bool {
	if !t.pays(n, n, k, alpha) {
		return t.counted(false)
	}
	x, y, out := transposeOf(a, lda, trans, n, k), transposeOf(b, ldb, trans, n, k), transposeOf(c, ldc, gblas.NoTrans, n, n)
	part, isReal := otherFill[uplo], t.hemm == nil
	if part == 0 || !x.isValid() || !y.isValid() || !out.isValid() || !isReal && x.op != blas.NoTrans && x.op != mirror {
		return t.counted(false)
	}
	keepReal := func() {
		for i := 0; i < n && mirror == blas.ConjTrans; i++ {
			c[i*ldc+i] = withImag(c[i*ldc+i], func(float64) float64 { return 0 })
		}
	}
	keepReal()
	t.multiply(alpha, y.turned(mirror), x, beta, out, part)
	if rank == 2 {
		if mirror == blas.ConjTrans {
			alpha = withImag(alpha, func(im float64) float64 { return -im })
		}
		t.multiply(alpha, x.turned(mirror), y, 1, out, part)
	}
	keepReal()
	return t.counted(true)
}

// withImag changes the imaginary part of x, if it has one.
func withImag[T blas.Number](x T, change func(float64) float64) T {
	switch z := any(&x).(type) {
	case *complex64:
		*z = complex(real(*z), float32(change(float64(imag(*z)))))
	case *complex128:
		*z = complex(real(*z), change(imag(*z)))
	}
	return x
}
