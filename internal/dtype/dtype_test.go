package dtype

import (
	"encoding/binary"
	"math"
	"math/cmplx"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestFacts(t *testing.T) {
	for number, want := range map[Type][]any{
		150: {"f16", "f16_r", "h", 2, F16, F32},
		168: {"bf16", "bf16_r", "bf", 2, BF16, F32},
		151: {"f32", "f32_r", "s", 4, F32, F32},
		152: {"f64", "f64_r", "d", 8, F64, F64},
		154: {"c64", "f32_c", "c", 8, F32, C64},
		155: {"c128", "f64_c", "z", 16, F64, C128},
	} {
		assert.Equal(t, want, []any{number.String(), number.Name(), number.Letter(), number.Size(), number.Real(), number.Compute()})
		assert.Equal(t, number != number.Real(), number.IsComplex())
		for _, name := range []string{number.String(), number.Name(), strings.ToUpper(number.Letter())} {
			parsed, err := Parse(name)
			require.NoError(t, err)
			assert.Equal(t, number, parsed)
		}
	}
}

func TestWhatIsNoType(t *testing.T) {
	for _, number := range []Type{math.MinInt, -1, 0, 149, I64 + 1, math.MaxInt} {
		assert.Zero(t, number.Size())
		assert.Equal(t, "invalid", number.String())
	}
	for _, name := range []string{"", "float"} {
		_, err := Parse(name)
		assert.ErrorContains(t, err, `unknown type "`+name+`"`)
	}
}

func TestPutWritesOneLittleEndianElement(t *testing.T) {
	for typ, want := range map[Type]string{
		F16: "\x00\xc2", BF16: "\x40\xc0", F32: "\x00\x00\x40\xc0", F64: "\x00\x00\x00\x00\x00\x00\x08\xc0",
		C64:  "\x00\x00\x40\xc0\x00\x00\x80\x3f",
		C128: "\x00\x00\x00\x00\x00\x00\x08\xc0\x00\x00\x00\x00\x00\x00\xf0\x3f",
		I32:  "\xfd\xff\xff\xff", I64: "\xfd\xff\xff\xff\xff\xff\xff\xff",
	} {
		buffer := []byte(strings.Repeat(".", len(want)+1))
		typ.Put(buffer, -3+1i)
		assert.Equal(t, want+".", string(buffer), typ)
		assert.Equal(t, -3.0, real(typ.Get(buffer)), typ)
		assert.Equal(t, typ.IsComplex(), imag(typ.Get(buffer)) == 1, typ)
	}
}

// ladder lists a 16-bit type's values by their bits, from 0 to the power of two that stands for infinity.
func ladder(fractionBits int) (values []float64) {
	exponents := 1 << (15 - fractionBits)
	for bits := range (exponents-1)<<fractionBits + 1 {
		exponent, significand := bits>>fractionBits, bits&(1<<fractionBits-1)
		if exponent > 0 {
			significand += 1 << fractionBits
		}
		values = append(values, math.Ldexp(float64(significand), max(exponent, 1)-(exponents/2-1)-fractionBits))
	}
	return values
}

var ladders = map[Type][]float64{F16: ladder(10), BF16: ladder(7)}

func bitsOf(typ Type, x float64) int {
	var stored [2]byte
	typ.Put(stored[:], complex(x, 0))
	return int(binary.LittleEndian.Uint16(stored[:]))
}

// Just beside a tie, rounding through float32 first would go wrong.
func TestEvery16BitValueAndTie(t *testing.T) {
	for typ, values := range ladders {
		for bits, x := range values[:len(values)-1] {
			tie := (x + values[bits+1]) / 2
			want := [...]int{bits, bits | 0x8000, bits, bits + bits&1, bits + 1}
			got := [...]int{bitsOf(typ, x), bitsOf(typ, -x), bitsOf(typ, math.Nextafter(tie, 0)), bitsOf(typ, tie), bitsOf(typ, math.Nextafter(tie, 2*tie))}
			require.Equal(t, want, got, "%v %x", typ, x)
			require.Equal(t, x, real(typ.Round(complex(x, 0))))
		}
	}
}

func TestAnyNumberRoundsToItsNearestNeighbour(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := math.Ldexp(rapid.Float64Range(1, 2).Draw(t, "significand"), rapid.IntRange(-160, 140).Draw(t, "exponent"))
		for typ, values := range ladders {
			above, _ := slices.BinarySearch(values, x)
			above = min(above, len(values)-1)
			if tie := (values[above-1] + values[above]) / 2; x < tie || x == tie && above&1 == 1 {
				above--
			}
			require.Equal(t, above, bitsOf(typ, x), typ)
		}
	})
}

func TestSpecialValuesSurvive(t *testing.T) {
	for _, typ := range Elements {
		assert.True(t, cmplx.IsNaN(typ.Round(complex(math.Float64frombits(0x7ff0000000000001), 0))), typ)
		assert.True(t, cmplx.IsNaN(typ.Round(complex(math.Float64frombits(math.MaxInt64), 0))), typ)
		assert.Equal(t, math.Inf(-1), real(typ.Round(complex(math.Inf(-1), 0))), typ)
		assert.True(t, math.Signbit(real(typ.Round(complex(-math.SmallestNonzeroFloat64, 0)))), typ)
	}
}
