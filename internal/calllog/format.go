package calllog

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
)

// The places of a scalar that is not on the host, as --alpha_mode and --beta_mode take them.
const (
	ModeDevice   = "device"
	ModePerBatch = "per_batch"
	// ModeNull stands for any pointer that cannot be read.
	ModeNull = "null"
)

// Entry is a call that is being logged, with the values of its device scalars.
type Entry struct {
	routine.Call
	AtomicsAllowed bool
	Modes          [routine.MaxScalars]string
}

// Fields lists a call's parameters as logs have them, without its results. The keys in first lead.
func Fields(c *routine.Call, first string) []routine.Param {
	return leading(first, slices.DeleteFunc(c.Params(), func(p routine.Param) bool {
		return p.Kind == routine.OperandParam && c.Routine.Operands[p.Index].Kind == routine.Result
	}))
}

func leading(keys string, fields []routine.Param) []routine.Param {
	first := strings.Fields(keys)
	rank := func(p routine.Param) uint { return uint(slices.Index(first, p.Key)) }
	slices.SortStableFunc(fields, func(a, b routine.Param) int { return cmp.Compare(rank(a), rank(b)) })
	return fields
}

// Text is the value of one of the call's parameters.
func Text(c *routine.Call, p routine.Param) string {
	switch o := &c.Operands[p.Index]; p.Kind {
	case routine.ScalarParam:
		return scalarText(&c.Scalars[p.Index])
	case routine.OperandParam:
		return pointerText(cmp.Or(o.Address(), uint64(uintptr(unsafe.Pointer(unsafe.SliceData(o.Host))))))
	default:
		return p.Text(c)
	}
}

func (e *Entry) traceLine() string {
	words := []string{e.Name()}
	for _, f := range Fields(&e.Call, e.Routine.Log.TraceFirst) {
		words = append(words, Text(&e.Call, f))
	}
	return strings.Join(append(words, atomicsText(e.AtomicsAllowed)), ",")
}

func (e *Entry) benchLine() string {
	words := []string{"./rocblas-bench"}
	if e.Is64() {
		words = append(words, "--api", "1")
	}
	words = append(words, "-f", e.BenchFunction())
	for _, f := range leading(e.Routine.Log.BenchFirst, e.benchFields()) {
		switch f.Kind {
		case routine.OperandParam:
		case routine.ScalarParam:
			s := &e.Scalars[f.Index]
			words = append(words, flagFor(f), realText(real(s.Value), s.Type))
			if math.Float64bits(imag(s.Value)) != 0 {
				words = append(words, flagFor(f)+"i", realText(imag(s.Value), s.Type))
			}
		default:
			words = append(words, flagFor(f), f.Text(&e.Call))
		}
	}
	for _, extra := range e.extras() {
		words = append(words, "--"+extra[0], extra[1])
	}
	if !e.AtomicsAllowed {
		words = append(words, "--atomics_not_allowed")
	}
	return strings.Join(words, " ")
}

// benchFields puts the types where rocBLAS does.
func (e *Entry) benchFields() []routine.Param {
	fields, types := Fields(&e.Call, ""), e.TypeParams()
	others := slices.DeleteFunc(slices.Clone(fields), func(p routine.Param) bool { return p.Kind == routine.TypeParam })
	precision := types[0]
	precision.Key = "precision"
	const shortEx = 3 // a_type, b_type and compute_type
	switch {
	case len(types) == 1:
		return slices.Insert(fields, 0, precision)
	case !e.Ex:
		return slices.Concat(types, fields)
	case len(types) > shortEx:
		return fields
	case slices.ContainsFunc(types, func(p routine.Param) bool { return p.Get(&e.Call) != precision.Get(&e.Call) }):
		return slices.Concat(others, types)
	default:
		return append(others, precision)
	}
}

// extras are the keys and values for what rocBLAS cannot say about the call.
func (e *Entry) extras() (pairs [][2]string) {
	for i, key := range []string{"alpha_mode", "beta_mode"} {
		if e.Modes[i] != "" {
			pairs = append(pairs, [2]string{key, e.Modes[i]})
		}
	}
	for i, o := range e.Operands {
		if e.IsIndex(i) && o.Type == dtype.I32 && e.Is64() {
			pairs = append(pairs, [2]string{"index_type", dtype.I32.Name()})
			break
		}
	}
	if e.Portable {
		pairs = append(pairs, [2]string{"portable", "1"})
	}
	return pairs
}

// profileArguments leaves out the scalars' values, as rocBLAS does: a solver has new ones at every step.
func (e *Entry) profileArguments() string {
	pairs := []string{`rocblas_function: "` + e.Name() + `"`, "atomics_mode: " + atomicsText(e.AtomicsAllowed)}
	for _, f := range Fields(&e.Call, e.Routine.Log.ProfileFirst) {
		quote := ""
		switch {
		case f.IsPointer():
			continue
		case f.Kind == routine.TypeParam:
			quote = `"`
		case f.Int != nil && f.Int.Letters != "":
			quote = "'"
		}
		pairs = append(pairs, f.Key+": "+quote+f.Text(&e.Call)+quote)
	}
	for _, extra := range e.extras() {
		pairs = append(pairs, extra[0]+`: "`+extra[1]+`"`)
	}
	return strings.Join(pairs, ", ")
}

// flagFor is rocblas-bench's option for a field.
func flagFor(f routine.Param) string {
	switch {
	case f.Key == "precision":
		return "-r"
	case f.Int == nil:
		return "--" + f.Key
	case f.Int.Short != "":
		return "-" + f.Int.Short
	}
	return "--" + cmp.Or(f.Int.Flag, f.Key)
}

func scalarText(s *routine.Scalar) string {
	if s.Type.IsComplex() || s.Type == routine.AnyComplex {
		return "(" + realText(real(s.Value), s.Type) + "," + realText(imag(s.Value), s.Type) + ")"
	}
	return realText(real(s.Value), s.Type)
}

// realText is the shortest text that gives x back when it is read as a float64 and rounded to t.
func realText(x float64, t dtype.Type) string {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(x, 'g', -1, 64), "+"))
	}
	short := strconv.FormatFloat(x, 'g', -1, 32)
	if back, _ := strconv.ParseFloat(short, 64); t.Real().Compute() == dtype.F32 && float64(float32(back)) == x {
		return short
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func pointerText(address uint64) string {
	if address == 0 {
		return "0"
	}
	return "0x" + strconv.FormatUint(address, 16)
}

func atomicsText(allowed bool) string {
	if allowed {
		return "atomics_allowed"
	}
	return "atomics_not_allowed"
}
