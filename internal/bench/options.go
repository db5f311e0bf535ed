// Package bench is rocblas-bench: it reads calls from a command line, a bench
// log or YAML, times them, and prints rocblas-bench's CSV.
package bench

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/pflag"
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

var options = slices.Concat([]option{
	{key: "function", short: "f", usage: "the routine's `name` without a precision, such as nrm2_batched_ex"},
	{key: "precision", short: "r", usage: "the element `type`: " + typeNames + " (default f32_r)"},
	{key: "M", flag: "sizem", short: "m", usage: "`rows` (default 128)"},
	{key: "N", flag: "sizen", short: "n", usage: "a vector's `length`, or columns (default 128)"},
	{key: "batch_count", usage: "the `count` of batches (default 1)"},
	{key: "side", usage: "the `letter` L or R (default L)"},
	{key: "transA", flag: "transposeA", usage: "the `letter` N, T or C (default N)"},
	{key: "alpha", usage: "alpha's `value`, or rot's c (default 1; scal -1, rot 0.6)"},
	{key: "beta", usage: "beta's `value`, or rot's s (default 0; rot 0.8)"},
	{key: "api", usage: "`1` for the _64 entry point"},
	{key: "index_type", usage: "the `type` of an index result: i32_r or i64_r (default by --api)"},
	{key: "algo", usage: "`1` to pass x as both operands of dot"},
	{key: "atomics_not_allowed", isSwitch: true, usage: "set that atomics mode, which changes only logs"},
	{key: "iters", short: "i", role: ofRun, usage: "the `count` of timed calls (default 10)"},
	{key: "cold_iters", short: "j", role: ofRun, usage: "the `count` of calls before them (default 2)"},
	{key: "norm_check", flag: "verify", short: "v", role: ofRun, usage: "`1` to check the results and print their error"},
	{key: "unit_check", flag: "test", short: "t", role: ofRun, usage: "`1` to check the results"},
	{key: "initialization", role: ofRun, usage: "the `data`: hpl, rand_int or trig_float (default hpl)"},
	{key: "user_allocated_workspace", flag: "workspace", role: ofRun, usage: "a fixed workspace of that many `bytes`"},
	{key: "log_function_name", role: ofRun, isSwitch: true, usage: "add a column for the function"},
	{key: "log_datatype", role: ofRun, isSwitch: true, usage: "add columns for the types"},
	{key: "K", flag: "sizek", short: "k", role: unused},
},
	each(option{usage: "one argument's `type` (default: that of -r)"}, "a_type b_type c_type d_type compute_type"),
	each(option{usage: "a leading `dimension` (default 128, or m if that is more)"}, "lda ldc"),
	each(option{usage: "an `increment` (default 1)"}, "incx incy incz"),
	each(option{usage: "a `stride` (default 16384, or packed if outputs would overlap)"}, "stride_a stride_b stride_c stride_d stride_x stride_y stride_z"),
	each(option{usage: "the imaginary `part` (default 0)"}, "alphai betai"),
	each(option{usage: "the scalar's `place`: host, device, per_batch or null (default host)"}, "alpha_mode beta_mode"),
	each(option{role: unused}, "kl ku ldb ldd incb transposeB uplo diag flags solution_index any_stride arithmetic_check math_mode"),
	each(option{role: unused, isSwitch: true}, "fortran outofplace c_noalias_d"),
)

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
