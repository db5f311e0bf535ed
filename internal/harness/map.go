package harness

import (
	"reflect"

	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/reference"
)

// judgeMap holds each element to a bound in ulp. Most are the reference's, rounded, which takes little time to see.
func judgeMap(j *judge, returned []reflect.Value) {
	last := len(j.Routine.Operands) - 1
	t, got := j.Operands[last].Type, gather(&j.Call, last, j.after[last])
	for element, want := range returned[0].Interface().([]reference.Precise) {
		if stored := got[element*t.Size():]; t.Get(stored) != t.Round(complex(want.High, 0)) {
			j.near(last, element, stored, reference.WideComplex{Re: want.Wide()}, j.ulps(last, want.Wide()))
		}
	}
}

func init() { ownOracles[routine.Map] = judgeMap }
