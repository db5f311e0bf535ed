package suite

import (
	"maps"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/core"
)

func TestNamesParseBackToTheirCases(t *testing.T) {
	cases, choose := digestCases(), fixedChooser()
	for range 3000 {
		cases = append(cases, Random(choose, 1<<20))
	}
	for i, c := range Full() {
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

func TestNameOmitsDefaults(t *testing.T) {
	c := NewCase(core.Dot, &core.Dot.Typed[4], core.StridedBatched, 0, 257, 3)
	assert.Equal(t, "dot/c64/strided/n=257/batch=3", c.String())
	c.Operands[0].Inc, c.Operands[2].OnHost, c.Data = -2, true, Subnormal
	assert.Equal(t, "dot/c64/strided/n=257/batch=3/incx=-2/result=host/data=subnormal", c.String())
}

func TestBadNamesSayWhatIsValid(t *testing.T) {
	for name, want := range map[string]string{
		"":                           "want a name such as",
		"gemm/f32/plain":             "amax, argmax, asum",
		"dot/f8/plain":               "dot/f32, dot/f64",
		"dot/f32/packed":             "plain batched strided",
		"dot/f32/plain/n=many":       "whole number",
		"dot/f32/plain/lda=3":        "n, offset_x, incx",
		"dot/f32/plain/data=noise":   "hpl, rand_int",
		"dot/f32/plain/offset_x=-1":  "from 0 to 15",
		"axpy/f32/plain/alpha=large": "device:NUMBER or each",
	} {
		_, err := Parse(name)
		assert.ErrorContains(t, err, want, name)
	}
}

func TestQuickCoversEverySignatureInEveryForm(t *testing.T) {
	type combination struct {
		signature *core.Signature
		form      core.Form
	}
	seen := map[combination]bool{}
	for _, c := range Quick() {
		if !c.shape().IsEmpty() {
			seen[combination{c.Signature, c.Form}] = true
		}
	}
	for c := range everySignature() {
		for _, form := range Forms(c.Signature) {
			assert.True(t, seen[combination{c.Signature, form}], "%s %v", c.family(), form)
		}
	}
}

func TestEveryDigestIsCarried(t *testing.T) {
	families := map[string]bool{}
	for _, c := range digestCases() {
		families[c.family()] = true
		require.NotEqual(t, TrigFloat, c.Data, "sines differ between CPUs")
	}
	assert.ElementsMatch(t, slices.Collect(maps.Keys(families)), slices.Collect(maps.Keys(carriedDigests())))
}

func TestFilter(t *testing.T) {
	quick := Quick()
	selected := func(functions, types []string) []string {
		filter, err := NewFilter(functions, types)
		require.NoError(t, err)
		names := map[string]bool{}
		for _, c := range filter.Plan(quick).Cases {
			names[c.shape().Function()+"/"+c.Type().String()] = true
		}
		return slices.Sorted(maps.Keys(names))
	}
	assert.Equal(t, []string{"asum/f32", "asum_batched/f32", "asum_strided_batched/f32"}, selected([]string{"asum"}, []string{"s"}))
	assert.Equal(t, []string{"nrm2_batched/c64", "nrm2_batched_ex/c64"}, selected([]string{"nrm2_batched"}, []string{"f32_c"}))
	assert.Equal(t, []string{"dot_strided_batched_ex/f64", "ger_batched/f64"},
		selected([]string{" DOT_strided_batched_ex", "geru_batched", ""}, []string{"f64"}))
}
