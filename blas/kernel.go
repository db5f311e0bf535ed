package blas

import (
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
)

// Kernel is a compute shader of your own. It lasts as long as its device, and is safe for concurrent use.
//
// Nothing checks the shader's own accesses. One outside its arguments can corrupt other slices, lose the
// device, or on a CPU end the process. docs/kernels.md says how to write one.
type Kernel struct{ inner *engine.Kernel }

// LoadKernel compiles the entry point of that name in a SPIR-V module for Vulkan 1.2.
// The shader takes all its arguments as push constants, and memory as buffer references.
//
// Code that is not SPIR-V, a missing entry point, a descriptor binding and a block that [Handle.Launch] could not
// fill give [ErrInvalidValue]. A capability that the device lacks gives [ErrUnsupported].
func (h *Handle) LoadKernel(spirv []byte, entry string) (*Kernel, error) {
	k, err := h.unwrap().LoadKernel(spirv, entry)
	if err != nil {
		return nil, err
	}
	return &Kernel{k}, nil
}

// Memory is a [Slice] or a [Batch].
type Memory interface {
	operand(inc int) routine.Operand
}

// Argument is memory for [Handle.Launch], with what the kernel does to it.
type Argument struct{ inner engine.Memory }

// Reads passes memory that a kernel only reads. The shader must declare it readonly.
func Reads(m Memory) Argument { return argument(m, false) }

// Writes passes memory that a kernel writes, and may read too.
func Writes(m Memory) Argument { return argument(m, true) }

func argument(m Memory, written bool) Argument {
	if m == nil {
		return Argument{}
	}
	return Argument{engine.Memory{Operand: m.operand(0), Written: written}}
}

// Launch queues that many invocations of k, and a few more to fill the last workgroups. It runs in order
// with all other calls, sees what they wrote, and can be recorded.
//
// There is an argument for each member of the shader's push constant block, in order: [Reads] or [Writes]
// for a buffer reference, and otherwise a Go number that the member's type can hold. Any other gives [ErrInvalidValue].
// Memory that is null, freed or on another device gives [ErrInvalidPointer]. A written Slice
// may be the same as another argument, but one that overlaps it in part gives [ErrOverlap].
func (h *Handle) Launch(k *Kernel, invocations int, args ...any) error {
	var inner *engine.Kernel
	if k != nil {
		inner = k.inner
	}
	unwrapped := make([]any, len(args))
	for i, arg := range args {
		if a, ok := arg.(Argument); ok {
			arg = a.inner
		}
		unwrapped[i] = arg
	}
	return h.unwrap().Launch(inner, invocations, unwrapped)
}
