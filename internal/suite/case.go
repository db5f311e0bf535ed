package suite

import (
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/dtype"
)

// Case is one call and its data. Cases are comparable, and [Parse] undoes String.
type Case struct {
	Routine *core.Routine
	// Signature points into the routine's Typed or Ex list.
	Signature *core.Signature
	Form      core.Form

	Side        core.Side
	Trans       core.Operation
	M, N, Batch int
	Scalars     [2]Scalar
	Operands    [5]Operand

	// Index64 makes an index result int64.
	Index64 bool
	// InPlace names the operand whose memory and placement the last operand shares.
	InPlace string
	// Null passes null pointers for all operands but results.
	Null bool
	// Status is what the call must return. A refused call must change nothing.
	Status core.Status

	// The data of batch b depends on Data, Seed + b and the sizes, and not on where it lies.
	Data Kind
	Seed int
}

// Operand places an operand in memory.
type Operand struct {
	// Inc is the increment or the leading dimension.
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
)

// Signatures lists a routine's typed signatures, then its Ex ones.
func Signatures(r *core.Routine) (all []*core.Signature) {
	for _, list := range [][]core.Signature{r.Typed, r.Ex} {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

// Forms lists the forms that a signature has.
func Forms(s *core.Signature) []core.Form {
	if s.BatchedOnly {
		return core.Forms[1:]
	}
	return core.Forms
}

// NewCase returns a case with packed operands on the device. Sizes that the routine or the form lacks are ignored.
func NewCase(r *core.Routine, s *core.Signature, form core.Form, m, n, batch int) Case {
	c := Case{Routine: r, Signature: s, Form: form, Batch: 1}
	for _, p := range c.params() {
		switch p.Kind {
		case core.SideParam:
			c.Side = core.Left
		case core.TransParam:
			c.Trans = core.NoTrans
		case core.MParam:
			c.M = m
		case core.NParam:
			c.N = n
		case core.BatchParam:
			c.Batch = batch
		case core.ScalarParam:
			c.SetScalar(p.Index, ordinaryScalars[p.Index], Host)
		default:
		}
	}
	c.Pack()
	return c
}

// ordinaryScalars are inexact in every type.
var ordinaryScalars = [2]complex128{0.3 - 0.2i, -0.7 + 0.4i}

// SetScalar sets scalar i, dropping an imaginary part that its type lacks.
func (c *Case) SetScalar(i int, value complex128, place Place) {
	if place == PerBatch {
		value = 0
	}
	if !c.Signature.Scalars[i].IsComplex() {
		value = complex(real(value), 0)
	}
	c.Scalars[i] = Scalar{value, place}
}

// Pack gives every operand the tightest increment and stride. Call it after changing a size, Side or Trans.
func (c *Case) Pack() {
	for i := range c.Routine.Operands {
		rows, cols := c.extent(i)
		c.space(i, 1, max(c.M, 1), rows*cols)
	}
}

// space sets those of an increment, a leading dimension and a stride that operand i has.
func (c *Case) space(i, inc, ld, stride int) {
	o, kind := &c.Operands[i], c.Routine.Operands[i].Kind
	switch kind {
	case core.Vector:
		o.Inc = inc
	case core.Matrix:
		o.Inc = ld
	case core.Result, core.Values:
	}
	if c.Form == core.StridedBatched && kind != core.Result {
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

// extent is the size of one batch of operand i.
func (c *Case) extent(i int) (rows, cols int) {
	call := c.shape()
	call.Batch = 1
	dims := call.Layout(i).Dims
	return dims[0], dims[1]
}

// Type is the type of the first operand, by which cases are filtered and reported.
func (c Case) Type() dtype.Type { return c.Signature.Operands[0] }

func (c *Case) perPacket() int { return packetBytes / c.Type().Size() }

func (c *Case) isEx() bool { return c.Signature.Exec != 0 }

func (c *Case) params() []core.Param { return c.Routine.Params(c.Form, c.isEx()) }

func (c *Case) has(kind core.ParamKind) bool {
	return slices.ContainsFunc(c.params(), func(p core.Param) bool { return p.Kind == kind })
}

func (c *Case) isNull(i int) bool { return c.Null && c.Routine.Operands[i].Kind != core.Result }

// home is the operand whose memory operand i uses.
func (c *Case) home(i int) int {
	if c.InPlace == "" || i != len(c.Routine.Operands)-1 {
		return i
	}
	return slices.IndexFunc(c.Routine.Operands, func(s core.OperandSpec) bool { return s.Name == c.InPlace })
}

// shape is the case's call without its memory.
func (c *Case) shape() *core.Call {
	call := c.Routine.NewCall(c.Signature, c.Form)
	call.Side, call.Trans, call.M, call.N, call.Batch = c.Side, c.Trans, c.M, c.N, c.Batch
	for i := range c.Routine.Operands {
		o, placed := &call.Operands[i], c.Operands[c.home(i)]
		o.Inc, o.Stride = placed.Inc, placed.Stride
		if placed.OnHost {
			o.Host = []byte{}
		}
		if c.Index64 && o.Type == dtype.I32 {
			o.Type = dtype.I64
		}
	}
	return call
}

// types names the signature: by the first operand's type where that is enough, and otherwise by all its types.
func (c *Case) types() string {
	s := c.Signature
	alike := slices.DeleteFunc(Signatures(c.Routine), func(other *core.Signature) bool {
		return other.Operands[0] != s.Operands[0] || (other.Exec == 0) != (s.Exec == 0)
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

// family is the routine and the signature, as a name starts: "dot_ex/c64".
func (c *Case) family() string {
	if c.isEx() {
		return c.Routine.Name + "_ex/" + c.types()
	}
	return c.Routine.Name + "/" + c.types()
}
