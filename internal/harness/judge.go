package harness

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/cmplx"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/reference"
)

// ErrWrong is wrapped by every error that means a wrong result, as opposed to a failure to run.
var ErrWrong = errors.New("wrong result")

// The bounds of docs/numerics.md.
const (
	epsilonBound = 8
	ulpBound     = 4
)

const looseBound = 1024

// Deviation is a result's distance from the exact one, beyond what underflow and
// the rounding to 16 bits may add. It is the zero value where bits must match.
type Deviation struct {
	// Share is the error as a share of its bound: above 1 is wrong.
	Share float64 `json:"share_of_bound"`
	// Units is the error in Unit, which is "ulp", or "eps" for ε times the magnitude of a sum's terms.
	Units float64 `json:"error"`
	Unit  string  `json:"unit,omitempty"`
}

// Max returns the worse of two deviations.
func (d Deviation) Max(other Deviation) Deviation {
	if other.Share > d.Share || d.Unit == "" {
		return other
	}
	return d
}

func (d Deviation) String() string {
	if d.Unit == "" {
		return "exact"
	}
	return fmt.Sprintf("%.2f %s (%.0f%% of the bound)", d.Units, d.Unit, 100*d.Share)
}

// VerifyBatch checks one batch of a call. before holds each operand that the
// call reads, and after each that it writes, from that batch's lowest element
// on and with the call's increments. Of the call it uses only the routine,
// types, sizes, increments and each scalar's Value. A product is held to its bound alone.
func VerifyBatch(call *routine.Call, before, after [firstScalar][]byte) (Deviation, error) {
	return (&judge{Call: *call, before: before, after: after}).verdict()
}

func (j *judge) verdict() (Deviation, error) {
	j.run()
	return j.worst, j.err
}

// judge compares one batch's outputs with the reference's. It keeps the first error.
type judge struct {
	routine.Call
	before, after [firstScalar][]byte
	// leftOut is how many elements of a tiled vector lie between its first period and its tail.
	leftOut int
	loose   bool
	arithmetic

	worst Deviation
	err   error
}

func (j *judge) fail(i, element int, format string, args ...any) {
	if j.err == nil {
		j.err = fmt.Errorf("%w: %s[%d] %s", ErrWrong, j.Routine.Operands[i].Name, element, fmt.Sprintf(format, args...))
	}
}

func (j *judge) scalar(i int) complex128 { return j.Scalars[i].Type.Round(j.Scalars[i].Value) }

// equal wants operand i to be one value.
func (j *judge) equal(i int, want float64) {
	t := j.Operands[i].Type
	stored := make([]byte, t.Size())
	t.Put(stored, complex(want, 0))
	j.compare(i, stored)
}

func (j *judge) compare(i int, want []byte) {
	t, got := j.Operands[i].Type, gather(&j.Call, i, j.after[i])
	if j.loose && !j.IsIndex(i) {
		// Tiled data has magnitudes near 1.
		for at := 0; at < len(want); at += t.Size() {
			if value := t.Get(want[at:]); !cmplx.IsNaN(value) {
				j.near(i, at/t.Size(), got[at:], reference.NewWideComplex(value), j.epsilons(i, reference.NewWide(1+cmplx.Abs(value)), 0))
			}
		}
		return
	}
	if bytes.Equal(got, want) || bytes.Equal(canonical(got, t), canonical(want, t)) {
		return
	}
	element := firstDifference(got, want) / t.Size()
	show := func(packed []byte) any {
		value := t.Get(packed[element*t.Size():])
		if t.IsComplex() {
			return value
		}
		return real(value)
	}
	j.fail(i, element, "is %v, want exactly %v", show(got), show(want))
}

// tolerance is a bound of count units, plus some smallest subnormals.
type tolerance struct {
	unit       reference.Wide
	name       string
	count      int
	subnormals float64
}

func power(exponent int) reference.Wide { return reference.NewWide(1).Ldexp(exponent) }

// formatFor is the format that operand i is computed in.
func (j *judge) formatFor(i int) format { return formatOf(j.Operands[i].Type.Compute()) }

// withinUlps wants operand i to be one real value.
func (j *judge) withinUlps(i int, want reference.Wide) {
	j.near(i, 0, j.after[i], reference.WideComplex{Re: want}, j.ulps(i, want))
}

func (j *judge) ulps(i int, want reference.Wide) tolerance {
	return tolerance{power(j.formatFor(i).ulp(want.Exponent())), "ulp", ulpBound, 0}
}

func (j *judge) epsilons(i int, scale reference.Wide, subnormals float64) tolerance {
	return tolerance{scale.Ldexp(-j.formatFor(i).fraction), "eps", epsilonBound, subnormals}
}

// sums wants operand i to be sums, each of which may lose that many smallest subnormals to underflow.
func (j *judge) sums(i int, subnormals float64, want ...reference.Sum) {
	got, size := gather(&j.Call, i, j.after[i]), j.Operands[i].Type.Size()
	for element, sum := range want {
		// Nothing is promised where the magnitudes' sum overflows.
		if sum.Terms.Exponent() <= j.formatFor(i).highest {
			j.near(i, element, got[element*size:], sum.WideComplex, j.epsilons(i, sum.Terms, subnormals))
		}
	}
}

// near holds each part of one element to the tolerance.
func (j *judge) near(i, element int, stored []byte, want reference.WideComplex, allowed tolerance) {
	t := j.Operands[i].Type
	got := t.Get(stored)
	if j.loose {
		allowed.count = max(allowed.count, looseBound)
	}
	j.nearPart(i, element, real(got), want.Re, allowed)
	if t.IsComplex() {
		j.nearPart(i, element, imag(got), want.Im, allowed)
	}
}

func (j *judge) nearPart(i, element int, got float64, want reference.Wide, allowed tolerance) {
	if !want.IsFinite() || math.IsNaN(got) {
		if special := want.Float64(); got != special && (!math.IsNaN(got) || !math.IsNaN(special)) {
			j.fail(i, element, "has %v, want %v", got, special)
		}
		return
	}
	deviation := Deviation{Unit: allowed.name}
	underflow := reference.NewWide(allowed.subnormals).Ldexp(j.formatFor(i).tiniest())
	miss := excess(distance(j.Operands[i].Type, got, want), underflow)
	if miss.Exponent() != math.MinInt && allowed.unit.IsFinite() {
		const printable = 1e300 // JSON has no infinity
		deviation.Units = min(miss.Div(allowed.unit).Float64(), printable)
		deviation.Share = deviation.Units / float64(allowed.count)
	}
	if j.worst = j.worst.Max(deviation); deviation.Share > 1 {
		j.fail(i, element, "has %v, want %v: %.3g times the bound", got, want.Float64(), deviation.Share)
	}
}

// distance is how far got is from want. An infinity stands for every number
// beyond the type's range, and a 16-bit number for all that round to it.
func distance(t dtype.Type, got float64, want reference.Wide) reference.Wide {
	f, wide := formatOf(t), reference.NewWide(got)
	if math.IsInf(got, 0) {
		if want.Exponent() > f.highest && math.Signbit(got) == math.Signbit(want.Float64()) {
			return reference.Wide{}
		}
		wide = reference.NewWide(math.Copysign(1, got)).Ldexp(f.highest + 1)
	}
	miss := wide.Sub(want).Abs()
	if !t.Is16Bit() {
		return miss
	}
	towardWant := reference.NewWide(math.Nextafter(wide.Float64(), want.Float64()))
	return excess(miss, power(f.ulp(towardWant.Exponent())-1))
}

// excess is max(a - b, 0).
func excess(a, b reference.Wide) reference.Wide {
	if difference := a.Sub(b); !math.Signbit(difference.Float64()) {
		return difference
	}
	return reference.Wide{}
}
