package core

import (
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/vk"
)

// Config holds a handle's options. What is left unset comes from the environment.
type Config struct {
	// Device is an index, or part of a name.
	Device string
	// Trace, Bench and Profile each turn a logging layer on.
	Trace, Bench, Profile io.Writer
	Numerics              *Numerics
	// NumericsLog takes the numerics reports in place of standard error.
	NumericsLog io.Writer
	// WorkspaceSize fixes the workspace at that many bytes; 0 lets the library manage it.
	WorkspaceSize *int
	// Private opens a device that no other handle shares.
	Private *PrivateDevice
}

// PrivateDevice holds what tests and vkblas-check vary about a device.
type PrivateDevice struct {
	kernel.Options
	Intercept vk.Interceptor
	// MaxSubmission bounds the cost of one submission, and so makes small calls split.
	MaxSubmission              int
	HideFloat64, HideStorage16 bool
}

// envNumber reads a variable as rocBLAS does: decimal, hex or octal. Unset or empty is 0.
func envNumber(name string, most int) (int, error) {
	text := strings.TrimSpace(os.Getenv(name))
	if text == "" {
		return 0, nil
	}
	n, err := strconv.ParseInt(text, 0, 64)
	if err != nil || n < 0 || n > int64(most) {
		return 0, because(InvalidValue, "%s=%q is not a whole number from 0 to %d", name, text, most)
	}
	return int(n), nil
}

// setting is an option's value if it was given, and otherwise a variable's. Both range from 0 to most.
func setting[T ~int](option *T, optionName, variable string, most T) (T, error) {
	if option == nil {
		n, err := envNumber(variable, int(most))
		return T(n), err
	}
	if *option < 0 || *option > most {
		return 0, because(InvalidValue, "%s %d is not from 0 to %d", optionName, *option, most)
	}
	return *option, nil
}

func envValidation() (vk.Validation, error) {
	switch text := os.Getenv("VKBLAS_VALIDATION"); text {
	case "":
		return vk.NoValidation, nil
	case "core":
		return vk.CoreValidation, nil
	case "gpu":
		return vk.GPUValidation, nil
	default:
		return 0, because(InvalidValue, "VKBLAS_VALIDATION=%q is neither core nor gpu", text)
	}
}
