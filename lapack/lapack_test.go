package lapack_test

import (
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/internal/testenv"
	"github.com/vkblas/vkblas/lapack"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var openShared = sync.OnceValues(func() (*blas.Handle, error) { return blas.New() })

func shared(t *testing.T) *blas.Handle {
	h, err := openShared()
	require.NoError(t, err)
	return h
}

func up[T blas.Storable](t *testing.T, data ...T) blas.Slice[T] {
	s, err := blas.Upload(shared(t), data)
	require.NoError(t, err)
	return s
}

func room[T blas.Storable](t *testing.T, n int) blas.Slice[T] { return up(t, make([]T, n)...) }

func down[T blas.Storable](t *testing.T, s blas.Slice[T]) []T {
	data := make([]T, s.Len())
	require.NoError(t, s.Download(data))
	return data
}

func failed(t *testing.T, err error) *lapack.Failure {
	t.Helper()
	failure, ok := errors.AsType[*lapack.Failure](err)
	require.True(t, ok, "%v", err)
	return failure
}

var nan, inf = float32(math.NaN()), float32(math.Inf(1))

// orders take the kernels in shared memory, and the panels.
var orders = []int{3, 100}

// embedded is the identity of order n, with a small matrix on its diagonal from row at on.
func embedded(n, at int, small ...float32) []float32 {
	a, side := make([]float32, n*n), int(math.Sqrt(float64(len(small))))
	for i := range n {
		a[i+i*n] = 1
	}
	for k, x := range small {
		a[at+k%side+(at+k/side)*n] = x
	}
	return a
}

func noise(n int, seed uint64) []float32 {
	random, x := rand.New(rand.NewPCG(seed, 1)), make([]float32, n)
	for i := range x {
		x[i] = random.Float32() - 0.5
	}
	return x
}

func bitsOf(x []float32) (bits []uint32) {
	for _, element := range x {
		bits = append(bits, math.Float32bits(element))
	}
	return bits
}

func TestASubnormalPivotIsDividedBy(t *testing.T) {
	for _, n := range orders {
		a := up(t, embedded(n, n-2, 0x1p-140, 0x1p-141, 0, 1)...)
		require.NoError(t, lapack.Getrf(shared(t), n, n, a, n, room[int32](t, n), new(int32)))
		assert.Equal(t, embedded(n, n-2, 0x1p-140, 0.5, 0, 1), down(t, a))

		a = up(t, embedded(n, n-2, 0x1p-140, 0x1p-71, 0x1p-71, 1.25)...)
		require.NoError(t, lapack.Potrf(shared(t), blas.Lower, n, a, n, new(int32)))
		assert.Equal(t, embedded(n, n-2, 0x1p-70, 0.5, 0x1p-71, 1), down(t, a))
	}
}

func TestReciprocalsAndRootsAreAlmostCorrectlyRounded(t *testing.T) {
	requireRounded[float32](t, 24, 126)
	requireRounded[float64](t, 53, 1022)
}

func requireRounded[T float32 | float64](t *testing.T, digits, mostExponent int) {
	const count = 20000
	h, random, x, info := shared(t), rand.New(rand.NewPCG(1, 2)), make([]T, count), make([]int32, count)
	for i := range x {
		// Some lie at the ends of a binade.
		fraction := math.Ldexp(random.Float64(), -random.IntN(2)*random.IntN(digits+4))
		x[i] = T(math.Ldexp([]float64{1 + fraction, 2 - fraction}[i%2], random.IntN(2*mostExponent)-mostExponent))
	}
	inverses, roots := up(t, x...), up(t, x...)
	require.NoError(t, errors.Join(lapack.GetriNpvtStridedBatched(h, 1, inverses, 1, 1, info, count), lapack.PotrfStridedBatched(h, blas.Lower, 1, roots, 1, 1, info, count)))
	// ulps takes the relative error of y.
	ulps := func(y T, relative float64) float64 {
		fraction, _ := math.Frexp(float64(y))
		return math.Ldexp(math.Abs(relative)*fraction, digits)
	}
	for i, y := range down(t, inverses) {
		require.LessOrEqual(t, ulps(y, math.FMA(float64(x[i]), float64(y), -1)), 0.53, "1/%g", x[i])
	}
	for i, y := range down(t, roots) {
		fraction, exponent := math.Frexp(float64(y))
		square := math.Ldexp(float64(x[i]), -2*exponent)
		require.LessOrEqual(t, ulps(y, math.FMA(fraction, fraction, -square)/square/2), 0.53, "√%g", x[i])
	}
}

func TestASingularMatrixIsFactoredAndKeepsItsB(t *testing.T) {
	for _, n := range orders {
		for _, at := range []int{0, n/2 - 1, n - 2} {
			given, info := embedded(n, at, 0, 0, 1, 3), int32(-1)
			a, pivots, b := up(t, given...), room[int32](t, n), up(t, noise(n, 1)...)
			err := lapack.Gesv(shared(t), n, 1, a, n, pivots, b, n, &info)
			assert.Equal(t, []int{at + 1}, failed(t, err).Infos)
			assert.EqualValues(t, at+1, info)
			assert.Equal(t, given, down(t, a))
			assert.Equal(t, noise(n, 1), down(t, b))
			for i, pivot := range down(t, pivots) {
				require.EqualValues(t, i+1, pivot)
			}

			assert.Equal(t, []int{at + 1}, failed(t, lapack.Getri(shared(t), n, a, n, pivots, &info)).Infos)
			assert.Equal(t, given, down(t, a))
			assert.Equal(t, []int{at + 1}, failed(t, lapack.Gels(shared(t), blas.NoTrans, n, n, 1, a, n, b, n, &info)).Infos)
			assert.Equal(t, noise(n, 1), down(t, b))
		}
	}
}

func TestThePivotIsTheFirstOfItsEquals(t *testing.T) {
	for _, m := range []int{4, 700, 9000} {
		column := slices.Repeat([]float32{2, -2}, m/2)
		column[0] = 1
		for want, a := range [][]float32{slices.Repeat([]float32{nan}, m), column} {
			pivot := room[int32](t, 1)
			require.NoError(t, lapack.Getrf(shared(t), m, 1, up(t, a...), m, pivot, new(int32)))
			assert.EqualValues(t, want+1, down(t, pivot)[0], m)
		}
	}
}

func TestAPivotThatIsNotPositiveFails(t *testing.T) {
	for _, n := range orders {
		for _, uplo := range []blas.Fill{blas.Lower, blas.Upper} {
			for _, c := range []struct {
				small []float32
				info  int
			}{{[]float32{nan}, 1}, {[]float32{inf}, 1}, {[]float32{-1}, 1}, {[]float32{9, 3, 3, 1}, 2}} {
				b := up(t, noise(n, 1)...)
				err := lapack.Posv(shared(t), uplo, n, 1, up(t, embedded(n, n-2, c.small...)...), n, b, n, new(int32))
				assert.Equal(t, []int{n - 2 + c.info}, failed(t, err).Infos, c)
				assert.Equal(t, noise(n, 1), down(t, b))
			}
		}
	}
}

func TestALargeFactorizationNamesItsFirstFailure(t *testing.T) {
	const n = 515
	// These lie at the ends of the panels. The last pivot fails too, but for the last member.
	places := []int{0, 63, 64, 511, 512, n - 1}
	var batch []float32
	var want []int
	for i, at := range places {
		a := embedded(n, at, []float32{-4, nan, 0, inf}[i%4])
		a[n*n-1] = -1
		batch, want = append(batch, a...), append(want, at+1)
	}
	batch = append(batch, embedded(n, n-3, 4, 2, 2, 10)...)
	a, info := up(t, batch...), make([]int32, len(places)+1)
	err := lapack.PotrfStridedBatched(shared(t), blas.Lower, n, a, n, n*n, info, len(info))
	assert.Equal(t, want, failed(t, err).Infos)
	factors := down(t, a)
	assert.EqualValues(t, -4, factors[0], "the pivot that fails stays")
	assert.True(t, slices.Equal(embedded(n, n-3, 2, 1, 2, 3), factors[len(places)*n*n:]))
}

func TestAReflectorNeitherOverflowsNorVanishes(t *testing.T) {
	for _, m := range []int{2, 9000} {
		for _, scale := range []float32{0x1p125, 0x1p-149} {
			a, tau := up(t, append([]float32{3 * scale, 4 * scale}, make([]float32, m-2)...)...), room[float32](t, 1)
			require.NoError(t, lapack.Geqrf(shared(t), m, 1, a, m, tau))
			assert.Equal(t, []float32{-5 * scale, 0.5}, down(t, a)[:2])
			assert.Equal(t, []float32{1.6}, down(t, tau))
		}
	}
}

func TestLeastSquaresAtTheEndsOfTheRange(t *testing.T) {
	for _, m := range []int{3, 9000} {
		for _, scale := range []float32{0x1p126, 0x1p-149} {
			column := func(x ...float32) []float32 {
				for i := range x {
					x[i] *= scale
				}
				return append(x, make([]float32, m-len(x))...)
			}
			// The norm of the first column does not fit, or has two bits.
			a, b := up(t, append(column(3, 3, 1), column(1, -2, 0)...)...), up(t, column(2, 2, 3)...)
			require.NoError(t, lapack.Gels(shared(t), blas.NoTrans, m, 2, 1, a, m, b, m, new(int32)))
			assert.InDeltaSlice(t, []float64{69.0 / 86, 7.0 / 86}, down(t, b)[:2], 1e-6, "%d rows of %g", m, scale)

			a, b = up(t, column(3, 3, 1)...), up(t, append(column(2)[:1], slices.Repeat([]float32{inf}, m-1)...)...)
			require.NoError(t, lapack.Gels(shared(t), blas.NoTrans, 1, m, 1, a, 1, b, m, new(int32)))
			assert.InDeltaSlice(t, []float64{6.0 / 19, 6.0 / 19, 2.0 / 19}, down(t, b)[:3], 1e-6, "%d columns of %g", m, scale)
		}
	}
}

func TestLeastSquaresScalesNoMoreThanLAPACK(t *testing.T) {
	for _, m := range []int{2, 9000} {
		for _, large := range []float32{0x1p82, 0x1p110} {
			a, b := make([]float32, 2*m), make([]float32, m)
			a[0], a[m+1], b[0], b[1] = large, 0x1p-10, large/4, 0x1p100
			x := up(t, b...)
			require.NoError(t, lapack.Gels(shared(t), blas.NoTrans, m, 2, 1, up(t, a...), m, x, m, new(int32)))
			assert.Equal(t, []float32{0.25, 0x1p110}, down(t, x)[:2])
		}
	}
}

// Without care, equal eigenvalues take three times the sweeps. The first orders are the largest for a workgroup's shared memory.
func TestEqualEigenvaluesConvergeQuickly(t *testing.T) {
	for n, vectors := range map[int]lapack.Vectors{62: lapack.WithVectors, 88: lapack.NoVectors, 100: lapack.NoVectors} {
		sines := make([]float32, n*n)
		for k := range sines {
			sines[k] = float32(math.Sin(math.Pi * float64((k%n+1)*(k/n+1)) / float64(n+1)))
		}
		for abstol, most := range map[float64]int32{0: 9, 1e-40: 30} {
			values, sweeps := room[float32](t, n), room[int32](t, 1)
			require.NoError(t, lapack.Syevj(shared(t), lapack.Ascending, vectors, blas.Lower, n, up(t, sines...), n, abstol, room[float32](t, 1), 100, sweeps, values, new(int32)))
			assert.LessOrEqual(t, down(t, sweeps)[0], most)
			root := math.Sqrt(float64(n+1) / 2)
			assert.InDeltaSlice(t, append(slices.Repeat([]float64{-root}, n/2), slices.Repeat([]float64{root}, n/2)...), down(t, values), 1e-4, "%d to %g", n, abstol)
		}
	}
}

func TestEigenvaluesAtTheEndsOfTheRange(t *testing.T) {
	for _, scale := range []float32{0x1p125, 0x1p-149} {
		values := room[float32](t, 2)
		require.NoError(t, lapack.Syev(shared(t), lapack.NoVectors, blas.Lower, 2, up(t, 2*scale, scale, nan, 2*scale), 2, values, room[float32](t, 2), new(int32)))
		assert.Equal(t, []float32{scale, 3 * scale}, down(t, values))
	}
}

func TestJacobiSaysHowFarItGot(t *testing.T) {
	for _, n := range []int{5, 64} {
		diagonal, residuals, sweeps, values := embedded(n, 0, 3, 0, 0, 2), room[float32](t, 4), room[int32](t, 4), room[float32](t, 4*n)
		a := up(t, slices.Concat(diagonal, noise(n*n, 1), embedded(n, 1, inf), embedded(n, 1, nan))...)
		err := lapack.SyevjStridedBatched(shared(t), lapack.Unsorted, lapack.WithVectors, blas.Upper, n, a, n, n*n, 0, residuals, 1, sweeps, values, n, make([]int32, 4), 4)
		require.EqualError(t, err, "lapack: syevj_strided_batched: 3 of 4 not converged: member 1 (info 1), member 2 (info 1), member 3 (info 1)")
		assert.Equal(t, []int32{0, 1, 0, 0}, down(t, sweeps))
		assert.Zero(t, down(t, residuals)[0])
		assert.Positive(t, down(t, residuals)[1])
		assert.Equal(t, []float32{3, 2, 1}, down(t, values)[:3])
		assert.Equal(t, embedded(n, 0), down(t, a)[:n*n])
		for _, value := range down(t, values)[2*n:] {
			require.True(t, math.IsNaN(float64(value)))
		}
	}
}

func TestPivotsOutOfRangeSwapNothing(t *testing.T) {
	for _, n := range orders {
		const margin = 300
		wild := slices.Repeat([]int32{0, -1, int32(n) + 1, math.MaxInt32, math.MinInt32}, n)[:n]
		for _, trans := range []blas.Operation{blas.NoTrans, blas.Trans} {
			all := up(t, noise(n+2*margin, 1)...)
			require.NoError(t, lapack.Getrs(shared(t), trans, n, 1, up(t, embedded(n, 0)...), n, up(t, wild...), all.Slice(margin, margin+n), n))
			assert.Equal(t, noise(n+2*margin, 1), down(t, all))
		}
	}
}

func TestABadMemberChangesNoOther(t *testing.T) {
	const n, count = 6, 10240
	h, good, bad := shared(t), noise(n*n*count, 1), []int{0, 63, 64, 5001, count - 1}
	for i := range n * count {
		good[i%n+i*n] += n
	}
	spoiled := slices.Clone(good)
	for turn, member := range bad {
		copy(spoiled[member*n*n:], slices.Repeat([]float32{[]float32{0, nan}[turn%2]}, n*n))
	}
	type matrices = blas.Slice[float32]
	for name, c := range map[string]struct {
		solve    func(a, b matrices, info []int32) error
		failures []int
	}{
		"gesv": {func(a, b matrices, info []int32) error {
			return lapack.GesvStridedBatched(h, n, 1, a, n, n*n, room[int32](t, n*count), n, b, n, n, info, count)
		}, []int{0, 64, count - 1}},
		"posv": {func(a, b matrices, info []int32) error {
			return lapack.PosvStridedBatched(h, blas.Upper, n, 1, a, n, n*n, b, n, n, info, count)
		}, bad},
		"gels": {func(a, b matrices, info []int32) error {
			return lapack.GelsStridedBatched(h, blas.NoTrans, n, n, 1, a, n, n*n, b, n, n, info, count)
		}, []int{0, 64, count - 1}},
		"syev": {func(a, b matrices, info []int32) error {
			return lapack.SyevStridedBatched(h, lapack.WithVectors, blas.Lower, n, a, n, n*n, b, n, room[float32](t, n*count), n, info, count)
		}, []int{63, 5001}},
	} {
		results := func(given []float32) (others []uint32, err error) {
			a, b := up(t, given...), up(t, noise(n*count, 2)...)
			err = c.solve(a, b, make([]int32, count))
			factors, solutions := down(t, a), down(t, b)
			for _, member := range bad {
				clear(factors[member*n*n:][:n*n])
				clear(solutions[member*n:][:n])
			}
			return bitsOf(append(factors, solutions...)), err
		}
		want, err := results(good)
		require.NoError(t, err, name)
		got, err := results(spoiled)
		assert.Equal(t, c.failures, failed(t, err).Members, name)
		assert.True(t, slices.Equal(want, got), name)
	}
}

func TestASolveIsRecordedAndCheckedLater(t *testing.T) {
	h, members := shared(t), []blas.Slice[float32]{room[float32](t, 1), room[float32](t, 1)}
	a, err := blas.NewBatch(h, members...)
	require.NoError(t, err)
	info := room[int32](t, 2)
	recording, err := h.Record(func(h *blas.Handle) error { return lapack.PotrfBatched(h, blas.Lower, 1, a, 1, info, 2) })
	require.NoError(t, err)
	require.NoError(t, errors.Join(members[0].Upload([]float32{16}), h.Replay(recording)))
	require.EqualError(t, lapack.Check(info), "lapack: check: 1 of 2 failed: member 1 (info 1)")
	require.NoError(t, errors.Join(members[1].Upload([]float32{9}), h.Replay(recording), lapack.Check(info)))
	assert.Equal(t, []float32{2, 3}, append(down(t, members[0]), down(t, members[1])...))

	_, err = h.Record(func(h *blas.Handle) error { return lapack.PotrfBatched(h, blas.Lower, 1, a, 1, make([]int32, 2), 2) })
	assert.ErrorContains(t, err, "info is on the host")
}

func TestTheWorkspaceThatAQueryNamesIsEnough(t *testing.T) {
	const n = 100
	h, a, b := shared(t), up(t, embedded(n, 0, 2)...), up(t, embedded(n, 0)...)
	// An old info is no failure of a call that did nothing.
	solve := func(h *blas.Handle) error { return lapack.Gesv(h, n, n, a, n, room[int32](t, n), b, n, []int32{7}) }
	size, err := h.WorkspaceSize(solve)
	require.NoError(t, err)
	require.ErrorIs(t, solve(h.WithWorkspace(room[byte](t, size-64))), blas.ErrMemory)
	require.NoError(t, solve(h.WithWorkspace(room[byte](t, size))))
	_, err = h.WorkspaceSize(func(h *blas.Handle) error { return lapack.Orgqr(h, 2, 2, 3, a, 2, b) })
	assert.ErrorContains(t, err, "k 3 > n 2")
	assert.Equal(t, embedded(n, 0, 0.5), down(t, b))
}

func TestBadArgumentsNameTheirCause(t *testing.T) {
	h, a, pivots, info := shared(t), room[float32](t, 9), room[int32](t, 3), room[int32](t, 1)
	for want, err := range map[string]error{
		"getrf: lda 2 < m 3":                 lapack.Getrf(h, 3, 3, a, 2, pivots, info),
		"ipiv has 2 elements":                lapack.Getrf(h, 3, 3, a, 3, pivots.Slice(0, 2), info),
		"info has 1 elements":                lapack.GetrfStridedBatched(h, 1, 1, a, 1, 1, pivots, 1, []int32{0}, 2),
		"info is null":                       lapack.Getrf(h, 3, 3, a, 3, pivots, (*int32)(nil)),
		"ipiv is written, and may share":     lapack.Getrf(h, 1, 1, a, 1, info, info),
		"A is written, and may share":        lapack.Gesv(h, 1, 1, a, 1, pivots, a, 1, info),
		"n 3 > m 2":                          lapack.Orgqr(h, 2, 3, 1, a, 2, a),
		"above this routine's limit of 4096": lapack.Syev(h, lapack.NoVectors, blas.Lower, 4097, a, 4097, a, a, info),
		"A c64, D f64":                       lapack.Heev(h, lapack.NoVectors, blas.Lower, 1, room[complex64](t, 1), 1, room[float64](t, 1), room[float64](t, 1), info),
		"invalid handle":                     lapack.Potrf(nil, blas.Lower, 1, a, 1, info),
	} {
		assert.ErrorContains(t, err, want)
	}
}

// The harness judges the routines. This shows that each Go function passes its arguments to the right places.
func TestEachFunctionOnAKnownSystem(t *testing.T) {
	type z = complex64
	h, info, x := shared(t), new(int32), []z{1, 2i}
	given := func() (a, b blas.Slice[z]) { return up[z](t, 4, 2i, 0, -2i, 2, 0), up[z](t, 8, 6i, 0) }
	pivots, tau, c := room[int32](t, 2), room[z](t, 2), room[z](t, 6)
	applied := func(inverse, b blas.Slice[z]) error {
		return blas.Gemv(h, blas.NoTrans, 2, 2, 1, inverse, 3, up(t, down(t, b)...), 1, 0, b, 1)
	}
	backwards := func(r, b blas.Slice[z]) error {
		return blas.Trsv(h, blas.Upper, blas.NoTrans, blas.NonUnit, 2, r, 3, b, 1)
	}
	for name, solve := range map[string]func(a, b blas.Slice[z]) error{
		"gesv": func(a, b blas.Slice[z]) error { return lapack.Gesv(h, 2, 1, a, 3, pivots, b, 3, info) },
		"posv": func(a, b blas.Slice[z]) error { return lapack.Posv(h, blas.Upper, 2, 1, a, 3, b, 3, info) },
		"gels": func(a, b blas.Slice[z]) error { return lapack.Gels(h, blas.NoTrans, 3, 2, 1, a, 3, b, 3, info) },
		"getrs": func(a, b blas.Slice[z]) error {
			return errors.Join(lapack.Getf2(h, 2, 2, a, 3, pivots, info), lapack.Getrs(h, blas.ConjTrans, 2, 1, a, 3, pivots, b, 3))
		},
		"potrs": func(a, b blas.Slice[z]) error {
			return errors.Join(lapack.Potf2(h, blas.Lower, 2, a, 3, info), lapack.Potrs(h, blas.Lower, 2, 1, a, 3, b, 3))
		},
		"getri": func(a, b blas.Slice[z]) error {
			return errors.Join(lapack.Getrf(h, 2, 2, a, 3, pivots, info), lapack.Getri(h, 2, a, 3, pivots, info), applied(a, b))
		},
		"getri_outofplace": func(a, b blas.Slice[z]) error {
			return errors.Join(lapack.Getrf(h, 2, 2, a, 3, pivots, info), lapack.GetriOutofplace(h, 2, a, 3, pivots, c, 3, info), applied(c, b))
		},
		"getri_npvt": func(a, b blas.Slice[z]) error {
			return errors.Join(lapack.GetrfNpvt(h, 2, 2, a, 3, info), lapack.GetriNpvt(h, 2, a, 3, info), applied(a, b))
		},
		"getri_npvt_outofplace": func(a, b blas.Slice[z]) error {
			return errors.Join(lapack.Getf2Npvt(h, 2, 2, a, 3, info), lapack.GetriNpvtOutofplace(h, 2, a, 3, c, 3, info), applied(c, b))
		},
		"unmqr": func(a, b blas.Slice[z]) error {
			return errors.Join(lapack.Geqrf(h, 3, 2, a, 3, tau), lapack.Unmqr(h, blas.Left, blas.ConjTrans, 3, 1, 2, a, 3, tau, b, 3), backwards(a, b))
		},
		"ungqr": func(a, b blas.Slice[z]) error {
			return errors.Join(lapack.Geqrf(h, 3, 2, a, 3, tau), blas.CopySlice(h, c, a), lapack.Ungqr(h, 3, 2, 2, c, 3, tau),
				blas.Gemv(h, blas.ConjTrans, 3, 2, 1, c, 3, up(t, down(t, b)...), 1, 0, b, 1), backwards(a, b))
		},
	} {
		a, b := given()
		require.NoError(t, solve(a, b), name)
		for i, got := range down(t, b)[:2] {
			assert.Less(t, cmplx.Abs(complex128(got-x[i])), 1e-5, name)
		}
	}

	a, _ := given()
	values := room[float32](t, 2)
	require.NoError(t, lapack.Heevj(h, lapack.Ascending, lapack.NoVectors, blas.Upper, 2, a, 3, 1e-6, room[float32](t, 1), 9, room[int32](t, 1), values, info))
	assert.InDeltaSlice(t, []float64{3 - math.Sqrt(5), 3 + math.Sqrt(5)}, down(t, values), 1e-5)

	r, weight, q := up[float32](t, 3, 4), room[float32](t, 1), up[float32](t, 1, 0)
	require.NoError(t, errors.Join(lapack.Geqrf(h, 2, 1, r, 2, weight), lapack.Ormqr(h, blas.Right, blas.Trans, 1, 2, 1, r, 2, weight, q, 1), lapack.Orgqr(h, 2, 1, 1, r, 2, weight)))
	assert.InDeltaSlice(t, []float64{-0.6, -0.8, -0.6, -0.8}, append(down(t, r), down(t, q)...), 1e-6)
}
