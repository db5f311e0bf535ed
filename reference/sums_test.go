package reference

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	inf     = math.Inf(1)
	nan     = math.NaN()
	negZero = math.Copysign(0, -1)
)

func TestDot(t *testing.T) {
	x, y := []complex64{1 + 2i, 3 - 1i}, []complex64{2 + 1i, 4i}
	assert.Equal(t, 9i, Dotc(2, x, 1, y, 1).Complex128())
	assert.Equal(t, 4+17i, Dot(2, x, 1, y, 1).Complex128())
	assert.InEpsilon(t, 5+4*math.Sqrt(10), Dot(2, x, 1, y, 1).Terms.Float64(), 1e-15)

	u, v := []float64{1, nan, 2, nan, -3}, []float64{100, 10, 1}
	assert.Equal(t, 117+0i, Dot(3, u, 2, v, 1).Complex128())
	assert.Equal(t, -279+0i, Dot(3, u, -2, v, 1).Complex128())
	assert.Equal(t, 111+0i, Dot(3, u, 0, v, 1).Complex128())
	assert.Equal(t, 123.0, Dot(3, u, 2, v, 1).Terms.Float64())
	assert.Zero(t, Dot[float32](-1, nil, 1, nil, 1).Complex128())
}

func TestDotLeavesTheRangeOfFloat64(t *testing.T) {
	x, y := []float64{0x1p1000, 3, 0x1p1000}, []float64{0x1p1000, 5, -0x1p1000}
	sum := Dot(3, x, 1, y, 1)
	assert.Equal(t, 15.0, sum.Re.Float64())
	assert.Equal(t, 2001, sum.Terms.Exponent())
	tiny := []float64{0x3p-1074}
	assert.Equal(t, 9.0, Dot(1, tiny, 1, tiny, 1).Re.Ldexp(2148).Float64())
}

func TestDotWithInfAndNaN(t *testing.T) {
	ones := []float64{1, 1}
	assert.Equal(t, -inf, Dot(2, []float64{-inf, 1e308}, 1, ones, 1).Re.Float64())
	assert.True(t, math.IsNaN(Dot(2, []float64{-inf, inf}, 1, ones, 1).Re.Float64()))
	assert.True(t, math.IsNaN(Dot(2, []float64{0, 1}, 1, []float64{inf, 1}, 1).Re.Float64()))
	textbook := Dot(1, []complex128{complex(inf, 0)}, 1, []complex128{2}, 1)
	assert.Equal(t, inf, textbook.Re.Float64())
	assert.True(t, math.IsNaN(textbook.Im.Float64()))
}

func TestDotAgreesWithExactArithmetic(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		n, centre, spread := 1+rng.IntN(50), rng.IntN(2000)-1050, 1+rng.IntN(70)
		x, y := make([]float64, n), make([]float64, n)
		exact := new(big.Float).SetPrec(5000)
		for i := range x {
			x[i] = math.Ldexp(rng.Float64()-0.5, centre+rng.IntN(spread))
			y[i] = math.Ldexp(rng.Float64()-0.5, centre+rng.IntN(spread))
			exact.Add(exact, newBig().Mul(big.NewFloat(x[i]), big.NewFloat(y[i])))
		}
		sum := Dot(n, x, 1, y, 1)
		require.Less(t, sum.Re.Sub(Wide{value: exact}).Abs().Div(sum.Terms).Float64(), 0x1p-100)
	}
}

func TestLongConstantSumDoesNotDrift(t *testing.T) {
	const n = 1 << 22
	tenth := []float64{0.1}
	exact := NewWide(0.1).Mul(NewWide(0.1)).Ldexp(22)
	assert.Less(t, Dot(n, tenth, 0, tenth, 0).Re.Sub(exact).Abs().Div(exact).Float64(), 0x1p-100)
}

func TestNrm2(t *testing.T) {
	for _, f := range []float64{1, 0x1p600, 0x1p1021, 0x1p-1074} {
		assert.Equal(t, 5*f, Nrm2(2, []float64{3 * f, -4 * f}, 1).Float64())
	}
	assert.Equal(t, 0x5p-149, Nrm2(1, []complex64{complex(0x3p-149, 0x4p-149)}, 1).Float64())
	assert.Equal(t, 0x1p57, Nrm2(1024, slices.Repeat([]float32{0x1p52}, 1024), 1).Float64())
	assert.Equal(t, inf, Nrm2(3, []float64{2, -inf, inf}, 1).Float64())
	assert.True(t, math.IsNaN(Nrm2(3, []float64{inf, nan, 2}, 1).Float64()))
	assert.Zero(t, Nrm2(2, []float32{3, 4}, -1).Float64())
}

func TestAsum(t *testing.T) {
	assert.Equal(t, 10.0, Asum(2, []complex64{1 - 2i, 99, -3 + 4i}, 2).Float64())
	assert.Equal(t, inf, Asum(2, []float64{-inf, inf}, 1).Float64())
	assert.Zero(t, Asum(1, []float32{3}, 0).Float64())
}

func TestGemv(t *testing.T) {
	values := func(sums []Sum) (v []complex128) {
		for _, s := range sums {
			v = append(v, s.Complex128())
		}
		return v
	}
	a := []float64{1, 4, nan, 2, 5, nan, 3, -6}
	sums := Gemv(NoTrans, 2, 3, 2, a, 3, []float64{100, 10, 1}, 1, -1, []float64{1, 2}, -1)
	assert.Equal(t, []complex128{244, 887}, values(sums))
	assert.Equal(t, 913.0, sums[1].Terms.Float64())
	assert.Equal(t, []complex128{14, 25, 24}, values(Gemv(Trans, 2, 3, 1, a, 3, []float64{1, 10}, -1, 0, nil, 1)))
	assert.Equal(t, []complex128{3, 6}, values(Gemv(NoTrans, 2, 3, 0, nil, 3, nil, 1, 3, []float64{1, 2}, 1)))
	assert.Nil(t, Gemv(NoTrans, 2, 0, 1, a, 3, nil, 1, 3, []float64{1, 2}, 1))

	c, x := []complex64{1 + 2i, 3 - 1i}, []complex64{2 + 1i, 4i}
	assert.Equal(t, []complex128{-9}, values(Gemv(ConjTrans, 2, 1, 1i, c, 2, x, 1, 0, nil, 1)))
	y := []complex64{complex(float32(inf), 0)}
	assert.Equal(t, []complex128{complex(inf, 17)}, values(Gemv(Trans, 2, 1, 1, c, 2, x, 1, 1, y, 1)))
}

func TestSearches(t *testing.T) {
	for _, c := range []struct {
		x                    []float64
		iamax, iamin, argmax int
	}{
		{[]float64{1, -7, 7, 0}, 2, 4, 3},
		{[]float64{negZero, 0, 0}, 1, 1, 1},
		{[]float64{1, nan, 0.5, 9}, 4, 3, 4},
		{[]float64{nan, 1, inf}, 1, 1, 1},
		{[]float64{-3, -inf, -2}, 2, 3, 3},
		{nil, 0, 0, 0},
	} {
		assert.Equal(t, c.iamax, Iamax(len(c.x), c.x, 1), "iamax %v", c.x)
		assert.Equal(t, c.iamin, Iamin(len(c.x), c.x, 1), "iamin %v", c.x)
		index, _ := Argmax(len(c.x), c.x, 1)
		assert.Equal(t, c.argmax, index, "argmax %v", c.x)
	}
	_, value := Argmax(2, []float64{negZero, 5, 0}, 2)
	assert.True(t, math.Signbit(value))
	assert.Equal(t, 1, Iamax(2, []complex64{1, 1 + 0x1p-25i}, 1), "magnitudes tie once rounded")
	assert.Equal(t, 2, Iamax(2, []complex64{6, 3 - 4i}, 1))
	assert.Equal(t, 7.0, Amax(2, []complex64{6, 3 - 4i}, 1))
	assert.True(t, math.IsNaN(Amax(3, []float64{inf, nan, 1}, 1)))
}

func TestExponent(t *testing.T) {
	for x, want := range map[float64]int{1: 0, -7.9: 2, 8: 3, 0x1p-1074: -1074, 0: math.MinInt, inf: math.MinInt} {
		assert.Equal(t, want, NewWide(x).Exponent(), x)
	}
}
