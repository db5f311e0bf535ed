package cublas

import (
	"strings"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
)

// The values of cudaDataType.
var dataTypes = map[dtype.Type]uintptr{dtype.F32: 0, dtype.F64: 1, dtype.F16: 2, dtype.C64: 4, dtype.C128: 5, dtype.BF16: 14, dtype.I8: 3, dtype.I32: 10}

// The values of cublasComputeType_t, none of which narrows its inputs.
var computeTypes = map[dtype.Type]uintptr{dtype.F16: 64, dtype.F32: 68, dtype.C64: 68, dtype.F64: 70, dtype.C128: 70, dtype.I32: 72}

const defaultAlgorithm = ^uintptr(0)

// Addresses are those of a call's pointer arguments.
type Addresses struct {
	Scalars  [routine.MaxScalars]uintptr
	Operands [routine.MaxOperands]uintptr
}

// arguments are those after the handle. Their order is rocBLAS's, and so is that of the enums' values, but for the triangles'.
func arguments(c *routine.Call, at Addresses) (args []uintptr) {
	for _, p := range c.Params() {
		switch {
		case c.Routine.ScalarsOfExec && p.Key == "compute_type":
			return append(args, computeTypes[c.Exec], defaultAlgorithm)
		case c.Routine.ScalarsOfExec && (p.Index == c.Routine.OperandNamed("C") || p.Key == "c_type"):
			// cuBLAS has one matrix for C and D, so it does the same work only where beta is 0.
		case p.Kind == routine.ScalarParam:
			args = append(args, at.Scalars[p.Index])
		case p.Kind == routine.OperandParam:
			args = append(args, at.Operands[p.Index])
		case p.Kind == routine.TypeParam:
			args = append(args, dataTypes[dtype.Type(p.Get(c))])
		case p.Int == routine.Uplo:
			args = append(args, uintptr(routine.Lower-p.Get(c)))
		case p.Kind == routine.IntParam && !p.Int.IsSize():
			args = append(args, uintptr(p.Get(c)-p.Int.Default))
		default:
			args = append(args, uintptr(p.Get(c)))
		}
	}
	return args
}

// functionName is what cuBLAS would call the entry point, apart from a _v2.
func functionName(c *routine.Call) string {
	name, capitals, suffix := c.Signature().Name, 1, [...]string{"", "Batched", "StridedBatched"}[c.Form]
	if c.Ex {
		name, suffix = c.Routine.Name, suffix+"Ex"
	} else if c.Signature().BatchedOnly {
		capitals = len(name) - len(c.Routine.Name)
	}
	return "cublas" + strings.ToUpper(name[:capitals]) + name[capitals:] + suffix
}
