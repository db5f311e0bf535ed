package check

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/status"
)

var update = flag.Bool("update", false, "rewrite digests.txt from this device's results")

func sampled(cases []harness.Case) []harness.Case {
	return slices.DeleteFunc(cases, func(c harness.Case) bool { return !inSample(c) })
}

func requirePassed(t *testing.T, report *Report) {
	t.Helper()
	for _, failure := range report.Failures[:min(len(report.Failures), 10)] {
		t.Error(failure)
	}
	require.Empty(t, report.Differing, "after a deliberate change of bits, run go generate")
	require.NoError(t, report.Err())
	t.Log(report.Counts)
}

func TestEdgesReachEveryVariant(t *testing.T) {
	h := shared(t)
	// gemm's many tiles are slow to compile. Package kernel's tests reach those, and so does make amd with these cases.
	requirePassed(t, runPlan(t, h, Plan{Cases: slices.DeleteFunc(sampled(Edges()), func(c harness.Case) bool { return c.Tile > 0 })}))
	built, info := h.Launcher().Built(), h.Device()
	for _, v := range h.Launcher().Variants() {
		switch {
		case v.Kernel == kernel.Scan.Kernel || v.Kernel.Name == "multiply_adds":
			// No routine launches these.
		case testing.Short() && v.Kernel.Class == kernel.MatrixUnit:
			// The sample need not have a type for them.
		case testing.Short() || !info.Float64 || !info.Storage16 || strings.HasPrefix(v.Kernel.Name, "gemm_"):
			assert.True(t, slices.ContainsFunc(built, func(b kernel.Variant) bool { return b.Kernel == v.Kernel }), "no case of %s ran", v.Kernel.Name)
		default:
			assert.True(t, slices.Contains(built, v), "no case launched %v", v)
		}
	}
}

func TestRocblasQuickReturnsAndRefusals(t *testing.T) {
	cases := slices.DeleteFunc(append(Edges(), Large()...), func(c harness.Case) bool { return !c.Null })
	require.True(t, slices.ContainsFunc(cases, func(c harness.Case) bool { return c.Status == status.InvalidSize }))
	requirePassed(t, runPlan(t, shared(t), Plan{Cases: cases}))
}

func TestDigestsMatch(t *testing.T) {
	if *update {
		rewriteDigests(t)
		return
	}
	for _, level := range []Level{Quick, Full} {
		report := runPlan(t, shared(t), Plan{Level: level, Digested: sampled(level.digestCases())})
		requirePassed(t, report)
		assert.NotEmpty(t, report.Digest.Digest)
		assert.Equal(t, report.Expected, report.Digest.Digest)
	}
}

func TestReleasedRoutinesKeepTheirBits(t *testing.T) {
	released := strings.Fields("amax argmax asum axpby axpy copy dgmm div_or_zero dot dotc gemv ger gerc iamax iamin nrm2 rot rotg rotm rotmg scal swap")
	carried := Full.carriedDigests()
	for c := range harness.Families() {
		if c.Signature.Extension {
			delete(carried, c.Family())
		}
	}
	maps.DeleteFunc(carried, func(family, _ string) bool {
		return !slices.Contains(released, strings.TrimSuffix(strings.Split(family, "/")[0], "_ex"))
	})
	assert.Equal(t, "6f6002f4fe23c906", combine("", carried, carried).Digest)
}

func rewriteDigests(t *testing.T) {
	var digests [2]map[string]string
	for level := range digests {
		plan := Plan{Digested: Level(level).digestCases()}
		results := make([]result, plan.Len())
		require.NoError(t, plan.Run(t.Context(), shared(t), func(e Event) {
			if e.Outcome != nil {
				results[e.Index] = result{plan.Digested[e.Index], *e.Outcome}
			}
		}))
		for _, r := range results {
			require.Empty(t, r.Error, r.Case)
		}
		digests[level] = familyDigests(results)
	}
	var text []byte
	for _, family := range slices.Sorted(maps.Keys(digests[Full])) {
		text = fmt.Appendln(text, family, digests[Quick][family], digests[Full][family])
	}
	require.NoError(t, os.WriteFile("digests.txt", text, 0o666))
}

func TestDeviceWithoutATypeSkipsItAndComparesTheRest(t *testing.T) {
	filter, err := NewFilter([]string{"dot"}, []string{"f16", "f32", "f64"})
	require.NoError(t, err)
	h := private(t, device.Private{HideFloat64: true, HideStorage16: true})
	report := runPlan(t, h, filter.Plan(Quick))
	requirePassed(t, report)
	assert.Equal(t, harness.Hash("", Quick.carriedDigests()["dot/f32"]), report.Digest.Digest)
	for _, row := range report.Rows {
		// Even f32 has skips, where it is summed in f64.
		assert.Positive(t, row.Skipped, row.Type)
		assert.Equal(t, row.Type == "f32", row.Passed > 0, row.Type)
	}

	report = runPlan(t, h, Plan{Cases: []harness.Case{named(t, "dot/f64/plain/n=3")}})
	require.ErrorContains(t, report.Err(), "every case was skipped")
	assert.NotErrorIs(t, report.Err(), harness.ErrWrong)
}

func TestCaseTooLargeIsSkippedAtOnce(t *testing.T) {
	for _, name := range []string{
		"dot/f32/plain/n=9223372036854775807/incx=0/incy=0",
		"scal/f32/batched/n=0/batch=9223372036854775807",
		"gemv/f32/strided/m=4000000000/n=4000000000/batch=4000000000",
	} {
		_, err := harness.Run(shared(t), named(t, name))
		assert.True(t, harness.IsSkip(err), "%s: %v", name, err)
	}
}

func TestOtherBitsFailTheReportThoughEveryCasePasses(t *testing.T) {
	// Another seed stands in for a device whose results are right, but not the same.
	filter, err := NewFilter([]string{"nrm2"}, []string{"f32"})
	require.NoError(t, err)
	plan := filter.Plan(Quick)
	plan.Digested[0].Seed++
	report := runPlan(t, shared(t), plan)
	assert.Zero(t, report.Failed)
	assert.Equal(t, []string{"nrm2/f32"}, report.Differing)
	assert.NotEqual(t, report.Expected, report.Digest.Digest)
	assert.ErrorIs(t, report.Err(), harness.ErrWrong)
}
