package core

import (
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/kernel"
)

// Routine describes a routine once, for checks, logs, the C library and the test suite alike.
type Routine struct {
	// Name is rocBLAS's, without precision or form.
	Name string
	// Extension marks a routine that rocBLAS lacks.
	Extension bool
	Scalars   []string
	Operands  []OperandSpec
	// Typed and Ex list the combinations of types. Where a Go number fits several, the first wins.
	Typed, Ex []Signature
	// PositiveInc routines take an increment below 1 to mean an empty vector.
	PositiveInc bool
	// InPlace routines let an output be exactly another operand.
	InPlace bool

	// order names the arguments as rocBLAS orders them, without those that go with an operand.
	order      string
	hasM, hasN bool
	// check is rocBLAS's sequence of checks and quick returns.
	check func(*Call) (verdict, error)
	job   func(*placement) kernel.Job
}

// Routines lists every routine.
var Routines []*Routine

func define(r Routine, types signatures) *Routine {
	words := strings.Fields(r.order)
	r.hasM, r.hasN = slices.Contains(words, "m"), slices.Contains(words, "n")
	r.Typed, r.Ex = types.parse(len(r.Scalars))
	Routines = append(Routines, &r)
	return &r
}

// Access says whether an operand is read, written or both.
type Access int

// The kinds of access.
const (
	Read Access = 1 << iota
	Write
)

// Kind says which arguments go with an operand.
type Kind int

// The kinds of operand.
const (
	// Vector has an increment, and Matrix a leading dimension.
	Vector Kind = iota
	Matrix
	// Result is one value for each batch, packed in every form, on the host or the device.
	Result
	// Values is a few packed values for each batch, on the host or the device.
	Values
)

// gate makes an access depend on a scalar not being zero.
type gate int

const (
	always gate = iota
	ifAlpha
	ifBeta
)

func (g gate) scalar() int { return int(g) - 1 }

// OperandSpec describes an array argument.
type OperandSpec struct {
	Name   string
	Kind   Kind
	Access Access

	shape           func(*Call) (rows, cols int)
	readIf, writeIf gate
	// partial operands have entries that the call may leave alone, so numerics checks skip them.
	partial bool
	// byValue operands, if on the host, are read when the call is made.
	byValue bool
}

func vector(name string, access Access) OperandSpec {
	return vectorOf(name, access, func(c *Call) int { return c.N })
}

func vectorOf(name string, access Access, length func(*Call) int) OperandSpec {
	return OperandSpec{Name: name, Kind: Vector, Access: access, shape: func(c *Call) (int, int) { return length(c), 1 }}
}

func matrix(name string, access Access) OperandSpec {
	return OperandSpec{Name: name, Kind: Matrix, Access: access, shape: func(c *Call) (int, int) { return c.M, c.N }}
}

func result(name string) OperandSpec {
	spec := values(name, Write, 1)
	spec.Kind = Result
	return spec
}

func values(name string, access Access, count int) OperandSpec {
	return OperandSpec{Name: name, Kind: Values, Access: access, shape: func(*Call) (int, int) { return count, 1 }, partial: count > 1}
}

func (s OperandSpec) gated(readIf, writeIf gate) OperandSpec {
	s.readIf, s.writeIf = readIf, writeIf
	return s
}

func (s OperandSpec) passedByValue() OperandSpec {
	s.byValue = true
	return s
}

// IncName is the name of the operand's increment or leading dimension: "incx", "lda".
func (s *OperandSpec) IncName() string {
	if s.Kind == Matrix {
		return "ld" + strings.ToLower(s.Name)
	}
	return "inc" + s.Name
}
