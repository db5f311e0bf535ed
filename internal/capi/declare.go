package capi

import (
	"slices"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/dtype"
)

// width is one of rocBLAS's two sizes of integer.
type width struct{ suffix, integer string }

var widths = []width{{"", "rocblas_int"}, {"_64", "int64_t"}}

var cTypes = map[dtype.Type]string{
	dtype.F16: "rocblas_half", dtype.BF16: "rocblas_bfloat16", dtype.F32: "float", dtype.F64: "double",
	dtype.C64: "rocblas_float_complex", dtype.C128: "rocblas_double_complex", dtype.I32: "rocblas_int", dtype.I64: "int64_t",
}

// routineEntries lists every routine that rocBLAS has too, in every precision, form and width.
func routineEntries() (entries []Entry) {
	for _, r := range core.Routines {
		// One _ex entry takes all its combinations of types.
		for _, s := range slices.Concat(r.Typed, r.Ex[:min(len(r.Ex), 1)]) {
			for _, form := range core.Forms {
				if r.Extension || s.Alias || s.BatchedOnly && form == core.Plain {
					continue
				}
				for _, w := range widths {
					entries = append(entries, routineEntry(r.NewCall(&s, form), w))
				}
			}
		}
	}
	return entries
}

func routineEntry(c *core.Call, w width) Entry {
	c.API64 = w.suffix != ""
	for i := range c.Operands {
		if o := &c.Operands[i]; c.API64 && o.Type == dtype.I32 {
			o.Type = dtype.I64
		}
	}
	params := c.Routine.Params(c.Form, c.Ex)
	declarations := []string{"rocblas_handle handle"}
	for _, p := range params {
		declarations = append(declarations, declare(c, p, w))
	}
	return Entry{Name: c.Name(), Params: declarations, Call: c, run: func(l *Library, args []int) error {
		return l.routine(*c, params, args)
	}}
}

func declare(c *core.Call, p core.Param, w width) string {
	element := func(t dtype.Type) string {
		if c.Ex {
			return "void"
		}
		return cTypes[t]
	}
	switch p.Kind {
	case core.SideParam:
		return "rocblas_side " + p.Name
	case core.TransParam:
		return "rocblas_operation " + p.Name
	case core.ExecParam, core.ScalarTypeParam, core.TypeParam:
		return "rocblas_datatype " + p.Name
	case core.StrideParam:
		return "rocblas_stride " + p.Name
	case core.ScalarParam:
		return "const " + element(c.Scalars[p.Index].Type) + " *" + p.Name
	case core.OperandParam:
		pointee := element(c.Operands[p.Index].Type)
		if c.Routine.Operands[p.Index].Access == core.Read {
			pointee = "const " + pointee
		}
		if c.IsTable(p.Index) && !c.Ex {
			return pointee + " *const " + p.Name + "[]"
		}
		return pointee + " *" + p.Name
	default:
		return w.integer + " " + p.Name
	}
}
