package blas_test

import (
	"log"
	"math"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var (
	nan = float32(math.NaN())
	inf = float32(math.Inf(1))
)

// shared is never closed, so that all later handles find their pipelines built.
var shared = sync.OnceValues(func() (*blas.Handle, error) { return blas.New() })

// open returns a handle that the test's end closes.
func open(t testing.TB, options ...blas.Option) *blas.Handle {
	t.Helper()
	_, err := shared()
	require.NoError(t, err)
	h, err := blas.New(options...)
	require.NoError(t, err)
	t.Cleanup(func() { h.Close() })
	return h
}

func needFloat64(t *testing.T, h *blas.Handle) {
	t.Helper()
	if !h.Device().Float64 {
		t.Skip("the device lacks float64")
	}
}

func needFloat16(t *testing.T, h *blas.Handle) {
	t.Helper()
	if !h.Device().Float16 {
		t.Skip("the device lacks 16-bit storage")
	}
}

func upload[T blas.Storable](t testing.TB, h *blas.Handle, data ...T) blas.Slice[T] {
	t.Helper()
	s, err := blas.Upload(h, data)
	require.NoError(t, err)
	return s
}

func download[T blas.Storable](t testing.TB, s blas.Slice[T]) []T {
	t.Helper()
	data := make([]T, s.Len())
	require.NoError(t, s.Download(data))
	return data
}

func floats(t testing.TB, h *blas.Handle, data ...float32) blas.Slice[float32] {
	t.Helper()
	return upload(t, h, data...)
}

// holds compares bits, except that any NaN matches any other.
func holds(t *testing.T, s blas.Slice[float32], want ...float32) {
	t.Helper()
	got := download(t, s)
	require.Len(t, got, len(want))
	for i := range want {
		bothNaN := math.IsNaN(float64(want[i])) && math.IsNaN(float64(got[i]))
		require.True(t, bothNaN || math.Float32bits(want[i]) == math.Float32bits(got[i]), "want %v, got %v", want, got)
	}
}

func narrow[T blas.Float16 | blas.BFloat16](round func(float32) T, values ...float32) (narrowed []T) {
	for _, v := range values {
		narrowed = append(narrowed, round(v))
	}
	return narrowed
}

// check, must and fetch keep the examples short.

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func fetch[T blas.Storable](s blas.Slice[T]) []T {
	data := make([]T, s.Len())
	check(s.Download(data))
	return data
}
