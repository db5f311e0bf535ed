package harness

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

// Case is one call and its data. Cases are comparable, and [Parse] undoes String.
type Case struct {
	Routine *routine.Routine
	// Signature is one of the routine's.
	Signature *routine.Signature
	Form      routine.Form

	routine.Ints
	Scalars  [routine.MaxScalars]Scalar
	Operands [routine.MaxOperands]Operand

	// Index64 makes an index result int64, and API64 the call one through a _64 entry point.
	Index64, API64 bool
	// Portable is for a fast routine. So is Tile, which from 1 on counts round the tiles that the device has.
	Portable bool
	Tile     int
	// InPlace names the operand whose memory and placement the last operand shares.
	InPlace string
	// SameInputs makes the second operand the first.
	SameInputs bool
	// Null passes null pointers for all operands but results.
	Null bool
	// Status is what the call must return. A refused call must change nothing.
	Status status.Status

	// The data of batch b depends on Data, Seed + b and the sizes, and not on where it lies.
	Data Kind
	Seed int
	// Tiled data repeats, so that the host needs neither the time nor the room to make gigabytes. Only samples of it are judged.
	Tiled bool
	// InTurns has a strided batch done as [Turns].
	InTurns bool
}

// Operand places an operand in memory.
type Operand struct {
	// Inc is the increment or the leading dimension. A tiled pointer array with a Stride has its members that far apart.
	Inc, Stride int
	// Offset moves the operand off a 16-byte boundary, by that many real numbers.
	// In a pointer array it moves every other member.
	Offset int
	// OnHost is for results and values.
	OnHost bool
}

// Scalar is alpha, beta, c or s.
type Scalar struct {
	Value complex128
	Place Place
}

// Place says where a scalar is.
type Place int

// The places. PerBatch scalars ignore Value: they come from the seed, and include 0 and 1.
const (
	Host Place = iota
	Device
	PerBatch
	Null
)

// Families yields a small case of each signature.
func Families() iter.Seq[Case] {
	return func(yield func(Case) bool) {
		for _, r := range routine.All {
			for _, s := range r.Signatures {
				if !yield(NewCase(s, routine.StridedBatched, Sizes(1, 1, 1))) {
					return
				}
			}
		}
	}
}

// Sizes gives m, n and the batch count, with a small k that differs from both, and a narrow band.
func Sizes(m, n, batch int) routine.Ints {
	ints := routine.Ints{M: m, N: n, K: 2, KL: 1, KU: 3, Batch: batch}
	for ints.K == m || ints.K == n {
		ints.K++
	}
	return ints
}

// NewCase returns a case with packed operands on the device. Integers that the routine
// or the form lacks are ignored, and an enum of 0 takes its first value.
func NewCase(s *routine.Signature, form routine.Form, ints routine.Ints) Case {
	c := Case{Routine: s.Routine, Signature: s, Form: form}
	for _, p := range c.Routine.Ints {
		if *p.In(&c.Ints) = *p.In(&ints); !p.IsSize() && *p.In(&ints) == 0 {
			*p.In(&c.Ints) = p.Default
		}
	}
	if form == routine.Plain {
		c.Batch = 1
	}
	for i := range c.Routine.Scalars {
		if !c.Routine.Solver {
			c.SetScalar(i, ordinaryScalars[i], Host)
		}
	}
	c.fit()
	return c
}

// fit cuts down the sizes that may not exceed others, and packs the operands.
func (c *Case) fit() {
	for _, p := range c.Routine.Ints {
		if size := p.In(&c.Ints); p.Most > 0 {
			*size = min(*size, p.Most)
		}
	}
	for _, pair := range c.Routine.Within {
		*pair[0](&c.Ints).In(&c.Ints) = min(pair[0].Of(&c.Ints), pair[1].Of(&c.Ints))
	}
	c.Pack()
}

// Orientations lists c with each combination of its enums' values.
func (c Case) Orientations() []Case {
	cases := []Case{c}
	for _, p := range slices.Backward(c.Routine.Ints) {
		if p.Words == nil {
			continue
		}
		var turned []Case
		for turn := range p.Words {
			for _, c := range cases {
				*p.In(&c.Ints) = p.Default + turn
				if c.fit(); c.Routine.Takes(p, p.Default+turn, c.Type()) {
					turned = append(turned, c)
				}
			}
		}
		cases = turned
	}
	return cases
}

// ordinaryScalars are inexact in every type.
var ordinaryScalars = [2]complex128{0.3 - 0.2i, -0.7 + 0.4i}

// SetScalar sets scalar i to the value, as far as its type allows. A solver's is always on the host.
func (c *Case) SetScalar(i int, value complex128, place Place) {
	if c.Routine.Solver {
		place = Host
	} else if place == PerBatch {
		value = 0
	}
	c.Scalars[i] = Scalar{suited(c.Signature.Scalars[i], value), place}
}

// suited drops an imaginary part that t lacks, and for an integer type makes tenths into units.
func suited(t dtype.Type, value complex128) complex128 {
	switch x := real(value); {
	case t.IsComplex():
		return value
	case t == dtype.I32 && x != math.Trunc(x):
		return complex(math.Trunc(10*x)+0, 0)
	default:
		return complex(x, 0)
	}
}

// Pack gives every operand the tightest increment and stride. Call it after changing a size or an enum.
func (c *Case) Pack() {
	for i := range c.Routine.Operands {
		rows, cols := c.Extent(i)
		c.Space(i, 1, max(rows, 1), rows*cols)
	}
}

// Space sets those of an increment, a leading dimension and a stride that operand i has.
func (c *Case) Space(i, inc, ld, stride int) {
	o, kind := &c.Operands[i], c.Routine.Operands[i].Kind
	o.Inc = map[routine.Kind]int{routine.Vector: inc, routine.Matrix: ld}[kind]
	if c.Routine.Operands[i].HasStride(c.Form) {
		o.Stride = stride
	}
}

// OnDevice returns the case with no operand on the host.
func (c Case) OnDevice() Case {
	for i := range c.Operands {
		c.Operands[i].OnHost = false
	}
	return c
}

// WithScalarsAndResults returns the case in one of rocBLAS's pointer modes. Per-batch scalars stay.
func (c Case) WithScalarsAndResults(place Place) Case {
	for i := range c.Routine.Operands {
		c.Operands[i].OnHost = place == Host && c.mayBeOnHost(i)
	}
	for i := range c.Routine.Scalars {
		if s := &c.Scalars[i]; s.Place != PerBatch {
			c.SetScalar(i, s.Value, place)
		}
	}
	return c
}

func (c *Case) mayBeOnHost(i int) bool {
	spec := &c.Routine.Operands[i]
	return !spec.IsArray() && (!spec.ByValue || c.Form == routine.Plain)
}

// Extent is the size of one batch of operand i.
func (c *Case) Extent(i int) (rows, cols int) {
	rows, cols = c.Routine.Operands[i].Shape(&c.Ints)
	return max(rows, 0), max(cols, 0)
}

// Type is the type of the first operand, by which cases are filtered and reported.
func (c Case) Type() dtype.Type { return c.Signature.Operands[0] }

// PerPacket is how many elements one load brings. The kernels' edges lie at its multiples.
func (c *Case) PerPacket() int { return packetBytes / c.Type().Size() }

// IsEx reports whether the case calls an _ex form.
func (c *Case) IsEx() bool { return c.Signature.Exec != 0 }

func (c *Case) isNull(i int) bool { return c.Null && c.Routine.Operands[i].Kind != routine.Result }

// home is the operand whose memory operand i uses.
func (c *Case) home(i int) int {
	switch {
	case c.SameInputs && i == 1:
		return 0
	case c.InPlace != "" && i == len(c.Routine.Operands)-1:
		return c.Routine.OperandNamed(c.InPlace)
	}
	return i
}

// Shape is the case's call without its memory.
func (c *Case) Shape() *routine.Call {
	call := c.Signature.NewCall(c.Form)
	call.Ints, call.API64, call.Portable = c.Ints, c.API64, c.Portable
	for i := range c.Routine.Operands {
		o, placed := &call.Operands[i], c.Operands[c.home(i)]
		o.Inc, o.Stride = placed.Inc, placed.Stride
		if placed.OnHost {
			o.Host = []byte{}
		}
		if c.Index64 && call.IsIndex(i) {
			o.Type = dtype.I64
		}
	}
	for i := range c.Routine.Scalars {
		s, place := &call.Scalars[i], c.Scalars[i].Place
		s.Value, s.OnDevice, s.PerBatch = s.Type.Round(c.Scalars[i].Value), place != Host, place == PerBatch
	}
	return call
}

// types names the signature: by the first operand's type where that is enough, and otherwise by all its types.
// An extension changes no name of rocBLAS's signatures.
func (c *Case) types() string {
	s := c.Signature
	alike := slices.DeleteFunc(slices.Clone(c.Routine.Signatures), func(other *routine.Signature) bool {
		return other.Operands[0] != s.Operands[0] || (other.Exec == 0) != (s.Exec == 0) || other.Extension && !s.Extension
	})
	if len(alike) == 1 {
		return c.Type().String()
	}
	var names []string
	for _, t := range slices.Concat(s.Scalars[:], s.Operands[:], []dtype.Type{s.Exec}) {
		if t != 0 {
			names = append(names, t.String())
		}
	}
	return strings.Join(names, "-")
}

// Family is the routine and the signature, as a name starts: "dot_ex/c64".
func (c *Case) Family() string {
	if c.IsEx() {
		return c.Routine.Name + "_ex/" + c.types()
	}
	return c.Routine.Name + "/" + c.types()
}
