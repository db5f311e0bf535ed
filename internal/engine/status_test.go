package engine_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

func TestStatusesHaveRocblasNumbersAndNames(t *testing.T) {
	for number, want := range []struct {
		status status.Status
		name   string
	}{
		{status.Success, "success"}, {status.InvalidHandle, "invalid_handle"}, {status.NotImplemented, "not_implemented"},
		{status.InvalidPointer, "invalid_pointer"}, {status.InvalidSize, "invalid_size"}, {status.MemoryError, "memory_error"},
		{status.InternalError, "internal_error"}, {status.PerfDegraded, "perf_degraded"}, {status.SizeQueryMismatch, "size_query_mismatch"},
		{status.SizeIncreased, "size_increased"}, {status.SizeUnchanged, "size_unchanged"}, {status.InvalidValue, "invalid_value"},
		{status.Continue, "continue"}, {status.CheckNumericsFail, "check_numerics_fail"},
		{status.ExcludedFromBuild, "excluded_from_build"}, {status.ArchMismatch, "arch_mismatch"},
	} {
		assert.Equal(t, number, int(want.status), want.name)
		assert.Equal(t, "rocblas_status_"+want.name, want.status.Name())
	}
	for _, none := range []status.Status{-1, 16} {
		assert.Equal(t, "<undefined rocblas_status value>", none.Name())
	}
}

func TestEveryErrorHasAStatus(t *testing.T) {
	assert.Equal(t, status.Success, status.Of(nil))
	for err, want := range map[error]status.Status{
		status.InvalidSize: status.InvalidSize, status.ErrOverlap: status.InvalidValue, status.ErrUnsupported: status.NotImplemented,
		vk.ErrOutOfMemory: status.MemoryError, vk.ErrClosed: status.InvalidHandle,
		context.Canceled: status.InternalError, errors.New("anything else"): status.InternalError,
	} {
		assert.Equal(t, want, status.Of(err), "%v", err)
		assert.Equal(t, want, status.Of(fmt.Errorf("wrapped: %w", err)), "%v", err)
	}
}

func TestAnErrorNamesRoutineArgumentAndStatus(t *testing.T) {
	c := packedCall(routine.Dgmm, routine.Plain, 4, 2, 1)
	c.Operands[0].Inc = 3
	err := shared(t).Run(c)
	assert.EqualError(t, err, "blas: dgmm: lda 3 < m 4: invalid size")
	assert.ErrorIs(t, err, status.InvalidSize)
	assert.NotErrorIs(t, err, status.InvalidValue)
}
