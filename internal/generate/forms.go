package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
)

// plainForm is a routine's hand-written function in package blas or lapack.
type plainForm struct {
	function
	*routine.Routine
	ex bool
}

func plainForms(dir string) (forms []plainForm) {
	for _, f := range functions(dir) {
		for _, r := range routine.All {
			if strings.Contains(f.text(f.Body), "plain("+variable(r)+")") {
				forms = append(forms, plainForm{f, r, strings.HasSuffix(f.Name.Name, "Ex")})
			}
		}
	}
	return forms
}

// batchedForms leaves out those that are written by hand, as they must be where their type parameters are not the plain form's.
func batchedForms(dir string) func() []byte {
	return func() []byte {
		var text strings.Builder
		written, imports := functions(dir), []string{"internal/routine"}
		for _, f := range plainForms(dir) {
			for _, form := range routine.Forms[1:] {
				name := f.nameIn(form)
				if !slices.ContainsFunc(written, func(w function) bool { return w.Name.Name == name }) {
					text.WriteString(f.in(form))
				}
			}
		}
		if dir != "blas" {
			imports = append(imports, "blas")
		}
		return goFile(dir, text.String(), imports...)
	}
}

func (f plainForm) nameIn(form routine.Form) string {
	return strings.TrimSuffix(f.FuncDecl.Name.Name, "Ex") + goName(form.Suffix()[1:]) + map[bool]string{true: "Ex"}[f.ex]
}

// in rewrites the plain form. Its parameters are the description's in order, and then the execution type.
func (f plainForm) in(form routine.Form) string {
	plain, body := f.fields(f.Type.Params), f.text(f.Body)
	params, plain := []field{plain[0]}, plain[1:]
	var operand string
	for _, p := range f.Params(form, false) {
		switch spec := &f.Operands[p.Index]; {
		case p.Int == routine.Batch:
			params = append(params, field{"batchCount", "int"})
		case p.Kind == routine.StrideParam:
			stride := "stride" + map[bool]string{true: operand, false: goName(operand)}[spec.Kind == routine.Vector]
			params = append(params, field{stride, "int"})
			body = regexp.MustCompile(`\b`+operand+`\.operand\((\w+)\)`).ReplaceAllString(body, operand+".strided($1, "+stride+")")
			body = strings.Replace(body, "variable(&"+operand+")", "stridedVariable(&"+operand+", "+stride+")", 1)
		default:
			if params, plain = append(params, plain[0]), plain[1:]; p.Kind != routine.OperandParam {
				continue
			}
			last := &params[len(params)-1]
			if operand = last.name; form == routine.Batched && spec.IsArray() && !spec.HasStride(form) {
				last.typ = strings.Replace(last.typ, "Slice", "Batch", 1)
			}
		}
	}
	batch := "Batch"
	if f.Solver {
		// Those pass on all their arguments as they are.
		body = "{\nreturn plain(" + variable(f.Routine) + ").run(" + names(params[:len(params)-1]) + ")\n}"
		batch = "blas.Batch"
	}
	body = strings.Replace(body, "plain("+variable(f.Routine), form.String()+"("+variable(f.Routine)+", batchCount", 1)
	what := map[routine.Form]string{routine.Batched: "each member of a [" + batch + "]", routine.StridedBatched: "batches that lie a stride apart"}[form]
	return fmt.Sprintf("\n// %s is [%s] for %s.\nfunc %[1]s%[4]s(\n%s,\n) error %s\n",
		f.nameIn(form), f.FuncDecl.Name.Name, what, f.text(f.Type.TypeParams), joined(append(params, plain...)), body)
}

func names(fields []field) string {
	var all []string
	for _, f := range fields {
		all = append(all, f.name)
	}
	return strings.Join(all, ", ")
}

func joined(fields []field) string {
	var parts []string
	for i, f := range fields {
		if i+1 == len(fields) || fields[i+1].typ != f.typ {
			f.name += " " + f.typ
		}
		parts = append(parts, f.name)
	}
	return strings.Join(parts, ", ")
}

// takes reports whether the function's first type parameter admits t.
func (f plainForm) takes(t dtype.Type) bool {
	constraint := f.fields(f.Type.TypeParams)[0].typ
	switch {
	case strings.HasPrefix(constraint, "Real"):
		return t == dtype.F32 || t == dtype.F64
	case strings.HasPrefix(constraint, "Complex"):
		return t.IsComplex()
	case t.Is16Bit():
		return constraint == "Float" || strings.Contains(constraint, "Element") || t == dtype.F16 && strings.Contains(constraint, "Float16")
	}
	return true
}

// namesTable replaces what stands between the page's two marks.
func namesTable() string {
	table := "| Package `blas` | rocBLAS, after `rocblas_` |\n|---|---|\n"
	for _, f := range plainForms("blas") {
		var names, letters []string
		for _, s := range f.Typed {
			if s.BatchedOnly {
				names = append(names, "`"+s.Name+"_batched`")
			} else if f.takes(s.Operands[0]) {
				names, letters = append(names, "`"+s.Name+"`"), append(letters, s.Operands[0].Letter())
			}
		}
		if f.ex {
			names = []string{"`" + f.Name + "_ex`"}
		} else if f.Extension {
			names = []string{"none; it takes " + strings.Join(letters, ", ")}
		}
		table += fmt.Sprintf("| `%s` | %s |\n", f.FuncDecl.Name.Name, strings.Join(names, ", "))
	}
	return table
}
