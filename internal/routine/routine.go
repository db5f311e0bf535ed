package routine

import (
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
)

// Routine is a description.
type Routine struct {
	// Name is rocBLAS's, without precision or form.
	Name string
	// Extension marks a routine that rocBLAS lacks.
	Extension bool
	// Solver marks a routine of rocSOLVER.
	Solver bool
	// Args are in rocBLAS's order, without the increments, strides and types that go with an operand.
	Args []Arg
	// Types lists the combinations of types. Where a Go number fits several, the first wins.
	Types []Types
	// In the _ex form, ScalarsOfExec gives the scalars the execution type and no parameter for their own. Hints follow that type. Go has only those that are enums.
	ScalarsOfExec bool
	Hints         []*Int
	// The bits of a Fast routine depend on the device, unless a call is Portable.
	Fast bool
	// Each element of a Product's last operand is a sum of its own, unless the routine Solves for it with its first operand.
	Product, Solves bool
	// TypedEx marks a routine whose _ex entry point is only the typed call, with the type as an argument.
	TypedEx bool

	// PositiveInc routines take an increment below 1 to mean an empty vector, and NonzeroInc ones refuse 0.
	PositiveInc, NonzeroInc bool
	// LeastLD bounds a leading dimension even where its matrix has no rows.
	LeastLD int
	// Failure says what is wrong with a solver's problems whose info is not 0.
	Failure string
	// Within pairs sizes with others that they may not exceed. Longest, if set, bounds all of a solver's.
	Within  [][2]Dim
	Longest int
	// Refuses, if set, gives the operation that the routine does not take on a type, or 0.
	Refuses func(dtype.Type) int
	// Ignores, if set, reports an operand that a call has no use for. It takes no *Call, which would move every one to the heap.
	Ignores func(program *kernel.Program, ints Ints, operand int) bool
	// Mixes, if set, reports types that a call with a Program may have, though no signature has them.
	Mixes func(types [MaxOperands]dtype.Type) bool
	// NoOp, if set, reports a call that changes nothing, whatever its operands are.
	NoOp func(*Call) bool
	// Check, if set, takes the place of the usual order of checks. It may put a zero in place of a scalar that is not used.
	Check func(*Call) (Verdict, error)
	// Plan gives the device's work.
	Plan func(*Placed) kernel.Job

	// Flops is rocBLAS's count, or nil where it has none.
	Flops func(*Call) float64
	Log   Logging
	Trial Trial

	// The rest is worked out from Args and Types.
	Ints     []*Int
	Scalars  []string
	Operands []OperandSpec
	// Typed has the entry points that rocBLAS has, or all of an Extension.
	Typed, Ex []Signature
	// Signatures lists the typed signatures, then the Ex ones, then those that rocBLAS lacks.
	Signatures []*Signature
	// HasMatrix is true in Levels 2 and 3.
	HasMatrix bool
	// Selects marks a routine that picks elements by a vector of indices, or makes one.
	Selects bool
}

// All lists every routine.
var All []*Routine

func define(r Routine) *Routine {
	for _, arg := range r.Args {
		switch arg := arg.(type) {
		case *Int:
			if arg == Batch {
				r.Ints = append(r.Ints, slices.DeleteFunc(slices.Clone(r.Hints), func(hint *Int) bool { return hint.Words == nil })...)
			}
			r.Ints = append(r.Ints, arg)
		case scalarName:
			r.Scalars = append(r.Scalars, string(arg))
		case OperandSpec:
			r.Operands = append(r.Operands, arg)
		}
	}
	r.HasMatrix = r.HasKind(Matrix) || r.HasKind(Packed)
	r.Selects = r.OperandNamed("indices") >= 0
	r.sign()
	All = append(All, &r)
	return &r
}

// Has reports whether the routine takes that integer.
func (r *Routine) Has(p *Int) bool { return slices.Contains(r.Ints, p) }

// HasKind reports whether the routine has an operand of that kind.
func (r *Routine) HasKind(kind Kind) bool {
	return slices.ContainsFunc(r.Operands, func(s OperandSpec) bool { return s.Kind == kind })
}

// OperandNamed returns an operand's index, or -1.
func (r *Routine) OperandNamed(name string) int {
	return slices.IndexFunc(r.Operands, func(s OperandSpec) bool { return s.Name == name })
}

// Logging holds where rocBLAS's logs and rocblas-bench depart from the order and the names of the arguments.
type Logging struct {
	// TraceFirst, BenchFirst and ProfileFirst list the keys that lead a line.
	TraceFirst, BenchFirst, ProfileFirst string
	// Keys holds the options that rocblas-bench lends to parameters that have none.
	Keys map[string]string
	// Unlogged is a parameter that rocBLAS's own logs lack.
	Unlogged string
	// Columns are those of rocblas-bench's CSV, which has no GB/s with NoBytes.
	Columns string
	NoBytes bool
}

// Trial says how to test and time a routine.
type Trial struct {
	// Summed, if set, is the size that each result is a reduction over.
	Summed Dim
	Growth Growth
	// Multiplies marks a routine that multiplies its first two operands.
	Multiplies bool
	// Adjust, if set, changes number k of an operand into one that makes sense there.
	Adjust func(operand, k, seed int, value float64) float64
	// Reference names the routine's, if it has not the routine's own name. A Twin is another routine under a second name.
	Reference string
	Twin      bool

	// Set is the sweep's group of rows.
	Set string
	// Scalars, if set, and the last operand's Values keep data in range while one call is repeated in place.
	Scalars, Values []float64
}

// Growth is how a reduction's result follows from its terms.
type Growth int

// The kinds of growth.
const (
	Search Growth = iota
	Sum
	Norm
)

// flops counts so many for each point of the call's block, on real and on complex data.
func flops(onReal, onComplex float64) func(*Call) float64 {
	return func(c *Call) float64 {
		each, last := onReal, len(c.Routine.Scalars)-1
		if c.Type().IsComplex() {
			if each = onComplex; last >= 0 && !c.Scalars[last].Type.IsComplex() {
				each = 2 * onReal // a real factor works on each part alone
			}
		}
		return each * volume(c.Dims())
	}
}

// multiplyAdds is the operations of so many in each batch.
func (c *Call) multiplyAdds(count float64) float64 {
	if c.Type().IsComplex() {
		count *= 4
	}
	return 2 * count * float64(c.batch())
}

// keepsOutput is the NoOp of a routine with an alpha and a beta.
func keepsOutput(c *Call) bool { return c.is(0, 0) && c.is(1, 1) }

func volume(dims [3]int) float64 { return float64(dims[0]) * float64(dims[1]) * float64(dims[2]) }
