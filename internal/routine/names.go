package routine

import (
	"math"
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/dtype"
)

// Is64 reports whether the call needs rocBLAS's _64 entry point.
func (c *Call) Is64() bool {
	wide := func(n int) bool { return n < math.MinInt32 || n > math.MaxInt32 }
	return c.API64 || slices.ContainsFunc(c.Routine.Ints, func(p *Int) bool { return p.IsSize() && wide(*p.In(&c.Ints)) }) ||
		slices.ContainsFunc(c.Operands[:len(c.Routine.Operands)], func(o Operand) bool { return wide(o.Inc) || o.Type == dtype.I64 })
}

// Function is the name without precision: "nrm2_batched_ex".
func (c *Call) Function() string { return c.Routine.Name + c.suffix() }

// BenchFunction is what rocblas-bench takes after -f.
func (c *Call) BenchFunction() string {
	if s := c.Signature(); s != nil && s.Function != "" {
		return s.Function + c.suffix()
	}
	return c.Function()
}

func (c *Call) suffix() string {
	if c.Ex {
		return c.Form.Suffix() + "_ex"
	}
	return c.Form.Suffix()
}

// Name is the C entry point, such as "rocblas_scnrm2_batched_64".
func (c *Call) Name() string {
	prefix, name := "rocblas_", c.Routine.Name
	s := c.Signature()
	if c.Routine.Extension || s != nil && !c.Ex && (s.Extension || !slices.Contains(s.Forms(), c.Form)) {
		prefix = "vkblas_"
	} else if c.Routine.Solver {
		prefix = "rocsolver_"
	}
	if s != nil && !c.Ex {
		name = s.Name
	}
	name = prefix + name + c.suffix()
	if c.Is64() {
		name += "_64"
	}
	return name
}

// TypeParams lists the options that give the call's types to rocblas-bench. The first is a_type.
func (c *Call) TypeParams() []Param {
	r := c.Routine
	if c.Ex {
		return slices.DeleteFunc(c.Params(), func(p Param) bool { return p.Kind != TypeParam })
	}
	params := []Param{r.typeOf(r.Operands[0].Name, "a_type")}
	if s := c.Signature(); s != nil {
		for pair := range strings.FieldsSeq(s.Logged) {
			key, name, _ := strings.Cut(pair, "=")
			params = append(params, r.typeOf(name, key))
		}
	}
	return params
}
