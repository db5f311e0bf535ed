package capi

import (
	"math/bits"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

// converter turns a value of one of hipBLAS's enums into rocBLAS's, or gives the status that refuses it.
type converter func(int) (int, error)

// The plain names take the enums of ROCm 6 and of ROCm 7 alike, since they have no number in common.
const anyDatatype, anyComputeType = "vkblas_any_datatype", "vkblas_any_compute_type"

// hipblasTypes holds the counterparts of rocBLAS's types.
var hipblasTypes = map[string]struct {
	name    string
	convert converter
}{
	"rocblas_handle":            {name: "hipblasHandle_t"},
	"rocblas_int":               {name: "int"},
	"rocblas_stride":            {name: "hipblasStride"},
	"rocblas_half":              {name: "hipblasHalf"},
	"rocblas_bfloat16":          {name: "hipblasBfloat16"},
	"rocblas_float_complex":     {name: "hipblasComplex"},
	"rocblas_double_complex":    {name: "hipblasDoubleComplex"},
	"rocblas_operation":         {"hipblasOperation_t", sameAs(routine.TransA)},
	"rocblas_fill":              {"hipblasFillMode_t", sameAs(routine.Uplo)},
	"rocblas_diagonal":          {"hipblasDiagType_t", sameAs(routine.Diag)},
	"rocblas_side":              {"hipblasSideMode_t", sameAs(routine.Side)},
	"rocblas_geam_ex_operation": {"int", sameAs(routine.Semiring)},
	"rocblas_pointer_mode":      {"hipblasPointerMode_t", between(0, 1, hipblasInvalidEnum)},
	"rocblas_atomics_mode":      {"hipblasAtomicsMode_t", between(0, 1, hipblasInvalidEnum)},
	"rocblas_math_mode":         {"hipblasMath_t", between(0, lastMathMode, status.NotImplemented)},
	"rocblas_datatype":          {anyDatatype, convertDatatype},
	"rocblas_gemm_algo":         {"hipblasGemmAlgo_t", convertAlgo},
	routine.Flags.CType:         {"hipblasGemmFlags_t", convertFlags},
}

var v2Types = map[string]string{
	"hipblasComplex": "hipComplex", "hipblasDoubleComplex": "hipDoubleComplex", anyDatatype: "hipDataType", anyComputeType: "hipblasComputeType_t",
}

func between(first, last int, refusal error) converter {
	return func(value int) (int, error) {
		if value < first || value > last {
			return 0, refusal
		}
		return value, nil
	}
}

// sameAs passes every value that rocBLAS's enum has, also those that no routine takes.
func sameAs(enum *routine.Int) converter {
	return between(enum.Default, enum.Default+len(enum.Letters)-1, hipblasInvalidEnum)
}

// hipDataTypes holds rocBLAS's number for each hipDataType.
var hipDataTypes = [...]dtype.Type{
	dtype.F32, dtype.F64, dtype.F16, dtype.I8, dtype.C64, dtype.C128, 153, 164, dtype.U8, 165, dtype.I32, 166, 163, 167, dtype.BF16, 169,
}

func convertDatatype(value int) (int, error) {
	for number, t := range hipDataTypes {
		if value == number || value == int(t) {
			return int(t), nil
		}
	}
	return between(int(dtype.Invalid), int(dtype.Invalid), hipblasInvalidEnum)(value)
}

func convertAlgo(value int) (int, error) {
	const only = 160
	_, refusal := between(only, only, hipblasInvalidEnum)(value)
	return 0, refusal
}

// convertFlags takes one flag at a time.
func convertFlags(value int) (int, error) {
	const all = 0x1e
	if value&^all != 0 || bits.OnesCount(uint(value)) > 1 {
		return 0, hipblasInvalidEnum
	}
	return value, nil
}
