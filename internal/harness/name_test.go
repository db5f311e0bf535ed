package harness

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vkblas/vkblas/internal/routine"
)

func TestNameOmitsDefaults(t *testing.T) {
	c := NewCase(&routine.Dot.Typed[4], routine.StridedBatched, Sizes(0, 257, 3))
	assert.Equal(t, "dot/c64/strided/n=257/batch=3", c.String())
	c.Operands[0].Inc, c.Operands[2].OnHost, c.Data = -2, true, Subnormal
	assert.Equal(t, "dot/c64/strided/n=257/batch=3/incx=-2/result=host/data=subnormal", c.String())
}

func TestBadNamesSayWhatIsValid(t *testing.T) {
	for name, want := range map[string]string{
		"":                           "want a name such as",
		"nosuch/f32/plain":           "amax, argmax, argmin, asum",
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
