package kernel

import (
	"bytes"
	"fmt"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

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
	{dtype.F64, dtype.F64}, {dtype.C64, dtype.C64}, {dtype.BF16, dtype.BF16}, {dtype.F16, dtype.F32}, {dtype.BF16, dtype.F32},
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

// model returns the function that gives an element of c's result.
func (r rig) model(t *testing.T, c *gemmCase) func(i, j, batch int) complex128 {
	fuses, err := r.Fuses(c.Input)
	require.NoError(t, err)
	model := Product{c.Input, c.Output, c.M, c.N, c.K, fuses && !c.Portable}
	row, column := make([]complex128, c.K), make([]complex128, c.K)
	return func(i, j, b int) complex128 {
		for l := range c.K {
			row[l], column[l] = conjugatedIf(c.ConjugateA, *c.a.at(i, l, b)), conjugatedIf(c.ConjugateB, *c.b.at(l, j, b))
		}
		return model.Element(c.alpha.values[b], row, column, c.beta.values[b], *c.c.at(i, j, b))
	}
}

func (r rig) modelled(t *testing.T, c *gemmCase) *matrices {
	want, element := &matrices{c.Output, c.c.dims, slices.Clone(c.c.values)}, r.model(t, c)
	for at := range Boxes(want.dims, [3]int{1, 1, 1}, 1) {
		*want.at(at[0], at[1], at[2]) = element(at[0], at[1], at[2])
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

// eachProductType runs test with a job that has only its types and its class. -short keeps one type of each kind.
func (r rig) eachProductType(t *testing.T, test func(t *testing.T, job Gemm)) {
	for i, types := range gemmTypes {
		for _, portable := range []bool{false, true} {
			if testing.Short() && (i >= 4 || portable && i > 0) {
				continue
			}
			t.Run(fmt.Sprintf("%s-%s/portable=%t", types[0], types[1], portable), func(t *testing.T) {
				r.needs(t, types[0])
				test(t, Gemm{Input: types[0], Output: types[1], Batch: 1, Portable: portable})
			})
		}
	}
}

func (g Gemm) sized(m, n, k, batch int) Gemm {
	g.M, g.N, g.K, g.Batch = m, n, k, batch
	return g
}

func TestEveryGemmPipelineFollowsTheModel(t *testing.T) {
	r := newRig(t, 0, Options{})
	r.eachProductType(t, func(t *testing.T, job Gemm) {
		for n := 1; n <= 33; n++ {
			r.checkVaried(t, job.sized(n, n, n, 3+300/(n*n)), n%2 == 0, 0, 1+n%3)
		}
		for _, size := range [][3]int{{1, 128, 3}, {128, 1, 3}, {2, 3, 128}, {5, 7, 0}, {40, 1, 129}, {1, 40, 129}, {200, 3, 1}, {1, 1, 300}} {
			r.checkVaried(t, job.sized(size[0], size[1], size[2], 7), false, 0, 1, 2, 3)
		}
		// Chunks, and then two levels of folds.
		r.checkVaried(t, job.sized(20, 12, 1008, 3), true, 0, 3)
		r.checkVaried(t, job.sized(3, 2, 20_001, 2), false, 1, 2)

		tiles := r.Tiles(new(job.sized(100, 100, 100, 1)))
		if testing.Short() {
			tiles = tiles[:2]
		}
		for _, job.Tile = range tiles {
			m, n, k := job.Tile.M, job.Tile.N, job.Tile.K
			r.checkVaried(t, job.sized(m+1, 2*n-1, max(2*k, 32)+1, 1), false, 0, 3)
			r.checkVaried(t, job.sized(m-1, n+1, max(k, 64)-1, 2), false, 1, 2)
			r.checkVaried(t, job.sized(m+16, n+16, 48+k, 1), true, 0, 1, 2, 3)
		}
		r.checkFarLines(t, job)
		if !testing.Short() && (job.Input != dtype.I8 || !job.Portable) {
			r.assertAllBuilt(t, job.Input.String(), r.kernelsOf(job)...)
		}
	})
}

// kernelsOf lists the kernels that all large jobs of a type and a class go through.
func (r rig) kernelsOf(job Gemm) []*Kernel {
	kernels := []*Kernel{foldKernel, tiledKernels.of(job.Portable), smallKernels.of(job.Portable)}
	if r.UsesMatrixUnits(new(job.sized(100, 100, 100, 1))) {
		kernels[1] = matrixKernel
	}
	return kernels
}

// checkFarLines takes the pipeline for lines that lie far apart, which no device has the memory to ask for.
func (r rig) checkFarLines(t *testing.T, job Gemm) {
	defer func(old int) { r.panelBytes = old }(r.panelBytes)
	r.panelBytes, job.Tile = 0, Tile{}
	r.checkVaried(t, job.sized(35, 33, 131, 2), false, 0, 1, 2, 3)
}

func TestPipelinesForOneShapeFollowTheModel(t *testing.T) {
	r := newRig(t, 0, Options{})
	r.ownPipelineBytes = 0
	r.eachProductType(t, func(t *testing.T, job Gemm) {
		sizes := [][3]int{{3, 3, 3}, {16, 16, 16}, {17, 9, 21}, {2, 31, 5}}
		if testing.Short() || job.Portable {
			sizes = sizes[1:3]
		}
		for i, size := range sizes {
			r.checkVaried(t, job.sized(size[0], size[1], size[2], 5+3000/(size[0]*size[1])), size[0] == 16, i*oneIf(size[0] != 16))
		}
	})
	assert.NotEmpty(t, r.ownPipelines)
}

func TestOnlySoManyShapesGetAPipeline(t *testing.T) {
	r := newRig(t, 0, Options{})
	variants := func(batch int) map[Variant]bool {
		seen := map[Variant]bool{}
		for at := range Boxes([3]int{10, 10, 10}, [3]int{1, 1, 1}, 1) {
			job := denseGemm(dtype.F32, dtype.F32, 2+at[0], 2+at[1], 2+at[2], batch)
			plan, fits := r.planSmall(new(job.product()))
			require.True(t, fits)
			seen[plan.variant] = true
		}
		return seen
	}
	const forAnyShape = 3
	assert.LessOrEqual(t, len(variants(1000)), forAnyShape)
	assert.InDelta(t, mostOwnPipelines, len(variants(1<<20)), forAnyShape)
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

func TestPortableProductsKeepSubnormals(t *testing.T) {
	for _, guard := range []bool{false, true} {
		r := newRig(t, 0, Options{ForceGuard: guard})
		r.eachProductType(t, func(t *testing.T, job Gemm) {
			if !job.Portable || job.Input == dtype.I8 {
				t.Skip("only the portable class promises it")
			}
			exponent := map[dtype.Type]int{dtype.F16: -12, dtype.BF16: -66, dtype.F32: -68, dtype.F64: -516}[job.Input.Real()]
			for _, k := range []int{5, 600} {
				random := rand.New(rand.NewPCG(uint64(k), 1))
				c := r.newGemmCase(random, job.sized(9, 6, k, 2))
				c.a, c.b = generated(job.Input, c.a.dims, randomValues(random, exponent)), generated(job.Input, c.b.dims, randomValues(random, exponent))
				c.c, c.onDevice = generated(job.Output, c.c.dims, randomValues(random, 2*exponent)), true
				r.requireProduct(t, c, r.modelled(t, c))
			}
		})
	}
}

func TestPiecesOfAProductFollowTheModel(t *testing.T) {
	f32 := Gemm{Input: dtype.F32, Output: dtype.F32}
	t.Run("of a short submission", func(t *testing.T) {
		r := newRig(t, 100_000, Options{})
		for _, job := range []Gemm{f32.sized(4, 4, 4, 3000), f32.sized(50, 50, 50, 9), f32.sized(150, 140, 60, 2), f32.sized(40, 9, 3000, 3), f32.sized(2, 2, 40_000, 3)} {
			r.checkVaried(t, job, false, 0, 1, 2, 3)
		}
	})
	t.Run("of a grid", func(t *testing.T) {
		r := newRig(t, 1<<40, Options{})
		const past = vk.MaxGroups + 2
		thin := singleTiles.others[1]
		for tile, job := range map[Tile]Gemm{thin: f32.sized(thin.M*past, 1, 1, 1), thin.turned(): f32.sized(2, thin.M*past, 1, 1), singleTiles.others[0]: f32.sized(1, 1, 1, past)} {
			job.Tile = tile
			r.checkVaried(t, job, false, 0)
		}
	})
}

// The model is too slow for every element of a product that is large enough to take several passes.
func TestPassesFollowTheModel(t *testing.T) {
	if testing.Short() {
		t.Skip("the products are large")
	}
	r := newRig(t, 0, Options{})
	jobs := []Gemm{
		{Input: dtype.F32, Output: dtype.F32, M: 730, N: 720, K: 4101}, {Input: dtype.C64, Output: dtype.C64, M: 730, N: 720, K: 2050},
		{Input: dtype.BF16, Output: dtype.BF16, M: 730, N: 720, K: 8200}, {Input: dtype.I8, Output: dtype.I32, M: 730, N: 720, K: 2050},
	}
	if r.Kind != vk.CPU {
		jobs = append(jobs, Gemm{Input: dtype.F16, Output: dtype.F16, M: 4100, N: 4104, K: 4104})
	}
	for _, job := range jobs {
		t.Run(job.Input.String(), func(t *testing.T) {
			r.needs(t, job.Input)
			job.Batch = 1
			require.Greater(t, job.K, job.slabs().pass)
			random := rand.New(rand.NewPCG(1, 2))
			c := r.newGemmCase(random, job)
			d := r.store(t, c.c, storage{})
			job.A, job.B, job.C, job.D = r.store(t, c.a, storage{}).Operand, r.store(t, c.b, storage{}).Operand, d.Operand, d.Operand
			job.Scalars = [2]Scalar{{Value: c.alpha.values[0]}, {Value: c.beta.values[0]}}
			r.run(t, &job)
			got := make([]byte, d.region.Size())
			r.transfer(t, d.region, got, false)
			element := r.model(t, c)
			for i := range 400 {
				row, column := random.IntN(job.M), random.IntN(job.N)
				if i < 4 {
					row, column = i%2*(job.M-1), i/2*(job.N-1)
				}
				require.Equal(t, element(row, column, 0), job.Output.Get(got[row*d.Steps[0]+column*d.Steps[1]:]), "(%d, %d)", row, column)
			}
		})
	}
}

func TestKnownProducts(t *testing.T) {
	r := newRig(t, 0, Options{})
	repeated := func(x complex128, count int) []complex128 { return slices.Repeat([]complex128{x}, count) }
	for name, c := range map[string]struct {
		input, output dtype.Type
		row, column   []complex128
		want          complex128
	}{
		"a zero is not skipped":         {dtype.F32, dtype.F32, []complex128{0, 1}, []complex128{cmplx.NaN(), 2}, cmplx.NaN()},
		"f16 is summed in f32":          {dtype.F16, dtype.F16, []complex128{256, 256, 1}, []complex128{512, -512, 3}, 3},
		"i8 sums keep their sign":       {dtype.I8, dtype.I32, repeated(-128, 1000), repeated(-128, 1000), 16_384_000},
		"i8 sums are exact beyond 2^24": {dtype.I8, dtype.I32, repeated(127, 100_001), repeated(127, 100_001), 127 * 127 * 100_001},
	} {
		t.Run(name, func(t *testing.T) {
			r.needs(t, c.input)
			k, one := len(c.row), [3]int{1, 1, 1}
			d := r.store(t, generated(c.output, one, func() complex128 { return 7 }), storage{})
			job := denseGemm(c.input, c.output, 1, 1, k, 1)
			job.A, job.B = r.store(t, &matrices{c.input, [3]int{1, k, 1}, c.row}, storage{}).Operand, r.store(t, &matrices{c.input, [3]int{k, 1, 1}, c.column}, storage{}).Operand
			job.D = d.Operand
			r.run(t, &job)
			r.requireHolds(t, d, &matrices{c.output, one, []complex128{c.want}})
		})
	}
}

func TestALongSumKeepsGrowing(t *testing.T) {
	if testing.Short() {
		t.Skip("the sum is long")
	}
	const k = 1 << 25
	r, one := newRig(t, 0, Options{}), [3]int{1, 1, 1}
	ones := r.upload(t, bytes.Repeat([]byte{0, 0, 0x80, 0x3f}, k))
	d := r.store(t, generated(dtype.F32, one, cmplx.NaN), storage{})
	job := denseGemm(dtype.F32, dtype.F32, 1, 1, k, 1)
	job.A.Base, job.B.Base, job.D = ones.Address(), ones.Address(), d.Operand
	r.run(t, &job)
	r.requireHolds(t, d, &matrices{dtype.F32, one, []complex128{k}})
}

func TestHugeProductsAreBounded(t *testing.T) {
	// An RX 580 gets submissions of 1 GiB, and does about 300 GFLOP/s in f64.
	const side, flopsInATenth = 16384, 30e9
	r := newRig(t, 1<<30, Options{})
	r.needs(t, dtype.F64)
	r.Kind = vk.Discrete
	job := denseGemm(dtype.F64, dtype.F64, side, side, side, 1)
	commands, err := job.Append(r.Launcher, nil, 0)
	require.NoError(t, err)
	total := 0
	for _, c := range commands {
		require.LessOrEqual(t, c.Cost, r.maxCost)
		total += c.Cost
	}
	assert.GreaterOrEqual(t, float64(total/r.maxCost), 2*side*side*side/flopsInATenth)

	rapid.Check(t, func(t *rapid.T) {
		types, size := rapid.SampledFrom(gemmTypes).Draw(t, "types"), rapid.IntRange(1, 1<<26)
		job := Gemm{Input: types[0], Output: types[1], M: size.Draw(t, "m"), N: size.Draw(t, "n"), K: size.Draw(t, "k"), Batch: size.Draw(t, "batch")}
		require.LessOrEqual(t, job.Workspace(r.Launcher), 64<<20+packetBytes)
	})
}

func TestMultiplyAddsDoesTheWorkThatItCounts(t *testing.T) {
	r := newRig(t, 0, Options{})
	fuses, err := r.Fuses(dtype.F32)
	require.NoError(t, err)
	job, model := MultiplyAdds{Type: dtype.F32}, Product{Input: dtype.F32, Fused: fuses}
	steps := job.Flops() / (2 * vk.GroupSize * roofChains)
	want := generated(dtype.F32, [3]int{vk.GroupSize, 1, 1}, func() complex128 { return 0 })
	totals := r.store(t, want, storage{})
	for at := range Boxes([3]int{roofChains, vk.GroupSize, 1}, [3]int{1, 1, 1}, 1) {
		x := float64(at[0] + at[1])
		for range steps {
			x = model.multiplyAdd(x, roofFactor, model.round(roofTerm))
		}
		want.values[at[1]] = model.plus(want.values[at[1]], complex(x, 0))
	}
	commands, err := job.Append(r.Launcher, nil, totals.Base)
	require.NoError(t, err)
	r.execute(t, commands...)
	r.requireHolds(t, totals, want)
}
