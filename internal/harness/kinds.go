package harness

import (
	"math"

	"github.com/vkblas/vkblas/internal/dtype"
)

// Kind is a kind of data. All but TrigFloat have the same bits on every CPU.
type Kind int

// The kinds. The first three are rocBLAS's.
const (
	// HPL is uniform in ±0.5.
	HPL Kind = iota
	// RandInt is 1 to 10, with alternating signs in the second operand; for 16-bit types, -2 to 2.
	RandInt
	TrigFloat
	// Constant repeats one number, so that rounding errors do not cancel.
	Constant
	// WideRange has every exponent that keeps a sum finite.
	WideRange
	// Subnormal has subnormal inputs; Underflow has normal ones whose products and differences are subnormal.
	Subnormal
	Underflow
	NearOverflow
	// Zeros has both zeros, and in every other batch a few other numbers.
	Zeros
	// Ties has the largest and the smallest magnitude a few times each.
	Ties
	// Special is HPL with some NaNs, infinities and zeros.
	Special
	AllNaN
	// Mixed takes the kinds of [Edges] in turn, one for each batch.
	Mixed
	// Steady has magnitudes from 0.5 to 1, so that no term is too small to be missed.
	Steady
)

var kindNames = [...]string{
	"hpl", "rand_int", "trig_float", "constant", "wide", "subnormal", "underflow", "near_overflow", "zeros", "ties", "special", "nan", "mixed", "steady",
}

// Edges lists the kinds that take a kernel down its different paths.
var Edges = []Kind{HPL, WideRange, Subnormal, Underflow, NearOverflow, Zeros, Ties, Special}

// Kinds lists the kinds that tests choose from.
var Kinds = []Kind{HPL, RandInt, TrigFloat, Constant, WideRange, Subnormal, Underflow, NearOverflow, Zeros, Ties, Special, AllNaN}

func (k Kind) String() string { return kindNames[k] }

// format describes a real type by the bits of its fraction and the exponents of its normal numbers.
type format struct{ fraction, lowest, highest int }

func formatOf(t dtype.Type) format {
	switch t.Real() {
	case dtype.F16:
		return format{10, -14, 15}
	case dtype.BF16:
		return format{7, -126, 127}
	case dtype.F64:
		return format{52, -1022, 1023}
	default:
		return format{23, -126, 127}
	}
}

// ThreeTiniest is three times the smallest subnormal of a type.
func ThreeTiniest(t dtype.Type) float64 { return math.Ldexp(3, formatOf(t).tiniest()) }

// tiniest is the exponent of the smallest subnormal.
func (f format) tiniest() int { return f.lowest - f.fraction }

// ulp is the exponent of the last place of a number with that exponent.
func (f format) ulp(exponent int) int { return max(exponent, f.lowest) - f.fraction }

// mix is SplitMix64's output function.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// source makes the real numbers of one batch of one operand.
type source struct {
	kind          Kind
	seed, operand int
	stored        dtype.Type
	// factor marks the first two operands of a routine that multiplies them.
	factor bool
	// headroom is how many binades a sum needs above its terms.
	headroom int
	// One number in about rarity is special.
	rarity int
}

// numbers returns the function that gives the i-th number.
func (s source) numbers() func(i int) float64 {
	key := mix(mix(uint64(s.seed)) + uint64(s.operand))
	random := func(i int) uint64 { return mix(key + uint64(i)) }
	switch {
	case s.kind == Zeros:
	case s.stored == dtype.I8:
		return func(i int) float64 { return float64(int8(random(i))) }
	case s.stored == dtype.I32:
		return func(i int) float64 { return float64(int32(random(i)) >> (random(i) >> 59)) }
	}
	switch s.kind {
	case Mixed:
		s.kind = Edges[s.seed%len(Edges)]
		return s.numbers()
	case Steady:
		return func(i int) float64 { return s.within(random(i), -1, -1) }
	case HPL:
		return func(i int) float64 { return uniform(random(i)) }
	case RandInt:
		return func(i int) float64 { return s.integer(i, random(i)) }
	case TrigFloat:
		return func(i int) float64 { return math.Sin(float64(i + s.seed + s.operand)) }
	case Constant:
		constant := math.Abs(s.within(key, -4, -1))
		return func(int) float64 { return constant }
	case Zeros:
		return func(i int) float64 { return s.zero(random(i)) }
	case Ties:
		return func(i int) float64 { return s.tie(random(i)) }
	case Special:
		return func(i int) float64 { return s.special(i, random(i)) }
	case AllNaN:
		return func(int) float64 { return math.NaN() }
	default:
		low, high := s.exponents()
		return func(i int) float64 { return s.within(random(i), low, high) }
	}
}

// exponents is the range of the kinds that differ in nothing else.
func (s source) exponents() (low, high int) {
	f := formatOf(s.stored)
	top := f.highest - s.headroom
	if s.factor {
		top /= 2
	}
	switch {
	case s.kind == WideRange:
		return f.tiniest(), max(top, f.lowest)
	case s.kind == NearOverflow:
		return top - 2, top
	case s.kind == Underflow && s.factor:
		return f.tiniest()/2 - 2, f.lowest / 2
	case s.kind == Underflow:
		return f.lowest, f.lowest + 2
	case s.factor && (s.operand+s.seed)%2 != 0:
		// Two subnormal factors would only ever give 0.
		return -2, 4
	default:
		return f.tiniest(), f.lowest
	}
}

func uniform(random uint64) float64 { return float64(int64(random)>>11) * 0x1p-53 }

func signed(random uint64, x float64) float64 { return math.Copysign(x, float64(int64(random))) }

// within has a random sign and fraction, and an exponent from low to high.
func (s source) within(random uint64, low, high int) float64 {
	fraction := formatOf(s.stored).fraction
	exponent := low + int(mix(random)%uint64(high-low+1))
	return signed(random, math.Ldexp(float64(1<<fraction|random&(1<<fraction-1)), exponent-fraction))
}

func (s source) integer(i int, random uint64) float64 {
	switch {
	case s.stored.Is16Bit():
		return float64(random%5) - 2
	case s.operand == 1 && i%2 == 1:
		return -float64(1 + random%10)
	default:
		return float64(1 + random%10)
	}
}

func (s source) zero(random uint64) float64 {
	if s.seed%2 != 0 && random%4 == 0 {
		return uniform(random)
	}
	return signed(random, 0)
}

func (s source) tie(random uint64) float64 {
	if random%uint64(s.rarity) < 4 {
		return signed(random, float64(1+random>>40&2))
	}
	return signed(random, 2)
}

func (s source) special(i int, random uint64) float64 {
	switch {
	case i == 0 && s.operand == 0 && s.seed%8 == 7:
		// Index routines treat a NaN in first place apart.
		return math.NaN()
	case random%uint64(s.rarity) == 0:
		return signed(random, [...]float64{math.NaN(), math.Inf(1), math.Inf(1), 0}[random>>40&3])
	default:
		return uniform(random)
	}
}
