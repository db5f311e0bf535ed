package capi

import (
	"cmp"
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
)

// width is one of rocBLAS's two sizes of integer.
type width struct{ suffix, integer string }

var widths = []width{{"", "rocblas_int"}, {"_64", "int64_t"}}

var cTypes = map[dtype.Type]string{
	dtype.F16: "rocblas_half", dtype.BF16: "rocblas_bfloat16", dtype.F32: "float", dtype.F64: "double",
	dtype.C64: "rocblas_float_complex", dtype.C128: "rocblas_double_complex", dtype.I32: "rocblas_int", dtype.I64: "int64_t",
}

// routineEntries lists every routine that rocBLAS, or else rocSOLVER, has too, in every precision, form and width.
func routineEntries(api *API) (entries []Entry) {
	for _, r := range routine.All {
		// One _ex entry takes all its combinations of types.
		for _, s := range slices.Concat(r.Typed, r.Ex[:min(len(r.Ex), 1)]) {
			for _, form := range s.Forms() {
				if r.Extension || r.Solver != (api == RocSOLVER) || s.Alias {
					continue
				}
				for _, w := range widths {
					entries = append(entries, routineEntry(s.NewCall(form), w))
				}
			}
		}
	}
	return entries
}

func routineEntry(c *routine.Call, w width) Entry {
	c.API64 = w.suffix != ""
	for i := range c.Operands {
		if c.API64 && c.IsIndex(i) {
			c.Operands[i].Type = dtype.I64
		}
	}
	params := c.Params()
	return Entry{Name: c.Name(), Params: declarations(c, params, w), Call: c, run: routineBody(c, params)}
}

func declarations(c *routine.Call, params []routine.Param, w width) []Param {
	all := append(make([]Param, 0, 1+len(params)), Param{Type: "rocblas_handle", Name: "handle"})
	for _, p := range params {
		all = append(all, declare(c, p, w))
	}
	return all
}

func declare(c *routine.Call, p routine.Param, w width) Param {
	element := func(t dtype.Type) string {
		if c.Ex {
			return "void"
		}
		return cTypes[t]
	}
	switch p.Kind {
	case routine.ScalarParam:
		byPointer := !c.Routine.Solver
		return Param{Type: element(c.Scalars[p.Index].Type), Name: p.Name, Stars: int(number(byPointer)), Const: byPointer}
	case routine.OperandParam:
		// rocSOLVER's matrices are never const, and C would not convert their arrays.
		spec := &c.Routine.Operands[p.Index]
		return Param{
			Type: element(c.Operands[p.Index].Type), Name: p.Name, Stars: 1,
			Const: spec.Access == routine.Read && (!c.Routine.Solver || spec.Kind != routine.Matrix), Table: c.IsTable(p.Index) && !c.Ex,
		}
	default:
		return Param{Type: cmp.Or(p.CType, w.integer), Name: p.Name}
	}
}
