// Package bench is rocblas-bench: it reads calls from a command line, a bench
// log or YAML, times them, and prints rocblas-bench's CSV.
package bench

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/vkblas/vkblas/internal/routine"
)

// Arguments holds the options that were given, by their keys in YAML.
type Arguments map[string]string

type role int

const (
	// ofCall options say which call to make, and ofRun ones how to measure it.
	ofCall role = iota
	ofRun
	// unused options are rocblas-bench's, for routines or hardware that we lack.
	unused
)

type option struct {
	key, flag, short string
	role             role
	isSwitch         bool
	usage            string
}

const typeNames = "h, s, d, c, z or a name such as bf16_r"

var options = withUnused(slices.Concat([]option{
	{key: "function", short: "f", usage: "the routine's `name` without a precision, such as nrm2_batched_ex"},
	{key: "precision", short: "r", usage: "the element `type`: " + typeNames + " (default f32_r)"},
}, parameterOptions(), []option{
	{key: "alpha", usage: "alpha's `value`, or rot's c (default 1; scal -1, rot 0.6)"},
	{key: "beta", usage: "beta's `value`, or rot's s (default 0; rot 0.8)"},
	{key: "api", usage: "`1` for the _64 entry point"},
	{key: "index_type", usage: "the `type` of an index result: i32_r or i64_r (default by --api)"},
	{key: "algo", usage: "`1` to pass x as both operands of dot; or gemm_ex's algo"},
	{key: "portable", usage: "`1` for the bits that every device gives"},
	{key: "atomics_not_allowed", isSwitch: true, usage: "set that atomics mode, which changes only logs"},
	{key: "iters", short: "i", role: ofRun, usage: "the `count` of timed calls (default 10)"},
	{key: "cold_iters", short: "j", role: ofRun, usage: "the `count` of calls before them (default 2)"},
	{key: "norm_check", flag: "verify", short: "v", role: ofRun, usage: "`1` to check the results and print their error"},
	{key: "unit_check", flag: "test", short: "t", role: ofRun, usage: "`1` to check the results"},
	{key: "initialization", role: ofRun, usage: "the `data`: hpl, rand_int or trig_float (default hpl)"},
	{key: "user_allocated_workspace", flag: "workspace", role: ofRun, usage: "a fixed workspace of that many `bytes`"},
	{key: "log_function_name", role: ofRun, isSwitch: true, usage: "add a column for the function"},
	{key: "log_datatype", role: ofRun, isSwitch: true, usage: "add columns for the types"},
},
	each(option{usage: "one argument's `type` (default: that of -r)"}, strings.Join(routine.TypeKeys, " ")),
	each(option{usage: "that `number` of gemm_ex (default 0)"}, "solution_index flags"),
	each(option{usage: "`0` for the minimum of sums, 1 for the sum of minima"}, "geam_ex_op"),
	each(option{usage: "the imaginary `part` (default 0)"}, "alphai betai"),
	each(option{usage: "the scalar's `place`: host, device, per_batch or null (default host)"}, "alpha_mode beta_mode"),
))

// parameterOptions has one for each integer that a routine takes.
func parameterOptions() (list []option) {
	for _, r := range routine.All {
		for _, p := range r.Params(routine.StridedBatched, false) {
			o := option{key: p.Key}
			switch {
			case p.IsPointer() || hasKey(list, p.Key):
				continue
			case p.Kind == routine.IntParam:
				o.flag, o.short, o.usage = p.Int.Flag, p.Int.Short, p.Int.Usage+" (default "+p.Int.Text(p.Int.Default)+")"
			case p.Kind == routine.StrideParam:
				o.usage = "a `stride` (default 16384, or packed if outputs would overlap)"
			case r.Operands[p.Index].Kind == routine.Matrix:
				o.usage = "a leading `dimension` (default 128, or the rows if they are more)"
			default:
				o.usage = "an `increment` (default 1)"
			}
			list = append(list, o)
		}
	}
	slices.SortStableFunc(list, func(a, b option) int { return cmp.Compare(a.usage, b.usage) })
	return list
}

func hasKey(list []option, key string) bool {
	return slices.ContainsFunc(list, func(o option) bool { return o.key == key })
}

// withUnused adds the options of rocblas-bench's that no routine takes.
func withUnused(list []option) []option {
	theirs := slices.Concat(
		each(option{}, "incb any_stride arithmetic_check math_mode"),
		each(option{isSwitch: true}, "fortran outofplace c_noalias_d"),
	)
	for _, o := range theirs {
		if o.role = unused; !hasKey(list, o.key) {
			list = append(list, o)
		}
	}
	return list
}

func each(template option, keys string) (list []option) {
	for template.key = range strings.FieldsSeq(keys) {
		list = append(list, template)
	}
	return list
}

func (o *option) long() string { return cmp.Or(o.flag, o.key) }

// spelling is the flag as people usually write it.
func (o *option) spelling() string {
	if o.short != "" {
		return "-" + o.short
	}
	return "--" + o.long()
}

// spellings finds an option by its key or by a flag, without dashes and in lower case.
var spellings = func() map[string]*option {
	all := map[string]*option{}
	for i := range options {
		o := &options[i]
		all[strings.ToLower(o.key)], all[strings.ToLower(o.long())], all[cmp.Or(o.short, o.key)] = o, o, o
	}
	// rocBLAS logs axpy's batch count so.
	all["batch"] = all["batch_count"]
	return all
}()

// lookUp returns nil for a name that is no option's.
func lookUp(name string) *option { return spellings[strings.ToLower(strings.TrimLeft(name, "-"))] }

// AddFlags defines rocblas-bench's flags.
func AddFlags(flags *pflag.FlagSet) {
	for _, o := range options {
		if o.isSwitch {
			flags.Bool(o.long(), false, o.usage)
		} else {
			flags.StringP(o.long(), o.short, "", o.usage)
		}
		flags.Lookup(o.long()).Hidden = o.role == unused
	}
	flags.String("batch", "", "")
	flags.Lookup("batch").Hidden = true
}

// FromFlags returns the flags that were given.
func FromFlags(flags *pflag.FlagSet) Arguments {
	given := Arguments{}
	flags.Visit(func(f *pflag.Flag) {
		if o := lookUp(f.Name); o != nil {
			given[o.key] = f.Value.String()
		}
	})
	return given
}
