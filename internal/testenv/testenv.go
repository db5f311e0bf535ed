// Package testenv holds what every test package that opens a device shares.
package testenv

import (
	"fmt"
	"os"
	"testing"

	"github.com/vkblas/vkblas/vk"
)

// Main runs the tests and fails the run if the validation layer said anything.
// VKBLAS_VALIDATION turns the layer on.
func Main(m *testing.M) {
	code := m.Run()
	if count := vk.ValidationMessages(); count > 0 {
		fmt.Fprintf(os.Stderr, "FAIL: %d messages from the validation layer\n", count)
		code = 1
	}
	os.Exit(code)
}
