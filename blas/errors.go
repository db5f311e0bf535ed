package blas

import (
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// The errors to test for with [errors.Is]. The numbers are what [StatusOf] gives.
var (
	// ErrInvalidHandle (1): the handle is nil, closed, or not from [New].
	ErrInvalidHandle error = status.InvalidHandle
	// ErrNotImplemented (2): the routine does not take this combination of types.
	ErrNotImplemented error = status.NotImplemented
	// ErrInvalidPointer (3): an argument is null, was freed, or belongs to another device.
	ErrInvalidPointer error = status.InvalidPointer
	// ErrInvalidSize (4): a size is out of range, or an operand is too short.
	ErrInvalidSize error = status.InvalidSize
	// ErrMemory (5): memory ran out, or the workspace is too small. The handle and its data stay usable.
	ErrMemory error = status.MemoryError
	// ErrSizeQueryMismatch (8): [Handle.WorkspaceSize] was called inside itself.
	ErrSizeQueryMismatch error = status.SizeQueryMismatch
	// ErrInvalidValue (11): an argument, an option or an environment variable has a bad value.
	ErrInvalidValue error = status.InvalidValue
	// ErrCheckNumerics (13): a check in [NumericsFail] mode found an abnormal value.
	ErrCheckNumerics error = status.CheckNumericsFail

	// ErrOverlap (11): an output may share memory with itself or another argument. It is also an ErrInvalidValue.
	ErrOverlap = status.ErrOverlap
	// ErrUnsupported (2): the device lacks a feature, such as float64. It is also an ErrNotImplemented.
	ErrUnsupported = status.ErrUnsupported
	// ErrDeviceLost (6): the driver gave up the device, and its memory is gone. Close the handle and open another.
	ErrDeviceLost = vk.ErrDeviceLost
	// ErrNoDriver (6): the Vulkan loader or every driver is missing. The message names what to install.
	ErrNoDriver = vk.ErrNoDriver
)

// Status is the number of a rocblas_status.
type Status int

// StatusOf returns the status that rocBLAS would give for err: 0 for nil, and 6,
// its internal error, for what it has no word for, such as a cancelled context.
func StatusOf(err error) Status { return Status(status.Of(err)) }

// String returns rocBLAS's name, such as "rocblas_status_invalid_size".
func (s Status) String() string { return status.Status(s).Name() }
