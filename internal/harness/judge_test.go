package harness

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/routine"
)

// verdictOn judges hand-made memory: the operands before the call, then the last operand after it.
func verdictOn(t *testing.T, name string, memory ...[]float64) (Deviation, error) {
	t.Helper()
	call := Generate(named(t, name)).batchCall(0)
	last := len(call.Routine.Operands) - 1
	encode := func(i int, values []float64) (encoded []byte) {
		part := call.Operands[i].Type.Real()
		for _, v := range values {
			encoded = append(encoded, make([]byte, part.Size())...)
			part.Put(encoded[len(encoded)-part.Size():], complex(v, 0))
		}
		return encoded
	}
	var before, after [firstScalar][]byte
	for i, values := range memory[:len(memory)-1] {
		before[i] = encode(i, values)
	}
	after[last] = encode(last, memory[len(memory)-1])
	return VerifyBatch(call, before, after)
}

func TestBoundsEndWhereTheyShould(t *testing.T) {
	type v = []float64
	nan, inf := math.NaN(), math.Inf(1)
	for _, test := range []struct {
		name         string
		inputs       []v
		right, wrong v
	}{
		{"dot/f32/plain/n=2", []v{{1, 1}, {2, -2}}, v{32 * 0x1p-23}, v{33 * 0x1p-23}},
		{"dot/f64/plain/n=2", []v{{1, 1}, {2, -2}}, v{-32 * 0x1p-52}, v{-33 * 0x1p-52}},
		{"dot_ex/f32-f32-f64-f64/plain/n=1", []v{{1}, {1}}, v{1 + 8*0x1p-52}, v{1 + 9*0x1p-52}},
		{"dot/f32/plain/n=2", []v{{0, 0}, {0, 0}}, v{2 * 0x1p-149}, v{3 * 0x1p-149}},
		{"dot/f32/plain/n=2/incx=-2", []v{{1, nan, 2}, {10, 100}}, v{120}, v{210}},
		{"dot/f32/plain/n=1", []v{{1}, {1}}, v{1}, v{nan}},
		{"dot/f32/plain/n=1", []v{{1}, {1}}, v{1}, v{inf}},
		{"dot/f32/plain/n=2", []v{{inf, 1}, {-1, 1}}, v{-inf}, v{nan}},
		{"dot/f32/plain/n=2", []v{{inf, 1}, {0, 1}}, v{nan}, v{inf}},
		{"dotc/c64/plain/n=2", []v{{1, 2, 3, -1}, {2, 1, 0, 4}}, v{0, 9}, v{0, -9}},
		{"dot/f16/plain/n=2", []v{{1, 0x1p-12}, {1, 1}}, v{1}, v{1 + 0x1p-10}},
		{"dot/f16/plain/n=2", []v{{1, 0x1p-11}, {1, 1}}, v{1 + 0x1p-10}, v{1 - 0x1p-11}},
		{"dot/f16/plain/n=1", []v{{256}, {256}}, v{inf}, v{65504}},
		{"dot/f16/plain/n=1", []v{{65504}, {1}}, v{65504}, v{inf}},
		{"asum/f32/plain/n=2", []v{{1, -1}}, v{2 + 8*0x1p-22}, v{2 + 9*0x1p-22}},
		{"nrm2/f32/plain/n=2", []v{{3, -4}}, v{5 + 4*0x1p-21}, v{5 + 5*0x1p-21}},
		{"nrm2/f64/plain/n=2", []v{{3 * 0x1p-1074, 4 * 0x1p-1074}}, v{0x1p-1074}, v{0}},
		{"nrm2/f32/plain/n=2", []v{{3e38, 3e38}}, v{inf}, v{math.MaxFloat32}},
		{"nrm2/f32/plain/n=2", []v{{2e38, 2e38}}, v{2e38 * math.Sqrt2}, v{inf}},
		{"nrm2/f32/plain/n=2/incx=-1", []v{{3, 4}}, v{0}, v{5}},
		{"iamax/f32/plain/n=4", []v{{1, -7, 7, 0}}, v{2}, v{3}},
		{"gemv/f32/plain/trans=T/m=2/n=1/alpha=2/beta=0", []v{{1, 2}, {3, 4}, {nan}}, v{22}, v{nan}},
		{"scal/f32/plain/n=2/alpha=-1", []v{{0, nan}}, v{math.Copysign(0, -1), -nan}, v{0, nan}},
		{"axpy/f32/plain/n=1/alpha=1", []v{{1}, {1}}, v{2}, v{2 + 0x1p-22}},
		{"dgmm/f32/plain/m=2/n=2/incx=-1/ldc=3", []v{{1, 4, 2, 5}, {10, 100}}, v{100, 40, 0, 200, 50}, v{10, 400, 0, 20, 500}},
	} {
		deviation, err := verdictOn(t, test.name, append(test.inputs, test.right)...)
		require.NoError(t, err, "%v", test)
		assert.LessOrEqual(t, deviation.Share, 1.0)
		_, err = verdictOn(t, test.name, append(test.inputs, test.wrong)...)
		assert.ErrorIs(t, err, ErrWrong, "%v", test)
	}
}

func TestDeviationIsInUnitsAndAsAShare(t *testing.T) {
	deviation, err := verdictOn(t, "nrm2/f32/plain/n=2", []float64{3, 4}, []float64{5 + 0x1p-21})
	require.NoError(t, err)
	assert.Equal(t, Deviation{Share: 0.25, Units: 1, Unit: "ulp"}, deviation)
}

func TestACallThatDoesNothingIsWrong(t *testing.T) {
	for family := range Families() {
		c := NewCase(family.Signature, routine.Batched, Sizes(2, 3, 4))
		_, err := RunWith(shared(t), c, func(*routine.Call) error { return nil })
		assert.ErrorIs(t, err, ErrWrong, c)
	}
}

func TestAChangeToAnyOtherByteIsWrong(t *testing.T) {
	c := named(t, "axpy/f32/batched/n=3/batch=2/alpha=each/incy=2")
	output, err := Execute(shared(t), c, shared(t).Run)
	require.NoError(t, err)
	_, err = output.Verify()
	require.NoError(t, err)
	for _, memory := range output.after {
		for at := range memory {
			memory[at] ^= 1
			_, err := output.Verify()
			require.ErrorIs(t, err, ErrWrong, "byte %d", at)
			memory[at] ^= 1
		}
	}
}

// A sum that overflows has no bound, so such data would check nothing.
func TestSumsOfHugeDataStayFinite(t *testing.T) {
	for _, name := range []string{"dot/c64/plain/n=1", "dot/f64/plain/n=4095", "asum/c128/plain/n=511", "gemv/c64/plain/m=1/n=255"} {
		for _, kind := range []string{"near_overflow", "wide"} {
			data := Generate(named(t, name+"/data="+kind))
			output := &Output{data: data}
			for i := range data.Case.Routine.Operands {
				output.after[i] = data.images[i].bytes
			}
			_, err := output.Verify()
			assert.ErrorIs(t, err, ErrWrong, "%s %s", name, kind)
		}
	}
}
