package engine_test

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

func TestGemmExChecksInRocblasOrder(t *testing.T) {
	h := shared(t)
	null := routine.Scalar{Type: dtype.F32, OnDevice: true}
	for name, test := range map[string]struct {
		change func(c *routine.Call)
		want   status.Status
	}{
		"an unknown compute type comes first": {func(c *routine.Call) { c.Exec, c.M = dtype.U8, -1 }, status.NotImplemented},
		"other types come after the sizes":    {func(c *routine.Call) { c.Operands[0].Type, c.K = dtype.F64, -1 }, status.InvalidSize},
		"and after the empty return":          {func(c *routine.Call) { c.Operands[0].Type, c.N = dtype.F64, 0 }, status.Success},
		"and after the pointers":              {func(c *routine.Call) { c.Operands[0].Type, c.Scalars[1] = dtype.F64, null }, status.InvalidPointer},
		"other types":                         {func(c *routine.Call) { c.Operands[0].Type = dtype.F64 }, status.NotImplemented},
		"an enum before a size":               {func(c *routine.Call) { c.TransB, c.K = 0, -1 }, status.InvalidValue},
		"a null alpha":                        {func(c *routine.Call) { c.Scalars[0] = null }, status.InvalidPointer},
		"a null C that is read":               {func(c *routine.Call) { c.Operands[2].Span = device.Span{} }, status.InvalidPointer},
		"in place with another ld":            {func(c *routine.Call) { c.Operands[3] = c.Operands[2]; c.Operands[3].Inc++ }, status.InvalidSize},
		"in place with another type":          {func(c *routine.Call) { c.Operands[3] = c.Operands[2]; c.Operands[3].Type = dtype.F16 }, status.InvalidValue},
		"a pointer off its elements":          {func(c *routine.Call) { c.Operands[0].Span = c.Operands[2].Span.Slice(1, 99, 1) }, status.InvalidSize},
		"an unknown solution":                 {func(c *routine.Call) { c.Algo, c.Solution = 1, 7 }, status.InvalidValue},
		"asking about a solution":             {func(c *routine.Call) { c.Algo, c.Flags = 1, 8 }, status.Success},
	} {
		p := smallProblem(t, h, routine.GemmEx, routine.Plain)
		before := p.contents(t)
		test.change(p.Call)
		assert.Equal(t, test.want, status.Of(p.run(h)), name)
		requireSameBytes(t, before, p.contents(t))
	}
}

func TestProductsAreLoggedAsRocblasLogsThem(t *testing.T) {
	var log strings.Builder
	h := openHandle(t, engine.Config{Bench: &log})
	require.NoError(t, smallProblem(t, h, routine.Gemm, routine.StridedBatched).run(h))
	ex := smallProblem(t, h, routine.GemmEx, routine.Plain)
	ex.Solution, ex.Flags = 3, 2
	require.NoError(t, ex.run(h))
	assert.Equal(t, "./rocblas-bench -f gemm_strided_batched -r f32_r --transposeA N --transposeB N -m 5 -n 7 -k 2 --alpha 0.75"+
		" --lda 5 --stride_a 10 --ldb 2 --stride_b 14 --beta -0.5 --ldc 5 --stride_c 35 --batch_count 3\n"+
		"./rocblas-bench -f gemm_ex --transposeA N --transposeB N -m 5 -n 7 -k 2 --alpha 0.75 --a_type f32_r --lda 5 --b_type f32_r --ldb 2"+
		" --beta -0.5 --c_type f32_r --ldc 5 --d_type f32_r --ldd 5 --compute_type f32_r --algo 0 --solution_index 3 --flags 2\n", log.String())
}

func TestTheLargestDgemmIsSplitForASlowCard(t *testing.T) {
	// An RX 580 does 0.36 TFLOP/s in f64, and takes submissions of 1 GiB.
	const n, flopsPerSecond, submission = 16384, 0.36e12, 1 << 30
	c := packedCallOf(routine.Gemm.Signatures[2], routine.Plain, n, n, 1)
	c.K, c.Operands[1].Inc = n, n
	require.Equal(t, dtype.F64, c.Type())
	require.NoError(t, c.CheckLimits())

	h := openHandle(t, engine.Config{Private: &device.Private{MaxSubmission: submission}})
	if !h.Device().Float64 {
		t.Skip("the device lacks float64")
	}
	matrix := kernel.Operand{Base: 1 << 40, Steps: [3]int{8, 8 * n}}
	job := c.Routine.Plan(&routine.Placed{Call: *c, At: [routine.MaxOperands]kernel.Operand{matrix, matrix, matrix}})
	commands, err := job.Append(h.Launcher(), nil, 1<<41)
	require.NoError(t, err)
	total := 0
	for _, command := range commands {
		total += command.Cost
	}
	assert.LessOrEqual(t, slices.MaxFunc(commands, func(a, b vk.Command) int { return a.Cost - b.Cost }).Cost, submission)
	assert.Less(t, routine.Gemm.Flops(c)/flopsPerSecond*submission/float64(total), 0.1, "seconds for a submission")
}

func TestCancellingALongProductDropsItsRest(t *testing.T) {
	d := newDriver(t)
	config := d.config()
	config.Private.MaxSubmission = 64 << 10
	h := openHandle(t, config)
	c := packedCall(routine.Gemm, routine.StridedBatched, 40, 40, 200)
	want, p := undisturbed(t, c, 1), newProblem(t, h, c)

	ctx, cancel := context.WithCancel(t.Context())
	var submissions atomic.Int32
	require.NoError(t, h.Synchronize())
	d.set(func(call string, _ []uintptr, forward func() uintptr) uintptr {
		if call == "vkQueueSubmit" {
			submissions.Add(1)
		}
		return forward()
	})
	require.NoError(t, p.run(h.WithContext(ctx)))
	require.NoError(t, h.Synchronize())
	whole := submissions.Swap(0)
	requireSameBytes(t, want, p.contents(t))

	counting := *d.meddle.Load()
	d.set(func(call string, args []uintptr, forward func() uintptr) uintptr {
		if call == "vkQueueSubmit" {
			cancel()
		}
		return counting(call, args, forward)
	})
	submissions.Store(0)
	assert.ErrorIs(t, p.run(h.WithContext(ctx)), context.Canceled)
	require.NoError(t, h.Synchronize())
	assert.Less(t, submissions.Load(), whole/3)
	requireSum(t, h, uploadFloats(t, h, 1, 2), 3)
}
