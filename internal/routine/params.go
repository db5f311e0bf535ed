package routine

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/vkblas/vkblas/internal/dtype"
)

// ParamKind says what a parameter is.
type ParamKind int

// The kinds of parameter. All but the last two are numbers.
const (
	IntParam ParamKind = iota
	IncParam
	StrideParam
	TypeParam
	ScalarParam
	OperandParam
)

// Param is one parameter of a C entry point.
type Param struct {
	Kind ParamKind
	// Key names it in profiles and for rocblas-bench.
	Name, Key string
	// CType is empty for a pointer, and for the integer of the entry point's width.
	CType string
	// Index is the scalar or operand that it belongs to.
	Index int
	// Int describes an IntParam.
	Int *Int

	in func(*Call) *int
	// typesScalars marks the one type of all the routine's scalars.
	typesScalars bool
}

// IsPointer reports whether p is a scalar or an operand.
func (p *Param) IsPointer() bool { return p.in == nil }

// Get returns the call's value for a parameter that is not a pointer.
func (p *Param) Get(c *Call) int { return *p.in(c) }

// Set is the reverse of Get.
func (p *Param) Set(c *Call, value int) {
	*p.in(c) = value
	for i := range c.Routine.Scalars {
		if p.typesScalars {
			c.Scalars[i].Type = dtype.Type(value)
		}
	}
}

// Text is Get's value as logs write it.
func (p *Param) Text(c *Call) string {
	switch value := p.Get(c); p.Kind {
	case IntParam:
		return p.Int.Text(value)
	case TypeParam:
		return dtype.Type(value).Name()
	default:
		return strconv.Itoa(value)
	}
}

// TypeKeys are rocblas-bench's options for the types of the arguments in turn, and last for the execution type.
var TypeKeys = []string{"a_type", "b_type", "c_type", "d_type", "compute_type"}

type paramList struct {
	*Routine
	form                     Form
	ex                       bool
	params                   []Param
	scalars, operands, types int
}

// Params lists the parameters after the handle, in rocBLAS's order.
func (r *Routine) Params(form Form, ex bool) []Param {
	l := &paramList{Routine: r, form: form, ex: ex}
	for _, arg := range r.Args {
		arg.params(l)
	}
	if ex {
		exec := typeParam("execution_type", "compute_type", func(c *Call) *dtype.Type { return &c.Exec })
		exec.typesScalars = r.ScalarsOfExec
		l.add(exec)
		for _, hint := range r.Hints {
			hint.params(l)
		}
	}
	return l.params
}

// Params lists the parameters of the call's entry point.
func (c *Call) Params() []Param { return c.Routine.Params(c.Form, c.Ex) }

func (l *paramList) add(p Param) {
	p.Key = cmp.Or(p.Key, l.Log.Keys[p.Name], p.Name)
	l.params = append(l.params, p)
}

func (l *paramList) addType(p Param) {
	if l.ex {
		p.Key, l.types = TypeKeys[l.types], l.types+1
		l.add(p)
	}
}

func typeParam(name, key string, in func(*Call) *dtype.Type) Param {
	return Param{Kind: TypeParam, Name: name, Key: key, CType: "rocblas_datatype", in: func(c *Call) *int { return (*int)(in(c)) }}
}

// typeOf is the type of the scalar or operand of that name.
func (r *Routine) typeOf(name, key string) Param {
	if i := r.OperandNamed(name); i >= 0 {
		return typeParam(strings.ToLower(name)+"_type", key, func(c *Call) *dtype.Type { return &c.Operands[i].Type })
	}
	i := r.scalarNamed(name)
	p := typeParam(strings.Join(r.Scalars, "")+"_type", key, func(c *Call) *dtype.Type { return &c.Scalars[i].Type })
	p.typesScalars = true
	return p
}

func (p *Int) params(l *paramList) {
	if p != Batch || l.form != Plain {
		l.add(Param{Name: p.Name, Key: p.Key, CType: p.CType, Int: p, in: func(c *Call) *int { return p.In(&c.Ints) }})
	}
}

func (name scalarName) params(l *paramList) {
	l.add(Param{Kind: ScalarParam, Name: string(name), Key: string([]scalarName{alpha, beta}[l.scalars]), Index: l.scalars})
	if l.scalars++; l.scalars == len(l.Scalars) && !l.ScalarsOfExec {
		l.addType(l.typeOf(string(name), ""))
	}
}

func (s OperandSpec) params(l *paramList) {
	i := l.operands
	l.operands++
	l.add(Param{Kind: OperandParam, Name: s.Name, Index: i})
	l.addType(l.typeOf(s.Name, ""))
	if s.Kind == Vector || s.Kind == Matrix {
		l.add(Param{Kind: IncParam, Name: s.IncName(), Index: i, in: func(c *Call) *int { return &c.Operands[i].Inc }})
	}
	if s.HasStride(l.form) {
		l.add(Param{
			Kind: StrideParam, Name: "stride_" + strings.ToLower(s.Name), CType: "rocblas_stride", Index: i,
			in: func(c *Call) *int { return &c.Operands[i].Stride },
		})
	}
}
