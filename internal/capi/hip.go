package capi

import (
	"errors"

	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// hipError is a hipError_t that says more than a rocBLAS status can.
type hipError struct {
	code int
	text string
}

func (e *hipError) Error() string { return e.text }

// Unwrap serves the calls that rocBLAS shares with HIP.
func (*hipError) Unwrap() error { return status.InvalidValue }

var (
	hipInvalidPitch     = &hipError{12, "invalid pitch"}
	hipInvalidDirection = &hipError{21, "invalid direction"}
	hipNoDevice         = &hipError{100, "no device"}
	hipInvalidDevice    = &hipError{101, "invalid device"}
	hipInvalidHandle    = &hipError{400, "invalid handle"}
	hipIllegalState     = &hipError{401, "illegal state"}
	hipNotReady         = &hipError{600, "not ready"}
	hipNotRegistered    = &hipError{713, "host memory is not registered"}
	hipNotInCapture     = &hipError{900, "not possible in a capture"}
	hipCaptureSpoiled   = &hipError{901, "an earlier call spoiled the capture"}
	hipCapturesMerge    = &hipError{902, "captures cannot merge"}
	hipCaptureUnmatched = &hipError{903, "the capture began in another stream"}
	hipCapturedEvent    = &hipError{907, "the event was last recorded in a capture"}
)

func hipCode(err error) int {
	const invalidValue, outOfMemory, launchFailure, notSupported, unknown = 1, 2, 719, 801, 999
	if exact, ok := errors.AsType[*hipError](err); ok {
		return exact.code
	}
	switch s := status.Of(err); {
	case errors.Is(err, vk.ErrDeviceLost):
		return launchFailure
	case s == status.InvalidPointer || s == status.InvalidSize || s == status.InvalidValue:
		return invalidValue
	case s == status.MemoryError:
		return outOfMemory
	case s == status.NotImplemented || errors.Is(err, vk.ErrNoClock):
		return notSupported
	default:
		return unknown
	}
}

var errorEntries = []Entry{
	inC("", "hipGetLastError", ""),
	inC("", "hipPeekAtLastError", ""),
	inC("const char *", "hipGetErrorName", "hipError_t error"),
	inC("const char *", "hipGetErrorString", "hipError_t error"),
}

// hipCall is an entry that needs the device.
func hipCall(name, params string, run deviceBody) Entry {
	return entry(name, params, func(l *Library, args []int) error {
		memory, err := l.hipDevice()
		if err != nil {
			return err
		}
		return run(l, memory, args)
	})
}

func (l *Library) hipDevice() (*engine.Handle, error) {
	memory, err := l.device()
	if err != nil {
		return nil, fail(hipNoDevice, "%s", causeOf(err))
	}
	return memory, nil
}

func unsupported(name, params, reason string) Entry {
	return entry(name, params, func(*Library, []int) error { return fail(status.NotImplemented, "%s", reason) })
}

func checkFlags(flags, allowed int) error {
	if unknown := flags &^ allowed; unknown != 0 {
		return fail(status.InvalidValue, "flags %#x are not known, or not supported", uint64(unknown))
	}
	return nil
}

// number is a truth as C has it.
func number(holds bool) int32 {
	if holds {
		return 1
	}
	return 0
}
