package kernel

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

func TestTheLargestEigenproblemKeepsWithinTheGrid(t *testing.T) {
	const n = MaxJacobiOrder
	r := newRig(t, 0, Options{})
	r.needs(t, dtype.C128)
	job := Jacobi{Solver: Solver{Type: dtype.C128, Batch: 1, A: Matrix{Shape: Dense(n, n, n)}}, Vectors: true, MostSweeps: 1}.Job()
	commands, err := job.Append(r.Launcher, nil, 0)
	require.NoError(t, err)
	require.NoError(t, vk.CheckGrids(commands))

	_, err = r.device.Enqueue(vk.Dispatch(vk.Pipeline{}, new([vk.PushBytes]byte), vk.MaxGroups+1, 1, 0))
	require.ErrorContains(t, err, "65536 × 1 workgroups")
}
