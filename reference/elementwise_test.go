package reference

import (
	"math"
	"math/cmplx"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestProductsAreRoundedBeforeTheyAreAdded(t *testing.T) {
	y32, y64 := []float32{-1 - 0x1p-11}, []float64{-1 - 0x1p-26}
	Axpy(1, 1+0x1p-12, []float32{1 + 0x1p-12}, 1, y32, 1)
	Axpy(1, 1+0x1p-27, []float64{1 + 0x1p-27}, 1, y64, 1)
	assert.Zero(t, y32[0])
	assert.Zero(t, y64[0])
	assert.Zero(t, real(mul(complex64(1+0x1p-12+1i), complex64(complex(1+0x1p-12, 1+0x1p-11)))))
	assert.Zero(t, real(mul(1+0x1p-27+1i, complex(1+0x1p-27, 1+0x1p-26))))
}

func TestAxpy(t *testing.T) {
	y := []float64{10, 20}
	Axpy(2, 2, []float64{1, nan, 3}, -2, y, 1)
	assert.Equal(t, []float64{16, 22}, y)
	Axpy(2, 0, nil, 1, y, 1)
	assert.Equal(t, []float64{16, 22}, y)
}

func TestAxpby(t *testing.T) {
	for _, c := range []struct{ alpha, x, beta, y, want float64 }{
		{2, 3, 5, 7, 41}, {2, 3, 0, nan, 6}, {0, nan, 5, 7, 35}, {0, nan, 0, nan, 0},
	} {
		y := []float64{c.y}
		Axpby(1, c.alpha, []float64{c.x}, 1, c.beta, y, 1)
		assert.Equal(t, c.want, y[0], "%+v", c)
	}
}

func TestScal(t *testing.T) {
	x := []complex128{complex(inf, 1), 1 + 2i}
	Scal(2, 1+0i, x, 1)
	Scal(2, 2.0, x, 1)
	Scal(2, 2.0, x, -1)
	assert.Equal(t, []complex128{complex(inf, 2), 2 + 4i}, x)
	Scal(2, 1i, x, 1)
	assert.True(t, math.IsNaN(real(x[0])))
	assert.Equal(t, -4+2i, x[1])
}

func TestCopyAndSwap(t *testing.T) {
	x, y := []int{1, 2, 3}, []int{4, 5}
	Swap(2, x, 2, y, -1)
	assert.Equal(t, [][]int{{5, 2, 4}, {3, 1}}, [][]int{x, y})
	Copy(3, y, 0, x, 1)
	assert.Equal(t, []int{3, 3, 3}, x)
}

func TestDivOrZero(t *testing.T) {
	z := make([]float64, 3)
	DivOrZero(3, -2, []float64{3, inf, nan}, 1, []float64{4, negZero, 0}, 1, z, 1)
	assert.Equal(t, -1.5, z[0])
	assert.Zero(t, math.Float64bits(z[1]))
	assert.True(t, math.IsNaN(z[2]))

	for _, f := range []complex64{1, 0x1p120, 0x1p-149} {
		q := []complex64{0}
		DivOrZero(1, 1, []complex64{(-5 + 10i) * f}, 1, []complex64{(1 + 2i) * f}, 1, q, 1)
		assert.Equal(t, complex64(3+4i), q[0])
	}
	assert.Equal(t, complex(0x1p1023, 0x1p23), complexQuotient(complex(0x1p1023, 0x1p23), 1))
	assert.Zero(t, complexQuotient(0, 3+4i))
}

func TestDgmm(t *testing.T) {
	a, c := []float32{1, 4, 2, 5, 3, 6}, make([]float32, 8)
	Dgmm(Left, 2, 3, a, 2, []float32{10, 100}, -1, c, 3)
	assert.Equal(t, []float32{100, 40, 0, 200, 50, 0, 300, 60}, c)
	Dgmm(Right, 2, 3, a, 2, []float32{1, 10, 100}, 1, a, 2)
	assert.Equal(t, []float32{1, 4, 20, 50, 300, 600}, a)
}

func TestGer(t *testing.T) {
	x, y, a := []complex64{1, 1i}, []complex64{1 + 1i}, []complex64{10, 20}
	Ger(2, 1, 2, x, 1, y, 1, a, 2)
	assert.Equal(t, []complex64{12 + 2i, 18 + 2i}, a)
	Gerc(2, 1, 2, x, -1, y, 1, a, 2)
	Ger(2, 1, 0, nil, 1, nil, 1, a, 2)
	assert.Equal(t, []complex64{14 + 4i, 20}, a)
}

func TestRot(t *testing.T) {
	x, y := []complex64{1 + 1i}, []complex64{10}
	Rot(1, x, 1, y, 1, float32(2), complex64(1i))
	assert.Equal(t, []complex64{2 + 12i, 19 + 1i}, append(x, y...))
}

func TestRealRotg(t *testing.T) {
	for _, c := range []struct{ a, b, r, c, s, z float64 }{
		{4, -3, 5, 0.8, -0.6, -0.6},
		{3, -4, -5, -0.6, 0.8, 1 / -0.6},
		{0x3p1021, 0x4p1021, 0x5p1021, 0.6, 0.8, 1 / 0.6},
		{0x4p-1074, 0x3p-1074, 0x5p-1074, 0.8, 0.6, 0.6},
		{1, -1, -math.Sqrt2, -math.Sqrt2 / 2, math.Sqrt2 / 2, -math.Sqrt2},
		{0, -2, -2, 0, 1, 1},
		{-2, 0, -2, 1, 0, 0},
		{0, 0, 0, 1, 0, 0},
	} {
		r, cos, sin := Rotg(c.a, c.b)
		assert.Equal(t, []float64{c.r, c.c, c.s}, []float64{r.Re.Float64(), cos.Float64(), sin.Re.Float64()})
		assert.InDelta(t, c.z, RotgZ(c.a, c.b, c.c, c.s), 3e-16)
	}
	_, cos, _ := Rotg(inf, 0)
	assert.True(t, math.IsNaN(cos.Float64()))
}

func TestComplexRotg(t *testing.T) {
	r, c, s := Rotg(3i, 4+0i)
	assert.Equal(t, []any{5i, 0.6, 0.8i}, []any{r.Complex128(), c.Float64(), s.Complex128()})
	r, c, s = Rotg(0, complex(inf, 1))
	assert.Equal(t, []any{complex(inf, 1), 0.0, 1 + 0i}, []any{r.Complex128(), c.Float64(), s.Complex128()})

	x, y := []complex128{1 - 2i}, []complex128{-3 + 5i}
	r, c, s = Rotg(x[0], y[0])
	Rot(1, x, 1, y, 1, c.Float64(), s.Complex128())
	assert.Less(t, cmplx.Abs(x[0]-r.Complex128())+cmplx.Abs(y[0]), 4e-15)
}

func TestRotm(t *testing.T) {
	for flag, want := range map[float64][]float64{-2: {1, 10}, -1: {42, 53}, 0: {41, 13}, 1: {12, 49}} {
		v := []float64{1, 10}
		Rotm(1, v, 1, v[1:], 1, []float64{flag, 2, 3, 4, 5})
		assert.Equal(t, want, v, "flag %v", flag)
	}
}

func TestRotmg(t *testing.T) {
	const kept = 99
	for _, c := range []struct{ in, out, param []float64 }{
		{[]float64{5, 5, 2, 1}, []float64{4, 4, 2.5}, []float64{0, kept, -0.5, 0.5, kept}},
		{[]float64{5, 5, 1, 2}, []float64{4, 4, 2.5}, []float64{1, 0.5, kept, kept, 0.5}},
		{[]float64{5, 5, 1, 0}, []float64{5, 5, 1}, []float64{-2, kept, kept, kept, kept}},
		{[]float64{-1, 5, 1, 0}, []float64{0, 0, 0}, []float64{-1, 0, 0, 0, 0}},
		{[]float64{1, -5, 1, 1}, []float64{0, 0, 0}, []float64{-1, 0, 0, 0, 0}},
		{[]float64{0x5p48, 0x5p48, 2, 1}, []float64{4, 4, 0x2.8p24}, []float64{-1, 0x1p24, -0x1p23, 0x1p23, 0x1p24}},
		{[]float64{0x5p-26, 0x5p-26, 1, 2}, []float64{1, 1, 0x2.8p-12}, []float64{-1, 0x1p-13, -0x1p-12, 0x1p-12, 0x1p-13}},
		{[]float64{inf, 1, 1, 1}, []float64{inf, 1, 1}, []float64{0, kept, -1, 0, kept}},
	} {
		param := []float64{kept, kept, kept, kept, kept}
		d1, d2, x1 := Rotmg(c.in[0], c.in[1], c.in[2], c.in[3], param)
		assert.Equal(t, c.out, []float64{d1, d2, x1}, "%v", c.in)
		assert.Equal(t, c.param, param, "%v", c.in)
	}
}

func TestRotmgGivesUpWhenItsDivisorIsNotPositive(t *testing.T) {
	// y1/x1 overflows and p2/p1 is -2^-147, so u = 1 - Inf.
	param := make([]float32, 5)
	d1, d2, x1 := Rotmg[float32](0x1p127, -0x1p-149, 0x1p-2, 0x1p127, param)
	assert.Equal(t, []float32{0, 0, 0, -1, 0, 0, 0, 0}, append([]float32{d1, d2, x1}, param...))
}
