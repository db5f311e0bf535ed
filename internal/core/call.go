package core

import (
	"math"

	"github.com/vkblas/vkblas/internal/dtype"
)

// Form says how a call's operands are batched.
type Form int

// The forms.
const (
	Plain Form = iota
	Batched
	StridedBatched
)

// Forms lists the forms.
var Forms = []Form{Plain, Batched, StridedBatched}

func (f Form) String() string { return [...]string{"plain", "batched", "strided"}[f] }

// Suffix is what the form adds to a rocBLAS name.
func (f Form) Suffix() string { return [...]string{"", "_batched", "_strided_batched"}[f] }

// Side is a rocblas_side.
type Side int

// The sides that dgmm takes.
const (
	Left  Side = 141
	Right Side = 142
)

// Operation is a rocblas_operation.
type Operation int

// The operations.
const (
	NoTrans   Operation = 111
	Trans     Operation = 112
	ConjTrans Operation = 113
)

// Call is one call of a routine. Scalars and Operands are in the order of the routine's specs.
type Call struct {
	Routine *Routine
	Form    Form
	// Ex marks an _ex form, which has an execution type.
	Ex   bool
	Exec dtype.Type
	// API64 marks a call through a _64 entry point.
	API64 bool

	Side  Side
	Trans Operation
	// Batch is taken as 1 in the plain form.
	M, N, Batch int
	Scalars     [2]Scalar
	Operands    [5]Operand
}

// Operand is an array argument. With no Span, Table or Host it is the null pointer.
type Operand struct {
	Type dtype.Type
	// Span is the data. In the batched form, a Span in place of a Table is a C
	// caller's own array of pointers, whose entries cannot be checked.
	Span  Span
	Table *Table
	// Host is host memory, for results and values. In the batched form its batches are packed.
	Host []byte
	// Inc is the increment or the leading dimension. Stride counts in the strided form only.
	Inc, Stride int
	// StepsBack makes a negative stride step back from the start of Span, as in C.
	StepsBack bool
}

// IsNull reports whether o is the null pointer.
func (o *Operand) IsNull() bool { return o.Span.IsNull() && o.Table == nil && o.Host == nil }

// Address is the device address of the data or of the pointer array, 0 if there is none.
func (o *Operand) Address() uint64 {
	if o.Table != nil {
		return o.Table.pointers.Address()
	}
	return o.Span.Address()
}

// The types of Go numbers, which take the type that the routine wants.
const (
	AnyReal    dtype.Type = -1
	AnyComplex dtype.Type = -2
)

// Scalar is alpha, beta, c or s.
type Scalar struct {
	Type  dtype.Type
	Value complex128
	// OnDevice scalars are in Span: one element, or with PerBatch one for each
	// batch. A null Span is the null pointer, of either pointer mode.
	OnDevice, PerBatch bool
	Span               Span
}

// isHost reports whether s is a host value equal to v.
func (s *Scalar) isHost(v complex128) bool { return !s.OnDevice && s.Value == v }

// Is64 reports whether the call needs rocBLAS's _64 entry point.
func (c *Call) Is64() bool {
	wide := func(n int) bool { return n < math.MinInt32 || n > math.MaxInt32 }
	if c.API64 || wide(c.M) || wide(c.N) || wide(c.Batch) {
		return true
	}
	for i := range c.Routine.Operands {
		if o := &c.Operands[i]; wide(o.Inc) || o.Type == dtype.I64 {
			return true
		}
	}
	return false
}

// Function is the name without precision, as rocblas-bench takes it: "nrm2_batched_ex".
func (c *Call) Function() string { return c.Routine.Name + c.suffix() }

func (c *Call) suffix() string {
	if c.Ex {
		return c.Form.Suffix() + "_ex"
	}
	return c.Form.Suffix()
}

// Name is the C entry point, such as "rocblas_scnrm2_batched_64".
func (c *Call) Name() string {
	prefix, name := "rocblas_", c.Routine.Name
	if c.Routine.Extension {
		prefix = "vkblas_"
	}
	if s := c.Signature(); s != nil && !c.Ex {
		name = s.Name
	}
	name = prefix + name + c.suffix()
	if c.Is64() {
		name += "_64"
	}
	return name
}

// Dims is the block that the call works through: two sizes, 1 where the routine lacks them, and the batch count.
func (c *Call) Dims() [3]int {
	switch {
	case c.Routine.hasM:
		return [3]int{c.M, c.N, c.batch()}
	case c.Routine.hasN:
		return [3]int{c.N, 1, c.batch()}
	default:
		return [3]int{1, 1, c.batch()}
	}
}

func (c *Call) batch() int {
	if c.Form == Plain {
		return 1
	}
	return c.Batch
}

// IsEmpty reports whether the call's sizes leave nothing to compute.
func (c *Call) IsEmpty() bool {
	dims := c.Dims()
	return min(dims[0], dims[1], dims[2]) <= 0 || c.Routine.PositiveInc && c.Operands[0].Inc <= 0
}

// Access is what the call does to operand i, given the scalars that are known on the host.
func (c *Call) Access(i int) Access {
	spec := &c.Routine.Operands[i]
	access := spec.Access
	if c.closed(spec.readIf) {
		access &^= Read
	}
	if c.closed(spec.writeIf) {
		access &^= Write
	}
	return access
}

func (c *Call) closed(g gate) bool { return g != always && c.Scalars[g.scalar()].isHost(0) }
