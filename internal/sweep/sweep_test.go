package sweep

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/testenv"
	"github.com/vkblas/vkblas/vk"
)

const firstResultArgument = "first-result"

func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != firstResultArgument {
		testenv.Main(m)
	}
	if err := FirstResult(os.Args[2], engine.Config{}, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func open(t *testing.T, config engine.Config) *engine.Handle {
	h, err := engine.New(config)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, h.Close()) })
	return h
}

func trialsOn(size int, device vk.Info, libraries int) []trial {
	size, widest := fit(size, device, libraries)
	return everyTrial(size, widest, 1)
}

// smallest returns vkblas, and the least trials in the types that the device has.
func smallest(t *testing.T) (harness.Library, []trial) {
	h := open(t, engine.Config{})
	device, l := h.Device(), harness.NewOurs(h)
	t.Cleanup(func() { assert.NoError(t, l.Close()) })
	return l, slices.DeleteFunc(trialsOn(MinSize, device, 1), func(t trial) bool {
		return t.typ.Real() == dtype.F64 && !device.Float64 || t.typ.Is16Bit() && !device.Storage16
	})
}

func quick(options Options) Options {
	options.Size, options.Sample, options.Progress = MinSize, time.Microsecond, func(*Report, *Row) {}
	options.FirstResult = func(ctx context.Context, task string) *exec.Cmd {
		return exec.CommandContext(ctx, os.Args[0], firstResultArgument, task)
	}
	return options
}

func TestSweepTimesEverySet(t *testing.T) {
	options := quick(Options{Types: []dtype.Type{dtype.F32}})
	if testing.Short() {
		options.Sets = []string{"large", "gemm-skinny", "latency", "transfer"}
	}
	report, err := Run(t.Context(), open(t, engine.Config{}), options)
	require.NoError(t, err)
	for _, set := range Sets {
		assert.Equal(t, set == "roof" || keeps(options.Sets, set), len(report.inSet(set).Rows) > 0, set)
	}
	var bestCopy float64
	for _, row := range report.where(func(row *Row) bool { return row.Skipped == "" }) {
		require.Positive(t, row.US, row)
		assert.InDelta(t, float64(row.Bytes), row.GBPS*row.US*1e3, 1e-3)
		assert.InDelta(t, row.Flops, row.GFLOPS*row.US*1e3, 1e-3)
		assert.InEpsilon(t, max(row.GBPS/report.RoofGBPS, row.GFLOPS/cmp.Or(report.RoofGFLOPS[row.Type], 1)), row.Share, 1e-9)
		assert.Equal(t, row.Target.Default > 0, row.DefaultRatio > 0, row)
		if row.Set == "roof" {
			bestCopy = max(bestCopy, row.GBPS)
		}
	}
	assert.Equal(t, bestCopy, report.RoofGBPS)
	assert.NoError(t, report.Err())
}

func TestMissingFeatureIsASkip(t *testing.T) {
	h := open(t, engine.Config{Private: &device.Private{HideFloat64: true}})
	report, err := Run(t.Context(), h, quick(Options{Sets: []string{"large"}, Routines: []string{"nrm2"}, Types: []dtype.Type{dtype.F64}}))
	require.NoError(t, err)
	require.NoError(t, report.Err())
	rows := report.inSet("large").Rows
	require.Len(t, rows, 1)
	assert.Contains(t, rows[0].Skipped, "64-bit floats")
	assert.False(t, rows[0].Missed)
}

func TestBadOptionsAreRefused(t *testing.T) {
	h := open(t, engine.Config{})
	for message, options := range map[string]Options{
		`unknown set "big"`:      quick(Options{Sets: []string{"big"}}),
		`unknown routine "gmem"`: quick(Options{Routines: []string{"gmem"}}),
		`unknown peer "mkl"`:     quick(Options{Peer: "mkl"}),
		"no row":                 quick(Options{Routines: []string{"iamax"}, Types: []dtype.Type{dtype.F16}}),
		"operand size 1 ":        {Size: 1},
		"sample length":          {},
	} {
		_, err := Run(t.Context(), h, options)
		assert.ErrorContains(t, err, message)
	}
}

// faulty spoils each call once it has its memory.
type faulty struct {
	harness.Library
	spoil func(*routine.Call)
}

func (f faulty) Attach(b *harness.Bound) (func() error, error) {
	run, err := f.Library.Attach(b)
	return func() error {
		defer func(right routine.Call) { *b.Call = right }(*b.Call)
		f.spoil(b.Call)
		return run()
	}, err
}

// idle does no work.
type idle struct{ harness.Library }

func (idle) Attach(*harness.Bound) (func() error, error) { return func() error { return nil }, nil }

func TestCallThatDoesNothingIsCaught(t *testing.T) {
	l, trials := smallest(t)
	for _, trial := range trials {
		if (trial.method == queued || trial.set == "latency" && trial.method != queuingInC) && trial.form != routine.Batched {
			err := measure(t.Context(), idle{l}, trial.problem, time.Nanosecond).err
			assert.ErrorIs(t, err, harness.ErrWrong, newRow(trial, MinSize))
		}
	}
}

// forgetful records nothing.
type forgetful struct{ harness.Library }

func (forgetful) Record(func() error) (replay, free func() error, err error) {
	return func() error { return nil }, func() error { return nil }, nil
}

func TestReplayThatDoesNothingIsCaught(t *testing.T) {
	l, _ := smallest(t)
	assert.ErrorIs(t, measure(t.Context(), forgetful{l}, smallDot.by(replayed), time.Nanosecond).err, harness.ErrWrong)
}

func TestCallThatStopsShortFailsItsRow(t *testing.T) {
	l, trials := smallest(t)
	short := faulty{l, func(c *routine.Call) {
		if c.Batch > 1 {
			c.Batch--
		} else {
			c.N--
		}
	}}
	trials = slices.DeleteFunc(trials, func(t trial) bool {
		return t.typ != dtype.F32 || t.set != "large" && (t.set != "batch" || t.N != 16)
	})
	options := quick(Options{})
	r := &runner{Options: &options, report: &Report{}, ours: short}
	require.NoError(t, r.runAll(t.Context(), trials))
	require.NotEmpty(t, r.report.Rows)
	for _, row := range r.report.Rows {
		assert.True(t, row.Wrong, row)
		assert.Zero(t, row.US)
	}
	assert.ErrorIs(t, r.report.Err(), harness.ErrWrong)
}

func TestPeerDoesTheSameWork(t *testing.T) {
	has := func(c *routine.Call) bool {
		return !c.Routine.Extension && (c.Form == routine.Plain || c.Routine == routine.Gemv || c.Routine == routine.Gemm)
	}
	ways := map[string][]string{}
	for _, trial := range trialsOn(MinSize, vk.Info{}, 1) {
		row := newRow(trial, MinSize)
		key := words(row.name(), row.Type, row.Form)
		ways[key] = nil
		for _, way := range trial.equivalents(has) {
			ways[key] = append(ways[key], way.routine.Name)
			if trial.routine != routine.Amax {
				require.Equal(t, trial.bytes(), way.bytes(), row)
			}
		}
	}
	for key, want := range map[string][]string{
		"dot f32 batched": {"gemv", "gemv"}, "dotc c64 strided": {"gemv"}, "axpby f64 strided": {"geam"}, "axpby f16 plain": nil, "gemm N N f64 batched": {"gemm", "gemm"}, "amax f32 plain": {"iamax"},
		"dgmm right f32 strided": {"dgmm"}, "dgmm left f32 strided": nil, "rot f32 strided": {"rot"}, "rot f32 batched": nil, "rotm f32 strided": nil, "nrm2 f32 strided": nil,
	} {
		require.Contains(t, ways, key)
		assert.Equal(t, want, ways[key], key)
	}
}

func TestFullSizeHasTheTargetRows(t *testing.T) {
	rows := map[string]*Row{}
	routines := map[string]bool{}
	for _, trial := range trialsOn(FullSize, vk.Info{Memory: 80 << 30, MaxAllocation: 4 << 30}, 2) {
		row := newRow(trial, MinSize)
		key := words(row.Set, row.name(), row.Type, row.Form, row.shape())
		require.True(t, rows[key] == nil || row.Set == randomSet, key)
		rows[key], routines[row.Routine] = row, true
	}
	for _, r := range routine.All {
		assert.True(t, routines[r.Name], r.Name)
	}
	for key, want := range map[string]struct {
		batch, bytes int
		target       Target
	}{
		"large dot f32 plain 268435456":                 {1, 2<<30 + 4, Target{Share: 0.95, Peer: 0.98}},
		"large nrm2 bf16 plain 536870912":               {1, 1<<30 + 2, Target{Share: 0.90, Peer: 0.98}},
		"batch dot f16 batched 32":                      {1 << 24, 2<<30 + 2<<24, Target{Share: 0.65}},
		"batch dgmm left f64 strided 8x8":               {1 << 21, 2<<30 + 1<<27, Target{Share: 0.80}},
		"batch iamax c128 batched 65536":                {1024, 1<<30 + 4096, Target{Share: 0.90}},
		"awkward dgmm right f32 plain 3x10000000":       {1, 280e6, Target{Share: 0.65}},
		"awkward nrm2 interleaved f32 strided 256":      {1 << 20, 1<<30 + 4<<20, Target{Share: 0.65}},
		"awkward nrm2 offset f64 plain 134217728":       {1, 1<<30 + 8, Target{Share: 0.65}},
		"stream axpy c64 plain 134217728":               {1, 3 << 30, Target{Share: 0.92, Peer: 0.95}},
		"stream swap f32 batched 256":                   {1 << 20, 4 << 30, Target{Share: 0.85, Peer: 0.95}},
		"gemv gemv T c128 plain 16384x16384":            {1, 4<<30 + 3*16<<14, Target{Share: 0.88, Peer: 1}},
		"gemv gemv N f16 strided 32x32":                 {1 << 19, 1<<30 + 3<<25, Target{Share: 0.75, Peer: 1}},
		"gemm gemm T N c64 plain 8192x8192x8192":        {1, 3 << 29, Target{Peer: 1}},
		"gemm gemm N N bf16 plain 2048x2048x2048":       {1, 3 << 23, Target{Peer: 0.55}},
		"gemm-batch gemm N N f32 batched 3x3x3":         {9942053, 9942053 * 108, Target{Share: 0.70, Peer: 3}},
		"gemm-skinny gemm N N f32 plain 32x32x10000000": {1, 2560e6 + 4096, Target{Share: 0.85, Peer: 1, Either: true}},
		"zeros nrm2 zeros f32 plain 268435456":          {1, 1<<30 + 4, Target{Share: 0.95, Peer: 0.98}},
		"ladder iamax rotated f64 plain 16777216":       {1, 1<<27 + 4, Target{Peer: 1}},
		"latency dot replay f32 plain 1024":             {1, 8196, Target{Peer: 1}},
		"latency dot rotated f32 plain 1024":            {1, 8196, Target{Peer: 5}},
		"transfer copy upload f32 plain 268435456":      {1, 1 << 30, Target{Peer: 1}},
	} {
		if row := rows[key]; assert.NotNil(t, row, key) {
			assert.Equal(t, []any{want.batch, want.bytes, want.target}, []any{row.Batch, row.Bytes, row.Target}, key)
		}
	}
}

func TestSizesShrinkToFit(t *testing.T) {
	for _, device := range []vk.Info{{Memory: 2 << 30, MaxAllocation: 2 << 30}, {Memory: 16 << 30, MaxAllocation: 1 << 30}} {
		size, widest := fit(FullSize, device, 1)
		assert.Less(t, size, FullSize)
		assert.GreaterOrEqual(t, size, FullSize/4)
		assert.LessOrEqual(t, widest, device.MaxAllocation)
		assert.Less(t, widest+3*size, device.Memory)
	}
}
