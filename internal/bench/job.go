package bench

import (
	"fmt"
	"math"
	"strings"

	"github.com/vkblas/vkblas/internal/calllog"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
)

// Job is a call to measure.
type Job struct {
	// Call has no memory yet.
	Call routine.Call
	Settings
	// Line is where a file first has the call, and Count how often it was made.
	Line, Count int
	// defaulted lists the keys that a log would have given, and that were not given.
	defaulted []string
}

// Settings is all about a job that is not in its call.
type Settings struct {
	// NullScalars are passed as null pointers.
	NullScalars [2]bool
	// SameOperands makes a dot x·x.
	SameOperands      bool
	AtomicsNotAllowed bool

	Iters, ColdIters     int
	NormCheck, UnitCheck bool
	Initialization       string
	Workspace            int
	LogFunction, LogType bool
}

// dialect holds what differs between the command line and YAML.
type dialect struct {
	name            func(key string) string
	inc             int
	initializations []string
}

var (
	commandLine = dialect{func(key string) string { return lookUp(key).spelling() }, 1, []string{"hpl", "rand_int", "trig_float"}}
	yamlFile    = dialect{func(key string) string { return key }, 0, []string{"rand_int", "hpl", "trig_float"}}
)

// rocblas-bench's defaults.
const (
	defaultLD     = 128
	defaultStride = 128 * 128
)

// NewJob reads a command line's call.
func NewJob(a Arguments) (*Job, error) {
	j, err := commandLine.job(a)
	if err != nil {
		return nil, err
	}
	for _, p := range j.Call.Routine.Ints {
		if p.Short != "" && *p.In(&j.Call.Ints) < 0 {
			return nil, fmt.Errorf("-%s cannot be negative", p.Short)
		}
	}
	return j, nil
}

func (d *dialect) job(a Arguments) (*Job, error) {
	if a["function"] == "" {
		return nil, fmt.Errorf("%s is missing", d.name("function"))
	}
	v := &values{Arguments: a, name: d.name}
	call, err := v.function()
	if err != nil {
		return nil, err
	}
	j := &Job{Call: call, Count: v.atLeast(0, "call_count", 1), Settings: Settings{
		SameOperands:      strings.Contains(call.Routine.Log.Columns, "algo") && v.isOn("algo"),
		AtomicsNotAllowed: v.isOn("atomics_not_allowed") || v.choice("atomics_mode", "atomics_allowed", "atomics_not_allowed") != "atomics_allowed",
		Iters:             v.atLeast(1, "iters", 10), ColdIters: v.atLeast(0, "cold_iters", 2),
		NormCheck: v.isOn("norm_check"), UnitCheck: v.isOn("unit_check"),
		Initialization: v.choice("initialization", d.initializations...),
		Workspace:      v.atLeast(0, "user_allocated_workspace", 0),
		LogFunction:    v.isOn("log_function_name"), LogType: v.isOn("log_datatype"),
	}}
	// Sizes come before increments in every routine, and those before their strides.
	for _, f := range calllog.Fields(&call, "") {
		j.set(f, v, d)
	}
	j.setIndexType(v)
	j.Call.Portable = v.isOn("portable") && call.Routine.Fast
	if y := &j.Call.Operands[1]; j.SameOperands {
		y.Inc, y.Stride = j.Call.Operands[0].Inc, j.Call.Operands[0].Stride
	}
	return j, v.err
}

func (j *Job) set(f routine.Param, v *values, d *dialect) {
	c := &j.Call
	switch {
	case f.Kind == routine.ScalarParam:
		j.setScalar(f, v)
	case f.Kind == routine.OperandParam:
	case f.Kind == routine.TypeParam:
		if f.Key == "compute_type" && !v.has(f.Key) && !v.has("precision") {
			j.defaulted = append(j.defaulted, f.Key)
		}
	case f.Kind == routine.IntParam && f.Int.Words != nil:
		f.Set(c, v.enum(f.Int))
	default:
		f.Set(c, v.integer(f.Key, j.defaultNumber(f, v, d)))
		if !v.has(f.Key) && f.Name != c.Routine.Log.Unlogged {
			j.defaulted = append(j.defaulted, f.Key)
		}
	}
}

func (j *Job) defaultNumber(f routine.Param, v *values, d *dialect) int {
	switch spec := &j.Call.Routine.Operands[f.Index]; {
	case f.Kind == routine.IntParam:
		return f.Int.Default
	case f.Kind == routine.IncParam && spec.Kind == routine.Matrix:
		rows, _ := spec.Shape(&j.Call.Ints)
		return max(defaultLD, rows)
	case f.Kind == routine.IncParam:
		return d.inc
	case v.has("stride_scale"):
		return int(min(math.Abs(float64(j.packedStride(f.Index))*v.real("stride_scale", 1)), tooMany))
	case spec.Access&routine.Write != 0:
		return max(defaultStride, j.packedStride(f.Index))
	default:
		return defaultStride
	}
}

// tooMany is more elements than any memory holds.
const tooMany = 1 << 56

func (j *Job) packedStride(i int) int {
	one := j.Call
	one.Form = routine.Plain
	dims, inc := one.Layout(i).Dims, math.Abs(float64(one.Operands[i].Inc))
	switch one.Routine.Operands[i].Kind {
	case routine.Vector:
		return int(min(float64(dims[0])*inc, tooMany))
	case routine.Matrix:
		_, cols := one.Routine.Operands[i].Shape(&one.Ints)
		return int(min(float64(max(cols, 0))*inc, tooMany))
	default:
		return dims[0]
	}
}

func (j *Job) setScalar(f routine.Param, v *values) {
	s := &j.Call.Scalars[f.Index]
	// A profile writes a complex number as (re,im).
	if re, im, isPair := strings.Cut(strings.Trim(v.Arguments[f.Key], "()"), ","); isPair && strings.HasPrefix(v.Arguments[f.Key], "(") {
		v.Arguments[f.Key], v.Arguments[f.Key+"i"] = strings.TrimSpace(re), strings.TrimSpace(im)
	}
	defaults := []float64{1, 0}
	// rocblas-bench's leave some routines nothing to compute.
	copy(defaults, j.Call.Routine.Trial.Scalars)
	re, im := v.real(f.Key, defaults[f.Index]), v.real(f.Key+"i", 0)
	s.Value = s.Type.Round(complex(re, im))
	for key, parts := range map[string][2]float64{f.Key: {re, real(s.Value)}, f.Key + "i": {im, imag(s.Value)}} {
		if math.IsInf(parts[1], 0) && !math.IsInf(parts[0], 0) || s.Type == dtype.I32 && parts[0] != parts[1] {
			v.refuse(key, "within the range of "+s.Type.Name())
		}
	}
	mode := v.choice(f.Key+"_mode", "host", calllog.ModeDevice, calllog.ModePerBatch, calllog.ModeNull)
	if mode != "host" && j.Call.Routine.Solver {
		v.refuse(f.Key+"_mode", "host, since "+f.Name+" is passed by value")
	}
	s.OnDevice, s.PerBatch, j.NullScalars[f.Index] = mode != "host", mode == calllog.ModePerBatch, mode == calllog.ModeNull
}

func (j *Job) setIndexType(v *values) {
	for i := range j.Call.Operands {
		if o := &j.Call.Operands[i]; j.Call.IsIndex(i) {
			if j.Call.Is64() {
				o.Type = dtype.I64
			}
			if o.Type = v.dataType("index_type", o.Type); o.Type != dtype.I32 && o.Type != dtype.I64 {
				v.refuse("index_type", "i32_r or i64_r")
			}
		}
	}
}

// identity is the same for jobs that would run alike.
func (j *Job) identity() string {
	c := &j.Call
	words := []string{c.Name(), fmt.Sprint(j.Settings, c.Operands[1].Type, c.Portable)}
	for _, f := range calllog.Fields(c, "") {
		words = append(words, calllog.Text(c, f))
	}
	for _, s := range c.Scalars {
		words = append(words, fmt.Sprint(s.OnDevice, s.PerBatch))
	}
	return strings.Join(words, " ")
}
