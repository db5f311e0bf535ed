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

// tinyTile spares a CPU the sums that no one needs.
var tinyTile = tile(4, 4, 8, 4, 4).loadedBy(8)

func TestGemmPipelinesFollowTheModel(t *testing.T) {
	t.Parallel()
	eachProductType(t, Options{}, [2]int{7, 1}, func(t *testing.T, r rig, job Gemm) {
		for n := 1; n <= 32; n++ {
			r.checkVaried(t, job.sized(n, n, n, 3+300/(n*n)), n%2 == 0, n%4)
		}
		for _, size := range [][3]int{{1, 128, 3}, {128, 1, 3}, {2, 3, 128}} {
			r.checkVaried(t, job.sized(size[0], size[1], size[2], 7), false, 0, 1, 2, 3)
		}

		tiles := r.Tiles(new(job.sized(100, 100, 100, 1)))
		if !r.isThorough(job) {
			tiles = tiles[:1]
		}
		for _, job.Tile = range tiles {
			m, n, k := job.Tile.M, job.Tile.N, job.Tile.K
			r.checkVaried(t, job.sized(m+1, 2*n-1, max(2*k, 32)+1, 1), false, 0, 3)
			r.checkVaried(t, job.sized(m-1, n+1, max(k, 64)-1, 2), false, 1, 2)
			r.checkVaried(t, job.sized(m+16, n+16, 48+k, 1), true, 0, 1, 2, 3)
			r.checkVaried(t, job.sized(40, 3, 3, 2), false, 0, 3)
		}
		r.checkVaried(t, job.sized(5, 7, 0, 7), false, 0)
		// A few chunks, and then two levels of folds.
		r.checkVaried(t, job.sized(20, 28, 1008, 3), true, 0, 3)
		r.checkVaried(t, job.sized(3, 2, 20_001, 1), false, 1)

		if r.isThorough(job) && (job.Input != dtype.I8 || !job.Portable) {
			r.panelBytes, job.Tile = 0, Tile{}
			r.checkVaried(t, job.sized(35, 33, 131, 2), false, 0, 1, 2, 3)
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

func TestPipelinesForOneShapeFollowTheModel(t *testing.T) {
	t.Parallel()
	eachProductType(t, Options{OwnPipelines: true}, [2]int{2, 0}, func(t *testing.T, r rig, job Gemm) {
		// The gaps are between lines and between problems. Every size leaves some problems to the pipeline for any shape.
		shapes := []struct{ m, n, k, turned, lineGap, batchGap int }{
			{7, 3, 5, 0, 0, 0}, {11, 9, 13, 1, 0, 1}, {8, 12, 4, 2, 4, 4}, {2, 31, 5, 3, 1, 0}, {6, 6, 6, 0, 0, 4}, {32, 32, 32, 0, 0, 0}, {47, 40, 9, 2, 0, 0},
			{9, 10, 27, 1, 0, 0},
		}
		if r.Kind == vk.CPU {
			shapes = shapes[:2+2*oneIf(r.isThorough(job))]
		}
		for i, s := range shapes {
			for seed := range 4 {
				random := rand.New(rand.NewPCG(uint64(i), uint64(seed)))
				c := r.newGemmCase(random, job.sized(s.m, s.n, s.k, 7+6000/(s.m*s.n))).vary(random, s.turned, true)
				for o := range c.storages {
					c.storages[o] = storage{turned: c.storages[o].turned, table: s.batchGap > 0 && seed%2 == 0, lineGap: s.lineGap, batchGap: s.batchGap}
				}
				r.requireProduct(t, c, r.modelled(t, c))
			}
		}
		assert.NotEmpty(t, r.ownPlans)
	})
}

// The shader has no way to refuse what outgrows its arrays.
func TestAPlanForOneShapeFitsTheShader(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		input, side := rapid.SampledFrom(gemmTypes).Draw(t, "types")[0], rapid.IntRange(1, smallLongest)
		job := denseGemm(input, input.Compute(), side.Draw(t, "m"), side.Draw(t, "n"), side.Draw(t, "k"), 1000)
		job.A.Table = rapid.Bool().Draw(t, "table")
		shape, part := new(job.product()).smallShape(), rapid.IntRange(1, 4)
		l := shape.laidOut([2]int{part.Draw(t, "rows"), part.Draw(t, "columns")}, 64<<rapid.IntRange(0, 2).Draw(t, "group"))
		if l.perGroup == 0 {
			return
		}
		require.LessOrEqual(t, l.capacity*l.sumSize()+l.perGroup*addressBytes, 32<<10)
		for _, elements := range []int{l.m * l.k, l.k * l.n} {
			rounds := ceilDiv(l.perGroup*elements, l.group*l.unit())
			if l.byProblem {
				rounds = l.perGroup * ceilDiv(elements, l.group*l.unit())
			}
			require.LessOrEqual(t, rounds, mostSmallPackets*perPacket(input))
			require.Zero(t, l.perGroup*elements%l.unit())
		}
	})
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
	assert.Len(t, variants(1000), 1)
	assert.Len(t, variants(1<<20), mostOwnPipelines+1)
}

func TestPortableProductsKeepSubnormals(t *testing.T) {
	t.Parallel()
	for _, guard := range []bool{false, true} {
		t.Run(fmt.Sprintf("guard=%t", guard), func(t *testing.T) {
			t.Parallel()
			eachProductType(t, Options{ForceGuard: guard}, [2]int{0, 1 + oneIf(guard)}, func(t *testing.T, r rig, job Gemm) {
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
		})
	}
}

func TestPiecesOfAProductFollowTheModel(t *testing.T) {
	t.Parallel()
	f32 := Gemm{Input: dtype.F32, Output: dtype.F32}
	t.Run("of a short submission", func(t *testing.T) {
		r, f32 := newRig(t, 100_000, Options{}), f32
		r.checkVaried(t, f32.sized(4, 4, 4, 3000), false, 0, 3)
		f32.Tile = singleTiles.least
		for _, job := range []Gemm{f32.sized(50, 50, 50, 9), f32.sized(150, 140, 60, 2), f32.sized(40, 9, 3000, 3), f32.sized(2, 2, 40_000, 3)} {
			r.checkVaried(t, job, false, 0, 1, 2, 3)
		}
	})
	t.Run("of a cover with edges", func(t *testing.T) {
		if testing.Short() {
			t.Skip("it takes four pipelines")
		}
		r := newRig(t, 0, Options{})
		r.ComputeUnits = 8
		job := denseGemm(dtype.F32, dtype.F32, 257, 131, 700, 2)
		tiles, err := r.tiling(new(job.product()), new(job.slabs()), Tile{}, false)
		require.NoError(t, err)
		require.Equal(t, [2]int{1, 3}, tiles.edges)
		require.Less(t, tiles.chunk, job.K)
		r.checkVaried(t, f32.sized(job.M, job.N, job.K, job.Batch), false, 1)
	})
	t.Run("of a grid", func(t *testing.T) {
		r := newRig(t, 1<<40, Options{})
		const past = vk.MaxGroups + 2
		f32.Tile = tinyTile
		for _, job := range []Gemm{f32.sized(4*past, 1, 1, 1), f32.sized(2, 4*past, 1, 1), f32.sized(1, 1, 1, past)} {
			r.checkVaried(t, job, false, 0)
		}
	})
}

// The model is too slow for every element of a product that is large enough to take several passes.
func TestPassesFollowTheModel(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("the products are large")
	}
	r := newRig(t, 0, Options{})
	// With so many rows, k is not cut into chunks.
	const rows = enoughLines/2 + 1
	jobs := []Gemm{{Input: dtype.BF16, Output: dtype.BF16, M: rows, N: 2, K: 4101}, {Input: dtype.I8, Output: dtype.I32, M: rows, N: 2, K: 2050}}
	if r.Kind != vk.CPU {
		jobs = append(jobs,
			Gemm{Input: dtype.F32, Output: dtype.F32, M: 1500, N: 1400, K: 16_500}, Gemm{Input: dtype.C64, Output: dtype.C64, M: rows, N: 2, K: 2050},
			Gemm{Input: dtype.F16, Output: dtype.F16, M: 4100, N: 4104, K: 8200})
	}
	for _, job := range jobs {
		t.Run(job.Input.String(), func(t *testing.T) {
			r.needs(t, job.Input)
			job.Batch = 1
			require.Greater(t, job.K, job.slabs().pass)
			random := rand.New(rand.NewPCG(1, 2))
			// A(i, l) is a[i+l], and B(l, j) is b[l+j], so that the data is small.
			c := r.newGemmCase(random, job.sized(1, 1, max(job.M, job.N)+job.K, 1))
			c.c = generated(job.Output, [3]int{job.M, job.N, 1}, smallIntegers(random, 100))
			d, size := r.store(t, c.c, storage{}), job.Input.Size()
			job.A, job.B, job.C, job.D = r.store(t, c.a, storage{}).Operand, r.store(t, c.b, storage{}).Operand, d.Operand, d.Operand
			job.A.Steps, job.B.Steps = [3]int{size, size}, [3]int{size, size}
			job.Scalars = [2]Scalar{{Value: c.alpha.values[0]}, {Value: c.beta.values[0]}}
			r.run(t, &job)
			got := make([]byte, d.region.Size())
			r.transfer(t, d.region, got, false)
			model := r.productModel(t, &job)
			for i := range 400 {
				row, column := random.IntN(job.M), random.IntN(job.N)
				if i < 4 {
					row, column = i%2*(job.M-1), i/2*(job.N-1)
				}
				want := model.Element(c.alpha.values[0], c.a.values[row:], c.b.values[column:], c.beta.values[0], *c.c.at(row, column, 0))
				require.Equal(t, want, job.Output.Get(got[row*d.Steps[0]+column*d.Steps[1]:]), "(%d, %d)", row, column)
			}
		})
	}
}

func TestKnownProducts(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	if testing.Short() {
		t.Skip("the sum is long")
	}
	const k = 1 << 25
	r, one := newRig(t, 0, Options{}), [3]int{1, 1, 1}
	ones := r.upload(t, bytes.Repeat([]byte{0, 0, 0x80, 0x3f}, k))
	d := r.store(t, generated(dtype.F32, one, cmplx.NaN), storage{})
	job := denseGemm(dtype.F32, dtype.F32, 1, 1, k, 1)
	job.A.Base, job.B.Base, job.D = ones.Address(), ones.Address(), d.Operand
	if r.Kind == vk.CPU {
		job.Tile = tinyTile
	}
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
			x = model.multiplyAdd(x, model.round(roofFactor), float64(at[1]))
		}
		want.values[at[1]] = model.plus(want.values[at[1]], complex(x, 0))
	}
	commands, err := job.Append(r.Launcher, nil, totals.Base)
	require.NoError(t, err)
	r.execute(t, commands...)
	r.requireHolds(t, totals, want)
}
