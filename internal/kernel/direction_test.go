package kernel

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vkblas/vkblas/internal/dtype"
)

func TestOnlyLargeJobsTurnRound(t *testing.T) {
	l := &Launcher{maxCost: 1 << 30}
	var backwards []bool
	for _, bytes := range []int{cacheBytes, cacheBytes + 1, 1, 1 << 40, cacheBytes + 1} {
		backwards = append(backwards, l.direction(bytes) == flagBackwards)
	}
	assert.Equal(t, []bool{false, true, false, false, true}, backwards)
}

func TestRepeatedElementsCountOnce(t *testing.T) {
	dims := [3]int{3, 5, 7}
	for want, o := range map[int]Operand{
		8:             {},
		8 * 5:         {Steps: [3]int{0, -8, 0}},
		8 * 3 * 7:     {Steps: [3]int{8, 0, 0}, Table: true},
		8 * 3 * 5 * 7: {Steps: [3]int{8, 24, 120}},
	} {
		assert.Equal(t, want, o.bytes(dims, dtype.F64))
	}
}
