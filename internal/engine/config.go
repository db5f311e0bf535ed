package engine

import (
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/status"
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
	// Portable gives the fast routines the same bits on every device.
	Portable *bool
	// Private opens a device that no other handle shares.
	Private *device.Private
}

// envNumber reads a variable as rocBLAS does: decimal, hex or octal. Unset or empty is 0.
func envNumber(name string, most int) (int, error) {
	text := strings.TrimSpace(os.Getenv(name))
	if text == "" {
		return 0, nil
	}
	n, err := strconv.ParseInt(text, 0, 64)
	if err != nil || n < 0 || n > int64(most) {
		return 0, status.Because(status.InvalidValue, "%s=%q is not a whole number from 0 to %d", name, text, most)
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
		return 0, status.Because(status.InvalidValue, "%s %d is not from 0 to %d", optionName, *option, most)
	}
	return *option, nil
}

func (c *Config) portable() (bool, error) {
	if c.Portable != nil {
		return *c.Portable, nil
	}
	on, err := envNumber("VKBLAS_PORTABLE", 1)
	return on == 1, err
}

func envAtomicsAllowed() (bool, error) {
	const variable = "ROCBLAS_DEFAULT_ATOMICS_MODE"
	mode, err := envNumber(variable, 1)
	return mode == 1 || strings.TrimSpace(os.Getenv(variable)) == "", err
}
