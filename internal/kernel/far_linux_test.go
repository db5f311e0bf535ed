package kernel

import (
	"math/rand/v2"
	"os"
	"syscall"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// No device has a buffer above 4 GiB, but lavapipe's addresses are the host's, and untouched pages cost nothing.
func TestOffsetsBeyond32Bits(t *testing.T) {
	r := newRig(t, 0, Options{})
	if r.Kind != vk.CPU || os.Getenv("VKBLAS_VALIDATION") == "gpu" {
		t.Skip("the device cannot reach host memory by its address")
	}
	for name, c := range map[string]struct{ side, pitch int }{
		"small": {3, 1<<31 + 16}, "within a panel": {130, 1<<28 + 16}, "between panels": {300, 1<<24 - 4096},
	} {
		for _, turned := range []int{0, 1} {
			t.Run(name, func(t *testing.T) {
				memory, err := syscall.Mmap(-1, 0, c.side*c.pitch, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON|syscall.MAP_NORESERVE)
				require.NoError(t, err)
				defer func() { require.NoError(t, syscall.Munmap(memory)) }()
				data := r.newGemmCase(rand.New(rand.NewPCG(1, 2)), denseGemm(dtype.F32, dtype.F32, c.side, c.side, c.side, 1))
				job := data.Gemm
				job.Scalars = [2]Scalar{{Value: data.alpha.values[0]}, {Value: data.beta.values[0]}}
				// The matrices lie side by side within each line.
				spread := func(m *matrices, nth, along int) Operand {
					o := Operand{Base: uint64(uintptr(unsafe.Pointer(&memory[0]))), Offset: nth * 4 * c.side}
					o.Steps[along], o.Steps[1-along] = 4, c.pitch
					for at := range Boxes(m.dims, [3]int{1, 1, 1}, 1) {
						dtype.F32.Put(memory[o.at(at).Offset:], *m.at(at[0], at[1], 0))
					}
					return o
				}
				job.A, job.B, job.C = spread(data.a, 0, turned), spread(data.b, 1, turned), spread(data.c, 2, 0)
				job.D = job.C
				r.run(t, &job)
				want := r.modelled(t, data)
				for at := range Boxes(want.dims, [3]int{1, 1, 1}, 1) {
					require.True(t, *want.at(at[0], at[1], 0) == dtype.F32.Get(memory[job.D.at(at).Offset:]), at)
				}
			})
		}
	}
}
