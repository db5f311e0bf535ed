package engine_test

import (
	"flag"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var fullSize = flag.Bool("full", false, "run the endurance tests at full size, which takes minutes")

// scaled picks a size for -short, for an ordinary run, or for -full.
func scaled(short, ordinary, full int) int {
	switch {
	case *fullSize:
		return full
	case testing.Short():
		return short
	}
	return ordinary
}

var openShared = sync.OnceValues(func() (*engine.Handle, error) { return engine.New(engine.Config{}) })

// shared is a handle that stays open, so that each pipeline is compiled once.
func shared(t testing.TB) *engine.Handle {
	t.Helper()
	h, err := openShared()
	require.NoError(t, err)
	return h
}

// openHandle returns a handle that ends with the test. Unless it is private, it is on the shared device.
func openHandle(t testing.TB, config engine.Config) *engine.Handle {
	t.Helper()
	shared(t)
	h, err := engine.New(config)
	require.NoError(t, err)
	t.Cleanup(func() { _ = h.Close() }) // the test may have closed it
	return h
}

func bytesOf(of dtype.Type, values ...float64) []byte {
	data := make([]byte, len(values)*of.Size())
	for i, v := range values {
		of.Put(data[i*of.Size():], complex(v, 0))
	}
	return data
}

func floatsOf(data []byte) []float64 {
	values := make([]float64, len(data)/word)
	for i := range values {
		values[i] = real(dtype.F32.Get(data[i*word:]))
	}
	return values
}

// uploadBytes returns device memory that ends with the test.
func uploadBytes(t testing.TB, h *engine.Handle, data []byte) device.Span {
	t.Helper()
	s, err := h.Upload(data)
	require.NoError(t, err)
	t.Cleanup(func() { _ = s.Free() }) // the test may have freed it
	return s
}

// allocFloats returns zeros that end with the test.
func allocFloats(t testing.TB, h *engine.Handle, count int) device.Span {
	t.Helper()
	s, err := h.Alloc(count, dtype.F32.Size())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Free()) })
	return s
}

func uploadFloats(t testing.TB, h *engine.Handle, values ...float64) device.Span {
	t.Helper()
	return uploadBytes(t, h, bytesOf(dtype.F32, values...))
}

func downloadBytes(t testing.TB, s device.Span) []byte {
	t.Helper()
	data := make([]byte, s.Size())
	require.NoError(t, s.Read(t.Context(), data, 1))
	return data
}

func downloadFloats(t testing.TB, s device.Span) []float64 {
	t.Helper()
	return floatsOf(downloadBytes(t, s))
}

func tableOf(t testing.TB, h *engine.Handle, members ...device.Span) *device.Table {
	t.Helper()
	table, err := h.NewTable(len(members), func(i int) device.Span { return members[i] })
	require.NoError(t, err)
	t.Cleanup(func() { _ = table.Free() }) // the test may have freed it
	return table
}

// assertFails checks an error's identity, and that its text has every one of the parts.
func assertFails(t testing.TB, err, want error, parts ...string) {
	t.Helper()
	if assert.ErrorIs(t, err, want) {
		for _, part := range parts {
			assert.ErrorContains(t, err, part)
		}
	}
}

// errorOf drops a call's value.
func errorOf[T any](_ T, err error) error { return err }
