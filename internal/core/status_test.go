package core_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/vk"
)

func TestStatusesHaveRocblasNumbersAndNames(t *testing.T) {
	for number, want := range []struct {
		status core.Status
		name   string
	}{
		{core.Success, "success"}, {core.InvalidHandle, "invalid_handle"}, {core.NotImplemented, "not_implemented"},
		{core.InvalidPointer, "invalid_pointer"}, {core.InvalidSize, "invalid_size"}, {core.MemoryError, "memory_error"},
		{core.InternalError, "internal_error"}, {core.PerfDegraded, "perf_degraded"}, {core.SizeQueryMismatch, "size_query_mismatch"},
		{core.SizeIncreased, "size_increased"}, {core.SizeUnchanged, "size_unchanged"}, {core.InvalidValue, "invalid_value"},
		{core.Continue, "continue"}, {core.CheckNumericsFail, "check_numerics_fail"},
		{core.ExcludedFromBuild, "excluded_from_build"}, {core.ArchMismatch, "arch_mismatch"},
	} {
		assert.Equal(t, number, int(want.status), want.name)
		assert.Equal(t, "rocblas_status_"+want.name, want.status.Name())
	}
	for _, none := range []core.Status{-1, 16} {
		assert.Equal(t, "<undefined rocblas_status value>", none.Name())
	}
}

func TestEveryErrorHasAStatus(t *testing.T) {
	assert.Equal(t, core.Success, core.StatusOf(nil))
	for err, want := range map[error]core.Status{
		core.InvalidSize: core.InvalidSize, core.ErrOverlap: core.InvalidValue, core.ErrUnsupported: core.NotImplemented,
		vk.ErrOutOfMemory: core.MemoryError, vk.ErrClosed: core.InvalidHandle,
		context.Canceled: core.InternalError, errors.New("anything else"): core.InternalError,
	} {
		assert.Equal(t, want, core.StatusOf(err), "%v", err)
		assert.Equal(t, want, core.StatusOf(fmt.Errorf("wrapped: %w", err)), "%v", err)
	}
}

func TestAnErrorNamesRoutineArgumentAndStatus(t *testing.T) {
	c := packedCall(core.Dgmm, core.Plain, 4, 2, 1)
	c.Operands[0].Inc = 3
	err := shared(t).Run(c)
	assert.EqualError(t, err, "blas: dgmm: lda 3 < m 4: invalid size")
	assert.ErrorIs(t, err, core.InvalidSize)
	assert.NotErrorIs(t, err, core.InvalidValue)
}
