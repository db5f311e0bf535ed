package check

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/routine"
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

func named(t *testing.T, name string) harness.Case {
	t.Helper()
	c, err := harness.Parse(name)
	require.NoError(t, err)
	return c
}

// inSample is isSampled under -short, and otherwise keeps all.
func inSample(c harness.Case) bool { return !testing.Short() || isSampled(c) }

func isSampled(c harness.Case) bool { return sample()[c.Signature] }

// sample has one signature for each kernel, however many routines launch it. The types take turns.
var sample = sync.OnceValue(func() map[*routine.Signature]bool {
	var kernels []string
	launching := map[string][]*routine.Signature{}
	for c := range harness.Families() {
		job := reflect.Indirect(reflect.ValueOf(c.Routine.Plan(&routine.Placed{Call: *c.Shape()})))
		name := job.Type().Name()
		if job.Kind() == reflect.Func {
			name = runtime.FuncForPC(job.Pointer()).Name()
		} else if triangular, ok := job.Interface().(kernel.Triangular); ok {
			name = fmt.Sprint(name, triangular.Vector, triangular.Solves)
		} else if job.Kind() == reflect.Slice {
			name = fmt.Sprint(name, c.Routine.Solver)
		} else if k := job.FieldByNameFunc(func(field string) bool { return strings.EqualFold(field, "kernel") }); k.IsValid() {
			name = k.Elem().FieldByName("Name").String()
		} else if steps := job.FieldByName("Jobs"); steps.IsValid() {
			name = fmt.Sprint(runtime.FuncForPC(steps.Pointer()).Name(), c.Routine.Solver)
		}
		if launching[name] == nil {
			kernels = append(kernels, name)
		}
		if !repeats(c.Signature) {
			launching[name] = append(launching[name], c.Signature)
		}
	}
	// LU's tall panels have a kernel of their own.
	chosen := map[*routine.Signature]bool{routine.Getrf.Signatures[0]: true}
	for turn, name := range kernels {
		chosen[launching[name][turn%len(launching[name])]] = true
	}
	return chosen
})

func runPlan(t *testing.T, h *engine.Handle, plan Plan) *Report {
	t.Helper()
	progress := Progress{Plan: plan}
	require.NoError(t, plan.Run(t.Context(), h, progress.Note))
	return progress.Report(h.Device())
}
