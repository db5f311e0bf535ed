package suite

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// The tests share one handle, so that each pipeline is built once.
var openShared = sync.OnceValues(func() (*core.Handle, error) {
	count := func(shader, typeName string, module []byte) []byte {
		pipelinesBuilt[shader+"/"+typeName]++
		return module
	}
	return core.New(core.Config{Private: &core.PrivateDevice{Options: kernel.Options{ReplaceModule: count}}})
})

var pipelinesBuilt = map[string]int{}

func shared(t *testing.T) *core.Handle {
	t.Helper()
	h, err := openShared()
	require.NoError(t, err)
	return h
}

func private(t *testing.T, options core.PrivateDevice) *core.Handle {
	t.Helper()
	h, err := core.New(core.Config{Private: &options})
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

// inSample is isSampled under -short, and otherwise keeps all.
func inSample(c Case) bool { return !testing.Short() || isSampled(c) }

// isSampled keeps a few pipelines, of each skeleton and element size.
func isSampled(c Case) bool {
	switch c.Routine.Name + "/" + c.Type().String() {
	case "dot/f16", "dot/c64", "nrm2/f32", "iamax/f64", "gemv/f32", "axpy/bf16", "dgmm/c128", "rotm/f32", "rotg/f32":
		return true
	}
	return false
}

func runPlan(t *testing.T, h *core.Handle, plan Plan) *Report {
	t.Helper()
	report, err := plan.Run(t.Context(), func() {}, h)
	require.NoError(t, err)
	return report
}
