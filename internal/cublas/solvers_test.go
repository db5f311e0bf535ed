package cublas

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
)

func TestASolverThatThePeerLacksIsAnError(t *testing.T) {
	c := new(harness.NewCase(routine.Gesv.Signatures[0], routine.StridedBatched, harness.Sizes(5, 5, 3))).Shape()
	_, err := new(Peer).bindSolver(c, Addresses{})
	assert.ErrorContains(t, err, "gesv_strided_batched")
}

func TestSolversGetTheirArgumentsInCUDAsOrder(t *testing.T) {
	state, at := &solverState{work: 90, jacobi: 91, workLength: 92}, Addresses{Operands: [routine.MaxOperands]uintptr{100, 101, 102, 103, 104}}
	found, used := map[string][]uintptr{}, 0
	for family := range harness.Families() {
		for _, form := range family.Signature.Forms() {
			c := new(harness.NewCase(family.Signature, form, harness.Sizes(5, 5, 3))).Shape()
			if family.Signature != family.Routine.Signatures[1%len(family.Routine.Signatures)] || solverCalls[c.Function()] == nil {
				continue
			}
			used++
			for _, call := range solverCalls[c.Function()] {
				function, args := state.solverCall(c, at, call)
				found[c.Function()+" "+function] = args
			}
		}
	}
	assert.Len(t, solverCalls, used)
	assert.Equal(t, []uintptr{5, 100, 5, 101, 103, 3}, found["gesv_batched cublasDgetrfBatched"])
	assert.Equal(t, []uintptr{1, 5, 2, 100, 5, 101, 5, 90, 3}, found["posv_batched cusolverDnDpotrsBatched"])
	assert.Equal(t, []uintptr{1, 1, 5, 100, 5, 101, 90, 92, 103, 91, 3}, found["syev_strided_batched cusolverDnDsyevjBatched"])
}
