package bench

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/dtype"
)

// Job is a call to measure.
type Job struct {
	// Call has no memory yet.
	Call core.Call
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
	defaultSize   = 128
	defaultStride = defaultSize * defaultSize
)

// NewJob reads a command line's call.
func NewJob(a Arguments) (*Job, error) {
	j, err := commandLine.job(a)
	if err == nil && min(j.Call.M, j.Call.N) < 0 {
		return nil, errors.New("-m and -n cannot be negative")
	}
	return j, err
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
		SameOperands:      (call.Routine == core.Dot || call.Routine == core.Dotc) && v.isOn("algo"),
		AtomicsNotAllowed: v.isOn("atomics_not_allowed") || v.choice("atomics_mode", "atomics_allowed", "atomics_not_allowed") != "atomics_allowed",
		Iters:             v.atLeast(1, "iters", 10), ColdIters: v.atLeast(0, "cold_iters", 2),
		NormCheck: v.isOn("norm_check"), UnitCheck: v.isOn("unit_check"),
		Initialization: v.choice("initialization", d.initializations...),
		Workspace:      v.atLeast(0, "user_allocated_workspace", 0),
		LogFunction:    v.isOn("log_function_name"), LogType: v.isOn("log_datatype"),
	}}
	// Sizes come before increments in every routine, and those before their strides.
	for _, f := range call.Fields() {
		j.set(f, v, d)
	}
	j.setIndexType(v)
	if y := &j.Call.Operands[1]; j.SameOperands {
		y.Inc, y.Stride = j.Call.Operands[0].Inc, j.Call.Operands[0].Stride
	}
	return j, v.err
}

func (j *Job) set(f core.Field, v *values, d *dialect) {
	c := &j.Call
	switch f.Kind {
	case core.SideParam:
		c.Side = core.Side(v.enum(f.Key, int(core.Left), "L", "R", "B"))
	case core.TransParam:
		c.Trans = core.Operation(v.enum(f.Key, int(core.NoTrans), "N", "T", "C"))
	case core.ScalarParam:
		j.setScalar(f, v)
	case core.ExecParam:
		if !v.has(f.Key) && !v.has("precision") {
			j.defaulted = append(j.defaulted, f.Key)
		}
	case core.OperandParam, core.TypeParam, core.ScalarTypeParam:
	default:
		*c.Number(f) = v.integer(f.Key, j.defaultNumber(f, v, d))
		// rocBLAS does not log the stride of rotm's param.
		if !v.has(f.Key) && f.Name != "stride_param" {
			j.defaulted = append(j.defaulted, f.Key)
		}
	}
}

func (j *Job) defaultNumber(f core.Field, v *values, d *dialect) int {
	switch spec := &j.Call.Routine.Operands[f.Index]; {
	case f.Kind == core.BatchParam:
		return 1
	case f.Kind == core.IncParam && spec.Kind == core.Matrix:
		return max(defaultSize, j.Call.M)
	case f.Kind == core.IncParam:
		return d.inc
	case f.Kind != core.StrideParam:
		return defaultSize
	case v.has("stride_scale"):
		return int(min(math.Abs(float64(j.packedStride(f.Index))*v.real("stride_scale", 1)), tooMany))
	case spec.Access&core.Write != 0:
		return max(defaultStride, j.packedStride(f.Index))
	default:
		return defaultStride
	}
}

// tooMany is more elements than any memory holds.
const tooMany = 1 << 56

func (j *Job) packedStride(i int) int {
	one := j.Call
	one.Form = core.Plain
	dims, inc := one.Layout(i).Dims, math.Abs(float64(one.Operands[i].Inc))
	switch one.Routine.Operands[i].Kind {
	case core.Vector:
		return int(min(float64(dims[0])*inc, tooMany))
	case core.Matrix:
		return int(min(float64(dims[1])*inc, tooMany))
	default:
		return dims[0]
	}
}

// defaultScalars departs from rocblas-bench's 1 and 0 where those would leave nothing to compute.
func defaultScalars(r *core.Routine) [2]float64 {
	switch r {
	case core.Scal:
		return [2]float64{-1}
	case core.Rot:
		return [2]float64{0.6, 0.8}
	default:
		return [2]float64{1, 0}
	}
}

func (j *Job) setScalar(f core.Field, v *values) {
	s := &j.Call.Scalars[f.Index]
	// A profile writes a complex number as (re,im).
	if re, im, isPair := strings.Cut(strings.Trim(v.Arguments[f.Key], "()"), ","); isPair && strings.HasPrefix(v.Arguments[f.Key], "(") {
		v.Arguments[f.Key], v.Arguments[f.Key+"i"] = strings.TrimSpace(re), strings.TrimSpace(im)
	}
	re, im := v.real(f.Key, defaultScalars(j.Call.Routine)[f.Index]), v.real(f.Key+"i", 0)
	s.Value = s.Type.Round(complex(re, im))
	for key, parts := range map[string][2]float64{f.Key: {re, real(s.Value)}, f.Key + "i": {im, imag(s.Value)}} {
		if math.IsInf(parts[1], 0) && !math.IsInf(parts[0], 0) {
			v.refuse(key, "within the range of "+s.Type.Name())
		}
	}
	mode := v.choice(f.Key+"_mode", "host", core.ModeDevice, core.ModePerBatch, core.ModeNull)
	s.OnDevice, s.PerBatch, j.NullScalars[f.Index] = mode != "host", mode == core.ModePerBatch, mode == core.ModeNull
}

func (j *Job) setIndexType(v *values) {
	for i := range j.Call.Operands {
		if o := &j.Call.Operands[i]; o.Type == dtype.I32 {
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
	words := []string{c.Name(), fmt.Sprint(j.Settings, c.Operands[1].Type)}
	for _, f := range c.Fields() {
		words = append(words, c.Text(f))
	}
	for _, s := range c.Scalars {
		words = append(words, fmt.Sprint(s.OnDevice, s.PerBatch))
	}
	return strings.Join(words, " ")
}
