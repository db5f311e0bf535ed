package suite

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

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/kernel"
)

var update = flag.Bool("update", false, "rewrite digests.txt from this device's results")

func sampled(cases []Case) []Case {
	return slices.DeleteFunc(cases, func(c Case) bool { return !inSample(c) })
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

func TestQuickList(t *testing.T) {
	quick := sampled(Quick())
	ran := 0
	for _, r := range core.Routines {
		cases := slices.DeleteFunc(slices.Clone(quick), func(c Case) bool { return c.Routine != r })
		if len(cases) > 0 {
			t.Run(r.Name, func(t *testing.T) {
				report := runPlan(t, shared(t), Plan{Cases: cases})
				requirePassed(t, report)
				ran += report.Passed
			})
		}
	}
	if ran == len(Quick()) {
		assertEveryKernelRan(t)
	}
}

func assertEveryKernelRan(t *testing.T) {
	want := map[string]int{}
	for _, v := range kernel.Variants(shared(t).Device()) {
		// No routine launches the others.
		if v.Kernel != kernel.Scan.Kernel && (v.Kernel != kernel.Copy.Kernel || v.Type != "f16") && !strings.HasPrefix(v.Kernel.Name, "geam") {
			want[v.Kernel.Name+"/"+v.Type]++
		}
	}
	for build, variants := range want {
		assert.Equal(t, variants, pipelinesBuilt[build], build)
	}
}

func TestRocblasQuickReturnsAndRefusals(t *testing.T) {
	cases := slices.DeleteFunc(Full(), func(c Case) bool { return !c.Null })
	require.True(t, slices.ContainsFunc(cases, func(c Case) bool { return c.Status == core.InvalidSize }))
	requirePassed(t, runPlan(t, shared(t), Plan{Cases: cases}))
}

func TestDigestsMatch(t *testing.T) {
	if *update {
		rewriteDigests(t)
		return
	}
	report := runPlan(t, shared(t), Plan{Digested: sampled(digestCases())})
	requirePassed(t, report)
	assert.NotEmpty(t, report.Digest.Digest)
	assert.Equal(t, report.Expected, report.Digest.Digest)
}

func rewriteDigests(t *testing.T) {
	results, err := Plan{Digested: digestCases()}.results(t.Context(), func() {}, shared(t))
	require.NoError(t, err)
	for _, r := range results {
		require.NoError(t, r.err, r.Case)
	}
	digests := familyDigests(results)
	var text []byte
	for _, family := range slices.Sorted(maps.Keys(digests)) {
		text = fmt.Appendln(text, family, digests[family])
	}
	require.NoError(t, os.WriteFile("digests.txt", text, 0o666))
}

func TestDeviceWithoutATypeSkipsItAndComparesTheRest(t *testing.T) {
	filter, err := NewFilter([]string{"dot"}, []string{"f16", "f32", "f64"})
	require.NoError(t, err)
	h := private(t, core.PrivateDevice{HideFloat64: true, HideStorage16: true})
	report := runPlan(t, h, filter.Plan(nil))
	requirePassed(t, report)
	assert.Equal(t, digestOf("", carriedDigests()["dot/f32"]), report.Digest.Digest)
	for _, row := range report.Rows {
		// Even f32 has skips, where it is summed in f64.
		assert.Positive(t, row.Skipped, row.Type)
		assert.Equal(t, row.Type == "f32", row.Passed > 0, row.Type)
	}

	report = runPlan(t, h, Plan{Cases: []Case{named(t, "dot/f64/plain/n=3")}})
	require.ErrorContains(t, report.Err(), "every case was skipped")
	assert.NotErrorIs(t, report.Err(), ErrWrong)
}

func TestCaseTooLargeIsSkippedAtOnce(t *testing.T) {
	for _, name := range []string{
		"dot/f32/plain/n=9223372036854775807/incx=0/incy=0",
		"scal/f32/batched/n=0/batch=9223372036854775807",
		"gemv/f32/strided/m=4000000000/n=4000000000/batch=4000000000",
	} {
		_, err := Run(shared(t), named(t, name))
		assert.True(t, IsSkip(err), "%s: %v", name, err)
	}
}
