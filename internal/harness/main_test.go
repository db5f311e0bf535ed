package harness

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// The tests share one handle, so that each pipeline is built once.
var openShared = sync.OnceValues(func() (*engine.Handle, error) { return engine.New(engine.Config{}) })

func shared(t *testing.T) *engine.Handle {
	t.Helper()
	h, err := openShared()
	require.NoError(t, err)
	return h
}

func private(t *testing.T, options device.Private) *engine.Handle {
	t.Helper()
	h, err := engine.New(engine.Config{Private: &options})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, h.Close()) })
	return h
}

func named(t *testing.T, name string) Case {
	t.Helper()
	c, err := Parse(name)
	require.NoError(t, err)
	return c
}
