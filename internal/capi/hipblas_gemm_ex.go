package capi

import (
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

// computeTypes holds the hipblasComputeType_t that mean something. Complex products name the type of their parts.
var computeTypes = map[int]dtype.Type{0: dtype.F16, 2: dtype.F32, 7: dtype.F64, 9: dtype.I32}

// gemmExEntries are GemmEx and GemmExWithFlags, which write to C, from one entry of rocBLAS's gemm_ex.
func gemmExEntries(rocblas Entry) []Entry {
	inPlace := rocblas.without(map[string]string{"D": "C", "d_type": "c_type", "ldd": "ldc", "stride_d": "stride_c", "solution_index": ""})
	inPlace.Params[inPlace.index("C")].Const = false
	withFlags := takingComputeTypes(inHipblasTerms(inPlace))
	withFlags.Name = insertBefore64(withFlags.Name, "WithFlags")
	return slices.Concat(withV2(takingComputeTypes(inHipblasTerms(inPlace.without(map[string]string{"flags": ""})))), withV2(withFlags))
}

func takingComputeTypes(e Entry) Entry {
	places, compute, run := [...]int{e.index("a_type"), e.index("b_type"), e.index("c_type")}, e.index("execution_type"), e.run
	e.Params[compute].Type, e.Params[compute].Name = anyComputeType, "compute_type"
	signatures := e.Call.Routine.Ex
	e.run = func(l *Library, args []int) error {
		if args[compute] >= int(dtype.F16) {
			return run(l, args)
		}
		var types [len(places)]dtype.Type
		for i, place := range places {
			t, _ := convertDatatype(args[place]) // what it refuses fits no signature
			types[i] = dtype.Type(t)
		}
		i := slices.IndexFunc(signatures, func(s routine.Signature) bool {
			return s.Exec.Real() == computeTypes[args[compute]] && slices.Equal(s.Operands[:len(types)], types[:])
		})
		if i < 0 {
			return fail(status.NotImplemented, "compute_type %d with A %v, B %v, C %v", args[compute], types[0], types[1], types[2])
		}
		args[compute] = int(signatures[i].Exec)
		return run(l, args)
	}
	return e
}
