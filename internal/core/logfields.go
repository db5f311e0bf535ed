package core

import (
	"cmp"
	"slices"
)

// Field is a parameter under the key that profiles and rocblas-bench know it by.
type Field struct {
	Param
	Key string
}

// rocblas-bench has a fixed set of options, and lends them to parameters that have none.
var borrowedKeys = map[string]string{
	"m": "M", "n": "N", "trans": "transA", "execution_type": "compute_type",
	"stride_s": "stride_d", "stride_param": "stride_c",
	"stride_d1": "stride_a", "stride_d2": "stride_b", "stride_x1": "stride_x", "stride_y1": "stride_y",
}

// Fields lists the call's parameters in the order of its trace line.
func (c *Call) Fields() (fields []Field) {
	typeKeys := []string{"a_type", "b_type", "c_type", "d_type"}
	for _, p := range c.Routine.Params(c.Form, c.Ex) {
		key := cmp.Or(borrowedKeys[p.Name], p.Name)
		switch {
		case p.Kind == TypeParam || p.Kind == ScalarTypeParam:
			key, typeKeys = typeKeys[0], typeKeys[1:]
		case p.Kind == ScalarParam:
			key = [...]string{"alpha", "beta"}[p.Index]
		case p.Kind == OperandParam && c.Routine.Operands[p.Index].Kind == Result:
			continue
		}
		fields = append(fields, Field{p, key})
	}
	if c.Routine == Nrm2 {
		fields = moveBefore(fields, "b_type", "batch_count")
	}
	return fields
}

// moveBefore puts one field ahead of an earlier one, if both are there.
func moveBefore(fields []Field, key, earlier string) []Field {
	from := slices.IndexFunc(fields, func(f Field) bool { return f.Key == key })
	to := slices.IndexFunc(fields, func(f Field) bool { return f.Key == earlier })
	if to < 0 || from < to {
		return fields
	}
	return slices.Concat(fields[:to], fields[from:from+1], fields[to:from], fields[from+1:])
}

// TypeFields lists the options that give the call's types to rocblas-bench. The first is a_type.
func (c *Call) TypeFields() []Field {
	operand := func(key string, i int) Field { return Field{Param{Kind: TypeParam, Index: i}, key} }
	scalar := func(key string, i int) Field { return Field{Param{Kind: ScalarTypeParam, Index: i}, key} }
	switch first := operand("a_type", 0); {
	case c.Ex:
		return slices.DeleteFunc(c.Fields(), func(f Field) bool { return !f.isType() })
	case c.Routine == Scal:
		return []Field{first, scalar("b_type", 0)}
	case c.Routine == Rot:
		return []Field{first, scalar("b_type", 0), scalar("c_type", 1)}
	case c.Routine == Rotg:
		return []Field{first, operand("b_type", 2)}
	case c.Routine == Gemv && c.Operands[0].Type.Is16Bit():
		return []Field{first, operand("c_type", 2), scalar("compute_type", 0)}
	default:
		return []Field{first}
	}
}

func (f Field) isType() bool {
	return f.Kind == TypeParam || f.Kind == ScalarTypeParam || f.Kind == ExecParam
}

// BenchFunction is what rocblas-bench takes after -f.
func (c *Call) BenchFunction() string {
	name := c.Routine.Name
	if c.Routine == Ger && c.Operands[0].Type.IsComplex() {
		name = "geru"
	}
	if s := c.Signature(); s != nil && s.Alias {
		// The conjugating routines are named after their real forms: dotc, gerc.
		name = name[:len(name)-1]
	}
	return name + c.suffix()
}
