package reference

// The flag of a modified rotation says which entries of H are implied.
const (
	flagIdentity     = -2
	flagFull         = -1
	flagUnitDiagonal = 0 // h11 = h22 = 1
	flagUnitCorners  = 1 // h12 = 1, h21 = -1
)

// modified is a modified rotation, in the order of its param array.
type modified[T Real] struct{ flag, h11, h21, h12, h22 T }

// fill makes the implied entries explicit.
func (h *modified[T]) fill() {
	switch {
	case h.flag < 0:
	case h.flag == flagUnitDiagonal:
		h.h11, h.h22 = 1, 1
	default:
		h.h12, h.h21 = 1, -1
	}
	h.flag = flagFull
}

// store writes the flag and the entries that it does not imply.
func (h *modified[T]) store(param []T) {
	param[0] = h.flag
	if h.flag == flagFull || h.flag == flagUnitDiagonal {
		param[2], param[3] = h.h21, h.h12
	}
	if h.flag == flagFull || h.flag == flagUnitCorners {
		param[1], param[4] = h.h11, h.h22
	}
}

// Rotm sets (x, y) = (h11*x + h12*y, h21*x + h22*y), where param holds a flag,
// h11, h21, h12 and h22. Flag -2 leaves x and y untouched, 0 implies
// h11 = h22 = 1, and a positive flag implies h12 = 1, h21 = -1.
func Rotm[T Real](n int, x []T, incx int, y []T, incy int, param []T) {
	h := modified[T]{param[0], param[1], param[2], param[3], param[4]}
	if h.flag == flagIdentity {
		return
	}
	h.fill()
	for i := range n {
		ix, iy := at(i, n, incx), at(i, n, incy)
		x[ix], y[iy] = mul(h.h11, x[ix])+mul(h.h12, y[iy]), mul(h.h21, x[ix])+mul(h.h22, y[iy])
	}
}

// Rotmg finds the modified rotation that zeroes the second element of
// (sqrt(d1)*x1, sqrt(d2)*y1), by the steps of the classic BLAS. It returns the new
// d1, d2 and x1, and writes to param the flag and the entries that the flag
// does not imply.
func Rotmg[T Real](d1, d2, x1, y1 T, param []T) (newD1, newD2, newX1 T) {
	h := modified[T]{flag: flagFull}
	defer h.store(param)
	p1, p2 := mul(d1, x1), mul(d2, y1)
	q1, q2 := mul(p1, x1), mul(p2, y1)
	switch {
	case d1 < 0:
		return 0, 0, 0
	case p2 == 0:
		h.flag = flagIdentity
		return d1, d2, x1
	case magnitude(q1) > magnitude(q2):
		h21, h12 := -y1/x1, p2/p1
		u := 1 - mul(h12, h21)
		if u <= 0 || hasNaN(u) {
			return 0, 0, 0
		}
		h = modified[T]{flag: flagUnitDiagonal, h21: h21, h12: h12}
		d1, d2, x1 = d1/u, d2/u, mul(x1, u)
	case q2 < 0:
		return 0, 0, 0
	default:
		h = modified[T]{flag: flagUnitCorners, h11: p1 / p2, h22: x1 / y1}
		u := 1 + mul(h.h11, h.h22)
		d1, d2, x1 = d2/u, d1/u, mul(y1, u)
	}
	h.rescale(&d1, &x1, &h.h11, &h.h12)
	h.rescale(&d2, &h.h21, &h.h22)
	return d1, d2, x1
}

// rescale brings |d| between 2^-24 and 2^24, and scales its row to match.
func (h *modified[T]) rescale(d *T, row ...*T) {
	for {
		var step T
		switch m := magnitude(*d); {
		case m > 0 && m <= 0x1p-24:
			step = 0x1p-12
		case m >= 0x1p24 && finite(m):
			step = 0x1p12
		default:
			return
		}
		h.fill()
		*d /= step * step
		for _, entry := range row {
			*entry *= step
		}
	}
}
