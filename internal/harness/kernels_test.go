package harness

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/kernel"
)

// SPIR-V opcodes with the same operands.
const (
	opFAdd = 129
	opFSub = 131
	opFMul = 133
)

func withOpcode(from, to uint16) func([]byte) []byte {
	return func(module []byte) []byte {
		const headerBytes = 20
		module, order := slices.Clone(module), binary.LittleEndian
		for at := headerBytes; at < len(module); at += 4 * int(order.Uint16(module[at+2:])) {
			if order.Uint16(module[at:]) == from {
				order.PutUint16(module[at:], to)
			}
		}
		return module
	}
}

func withModule(t *testing.T, shader *kernel.Kernel, typeName string) func([]byte) []byte {
	module, err := shader.Module(typeName)
	require.NoError(t, err)
	return func([]byte) []byte { return module }
}

func breaking(t *testing.T, broken *kernel.Kernel, change func([]byte) []byte) *engine.Handle {
	return private(t, device.Private{Options: kernel.Options{ReplaceModule: func(shader, _ string, module []byte) []byte {
		if shader == broken.Name {
			return change(module)
		}
		return module
	}}})
}

func TestWrongKernelsAreCaught(t *testing.T) {
	for fault, test := range map[string]struct {
		shader     *kernel.Kernel
		change     func([]byte) []byte
		name, want string
	}{
		"adds its factors":     {kernel.Dot.Kernel, withOpcode(opFMul, opFAdd), "dot/f32/plain/n=100", "times the bound"},
		"subtracts":            {kernel.Axpy.Kernel, withOpcode(opFAdd, opFSub), "axpy/f32/plain/n=100", "want exactly"},
		"writes to its input":  {kernel.Copy.Kernel, withModule(t, kernel.Swap.Kernel, "f32"), "copy/f32/plain/n=9", "of the memory of x changed"},
		"writes to the gaps":   {kernel.Copy.Kernel, withModule(t, kernel.Copy.Kernel, "c64"), "copy/f32/plain/n=9/incx=2/incy=2", "byte 4 of the memory of y"},
		"writes past the end":  {kernel.Copy.Kernel, withModule(t, kernel.Copy.Kernel, "c64"), "copy/f32/plain/n=1", "byte 4 of the memory of y"},
		"computes in the gaps": {kernel.Scal.Kernel, withModule(t, kernel.Scal.Kernel, "c64"), "scal/f32/plain/n=9/incx=2", "of the memory of x changed"},
	} {
		t.Run(fault, func(t *testing.T) {
			c := named(t, test.name)
			_, err := Run(shared(t), c)
			require.NoError(t, err)
			_, err = Run(breaking(t, test.shader, test.change), c)
			require.ErrorIs(t, err, ErrWrong)
			assert.ErrorContains(t, err, test.want)
		})
	}
}
