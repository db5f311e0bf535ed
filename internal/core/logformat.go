package core

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/vkblas/vkblas/internal/dtype"
)

// The places of a scalar that is not on the host, as --alpha_mode and --beta_mode take them.
const (
	ModeDevice   = "device"
	ModePerBatch = "per_batch"
	// ModeNull stands for any pointer that cannot be read.
	ModeNull = "null"
)

// entry is a call that is being logged.
type entry struct {
	Call
	atomicsAllowed bool
	modes          [2]string
}

// inspectScalars finds where the scalars are. To fetch their values waits for the device.
func (e *entry) inspectScalars(h *Handle, fetch bool) {
	for i, name := range e.Routine.Scalars {
		s := &e.Scalars[i]
		if !s.OnDevice {
			continue
		}
		s.Value, e.modes[i] = complex(math.NaN(), 0), ModeNull
		if _, err := s.Span.claim(name, h.device); err != nil {
			continue
		}
		if e.modes[i] = ModeDevice; s.PerBatch {
			e.modes[i] = ModePerBatch
		}
		if size := s.Type.Size(); fetch && size > 0 && size <= s.Span.size {
			first := make([]byte, size)
			if h.device.download(h.ctx, name, contiguous(s.Span.Slice(0, 1, size), first)) == nil {
				s.Value = s.Type.Get(first)
			}
		}
	}
}

func (e *entry) traceLine() string {
	words := []string{e.Name()}
	for _, f := range e.Fields() {
		words = append(words, e.Text(f))
	}
	return strings.Join(append(words, atomicsText(e.atomicsAllowed)), ",")
}

func (e *entry) benchLine() string {
	words := []string{"./rocblas-bench"}
	if e.Is64() {
		words = append(words, "--api", "1")
	}
	words = append(words, "-f", e.BenchFunction())
	for _, f := range e.benchFields() {
		if f.Kind != ScalarParam {
			words = append(words, flagFor(f.Key), e.Text(f))
			continue
		}
		s := &e.Scalars[f.Index]
		words = append(words, flagFor(f.Key), realText(real(s.Value), s.Type))
		if math.Float64bits(imag(s.Value)) != 0 {
			words = append(words, flagFor(f.Key+"i"), realText(imag(s.Value), s.Type))
		}
	}
	for _, extra := range e.extras() {
		words = append(words, flagFor(extra[0]), extra[1])
	}
	if !e.atomicsAllowed {
		words = append(words, "--atomics_not_allowed")
	}
	return strings.Join(words, " ")
}

// benchFields puts the types where rocBLAS does for each family.
func (e *entry) benchFields() []Field {
	fields, types := e.optionFields(), e.TypeFields()
	others := slices.DeleteFunc(slices.Clone(fields), Field.isType)
	precision := []Field{{types[0].Param, "precision"}}
	const shortEx = 3 // a_type, b_type and compute_type
	switch {
	case e.Routine == Rotmg:
		return slices.Concat(precision, moveBefore(fields, "batch_count", "stride_a"))
	case len(types) == 1:
		return slices.Concat(precision, fields)
	case !e.Ex || e.Routine == Rot:
		return slices.Concat(types, others)
	case len(types) > shortEx:
		return fields
	case e.Text(types[0]) == e.Text(types[1]) && e.Text(types[1]) == e.Text(types[2]):
		return slices.Concat(others, precision)
	default:
		return slices.Concat(others, types)
	}
}

// optionFields are the fields that are not pointers.
func (e *entry) optionFields() []Field {
	fields := slices.DeleteFunc(e.Fields(), func(f Field) bool { return f.Kind == OperandParam })
	if e.Routine == Rotmg {
		return moveBefore(fields, "stride_c", "stride_x")
	}
	return fields
}

// extras are the keys and values for what rocBLAS cannot say about the call.
func (e *entry) extras() (pairs [][2]string) {
	for i, key := range []string{"alpha_mode", "beta_mode"} {
		if e.modes[i] != "" {
			pairs = append(pairs, [2]string{key, e.modes[i]})
		}
	}
	if e.Is64() && !e.Ex && slices.ContainsFunc(e.Operands[:], func(o Operand) bool { return o.Type == dtype.I32 }) {
		pairs = append(pairs, [2]string{"index_type", dtype.I32.Name()})
	}
	return pairs
}

// profileArguments leaves out the scalars' values, as rocBLAS does: a solver has new ones at every step.
func (e *entry) profileArguments() string {
	pairs := []string{`rocblas_function: "` + e.Name() + `"`, "atomics_mode: " + atomicsText(e.atomicsAllowed)}
	for _, f := range e.optionFields() {
		quote := ""
		switch {
		case f.Kind == ScalarParam:
			continue
		case f.isType():
			quote = `"`
		case f.Kind == SideParam || f.Kind == TransParam:
			quote = "'"
		}
		pairs = append(pairs, f.Key+": "+quote+e.Text(f)+quote)
	}
	for _, extra := range e.extras() {
		pairs = append(pairs, extra[0]+`: "`+extra[1]+`"`)
	}
	return strings.Join(pairs, ", ")
}

var flagsUnlikeKeys = map[string]string{"M": "-m", "N": "-n", "transA": "--transposeA", "precision": "-r"}

// flagFor is rocblas-bench's option for a key.
func flagFor(key string) string { return cmp.Or(flagsUnlikeKeys[key], "--"+key) }

// Letters names the sides and the operations in logs. Other numbers are logged as they are.
var Letters = map[int]string{int(Left): "L", int(Right): "R", int(Right) + 1: "B", int(NoTrans): "N", int(Trans): "T", int(ConjTrans): "C"}

// Text is the value of one of the call's fields, as logs write it.
func (c *Call) Text(f Field) string {
	switch o := &c.Operands[f.Index]; f.Kind {
	case SideParam:
		return letterText(int(c.Side), c.Side >= Left)
	case TransParam:
		return letterText(int(c.Trans), c.Trans <= ConjTrans)
	case ExecParam:
		return c.Exec.Name()
	case ScalarTypeParam:
		return c.Scalars[f.Index].Type.Name()
	case TypeParam:
		return o.Type.Name()
	case ScalarParam:
		return c.Scalars[f.Index].text()
	case OperandParam:
		return pointerText(cmp.Or(o.Address(), uint64(uintptr(unsafe.Pointer(unsafe.SliceData(o.Host))))))
	default:
		return strconv.Itoa(*c.Number(f))
	}
}

// Number returns where the call keeps a size, an increment or a stride, and nil for any other field.
func (c *Call) Number(f Field) *int {
	switch f.Kind {
	case MParam:
		return &c.M
	case NParam:
		return &c.N
	case BatchParam:
		return &c.Batch
	case IncParam:
		return &c.Operands[f.Index].Inc
	case StrideParam:
		return &c.Operands[f.Index].Stride
	default:
		return nil
	}
}

func letterText(value int, ofItsEnum bool) string {
	if letter := Letters[value]; letter != "" && ofItsEnum {
		return letter
	}
	return strconv.Itoa(value)
}

func (s *Scalar) text() string {
	if s.Type.IsComplex() || s.Type == AnyComplex {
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
