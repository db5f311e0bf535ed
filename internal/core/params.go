package core

import (
	"slices"
	"strings"
)

// ParamKind says which field of a Call a parameter sets.
type ParamKind int

// The kinds of parameter.
const (
	SideParam ParamKind = iota
	TransParam
	MParam
	NParam
	BatchParam
	ExecParam
	ScalarParam
	// ScalarTypeParam is the one type of all the routine's scalars.
	ScalarTypeParam
	OperandParam
	TypeParam
	IncParam
	StrideParam
)

// Param is one parameter of a C entry point.
type Param struct {
	Kind ParamKind
	Name string
	// Index is the scalar or operand that it belongs to.
	Index int
}

var simpleParams = map[string]ParamKind{"side": SideParam, "trans": TransParam, "m": MParam, "n": NParam, "batch_count": BatchParam}

// Params lists the parameters after the handle, in rocBLAS's order.
func (r *Routine) Params(form Form, ex bool) (params []Param) {
	add := func(present bool, kind ParamKind, name string, index int) {
		if present {
			params = append(params, Param{kind, name, index})
		}
	}
	for name := range strings.FieldsSeq(r.order) {
		if kind, ok := simpleParams[name]; ok {
			add(kind != BatchParam || form != Plain, kind, name, 0)
		} else if i := slices.Index(r.Scalars, name); i >= 0 {
			add(true, ScalarParam, name, i)
			add(ex && i == len(r.Scalars)-1, ScalarTypeParam, strings.Join(r.Scalars, "")+"_type", i)
		} else {
			i := slices.IndexFunc(r.Operands, func(s OperandSpec) bool { return s.Name == name })
			spec := &r.Operands[i]
			add(true, OperandParam, name, i)
			add(ex, TypeParam, name+"_type", i)
			add(spec.Kind == Vector || spec.Kind == Matrix, IncParam, spec.IncName(), i)
			add(form == StridedBatched && spec.Kind != Result, StrideParam, "stride_"+strings.ToLower(name), i)
		}
	}
	add(ex, ExecParam, "execution_type", 0)
	return params
}
