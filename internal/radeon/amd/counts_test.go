package main

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/radeon/machine"
)

func TestEachLimitCanBeMissed(t *testing.T) {
	judge := func(family, name string, counts machine.Counts) error {
		c, err := harness.Parse(name)
		require.NoError(t, err)
		m := measurement{probe: probe{c, !c.Routine.Fast}, Counts: counts, bytes: 100}
		return errors.Join(m.faults(family)...)
	}
	const dot, gemm = "dot/f32/plain/n=1", "gemm/f32/plain/m=1"
	assert.NoError(t, judge("polaris10", dot, machine.Counts{Moved: 105, Slots: 1200}))
	assert.ErrorContains(t, judge("vega10", dot, machine.Counts{Moved: 106}), "moves 1.060 times")
	assert.ErrorContains(t, judge("polaris10", dot, machine.Counts{Slots: 1300}), "the card has 12.1")
	assert.NoError(t, judge("navi21", dot, machine.Counts{Slots: 1300}))
	assert.NoError(t, judge("polaris10", "div_or_zero/c128/plain/n=1", machine.Counts{Slots: 1300}))
	assert.NoError(t, judge("navi21", gemm, machine.Counts{MainLoop: machine.BankCycles{Least: 8}}))
	assert.ErrorContains(t, judge("navi21", gemm, machine.Counts{MainLoop: machine.BankCycles{Least: 8, Conflicts: 1}}), "bank conflicts")
	assert.ErrorContains(t, judge("navi21", gemm, machine.Counts{}), "no loop")
}
