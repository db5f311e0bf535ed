package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
)

// Filter selects cases by function and type. An empty list selects all.
type Filter struct {
	functions []function
	types     []dtype.Type
}

// function is a name as rocblas-bench takes it, narrowed by its suffixes.
type function struct {
	name string
	// form is Plain where the name leaves the form open.
	form routine.Form
	ex   bool
}

// NewFilter reads names as rocblas-bench takes them, such as "dot" or "nrm2_batched_ex", and "f32", "f32_r" or "s".
func NewFilter(functions, types []string) (f Filter, err error) {
	for _, name := range nonBlank(functions) {
		parsed, err := parseFunction(name)
		if err != nil {
			return f, err
		}
		f.functions = append(f.functions, parsed)
	}
	for _, name := range nonBlank(types) {
		t, err := dtype.Parse(name)
		if err != nil {
			return f, err
		}
		f.types = append(f.types, t)
	}
	return f, f.checkMatches()
}

func nonBlank(names []string) []string {
	return strings.Fields(strings.ToLower(strings.Join(names, " ")))
}

func parseFunction(name string) (f function, err error) {
	name, f.ex = strings.CutSuffix(name, "_ex")
	for _, form := range []routine.Form{routine.StridedBatched, routine.Batched} {
		if base, found := strings.CutSuffix(name, form.Suffix()); found {
			name, f.form = base, form
			break
		}
	}
	hasEx := false
	for c := range harness.Families() {
		if c.Signature.Function == name && !c.Signature.Alias {
			name = c.Routine.Name
		}
		hasEx = hasEx || c.Routine.Name == name && c.IsEx()
	}
	if f.name, err = name, harness.CheckRoutineName(name); err == nil && f.ex && !hasEx {
		err = fmt.Errorf("%s has no _ex form", name)
	}
	return f, err
}

// checkMatches refuses a filter that leaves nothing to run.
func (f Filter) checkMatches() error {
	var available []string
	for family := range harness.Families() {
		if !f.hasFunction(family, true) {
			continue
		}
		if f.hasType(family) {
			return nil
		}
		if name := family.Type().String(); !slices.Contains(available, name) {
			available = append(available, name)
		}
	}
	return fmt.Errorf("no chosen routine takes %v: want one of %s", f.types, strings.Join(available, ", "))
}

func (f Filter) hasFunction(c harness.Case, anyForm bool) bool {
	return len(f.functions) == 0 || slices.ContainsFunc(f.functions, func(f function) bool {
		return f.name == c.Routine.Name && (c.IsEx() || !f.ex) && (anyForm || f.form == routine.Plain || f.form == c.Form)
	})
}

func (f Filter) hasType(c harness.Case) bool {
	return len(f.types) == 0 || slices.Contains(f.types, c.Type())
}

// Keeps reports whether the filter selects c.
func (f Filter) Keeps(c harness.Case) bool { return f.hasFunction(c, false) && f.hasType(c) }

// Plan returns the level's cases that the filter selects. Digests are of whole signatures, so they ignore the form.
func (f Filter) Plan(level Level) Plan {
	keep := func(cases []harness.Case, anyForm bool) []harness.Case {
		return slices.DeleteFunc(cases, func(c harness.Case) bool { return !f.hasFunction(c, anyForm) || !f.hasType(c) })
	}
	plan := Plan{Level: level, Digested: keep(level.digestCases(), true)}
	if level == Full {
		plan.Cases = keep(append(Edges(), Large()...), false)
	} else {
		plan.Cases = keep(otherEntries(), false)
	}
	return plan
}

// Usual is the plan of a check with no flags. Its digested cases have every kernel and type. Only the commonest types also go through
// the other forms and the device's own arithmetic, since compiling those variants for all would take lavapipe past a minute.
func Usual() Plan {
	plan, commonest := Filter{}.Plan(Quick), []dtype.Type{dtype.F32, dtype.F64, dtype.F16, dtype.I8}
	plan.Cases = slices.DeleteFunc(plan.Cases, func(c harness.Case) bool { return !slices.Contains(commonest, c.Type()) })
	return plan
}
