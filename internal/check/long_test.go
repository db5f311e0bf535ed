package check

import (
	"testing"

	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
)

// Lavapipe silently ends an invocation's loops after 65,535 iterations. With constant data, a term that is dropped shows.
func TestEachSizeAloneMayBeLong(t *testing.T) {
	const long, mostBytes = 70_001, 8 << 20
	var cases []harness.Case
	for family := range harness.Families() {
		r := family.Routine
		if !r.Product || repeats(family.Signature) || !inSample(family) || family.Type().IsComplex() {
			continue
		}
		for _, size := range []*routine.Int{routine.M, routine.N, routine.K} {
			if !r.Has(size) {
				continue
			}
			turned := family.Orientations()
			for i, c := range []harness.Case{turned[0], turned[len(turned)-1]} {
				c.M, c.N, c.K, c.KL, c.KU = 2, 2, 1, 1, 1
				*size.In(&c.Ints) = long
				if c = harness.NewCase(c.Signature, routine.Plain, c.Ints); !r.Solver {
					c.Data = harness.Constant
				}
				if r == routine.GeamEx {
					c.Semiring = i
				}
				if c.Bytes() <= mostBytes {
					cases = append(cases, c)
				}
			}
		}
	}
	requirePassed(t, runPlan(t, shared(t), Plan{Cases: cases}))
}
