// Package status holds rocBLAS's statuses, and the errors that carry them.
package status

import (
	"errors"
	"fmt"
	"strings"

	"github.com/vkblas/vkblas/vk"
)

// Status is a rocblas_status. As an error it is what errors.Is finds in a failed call.
type Status int

// The statuses, with rocBLAS's numbers.
const (
	Success Status = iota
	InvalidHandle
	NotImplemented
	InvalidPointer
	InvalidSize
	MemoryError
	InternalError
	PerfDegraded
	SizeQueryMismatch
	SizeIncreased
	SizeUnchanged
	InvalidValue
	Continue
	CheckNumericsFail
	ExcludedFromBuild
	ArchMismatch
)

var statusNames = [...]string{
	"success", "invalid_handle", "not_implemented", "invalid_pointer", "invalid_size", "memory_error",
	"internal_error", "perf_degraded", "size_query_mismatch", "size_increased", "size_unchanged",
	"invalid_value", "continue", "check_numerics_fail", "excluded_from_build", "arch_mismatch",
}

// Name is rocBLAS's name, such as "rocblas_status_invalid_size".
func (s Status) Name() string {
	if s < 0 || int(s) >= len(statusNames) {
		return "<undefined rocblas_status value>"
	}
	return "rocblas_status_" + statusNames[s]
}

func (s Status) Error() string {
	return strings.ReplaceAll(strings.TrimPrefix(s.Name(), "rocblas_status_"), "_", " ")
}

// Errors that say more than their status.
var (
	ErrOverlap     = fmt.Errorf("overlapping operands: %w", InvalidValue)
	ErrUnsupported = fmt.Errorf("unsupported on this device: %w", NotImplemented)
)

// Of maps any error to a status. What rocBLAS has no word for, such as a
// lost device or a cancelled context, is InternalError.
func Of(err error) Status {
	if err == nil {
		return Success
	}
	if status, ok := errors.AsType[Status](err); ok {
		return status
	}
	switch {
	case errors.Is(err, vk.ErrOutOfMemory):
		return MemoryError
	case errors.Is(err, vk.ErrClosed):
		return InvalidHandle
	default:
		return InternalError
	}
}

// Because gives a status, or an error that wraps one, its cause.
func Because(status error, format string, args ...any) error {
	return fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), status)
}

type failure struct {
	operation string
	cause     error
}

func (f *failure) Error() string { return "blas: " + f.operation + ": " + f.cause.Error() }

func (f *failure) Unwrap() []error { return []error{f.cause, Of(f.cause)} }

// Failed names the operation in an error that leaves the library. It keeps nil.
func Failed(operation string, err error) error {
	if _, named := errors.AsType[*failure](err); err == nil || named {
		return err
	}
	return &failure{operation, err}
}

// Within says where a failure came, after the name of its operation if it has one.
func Within(place string, err error) error {
	if named, ok := errors.AsType[*failure](err); ok {
		return &failure{named.operation, fmt.Errorf("%s: %w", place, named.cause)}
	}
	return fmt.Errorf("%s: %w", place, err)
}
