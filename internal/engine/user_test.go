package engine_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

func TestAUsersKernelKeepsToItsOwnDevice(t *testing.T) {
	code, err := os.ReadFile("../../examples/kernel/shrink.spv")
	require.NoError(t, err)
	h, other := shared(t), openHandle(t, engine.Config{Private: &device.Private{}})
	k, err := h.LoadKernel(code, "main")
	require.NoError(t, err)
	argumentsOn := func(h *engine.Handle) []any {
		memory := func(of dtype.Type) engine.Memory {
			return engine.Memory{Operand: routine.Operand{Type: of, Span: uploadFloats(t, h, 0)}, Written: true}
		}
		return []any{memory(dtype.F32), memory(dtype.I32), 1, 0.5}
	}
	require.NoError(t, h.Launch(k, 1, argumentsOn(h)))
	assertFails(t, h.Launch(k, 1, argumentsOn(other)), status.InvalidPointer, "x belongs to another device")
	assertFails(t, other.Launch(k, 1, argumentsOn(other)), status.InvalidPointer, "the kernel belongs to another device")
}
