package vkgonum

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	gblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/testblas"
	"gonum.org/v1/gonum/mat"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// The tests share one handle, so that each pipeline is built once.
var openShared = sync.OnceValues(func() (*blas.Handle, error) { return blas.New() })

func handle(t testing.TB) *blas.Handle {
	t.Helper()
	h, err := openShared()
	require.NoError(t, err)
	if !h.Device().Float64 {
		t.Skip("the device lacks float64")
	}
	return h
}

func TestGonumsOwnTests(t *testing.T) {
	g := New(handle(t), WithThreshold(0))
	for name, test := range map[string]func(*testing.T){
		"dgemm": func(t *testing.T) { testblas.TestDgemm(t, g) }, "zgemm": func(t *testing.T) { testblas.ZgemmTest(t, g) },
		"dsymm": func(t *testing.T) { testblas.DsymmTest(t, g) }, "zsymm": func(t *testing.T) { testblas.ZsymmTest(t, g) },
		"dsyrk": func(t *testing.T) { testblas.DsyrkTest(t, g) }, "zsyrk": func(t *testing.T) { testblas.ZsyrkTest(t, g) },
		"dtrmm": func(t *testing.T) { testblas.DtrmmTest(t, g) }, "ztrmm": func(t *testing.T) { testblas.ZtrmmTest(t, g) },
		"dtrsm": func(t *testing.T) { testblas.DtrsmTest(t, g) }, "ztrsm": func(t *testing.T) { testblas.ZtrsmTest(t, g) },
		"dsyr2k": func(t *testing.T) { testblas.Dsyr2kTest(t, g) }, "zsyr2k": func(t *testing.T) { testblas.Zsyr2kTest(t, g) },
		"zhemm": func(t *testing.T) { testblas.ZhemmTest(t, g) }, "zherk": func(t *testing.T) { testblas.ZherkTest(t, g) },
		"zher2k": func(t *testing.T) { testblas.Zher2kTest(t, g) },
	} {
		t.Run(name, func(t *testing.T) {
			before, _ := g.Counts()
			test(t)
			after, _ := g.Counts()
			assert.Greater(t, after, before, "nothing ran on the device")
		})
	}
}

// level3 lists the methods by their names.
func level3() (names []string) {
	for _, of := range []reflect.Type{
		reflect.TypeFor[gblas.Float32Level3](), reflect.TypeFor[gblas.Float64Level3](),
		reflect.TypeFor[gblas.Complex64Level3](), reflect.TypeFor[gblas.Complex128Level3](),
	} {
		for method := range of.Methods() {
			names = append(names, method.Name)
		}
	}
	return names
}

const pitch = 21

var enums = map[reflect.Type]string{
	reflect.TypeFor[gblas.Transpose](): "NTC", reflect.TypeFor[gblas.Side](): "LR", reflect.TypeFor[gblas.Uplo](): "UL", reflect.TypeFor[gblas.Diag](): "NU",
}

// arguments has sizes of up to three tiles of 8, and matrices with a heavy diagonal. If spoiled is an argument's place, that one is bad.
func arguments(method reflect.Type, seed, spoiled int) (args []reflect.Value) {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	set := func(v reflect.Value, offset float64) {
		if v.CanComplex() {
			v.SetComplex(complex(offset+random.Float64()-0.5, random.Float64()-0.5))
		} else {
			v.SetFloat(offset + random.Float64() - 0.5)
		}
	}
	for i := range method.NumIn() {
		v := reflect.New(method.In(i)).Elem()
		switch letters := enums[v.Type()]; {
		case i == spoiled && v.CanInt():
			v.SetInt(int64(random.IntN(2)*3 - 1))
		case i == spoiled && v.Kind() == reflect.Slice:
			v = reflect.MakeSlice(v.Type(), pitch, pitch)
		case i == spoiled:
		case letters != "":
			v.SetUint(uint64(letters[random.IntN(len(letters))]))
		case v.CanInt() && method.In(max(i-1, 0)).Kind() == reflect.Slice:
			v.SetInt(pitch)
		case v.CanInt():
			v.SetInt(int64(9 + random.IntN(pitch-9)))
		case v.Kind() == reflect.Slice:
			v = reflect.MakeSlice(v.Type(), pitch*pitch, pitch*pitch)
			for k := range v.Len() {
				set(v.Index(k), map[bool]float64{true: 4}[k%(pitch+1) == 0])
			}
		default:
			set(v, 1)
		}
		args = append(args, v)
	}
	return args
}

// outcome is the value of a call's panic, and all its matrices afterwards.
func outcome(implementation any, name string, seed, spoiled int) (panicked any, numbers []float64) {
	method := reflect.ValueOf(implementation).MethodByName(name)
	args := arguments(method.Type(), seed, spoiled)
	defer func() {
		panicked = recover()
		for _, arg := range args {
			for k := 0; arg.Kind() == reflect.Slice && k < arg.Len(); k++ {
				if v := arg.Index(k); v.CanComplex() {
					numbers = append(numbers, real(v.Complex()), imag(v.Complex()))
				} else {
					numbers = append(numbers, v.Float())
				}
			}
		}
	}()
	method.Call(args)
	return nil, nil
}

func TestTilesGiveWhatGonumDoes(t *testing.T) {
	g := New(handle(t), WithThreshold(0))
	g.longestSide = 8
	for _, name := range level3() {
		tolerance, seeds := 1e-11, 24
		if strings.ContainsAny(name[:1], "SC") {
			// The code is the same, and the pipelines are not.
			tolerance, seeds = 1e-3, 3
		}
		for seed := range seeds {
			before, _ := g.Counts()
			wantPanic, want := outcome(host{}, name, seed, -1)
			gotPanic, got := outcome(g, name, seed, -1)
			require.Equal(t, wantPanic, gotPanic, "%s, seed %d", name, seed)
			require.InDeltaSlice(t, want, got, tolerance, "%s, seed %d", name, seed)
			after, _ := g.Counts()
			require.Equal(t, wantPanic == nil, after == before+1, "%s, seed %d", name, seed)
		}
	}
}

func TestBadArgumentsGiveGonumsPanics(t *testing.T) {
	g, panics := New(handle(t), WithThreshold(0)), map[any]bool{}
	for _, name := range slices.DeleteFunc(level3(), func(name string) bool { return name[0] != 'Z' }) {
		for spoiled := range reflect.ValueOf(g).MethodByName(name).Type().NumIn() {
			for seed := range 4 {
				wantPanic, want := outcome(host{}, name, seed, spoiled)
				gotPanic, got := outcome(g, name, seed, spoiled)
				require.Equal(t, wantPanic, gotPanic, "%s, argument %d", name, spoiled)
				require.InDeltaSlice(t, want, got, 1e-11, "%s, argument %d", name, spoiled)
				panics[gotPanic] = true
			}
		}
	}
	assert.Len(t, panics, 1+4+3+3+3, "none, and those of the enums, sizes, leading dimensions and lengths")
}

func noise(rows, cols int) *mat.Dense {
	random, m := rand.New(rand.NewPCG(1, 2)), mat.NewDense(rows, cols, nil)
	m.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, m)
	return m
}

func use(t testing.TB, implementation gblas.Float64) {
	before := blas64.Implementation()
	blas64.Use(implementation)
	t.Cleanup(func() { blas64.Use(before) })
}

func TestMatUsesTheDevice(t *testing.T) {
	const n = 150
	a, b := noise(n, n), noise(n, 70)
	var gram mat.SymDense
	gram.SymOuterK(1, noise(n, 2*n))
	jobs := map[string]func() mat.Matrix{
		"Mul": func() mat.Matrix {
			var c mat.Dense
			c.Mul(a.T(), b)
			return &c
		},
		"Solve": func() mat.Matrix {
			var x mat.Dense
			require.NoError(t, x.Solve(a, b))
			return &x
		},
		"Cholesky": func() mat.Matrix {
			var c mat.Cholesky
			require.True(t, c.Factorize(&gram))
			return c.RawU()
		},
	}
	for name, job := range jobs {
		t.Run(name, func(t *testing.T) {
			want, g := job(), New(handle(t), WithThreshold(32))
			use(t, g)
			assert.True(t, mat.EqualApprox(want, job(), 1e-9))
			onDevice, _ := g.Counts()
			assert.Positive(t, onDevice)
		})
	}
}

func TestTheThresholdDecidesWhereACallGoes(t *testing.T) {
	data := noise(1, 9000).RawRowView(0)
	goesToDevice := func(g *Implementation, m, n, k int) bool {
		g.Dgemm(gblas.NoTrans, gblas.NoTrans, m, n, k, 1, data, k, data, n, 0, make([]float64, m*n), n)
		onDevice, onHost := g.Counts()
		require.Equal(t, 1, onDevice+onHost)
		return onDevice == 1
	}
	for shape, want := range map[[3]int]bool{{20, 20, 20}: true, {19, 19, 19}: false, {90, 90, 8}: true, {90, 90, 7}: false} {
		assert.Equal(t, want, goesToDevice(New(handle(t), WithThreshold(20)), shape[0], shape[1], shape[2]), shape)
	}
	for measured, want := range map[int]bool{64: true, 96: false} {
		g := New(handle(t))
		g.f64.threshold = func() int { return measured }
		assert.Equal(t, want, goesToDevice(g, 90, 90, 90), measured)
	}
	if h := handle(t); h.Device().Kind == blas.CPU {
		assert.Equal(t, math.MaxInt, New(h).f64.threshold())
	}
}

func TestTheThresholdIsWhereTheDeviceWinsClearly(t *testing.T) {
	device := func(int) time.Duration { return 100 }
	assert.Equal(t, 192, firstWin(device, func(size int) time.Duration { return time.Duration(size) }))
	assert.Equal(t, math.MaxInt, firstWin(device, device))

	slowHost := func(_, _ gblas.Transpose, _, _, _ int, _ float64, _ []float64, _ int, _ []float64, _ int, _ float64, _ []float64, _ int) {
		time.Sleep(100 * time.Millisecond)
	}
	assert.Contains(t, trialSizes, New(handle(t)).f64.measure(slowHost))
}

func TestTilesShrinkToTheFreeMemory(t *testing.T) {
	g := New(handle(t))
	g.longestSide = math.MaxInt
	_, free, err := g.h.Memory()
	require.NoError(t, err)
	side := g.c128.tileSide(1 << 30)
	assert.Less(t, 3*lanes*side*side*16, free)
	assert.LessOrEqual(t, side*side*16, g.h.Device().MaxAllocation)
}

func TestAFailureOfTheDeviceIsAPanicWithItsError(t *testing.T) {
	h := handle(t).WithContext(t.Context())
	require.NoError(t, h.Close())
	c := []float64{7}
	defer func() {
		err, _ := recover().(error)
		assert.ErrorIs(t, err, blas.ErrInvalidHandle)
		assert.Equal(t, []float64{7}, c)
	}()
	New(h, WithThreshold(0)).Dgemm(gblas.NoTrans, gblas.NoTrans, 1, 1, 1, 1, []float64{2}, 1, []float64{3}, 1, 0, c, 1)
}

func TestConcurrentCalls(t *testing.T) {
	g, a := New(handle(t), WithThreshold(0)), noise(20, 20)
	g.longestSide = 8
	var want mat.Dense
	want.Mul(a, a)
	use(t, g)
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			var got mat.Dense
			got.Mul(a, a)
			assert.True(t, mat.EqualApprox(&want, &got, 1e-12))
		})
	}
	callers.Wait()
}
