package bench

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/vkblas/vkblas/internal/core"
)

const (
	pairColumns = "N incx incy stride_x stride_y batch_count"
	gerColumns  = "M N alpha lda stride_a incx stride_x incy stride_y batch_count"
)

// conventions holds what rocblas-bench prints for a routine.
type conventions struct {
	// columns is empty where they are the call's own arguments, in order.
	columns string
	// The flops for each element, for real and for complex data. With 0 there is no such column.
	real, complex float64
	noBytes       bool
}

var conventionsOf = map[*core.Routine]conventions{
	core.Nrm2: {real: 2, complex: 8}, core.Asum: {real: 2, complex: 4},
	core.Dot:  {columns: pairColumns + " algo", real: 2, complex: 8},
	core.Dotc: {columns: pairColumns + " algo", real: 2, complex: 9},
	core.Axpy: {columns: "N alpha incx incy stride_x stride_y batch_count", real: 2, complex: 8},
	core.Scal: {real: 1, complex: 6}, core.Axpby: {real: 3, complex: 14},
	core.Copy: {columns: pairColumns}, core.Swap: {columns: pairColumns},
	core.Rot: {columns: pairColumns, real: 6, complex: 20}, core.Rotm: {columns: pairColumns, real: 6},
	core.Rotg: {noBytes: true}, core.Rotmg: {noBytes: true},
	core.Dgmm: {columns: "side M N lda stride_a incx ldc stride_c batch_count", real: 1, complex: 6, noBytes: true},
	core.Gemv: {real: 2, complex: 8},
	core.Ger:  {columns: gerColumns, real: 2, complex: 8}, core.Gerc: {columns: gerColumns, real: 2, complex: 8},
}

// counts returns the call's flops, and the bytes of its vectors and matrices that it reads and writes.
func counts(c *core.Call) (flops, bytes float64) {
	elements := func(dims [3]int) float64 { return float64(dims[0]) * float64(dims[1]) * float64(dims[2]) }
	for i, spec := range c.Routine.Operands {
		if !c.IsEmpty() && (spec.Kind == core.Vector || spec.Kind == core.Matrix) {
			passes := c.Access(i)&core.Read + c.Access(i)&core.Write/core.Write
			bytes += float64(passes) * elements(c.Layout(i).Dims) * float64(c.Operands[i].Type.Size())
		}
	}
	if bytes == 0 {
		return 0, 0
	}
	perElement, perOutput := conventionsOf[c.Routine].real, 2.0
	if c.Operands[0].Type.IsComplex() {
		perElement, perOutput = conventionsOf[c.Routine].complex, 6
		if scalars := len(c.Routine.Scalars); scalars > 0 && !c.Scalars[scalars-1].Type.IsComplex() {
			// A real factor works on each part alone.
			perElement = 2 * conventionsOf[c.Routine].real
		}
	}
	if flops = perElement * elements(c.Dims()); c.Routine == core.Gemv {
		flops += perOutput * elements(c.Layout(2).Dims)
	}
	return flops, bytes
}

// table is a header line and a line of values.
type table struct{ names, values []string }

func (t *table) add(name, value string) {
	t.names, t.values = append(t.names, name), append(t.values, value)
}

func (t *table) String() string {
	return strings.Join(t.names, ",") + "\n" + strings.Join(t.values, ",") + "\n"
}

// figure prints as C++ does.
func figure(x float64) string {
	return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(x, 'g', 6, 64), "+"))
}

func (j *Job) table(r *result) *table {
	t, about := j.argumentColumns(), conventionsOf[j.Call.Routine]
	flops, bytes := counts(&j.Call)
	rate := func(count, microseconds float64) string { return figure(count / cmp.Or(microseconds, 1) / 1e3) }

	t.add("cold_iters", fmt.Sprint(" ", j.ColdIters))
	t.add("hot_iters", fmt.Sprint(" ", j.Iters))
	if about.real != 0 {
		t.add("rocblas-Gflops", " "+rate(flops, r.microseconds))
	}
	if !about.noBytes {
		t.add("rocblas-GB/s", " "+rate(bytes, r.microseconds))
	}
	t.add("us", " "+figure(r.microseconds))
	if r.errors == nil {
		return t
	}
	if about.real != 0 {
		t.add("CPU-Gflops", rate(flops, r.cpuMicroseconds))
	}
	t.add("CPU-us", figure(r.cpuMicroseconds))
	for i, e := range r.errors {
		if j.NormCheck {
			t.add(fmt.Sprint("norm_error_", i+1), figure(e))
		}
	}
	return t
}

func (j *Job) argumentColumns() *table {
	t, c := &table{}, &j.Call
	if j.LogFunction {
		t.add("function", c.BenchFunction())
	}
	text := map[string]string{"algo": map[bool]string{false: "0", true: "1"}[j.SameOperands]}
	for _, f := range c.TypeFields() {
		text[f.Key] = c.Text(f)
	}
	for _, key := range typeKeys {
		if j.LogType {
			t.add(key, cmp.Or(text[key], text["a_type"]))
		}
	}
	var own []string
	for _, f := range c.Fields() {
		if _, isType := text[f.Key]; !isType && f.Kind != core.OperandParam {
			// rocblas-bench keeps the comma out of a complex number so.
			text[f.Key], own = strings.Replace(c.Text(f), ",", ": ", 1), append(own, f.Key)
		}
	}
	for key := range strings.FieldsSeq(cmp.Or(conventionsOf[c.Routine].columns, strings.Join(own, " "))) {
		if value, ok := text[key]; ok {
			t.add(key, value)
		}
	}
	return t
}
