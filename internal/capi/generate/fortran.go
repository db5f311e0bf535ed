package main

import (
	"cmp"

	"github.com/vkblas/vkblas/internal/capi"
)

const fortranPointer, fortranInt64 = "type(c_ptr)", "integer(c_int64_t)"

// fortranTypes holds all but the 32-bit integers and the enums.
var fortranTypes = map[string]string{
	"rocblas_handle": fortranPointer, "hipblasHandle_t": fortranPointer, "hipStream_t": fortranPointer,
	"hipEvent_t": fortranPointer, "hipGraph_t": fortranPointer, "hipGraphExec_t": fortranPointer,
	"int64_t": fortranInt64, "rocblas_stride": fortranInt64, "hipblasStride": fortranInt64, "unsigned long long": fortranInt64,
	"size_t": "integer(c_size_t)", "unsigned char": "integer(c_int8_t)", "bool": "logical(c_bool)",
	"float": "real(c_float)", "double": "real(c_double)",
}

// fortranType passes every pointer as a c_ptr, as ROCm's modules do.
func fortranType(p capi.Param) string {
	if p.Stars > 0 {
		return fortranPointer
	}
	return cmp.Or(fortranTypes[p.Type], "integer(c_int)")
}

// fortranDummy passes by value, but for the one result that rocBLAS's module takes by reference.
func fortranDummy(p capi.Param) string {
	if p.Type == "rocblas_pointer_mode" && p.Stars > 0 {
		return "integer(c_int)"
	}
	return fortranType(p) + ", value"
}
