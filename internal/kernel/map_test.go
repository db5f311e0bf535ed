package kernel

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/reference"
	"github.com/vkblas/vkblas/spirv"
)

var everyFloat = flag.Bool("every-float", false, "measure the functions' errors on every float32, which takes minutes")

func encoded(t dtype.Type, values []float64) []byte {
	size := t.Size()
	data := make([]byte, len(values)*size)
	for i, x := range values {
		t.Put(data[i*size:], complex(x, 0))
	}
	return data
}

func decoded(t dtype.Type, data []byte) []float64 {
	size := t.Size()
	values := make([]float64, len(data)/size)
	for i := range values {
		values[i] = real(t.Get(data[i*size:]))
	}
	return values
}

// mapped runs a program on vectors of one type, and gives its results in another.
func (r rig) mapped(t *testing.T, p Program, from, to dtype.Type, inputs ...[]float64) []float64 {
	t.Helper()
	output := poison(len(inputs[0]) * to.Size())
	region := r.upload(t, output)
	job := &Map{Program: &p, Dims: [3]int{len(inputs[0]), 1, 1}}
	job.Operands[0], job.Types[0] = Operand{Base: region.Address(), Steps: [3]int{to.Size()}}, to
	for i, values := range inputs {
		job.Operands[1+i], job.Types[1+i] = Operand{Base: r.upload(t, encoded(from, values)).Address(), Steps: [3]int{from.Size()}}, from
	}
	r.run(t, job)
	r.transfer(t, region, output, false)
	return decoded(to, output)
}

func applying(op Op) Program {
	return Program{Code: string(append([]Op{OpInput, OpInput + 1, OpInput + 2}[:op.Arity()], op)), Inputs: op.Arity()}
}

// extremes are the numbers at the ends of a type's range, and a few others.
func extremes(t dtype.Type) (values []float64) {
	tiniest, least, largest := 0x1p-149, 0x1p-126, float64(math.MaxFloat32)
	if t == dtype.F64 {
		tiniest, least, largest = 0x1p-1074, 0x1p-1022, math.MaxFloat64
	}
	for _, x := range []float64{0, tiniest, 3 * tiniest, least - tiniest, least, 0.75, 1, 3, largest, math.Inf(1), math.NaN()} {
		values = append(values, x, -x)
	}
	return values
}

// withAnyBits has numbers of every exponent.
func withAnyBits(t dtype.Type, random *rand.Rand, count int) []float64 {
	data := make([]byte, count*t.Size())
	for i := range data {
		data[i] = byte(random.Uint32())
	}
	return decoded(t, data)
}

func requireSame(t *testing.T, want, got float64, format string, args ...any) {
	t.Helper()
	if math.Float64bits(want) != math.Float64bits(got) && (!math.IsNaN(want) || !math.IsNaN(got)) {
		t.Fatalf("%s is %x, want %x", fmt.Sprintf(format, args...), got, want)
	}
}

func eachRealType(t *testing.T, test func(*testing.T, rig, dtype.Type)) {
	for _, guard := range []bool{false, true} {
		r := newRig(t, 0, Options{ForceGuard: guard})
		for _, of := range []dtype.Type{dtype.F32, dtype.F64} {
			t.Run(fmt.Sprintf("%v/guard=%v", of, guard), func(t *testing.T) {
				r.needs(t, of)
				test(t, r, of)
			})
		}
	}
}

func TestMapIsExactOrRoundedOnce(t *testing.T) {
	truth := map[bool]float64{true: 1}
	// Rounding these results twice, to float64 and then to float32, is as good as once.
	operations := map[Op]func(a, b float64) float64{
		OpNeg: func(a, _ float64) float64 { return -a }, OpAbs: func(a, _ float64) float64 { return math.Abs(a) },
		OpSqrt: func(a, _ float64) float64 { return math.Sqrt(a) },
		OpAdd:  func(a, b float64) float64 { return a + b }, OpSub: func(a, b float64) float64 { return a - b },
		OpMul: func(a, b float64) float64 { return a * b }, OpDiv: func(a, b float64) float64 { return a / b },
		OpMin: func(a, b float64) float64 { return min(a, b) }, OpMax: func(a, b float64) float64 { return max(a, b) },
		OpLess: func(a, b float64) float64 { return truth[a < b] }, OpLessEq: func(a, b float64) float64 { return truth[a <= b] },
		OpEq: func(a, b float64) float64 { return truth[a == b] }, OpNotEq: func(a, b float64) float64 { return truth[a != b] },
		OpSelect: func(a, b float64) float64 { return map[bool]float64{true: b, false: a}[a != 0] },
	}
	eachRealType(t, func(t *testing.T, r rig, of dtype.Type) {
		random := rand.New(rand.NewPCG(1, 2))
		a, b := withAnyBits(of, random, 1<<14), withAnyBits(of, random, 1<<14)
		for _, x := range extremes(of) {
			a, b = append(a, slices.Repeat([]float64{x}, len(extremes(of)))...), append(b, extremes(of)...)
		}
		for op, exact := range operations {
			for i, got := range r.mapped(t, applying(op), of, of, [][]float64{a, b, a}[:op.Arity()]...) {
				requireSame(t, real(of.Round(complex(exact(a[i], b[i]), 0))), got, "operation %d of %x and %x", op, a[i], b[i])
			}
		}
	})
}

func TestMapConvertsWithOneRounding(t *testing.T) {
	r, random := newRig(t, 0, Options{}), rand.New(rand.NewPCG(3, 4))
	for _, other := range []dtype.Type{dtype.F16, dtype.BF16, dtype.F64} {
		r.needs(t, other)
		for _, types := range [][2]dtype.Type{{other, dtype.F32}, {dtype.F32, other}} {
			from, to := types[0], types[1]
			// Means of neighbours are ties, and the odd length leaves some to the general variant.
			values := slices.Concat(withAnyBits(from, random, 4001), extremes(from))
			for _, x := range withAnyBits(to, random, 4000) {
				next := encoded(to, []float64{x})
				next[0] ^= 1
				values = append(values, x/2+decoded(to, next)[0]/2)
			}
			values = decoded(from, encoded(from, values))
			for i, got := range r.mapped(t, Program{Code: string([]Op{OpInput}), Inputs: 1}, from, to, values) {
				requireSame(t, real(to.Round(complex(values[i], 0))), got, "%v %x as %v", from, values[i], to)
			}
		}
	}
}

// functions has the bounds of docs/numerics.md, in ulp. quick is exact enough for float32.
type function struct {
	name  string
	op    Op
	exact func(float64) reference.Precise
	quick func(float64) float64
	bound float64
}

var functions = []function{
	{"exp", OpExp, reference.Exp, math.Exp, 1.5},
	{"log", OpLog, reference.Log, math.Log, 1.5},
	{"tanh", OpTanh, reference.Tanh, math.Tanh, 3},
	{"sigmoid", OpSigmoid, reference.Sigmoid, func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }, 4},
}

// ulpsOff is infinite for a wrong NaN, infinity or sign.
func ulpsOff(of dtype.Type, got float64, want reference.Precise) float64 {
	fraction, lowest, rounded := 52, -1022, want.High
	if of == dtype.F32 {
		fraction, lowest, rounded = 23, -126, float64(float32(want.High))
	}
	switch {
	case math.IsNaN(got) && math.IsNaN(rounded) || math.IsInf(got, 0) && got == rounded:
		return 0
	case math.IsNaN(got-rounded) || math.IsInf(rounded, 0) || math.Signbit(got) != math.Signbit(rounded):
		return math.Inf(1)
	}
	return math.Ldexp(math.Abs(got-want.High-want.Low), fraction-max(math.Ilogb(want.High), lowest))
}

func TestMapsFunctionsAreWithinTheirBounds(t *testing.T) {
	eachRealType(t, func(t *testing.T, r rig, of dtype.Type) {
		random := rand.New(rand.NewPCG(5, 6))
		values := slices.Concat(extremes(of), withAnyBits(of, random, 1<<13+2))
		for _, reach := range []float64{0x1p-10, 0.5, 2, 20, 110, 760} {
			for range 1 << 13 {
				x := reach * (2*random.Float64() - 1)
				values = append(values, x, 1+x)
			}
		}
		values = decoded(of, encoded(of, values))
		for _, f := range functions {
			worst := 0.0
			for i, got := range r.mapped(t, applying(f.op), of, of, values) {
				if worst = max(worst, ulpsOff(of, got, f.exact(values[i]))); worst > f.bound {
					t.Fatalf("%s(%x) is %x, which is %.2f ulp off", f.name, values[i], got, worst)
				}
			}
			t.Logf("%s: %.2f ulp", f.name, worst)
		}
	})
}

func TestFunctionsOnEveryFloat(t *testing.T) {
	if !*everyFloat {
		t.Skip("it needs -every-float")
	}
	for _, f := range functions {
		t.Run(f.name, func(t *testing.T) { requireOnEveryFloat(t, f) })
	}
}

func requireOnEveryFloat(t *testing.T, f function) {
	const chunk = 1 << 20
	r, in, out := newRig(t, 0, Options{}), make([]uint32, chunk), make([]uint32, chunk)
	region := r.upload(t, spirv.Bytes(in))
	vector := Operand{Base: region.Address(), Steps: [3]int{4}}
	job := &Map{Program: new(applying(f.op)), Dims: [3]int{chunk, 1, 1}, Operands: [5]Operand{vector, vector}, Types: [5]dtype.Type{dtype.F32, dtype.F32}}
	commands, err := job.Append(r.Launcher, nil, 0)
	require.NoError(t, err)
	worst := 0.0
	for first := 0; first < 1<<32; first += chunk {
		for i := range in {
			in[i] = uint32(first + i)
		}
		r.transfer(t, region, spirv.Bytes(in), true)
		r.execute(t, commands...)
		r.transfer(t, region, spirv.Bytes(out), false)
		for i, bits := range out {
			got, want := math.Float32frombits(bits), f.quick(float64(math.Float32frombits(in[i])))
			if math.Float32bits(float32(want)) != bits {
				worst = max(worst, ulpsOff(dtype.F32, float64(got), reference.Precise{High: want}))
			}
		}
	}
	t.Logf("%s: %.3f ulp", f.name, worst)
	require.LessOrEqual(t, worst, f.bound, f.name)
}

func TestTheLongestProgramsFitTheStackAndTheArguments(t *testing.T) {
	const selects = (MaxOps - 1) / 3
	p := Program{Inputs: 1}
	for i := range 2 * selects {
		p.Code, p.Constants = p.Code+string([]Op{OpConstant}), append(p.Constants, float64(i%2*i))
	}
	p.Constants[2*selects-2] = 1
	p.Code += string(append([]Op{OpInput}, slices.Repeat([]Op{OpSelect}, selects)...))
	eachRealType(t, func(t *testing.T, r rig, of dtype.Type) {
		require.Equal(t, []float64{2*selects - 1}, r.mapped(t, p, of, of, []float64{7}))
	})
}
