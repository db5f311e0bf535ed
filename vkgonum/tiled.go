package vkgonum

import "github.com/vkblas/vkblas/blas"

// multiply sets a part of c to alpha·a·b + beta·c.
func (t *typed[T]) multiply(alpha T, a, b matrix[T], beta T, c matrix[T], part blas.Fill) {
	side := t.tileSide(max(c.rows, c.cols, a.cols))
	down := tiles(c.rows, side)
	t.inLanes(down*tiles(c.cols, side), func(l *lane[T], nth int) {
		i, j, tilePart := nth%down, nth/down, whole
		if i == j {
			tilePart = part
		} else if part != whole && !holds(part, i, j) {
			return
		}
		l.open(c.tile(i, j, side), beta)
		for k := range tiles(a.cols, side) {
			l.addProduct(alpha, a.tile(i, k, side), b.tile(k, j, side), tilePart)
		}
		l.close(tilePart)
	})
}

// holds reports whether a triangle has place (i, j), which is off the diagonal.
func holds(uplo blas.Fill, i, j int) bool { return (i < j) == (uplo == blas.Upper) }

// sided is a product with a square matrix on one side of b. It is written as if that were the left:
// tile (i, j) of the result is the sum over k of a's tile (i, k) times b's tile (k, j).
type sided[T blas.Number] struct {
	side blas.Side
	uplo blas.Fill
	a, b matrix[T]
	// edge is the side of a tile.
	edge int
}

func (s *sided[T]) place(i, j int) (row, col int) {
	if s.side == blas.Right {
		return j, i
	}
	return i, j
}

func (s *sided[T]) tile(m matrix[T], i, j int) matrix[T] {
	i, j = s.place(i, j)
	return m.tile(i, j, s.edge)
}

// cut chooses the tiles, and returns how many b has along the sums and across them.
func (s *sided[T]) cut(t *typed[T]) (along, across int) {
	s.edge = t.tileSide(max(s.b.rows, s.b.cols))
	return s.place(tiles(s.b.rows, s.edge), tiles(s.b.cols, s.edge))
}

// isStored reports whether a's tile (i, k), which is off the diagonal, lies in its triangle.
func (s *sided[T]) isStored(i, k int) bool {
	i, k = s.place(i, k)
	return holds(s.uplo, i, k) == (s.a.op == blas.NoTrans)
}

func (s *sided[T]) addProduct(l *lane[T], alpha T, a, b matrix[T]) {
	if s.side == blas.Right {
		a, b = b, a
	}
	l.addProduct(alpha, a, b, whole)
}

// symmetricProduct is blas.Symm or blas.Hemm.
type symmetricProduct[T blas.Number] func(
	h *blas.Handle, side blas.Side, uplo blas.Fill, m, n int, alpha T, a blas.Slice[T], lda int, b blas.Slice[T], ldb int, beta T, c blas.Slice[T], ldc int,
) error

// multiplySymmetric sets c to alpha times the product plus beta·c. mirror gives the triangle of a that is not stored.
func (t *typed[T]) multiplySymmetric(s sided[T], mirror blas.Operation, alpha, beta T, c matrix[T]) {
	onDiagonal := symmetricProduct[T](blas.Symm[T, T, T])
	if mirror == blas.ConjTrans {
		onDiagonal = t.hemm
	}
	along, across := s.cut(t)
	t.inLanes(along*across, func(l *lane[T], nth int) {
		i, j := nth%along, nth/along
		l.open(s.tile(c, i, j), beta)
		for k := range along {
			switch factor := s.tile(s.b, k, j); {
			case k == i:
				a, b, c := l.upload(s.tile(s.a, i, i)), l.upload(factor), l.c
				l.started(onDiagonal(l.h, s.side, s.uplo, c.rows, c.cols, alpha, a.copy, a.pitch, b.copy, b.pitch, l.beta, c.copy, c.pitch), a, b)
			case s.isStored(i, k):
				s.addProduct(l, alpha, s.tile(s.a, i, k), factor)
			default:
				s.addProduct(l, alpha, s.tile(s.a.turned(mirror), i, k), factor)
			}
		}
		l.close(whole)
	})
}

// applyTriangle multiplies b by alpha and by the triangular a, or if solves by its inverse.
func (t *typed[T]) applyTriangle(s sided[T], diag blas.Diagonal, alpha T, solves bool) {
	along, across := s.cut(t)
	t.inLanes(across, func(l *lane[T], j int) {
		for i := range along {
			// A product needs the other tiles as they were, and a solution needs them done.
			if s.isStored(0, 1) == solves {
				i = along - 1 - i
			}
			beta, others := alpha, T(-1)
			if !solves {
				beta, others = 1, alpha
			}
			l.open(s.tile(s.b, i, j), beta)
			a, c := s.tile(s.a, i, i), l.c
			if !solves {
				a := l.upload(a)
				l.started(blas.Trmm(l.h, s.side, s.uplo, a.op, diag, c.rows, c.cols, alpha, a.copy, a.pitch, c.copy, c.pitch, c.copy, c.pitch), a)
			}
			for k := range along {
				if k != i && s.isStored(i, k) {
					s.addProduct(l, others, s.tile(s.a, i, k), s.tile(s.b, k, j))
				}
			}
			if solves {
				a := l.upload(a)
				l.started(blas.Trsm(l.h, s.side, s.uplo, a.op, diag, c.rows, c.cols, l.beta, a.copy, a.pitch, c.copy, c.pitch), a)
			}
			l.close(whole)
		}
	})
}
