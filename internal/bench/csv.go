package bench

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/vkblas/vkblas/internal/calllog"
	"github.com/vkblas/vkblas/internal/routine"
)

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
	t, about, flops := j.argumentColumns(), j.Call.Routine, 0.0
	bytes, _ := j.Call.Bytes()
	if about.Flops != nil && bytes > 0 {
		flops = about.Flops(&j.Call)
	}
	rate := func(count, microseconds float64) string { return figure(count / cmp.Or(microseconds, 1) / 1e3) }

	t.add("cold_iters", fmt.Sprint(" ", j.ColdIters))
	t.add("hot_iters", fmt.Sprint(" ", j.Iters))
	if about.Flops != nil {
		t.add("rocblas-Gflops", " "+rate(flops, r.microseconds))
	}
	if !about.Log.NoBytes {
		t.add("rocblas-GB/s", " "+rate(bytes, r.microseconds))
	}
	t.add("us", " "+figure(r.microseconds))
	if r.errors == nil {
		return t
	}
	if about.Flops != nil {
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
	for _, f := range c.TypeParams() {
		text[f.Key] = f.Text(c)
	}
	for _, key := range routine.TypeKeys {
		if j.LogType {
			t.add(key, cmp.Or(text[key], text["a_type"]))
		}
	}
	var own []string
	for _, f := range calllog.Fields(c, "") {
		if _, isType := text[f.Key]; !isType && f.Kind != routine.OperandParam {
			// rocblas-bench keeps the comma out of a complex number so.
			text[f.Key], own = strings.Replace(calllog.Text(c, f), ",", ": ", 1), append(own, f.Key)
		}
	}
	for key := range strings.FieldsSeq(cmp.Or(c.Routine.Log.Columns, strings.Join(own, " "))) {
		if value, ok := text[key]; ok {
			t.add(key, value)
		}
	}
	return t
}
