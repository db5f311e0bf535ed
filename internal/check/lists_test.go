package check

import (
	"maps"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
)

func TestNamesParseBackToTheirCases(t *testing.T) {
	cases, choose := Full.digestCases(), fixedChooser()
	for range 3000 {
		cases = append(cases, harness.Random(choose, 1<<20))
	}
	for i, c := range append(Edges(), Large()...) {
		if i%5 == 0 {
			cases = append(cases, c)
		}
	}
	needsNoQuotes := regexp.MustCompile(`^[\w/=.:+-]+$`)
	for _, c := range cases {
		name := c.String()
		require.Regexp(t, needsNoQuotes, name)
		parsed := named(t, name)
		require.True(t, c == parsed, "%v\n%v", c, parsed)
		require.Equal(t, name, parsed.String(), "a zero keeps its sign")
	}
}

func TestQuickCoversEverySignatureInEveryForm(t *testing.T) {
	type combination struct {
		signature *routine.Signature
		form      routine.Form
	}
	quick := Filter{}.Plan(Quick)
	seen := map[combination]bool{}
	for _, c := range slices.Concat(quick.Digested, quick.Cases) {
		if !c.Shape().IsEmpty() {
			seen[combination{c.Signature, c.Form}] = true
		}
	}
	for c := range harness.Families() {
		for _, form := range routine.Forms {
			assert.True(t, seen[combination{c.Signature, form}], "%s %v", c.Family(), form)
		}
	}
}

func TestTheUsualPlanKeepsEveryDigest(t *testing.T) {
	usual, quick := Usual(), Filter{}.Plan(Quick)
	assert.True(t, slices.Equal(quick.Digested, usual.Digested))
	assert.NotEmpty(t, usual.Cases)
	assert.Less(t, len(usual.Cases), len(quick.Cases))
}

func TestEveryDigestIsCarried(t *testing.T) {
	families := map[string]bool{}
	for _, c := range Full.digestCases() {
		families[c.Family()] = true
		require.NotEqual(t, harness.TrigFloat, c.Data, "sines differ between CPUs")
	}
	assert.ElementsMatch(t, slices.Collect(maps.Keys(families)), slices.Collect(maps.Keys(Full.carriedDigests())))
}

func TestFilter(t *testing.T) {
	selected := func(functions, types []string) []string {
		filter, err := NewFilter(functions, types)
		require.NoError(t, err)
		names := map[string]bool{}
		for _, c := range filter.Plan(Full).Cases {
			names[c.Shape().Function()+"/"+c.Type().String()] = true
		}
		return slices.Sorted(maps.Keys(names))
	}
	assert.Equal(t, []string{"asum/f32", "asum_batched/f32", "asum_strided_batched/f32"}, selected([]string{"asum"}, []string{"s"}))
	assert.Equal(t, []string{"nrm2_batched/c64", "nrm2_batched_ex/c64"}, selected([]string{"nrm2_batched"}, []string{"f32_c"}))
	assert.Equal(t, []string{"dot_strided_batched_ex/f64", "ger_batched/f64"},
		selected([]string{" DOT_strided_batched_ex", "geru_batched", ""}, []string{"f64"}))
}
