package kernel

import (
	"fmt"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// roundedProduct rounds each operation once. For f32, a sum or a product that passes through f64 is rounded right.
func roundedProduct(t dtype.Type, a, b complex128) complex128 {
	mul := func(x, y float64) float64 { return real(t.Round(complex(x*y, 0))) }
	return t.Round(complex(mul(real(a), real(b))-mul(imag(a), imag(b)), mul(real(a), imag(b))+mul(imag(a), real(b))))
}

func scaledSum(t dtype.Type, alpha, a, beta, b complex128) complex128 {
	switch left, right := roundedProduct(t, alpha, a), roundedProduct(t, beta, b); {
	case alpha == 0 && beta == 0:
		return 0
	case alpha == 0:
		return right
	case beta == 0:
		return left
	default:
		return t.Round(left + right)
	}
}

func conjugatedIf(on bool, x complex128) complex128 {
	if on {
		return cmplx.Conj(x)
	}
	return x
}

// checkGeam draws the layouts and the scalars. With an even seed the operands are dense, and with a third of them subnormal.
func (r rig) checkGeam(t *testing.T, element dtype.Type, dims [3]int, seed int) {
	random := rand.New(rand.NewPCG(uint64(seed), uint64(dims[0])))
	coin := func() bool { return random.IntN(2) == 0 }
	table, gap, exponent := coin(), seed%2, 0
	if seed%3 == 0 {
		exponent = map[dtype.Type]int{dtype.F32: -128, dtype.F64: -1024}[element.Real()]
	}
	job := Geam{Type: element, Dims: dims, ConjugateA: coin(), ConjugateB: coin()}
	var inputs, scalars [2]*matrices
	want := generated(element, dims, cmplx.NaN)
	c := r.store(t, want, storage{table: table, offset: gap, lineGap: gap})
	for i, operand := range []*Operand{&job.A, &job.B} {
		inputs[i] = generated(element, dims, randomValues(random, exponent))
		scalars[i] = generated(element, [3]int{1, 1, dims[2]}, randomValues(random, 0))
		switch random.IntN(4) {
		case 0:
			clear(scalars[i].values)
			continue
		case 1:
			scalars[i].values[0], inputs[i].values[0] = 0, cmplx.NaN()
			job.Scalars[i] = r.scalars(t, scalars[i])
		default:
			job.Scalars[i].Value = scalars[i].values[0]
			scalars[i] = generated(element, scalars[i].dims, func() complex128 { return job.Scalars[i].Value })
		}
		layout := storage{turned: coin(), table: table, lineGap: 3 * gap, batchGap: gap}
		input := r.store(t, inputs[i], layout)
		if *operand = input.Operand; !layout.turned && coin() {
			c = input
		}
	}
	for at := range Boxes(dims, [3]int{1, 1, 1}, 1) {
		a, b := conjugatedIf(job.ConjugateA, *inputs[0].at(at[0], at[1], at[2])), conjugatedIf(job.ConjugateB, *inputs[1].at(at[0], at[1], at[2]))
		*want.at(at[0], at[1], at[2]) = scaledSum(element, scalars[0].values[at[2]], a, scalars[1].values[at[2]], b)
	}
	job.C = c.Operand
	r.run(t, &job)
	r.requireHolds(t, c, want)
}

func TestGeamHasTheBitsOfItsFormula(t *testing.T) {
	t.Parallel()
	for _, guard := range []bool{false, true} {
		// The guarded launcher also cuts a job into many dispatches.
		r := newRig(t, 100_000*oneIf(guard), Options{ForceGuard: guard})
		types := []dtype.Type{dtype.F32, dtype.C128, dtype.F64, dtype.C64}
		if testing.Short() {
			types = types[oneIf(!guard):][:1]
		} else if guard && r.Kind == vk.CPU {
			types = types[:2]
		}
		for _, element := range types {
			t.Run(fmt.Sprintf("%s/guard=%t", element, guard), func(t *testing.T) {
				r.needs(t, element)
				for _, dims := range [][3]int{{1, 1, 1}, {4, 3, 5}, {1, 300, 2}, {300, 1, 2}, {64, 64, 1}, {15, 47, 3}, {95, 31, 2}, {127, 123, 2}} {
					for seed := range 24 {
						t.Run(fmt.Sprint(dims, seed), func(t *testing.T) { r.checkGeam(t, element, dims, seed) })
					}
				}
				r.assertAllBuilt(t, element.String(), geam.Kernel, tiledGeam)
			})
		}
	}
}

func (r rig) assertAllBuilt(t *testing.T, typeName string, kernels ...*Kernel) {
	t.Helper()
	built := r.Built()
	for _, v := range r.Variants() {
		if v.Type == typeName && slices.Contains(kernels, v.Kernel) {
			assert.True(t, slices.Contains(built, v), "%s never ran", v)
		}
	}
}
