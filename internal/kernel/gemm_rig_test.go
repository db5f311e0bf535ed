package kernel

import (
	"fmt"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// gemmCase is a product with its data and its layout.
type gemmCase struct {
	Gemm
	a, b, c, alpha, beta *matrices
	storages             [4]storage
	inPlace, onDevice    bool
}

var gemmTypes = [][2]dtype.Type{
	{dtype.F32, dtype.F32}, {dtype.F16, dtype.F16}, {dtype.C128, dtype.C128}, {dtype.I8, dtype.I32},
	{dtype.F64, dtype.F64}, {dtype.C64, dtype.C64}, {dtype.BF16, dtype.F32}, {dtype.F16, dtype.F32}, {dtype.BF16, dtype.BF16},
}

func smallIntegers(random *rand.Rand, largest int) func() complex128 {
	return func() complex128 { return complex(float64(random.IntN(2*largest)-largest), 0) }
}

// newGemmCase has dense operands and random data, which for matrix units is small integers.
func (r rig) newGemmCase(random *rand.Rand, job Gemm) *gemmCase {
	inputs, others := randomValues(random, 0), randomValues(random, 0)
	if job.Input == dtype.I8 {
		inputs, others = smallIntegers(random, 128), smallIntegers(random, 1<<20)
	} else if r.UsesMatrixUnits(&job) {
		inputs = smallIntegers(random, 4)
	}
	each := [3]int{1, 1, job.Batch}
	return &gemmCase{
		Gemm: job, a: generated(job.Input, [3]int{job.M, job.K, job.Batch}, inputs), b: generated(job.Input, [3]int{job.K, job.N, job.Batch}, inputs),
		c:     generated(job.Output, [3]int{job.M, job.N, job.Batch}, others),
		alpha: generated(job.Input.Compute(), each, others), beta: generated(job.Input.Compute(), each, others),
	}
}

// vary draws everything that must not change the bits, and the scalars. layouts has a bit for each turned input.
func (c *gemmCase) vary(random *rand.Rand, layouts int, aligned bool) *gemmCase {
	coin := func() bool { return random.IntN(2) == 0 }
	table := coin()
	for i := range c.storages {
		gap := func() int { return 16 * random.IntN(2) }
		if !aligned {
			gap = func() int { return random.IntN(3) }
		}
		c.storages[i] = storage{turned: layouts>>i&1 == 1, table: table, offset: gap(), lineGap: gap(), batchGap: gap()}
	}
	c.ConjugateA, c.ConjugateB, c.inPlace, c.onDevice = coin(), coin(), coin(), coin()
	if c.onDevice && c.Input == dtype.F16 && coin() {
		c.alpha, c.beta = generated(dtype.F16, c.alpha.dims, randomValues(random, 0)), generated(dtype.F16, c.beta.dims, randomValues(random, 0))
	}
	// What stands beside a zero scalar is NaN.
	for b := range c.Batch {
		if !c.onDevice && b > 0 {
			c.alpha.values[b], c.beta.values[b] = c.alpha.values[0], c.beta.values[0]
		} else if kind := random.IntN(8); kind < 3 {
			c.beta.values[b] = 0
		} else if kind == 3 {
			c.alpha.values[b], c.beta.values[b] = 1, 1
		} else if kind == 4 && b > 0 {
			c.alpha.values[b], c.beta.values[b] = 0, c.beta.values[b]*complex(float64(b%2), 0)
		}
		if c.beta.values[b] == 0 && c.Output != dtype.I32 {
			*c.c.at(c.M-1, c.N-1, b) = cmplx.NaN()
		}
		if c.alpha.values[b] == 0 && c.K > 0 && c.Input != dtype.I8 {
			*c.a.at(0, 0, b) = cmplx.NaN()
		}
	}
	return c
}

func (r rig) productModel(t *testing.T, g *Gemm) Product {
	fuses, err := r.Fuses(g.Input)
	require.NoError(t, err)
	return Product{g.Input, g.Output, g.M, g.N, g.K, fuses && !g.Portable}
}

func (r rig) modelled(t *testing.T, c *gemmCase) *matrices {
	want, model := &matrices{c.Output, c.c.dims, slices.Clone(c.c.values)}, r.productModel(t, &c.Gemm)
	row, column := make([]complex128, c.K), make([]complex128, c.K)
	for at := range Boxes(want.dims, [3]int{1, 1, 1}, 1) {
		i, j, b := at[0], at[1], at[2]
		for l := range c.K {
			row[l], column[l] = conjugatedIf(c.ConjugateA, *c.a.at(i, l, b)), conjugatedIf(c.ConjugateB, *c.b.at(l, j, b))
		}
		*want.at(i, j, b) = model.Element(c.alpha.values[b], row, column, c.beta.values[b], *c.c.at(i, j, b))
	}
	return want
}

// requireProduct runs c, and compares all of D's memory.
func (r rig) requireProduct(t *testing.T, c *gemmCase, want *matrices) {
	t.Helper()
	job := c.Gemm
	if job.K > 0 {
		job.A, job.B = r.store(t, c.a, c.storages[opA]).Operand, r.store(t, c.b, c.storages[opB]).Operand
	}
	d := r.store(t, c.c, c.storages[opC])
	if c.onDevice || c.beta.values[0] != 0 {
		job.C = d.Operand
	}
	if !c.inPlace {
		d = r.store(t, generated(c.Output, c.c.dims, cmplx.NaN), c.storages[opD])
	}
	job.D, job.Scalars = d.Operand, [2]Scalar{{Value: c.alpha.values[0]}, {Value: c.beta.values[0]}}
	if c.onDevice {
		job.Scalars = [2]Scalar{r.scalars(t, c.alpha), r.scalars(t, c.beta)}
	}
	r.run(t, &job)
	r.requireHolds(t, d, want)
}

// checkVaried holds one shape to the model in some layouts, each in a subtest that frees its memory.
func (r rig) checkVaried(t *testing.T, job Gemm, aligned bool, layouts ...int) {
	for _, turned := range layouts {
		t.Run(fmt.Sprintf("%dx%dx%dx%d/%v/turned=%02b/aligned=%t", job.M, job.N, job.K, job.Batch, job.Tile, turned, aligned), func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(job.M<<20+job.N<<10+job.K), uint64(turned)))
			c := r.newGemmCase(random, job).vary(random, turned, aligned)
			r.requireProduct(t, c, r.modelled(t, c))
		})
	}
}

// eachProductType runs test side by side on jobs that have only their types and their class. A CPU takes a second to compile
// a pipeline, so it gets only the first few types of the fast class and of the portable one, and under -short only f32.
func eachProductType(t *testing.T, options Options, few [2]int, test func(t *testing.T, r rig, job Gemm)) {
	shared := newRig(t, 0, options)
	onCPU := shared.Kind == vk.CPU
	for class, most := range few {
		for i, types := range gemmTypes {
			if onCPU && (i >= most || testing.Short() && i > 0) {
				break
			}
			t.Run(fmt.Sprintf("%s-%s/portable=%t", types[0], types[1], class == 1), func(t *testing.T) {
				t.Parallel()
				// A CPU compiles on its device's one thread, and a GPU is slow to switch between devices.
				device := shared.device
				if onCPU {
					device = newRig(t, 0, options).device
				}
				l, err := New(device, options)
				require.NoError(t, err)
				shared.needs(t, types[0])
				test(t, rig{l}, Gemm{Input: types[0], Output: types[1], Batch: 1, Portable: class == 1})
			})
		}
	}
}

// isThorough reports whether every pipeline of a job's kind is tried.
func (r rig) isThorough(job Gemm) bool {
	return r.Kind != vk.CPU || !testing.Short() && job.Input == dtype.F32 && !job.Portable
}

func (g Gemm) sized(m, n, k, batch int) Gemm {
	g.M, g.N, g.K, g.Batch = m, n, k, batch
	return g
}

// denseGemm is a job for planning, at an address that is not memory.
func denseGemm(input, output dtype.Type, m, n, k, batch int) Gemm {
	dense := func(t dtype.Type, rows, columns int) Operand {
		return Operand{Base: 256, Steps: [3]int{t.Size(), rows * t.Size(), rows * columns * t.Size()}}
	}
	return Gemm{
		Input: input, Output: output, M: m, N: n, K: k, Batch: batch, Scalars: [2]Scalar{{Value: 1}},
		A: dense(input, m, k), B: dense(input, k, n), D: dense(output, m, n),
	}
}
