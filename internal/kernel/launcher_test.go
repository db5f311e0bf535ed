package kernel

import (
	"encoding/binary"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

func TestConcurrentJobsCompileEachPipelineOnceAndInParallel(t *testing.T) {
	kernels := []*ElementwiseKernel{Copy, Swap}
	var compiles atomic.Int32
	allCompiling := make(chan struct{})
	r := newRig(t, 0, Options{ReplaceModule: func(kernel, _ string, module []byte) []byte {
		if kernel != Copy.Name && kernel != Swap.Name {
			return module
		}
		if compiles.Add(1) == int32(len(kernels)) {
			close(allCompiling)
		}
		select {
		case <-allCompiling:
		case <-time.After(10 * time.Second):
			t.Error("one compilation waited for another")
		}
		return module
	}})
	before, x := len(r.Built()), Operand{Base: r.zeros.Address()}
	var running sync.WaitGroup
	for i := range 16 {
		running.Go(func() {
			job := Elementwise{Kernel: kernels[i%len(kernels)], Type: dtype.F32, Dims: [3]int{1, 1, 1}, Operands: [3]Operand{x, x}}
			_, err := job.Append(r.Launcher, nil, 0)
			assert.NoError(t, err)
		})
	}
	running.Wait()
	assert.EqualValues(t, len(kernels), compiles.Load())
	assert.Len(t, r.Built(), before+len(kernels))
}

func TestAFailedCompilationIsTriedAgain(t *testing.T) {
	r := newRig(t, 0, Options{})
	v := Copy.general(r.blank(Copy.Kernel, "f32"))
	r.options.ReplaceModule = func(_, _ string, _ []byte) []byte { return nil }
	_, err := r.pipeline(v)
	require.ErrorContains(t, err, "copy/f32/units=4")
	assert.NotContains(t, r.Built(), v)
	r.options.ReplaceModule = nil
	_, err = r.pipeline(v)
	assert.NoError(t, err)
}

func TestLavapipeHasTheSubgroupsThatWereAskedFor(t *testing.T) {
	bits, err := strconv.Atoi(os.Getenv("LP_NATIVE_VECTOR_WIDTH"))
	if err != nil {
		t.Skip("LP_NATIVE_VECTOR_WIDTH is not set")
	}
	r := newRig(t, 0, Options{})
	require.Equal(t, vk.CPU, r.Kind)
	assert.Equal(t, bits/32, r.SubgroupSize)
}

// Only the vector's end exists, so only the dispatch that starts there runs, and the folds.
func TestAnIndexAbove32Bits(t *testing.T) {
	const missing, present, largest = 1 << 32, 5000, 4321
	r := newRig(t, 1<<28, Options{})
	x := generated(dtype.F32, [3]int{present, 1, 1}, func() complex128 { return 1 })
	x.values[largest] = -2
	result := r.upload(t, poison(8))
	job := Reduction{
		Kernel: Iamax, Type: dtype.F32, Dims: [3]int{missing + present, 1, 1}, Flags: WideOutput,
		X: r.store(t, x, storage{}).Operand, Out: Operand{Base: result.Address()},
	}
	job.X.Offset = -missing * x.element.Size()
	// A partial result of zeros loses to any number.
	workspace := r.upload(t, make([]byte, job.Workspace(r.Launcher)))
	commands, err := job.Append(r.Launcher, nil, workspace.Address())
	require.NoError(t, err)
	for commands[1].Concurrent {
		commands = commands[1:]
	}
	r.execute(t, commands...)
	index := make([]byte, 8)
	r.transfer(t, result, index, false)
	assert.EqualValues(t, missing+largest+1, binary.LittleEndian.Uint64(index))
}
