package harness

import (
	"reflect"
	"slices"

	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/reference"
)

// judgeRotg is the oracle of the one routine whose outputs are not simply its reference's: b follows from the c and s that were found.
func judgeRotg(j *judge, found []reflect.Value) {
	r, c, s := found[0].Interface().(reference.WideComplex), found[1].Interface().(reference.Wide), found[2].Interface().(reference.WideComplex)
	t := j.Type()
	b := j.before[1][:t.Size()]
	for i, want := range map[int]reference.WideComplex{0: r, 2: {Re: c}, 3: s} {
		if t.IsComplex() {
			j.near(i, 0, j.after[i], want, j.epsilons(i, want.Abs(), ulpBound))
		} else {
			j.withinUlps(i, want.Re)
		}
	}
	if get := func(memory []byte) float64 { return real(t.Get(memory)) }; !t.IsComplex() {
		// Rounding a float64 quotient gives the float32 one.
		j.equal(1, reference.RotgZ(get(j.before[0]), get(b), get(j.after[2]), get(j.after[3])))
		return
	}
	j.compare(1, slices.Clone(b))
}

func init() { ownOracles[routine.Rotg] = judgeRotg }
