package cublas

import (
	"strings"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/dtype"
)

// The values of cudaDataType, cublasSideMode_t and cublasOperation_t.
var (
	dataTypes  = map[dtype.Type]uintptr{dtype.F32: 0, dtype.F64: 1, dtype.F16: 2, dtype.C64: 4, dtype.C128: 5, dtype.BF16: 14}
	sides      = map[core.Side]uintptr{core.Left: 0, core.Right: 1}
	operations = map[core.Operation]uintptr{core.NoTrans: 0, core.Trans: 1, core.ConjTrans: 2}
)

// Translate returns cuBLAS's function for a call, and its arguments after the
// handle. Their order is rocBLAS's. The call gives sizes and types; the addresses are CUDA's.
// Only gemv has batched forms, and axpby must be plain and packed.
func Translate(c *core.Call, scalars [2]uintptr, operands [5]uintptr) (name string, args []uintptr) {
	if c.Routine == core.Axpby {
		return geam(c, scalars, operands)
	}
	for _, p := range c.Routine.Params(c.Form, c.Ex) {
		args = append(args, argument(c, p, scalars, operands))
	}
	return functionName(c), args
}

func argument(c *core.Call, p core.Param, scalars [2]uintptr, operands [5]uintptr) uintptr {
	switch o := &c.Operands[p.Index]; p.Kind {
	case core.SideParam:
		return sides[c.Side]
	case core.TransParam:
		return operations[c.Trans]
	case core.MParam:
		return uintptr(c.M)
	case core.NParam:
		return uintptr(c.N)
	case core.BatchParam:
		return uintptr(c.Batch)
	case core.ExecParam:
		return dataTypes[c.Exec]
	case core.ScalarParam:
		return scalars[p.Index]
	case core.ScalarTypeParam:
		return dataTypes[c.Scalars[p.Index].Type]
	case core.OperandParam:
		return operands[p.Index]
	case core.TypeParam:
		return dataTypes[o.Type]
	case core.IncParam:
		return uintptr(o.Inc)
	default:
		return uintptr(o.Stride)
	}
}

func functionName(c *core.Call) string {
	capitalize := func(name string, letters int) string {
		return "cublas" + strings.ToUpper(name[:letters]) + name[letters:]
	}
	switch name := c.Signature().Name; {
	case c.Ex:
		return capitalize(c.Routine.Name, 1) + "Ex"
	case c.Routine == core.Dgmm:
		return capitalize(name, 1)
	case c.Form == core.Batched:
		return capitalize(name, len(name)-len("gemv")) + "Batched"
	case c.Form == core.StridedBatched:
		return capitalize(name, len(name)-len("gemv")) + "StridedBatched"
	default:
		return capitalize(name, 1) + "_v2"
	}
}

// geam does axpby as C = alpha·A + beta·C, on the vectors folded into matrices.
func geam(c *core.Call, scalars [2]uintptr, operands [5]uintptr) (name string, args []uintptr) {
	const mostRows = 1 << 14
	rows := min(c.N&-c.N, mostRows)
	m, n, plain := uintptr(rows), uintptr(c.N/rows), operations[core.NoTrans]
	return "cublas" + strings.ToUpper(c.Operands[0].Type.Letter()) + "geam",
		[]uintptr{plain, plain, m, n, scalars[0], operands[0], m, scalars[1], operands[1], m, operands[1], m}
}
