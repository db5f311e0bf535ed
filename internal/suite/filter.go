package suite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/dtype"
)

// Filter selects cases by function and type. An empty list selects all.
type Filter struct {
	functions []function
	types     []dtype.Type
}

// function is a routine, narrowed by the suffixes of its name.
type function struct {
	routine *core.Routine
	// form is Plain where the name leaves the form open.
	form core.Form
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
	for _, form := range []core.Form{core.StridedBatched, core.Batched} {
		if base, found := strings.CutSuffix(name, form.Suffix()); found {
			name, f.form = base, form
			break
		}
	}
	if name == "geru" {
		name = core.Ger.Name
	}
	if f.routine, err = routineNamed(name); err == nil && f.ex && len(f.routine.Ex) == 0 {
		err = fmt.Errorf("%s has no _ex form", name)
	}
	return f, err
}

// checkMatches refuses a filter that leaves nothing to run.
func (f Filter) checkMatches() error {
	var available []string
	for family := range everySignature() {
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

func (f Filter) hasFunction(c Case, anyForm bool) bool {
	return len(f.functions) == 0 || slices.ContainsFunc(f.functions, func(f function) bool {
		return f.routine == c.Routine && (c.isEx() || !f.ex) && (anyForm || f.form == core.Plain || f.form == c.Form)
	})
}

func (f Filter) hasType(c Case) bool { return len(f.types) == 0 || slices.Contains(f.types, c.Type()) }

// Plan returns those of the cases that the filter selects, with the digests of their signatures.
func (f Filter) Plan(cases []Case) Plan {
	keep := func(cases []Case, anyForm bool) []Case {
		return slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return !f.hasFunction(c, anyForm) || !f.hasType(c) })
	}
	return Plan{Cases: keep(cases, false), Digested: keep(digestCases(), true)}
}
