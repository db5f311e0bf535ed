package reference

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The digits are those of Python's decimal module.
func TestFunctionsAreRightFarBeyondFloat64(t *testing.T) {
	for digits, got := range map[string]Precise{
		"2.71828182845904523536028747135266e+0":   Exp(1),
		"2.06413091092950948280465899448968e-261": Exp(-600.25),
		"1.35498631931463283087663227405360e+308": Exp(709.5),
		"2.30258509299404568401799145468436e+0":   Log(10),
		"2.22044604925031283432823045461549e-16":  Log(1 + 0x1p-52),
		"-7.44440071921381262314107298446082e+2":  Log(0x1p-1074),
		"9.31322574615478515355735477684561e-10":  Tanh(0x1p-30),
		"-3.58357398350785946319360231553158e-1":  Tanh(-0.375),
		"9.99999999999812847540623214020923e-1":   Tanh(15),
		"5.14820022241201378115486192106713e-131": Sigmoid(-300),
		"6.79178699175392973159680115776579e-1":   Sigmoid(0.75),
	} {
		want, _, err := big.ParseFloat(digits, 10, 200, big.ToNearestEven)
		require.NoError(t, err)
		miss, _ := want.Sub(want, big.NewFloat(got.High)).Sub(want, big.NewFloat(got.Low)).Float64()
		assert.Less(t, math.Abs(miss/got.High), 0x1p-85, digits)
	}
}

func TestFunctionsAtTheEnds(t *testing.T) {
	inf := math.Inf(1)
	assert.Equal(t,
		[]Precise{{inf, 0}, {inf, 0}, {}, {-inf, 0}, {}, {1, 0}, {}},
		[]Precise{Exp(710), Exp(inf), Exp(-inf), Log(0), Log(1), Sigmoid(inf), Sigmoid(-inf)})
	assert.Equal(t, -1.0, Tanh(-inf).High)
	for _, f := range []func(float64) Precise{Exp, Log, Tanh, Sigmoid} {
		assert.True(t, math.IsNaN(f(math.NaN()).High))
	}
}

func TestTopKByHand(t *testing.T) {
	x := []float64{math.NaN(), 0, 7, math.Copysign(0, -1), 7, -2}
	values, indices := make([]float64, 6), make([]int, 6)
	TopK(Largest, 6, 6, x, 1, values, 1, indices, 1)
	assert.Equal(t, []int{3, 5, 2, 4, 6, 1}, indices)
	TopK(Smallest, 6, 6, x, 1, values, 1, indices, 1)
	assert.Equal(t, []int{6, 2, 4, 3, 5, 1}, indices)
	assert.Equal(t, []float64{-2, 0, 0, 7, 7}, values[:5])
}

func TestGatherByHand(t *testing.T) {
	b := make([]float32, 6)
	Gather(2, 3, 2, []float32{1, 2, -1, 3, 4}, 3, []int{2, 1, 3}, 1, b, 2)
	assert.Equal(t, []float32{3, 4, 1, 2}, b[:4])
	assert.True(t, hasNaN(b[4]) && hasNaN(b[5]))
}
