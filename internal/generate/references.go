package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
)

var goTypes = map[dtype.Type]string{
	dtype.F32: "float32", dtype.F64: "float64", dtype.C64: "complex64", dtype.C128: "complex128", dtype.I32: "float64",
}

// references instantiates, for each signature, the function of package reference that has the routine's name.
// A type parameter takes the type of the first argument that has it.
func references() []byte {
	all, text := functions("reference"), ""
	for _, r := range routine.All {
		name := cmp.Or(r.Trial.Reference, strings.TrimPrefix(variable(r), "routine."))
		f := all[slices.IndexFunc(all, func(f function) bool { return f.Name.Name == name })]
		params := f.fields(f.Type.Params)
		for i, s := range r.Signatures {
			var types []string
			for _, typeParam := range f.fields(f.Type.TypeParams) {
				name := params[slices.IndexFunc(params, func(p field) bool { return isOf(p.typ, typeParam.name) })].name
				t := typeOf(s, name).Compute()
				if typeParam.typ == "Real" {
					t = t.Real()
				}
				types = append(types, goTypes[t])
			}
			text += fmt.Sprintf("%s.Signatures[%d]: reference.%s,\n", variable(r), i, strings.TrimSuffix(name+"["+strings.Join(types, ", ")+"]", "[]"))
		}
	}
	return goFile("harness", "var references = map[*routine.Signature]any{\n"+text+"}", "internal/routine", "reference")
}

func isOf(typ, element string) bool {
	return typ == element || typ == "[]"+element || typ == "Array["+element+"]"
}

func typeOf(s *routine.Signature, name string) dtype.Type {
	if i := slices.Index(s.Routine.Scalars, name); i >= 0 {
		return s.Scalars[i]
	}
	return s.Operands[slices.IndexFunc(s.Routine.Operands, func(o routine.OperandSpec) bool { return strings.EqualFold(o.Name, name) })]
}
