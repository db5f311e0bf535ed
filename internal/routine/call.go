package routine

import (
	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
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

// The most scalars and operands that a routine has.
const (
	MaxScalars  = 2
	MaxOperands = 5
)

// Call is one call of a routine. Scalars and Operands are in the order of the routine's own.
type Call struct {
	Entry
	Ints
	Scalars  [MaxScalars]Scalar
	Operands [MaxOperands]Operand
}

// Entry says which of a routine's entry points is called.
type Entry struct {
	Routine *Routine
	Form    Form
	// An _ex form has an execution type. API64 marks a call through a _64 entry point.
	Ex, API64 bool
	Exec      dtype.Type
	// ListTables makes the lists of the batched form arrays of pointers, as hipBLAS has them.
	ListTables bool
	// Portable asks a fast routine for the same bits on every device. Tile, if set, takes the place of the launcher's choice.
	Portable bool
	Tile     *kernel.Tile
	// Program, if set, takes the place of a Formula.
	Program *kernel.Program
}

// Operand is an array argument. With no Span, Table or Host it is the null pointer.
type Operand struct {
	Type dtype.Type
	// Span is the data. In the batched form, a Span in place of a Table is a C
	// caller's own array of pointers, whose entries cannot be checked.
	Span  device.Span
	Table *device.Table
	// Host is host memory, for results and values. In the batched form its batches are packed.
	Host []byte
	// Inc is the increment or the leading dimension. Stride counts in the strided form only.
	Inc, Stride int
	// RowGap is one less than the step down a matrix's column. Only Map has any but 0.
	RowGap int
	// StepsBack makes a negative stride step back from the start of Span, as in C.
	StepsBack bool
}

// IsNull reports whether o is the null pointer.
func (o *Operand) IsNull() bool { return o.Span.IsNull() && o.Table == nil && o.Host == nil }

// Address is the device address of the data or of the pointer array, 0 if there is none.
func (o *Operand) Address() uint64 {
	if o.Table != nil {
		return o.Table.Address()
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
	Span               device.Span
	// Gap is how many elements lie between those of two batches.
	Gap int
}

// is reports whether scalar i is a host value equal to v.
func (c *Call) is(i int, v complex128) bool { return !c.Scalars[i].OnDevice && c.Scalars[i].Value == v }

// Type is the type of the first operand, which picks the kernel.
func (c *Call) Type() dtype.Type { return c.Operands[0].Type }

// Dims is the block that the call works through: two sizes, 1 where the routine lacks them, and the batch count.
func (c *Call) Dims() [3]int {
	switch {
	case c.Routine.Has(M):
		return [3]int{c.M, c.N, c.batch()}
	case c.Routine.Has(N):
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
	if c.Routine.Solver {
		return c.batch() <= 0 || c.hasNoElements(c.Routine.lastMatrix())
	}
	dims := c.Dims()
	return min(dims[0], dims[1], dims[2]) <= 0 || c.Routine.PositiveInc && c.Operands[0].Inc <= 0
}

// Access is what the call does to operand i, given the scalars that are known on the host.
func (c *Call) Access(i int) Access {
	spec := &c.Routine.Operands[i]
	access := spec.Access
	if c.Routine.Solver && c.hasNoElements(i) || c.Routine.Ignores != nil && c.Routine.Ignores(c.Program, c.Ints, i) {
		return 0
	}
	if c.closed(spec.ReadIf) {
		access &^= Read
	}
	if c.closed(spec.WriteIf) {
		access &^= Write
	}
	return access
}

func (c *Call) closed(g Gate) bool { return g != always && c.is(int(g)-1, 0) }

// elements counts those that operand i stores, in all batches.
func (c *Call) elements(i int) float64 {
	if c.Routine.Operands[i].Stored != 0 {
		return new(c.Stored(i)).Count() * float64(c.batch())
	}
	return volume(c.Layout(i).Dims)
}

// Bytes counts each element once for being read and once for being written: of the vectors and matrices, and of the other operands.
func (c *Call) Bytes() (arrays, others float64) {
	for i, spec := range c.Routine.Operands {
		for _, access := range []Access{Read, Write} {
			switch bytes := c.elements(i) * float64(c.Operands[i].Type.Size()); {
			case c.IsEmpty() || c.Access(i)&access == 0:
			case spec.IsArray():
				arrays += bytes
			default:
				others += bytes
			}
		}
	}
	return arrays, others
}
