package engine_test

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

const goroutines = 16

// together runs work in subtests that start at once. Unlike parallel subtests, they are not limited to the number of cores.
func together(t *testing.T, work func(t *testing.T, worker int)) {
	var workers sync.WaitGroup
	for worker := range goroutines {
		workers.Go(func() { t.Run(fmt.Sprint(worker), func(t *testing.T) { work(t, worker) }) })
	}
	workers.Wait()
}

// mixRoutines has each goroutine allocate, run, record, replay, read and free, for every routine.
func mixRoutines(t *testing.T, handle func(*testing.T) *engine.Handle) {
	var calls []*routine.Call
	var want [][][]byte
	for i, r := range singleRoutines {
		calls = append(calls, packedCall(r, routine.Forms[i%len(routine.Forms)], 5, 7, 3))
		want = append(want, undisturbed(t, calls[i], 3))
	}
	together(t, func(t *testing.T, worker int) {
		for turn := range scaled(4, len(calls), 50*len(calls)) {
			h, i := handle(t), (worker+turn)%len(calls)
			p := newProblem(t, h, calls[i])
			recording := recordingOf(t, h, p.run)
			require.NoError(t, cmp.Or(p.run(h), h.Replay(recording), h.Replay(recording), recording.Free()))
			requireSameBytes(t, want[i], p.contents(t))
			require.NoError(t, p.buffers[0][0].Free())

			// This takes the workspace that all share.
			x := uploadBytes(t, h, slices.Repeat(bytesOf(dtype.F32, float64(worker)), foldedLength))
			requireSum(t, h, x, float64(worker*foldedLength))
			require.NoError(t, x.Free())
		}
	})
}

func TestConcurrentCallsOnOneHandle(t *testing.T) {
	mixRoutines(t, func(t *testing.T) *engine.Handle { return shared(t) })
}

func TestConcurrentCallsOnHandlesOfTheirOwn(t *testing.T) {
	mixRoutines(t, func(t *testing.T) *engine.Handle { return openHandle(t, engine.Config{}) })
}

func TestConcurrentUpdatesOfOneVectorAreEachWhole(t *testing.T) {
	const n, turns = 1_025, 20
	h := shared(t)
	ones, y := uploadFloats(t, h, repeated(1, n)...), uploadFloats(t, h, repeated(0, n)...)
	add := func(h *engine.Handle) error { return h.Run(vectorCall(routine.Axpy, 1, ones, y)) }
	recording := recordingOf(t, h, add)
	together(t, func(t *testing.T, _ int) {
		for range turns {
			require.NoError(t, cmp.Or(add(h), h.Replay(recording)))
			require.Len(t, slices.Compact(downloadFloats(t, y)), 1)
		}
	})
	requireSum(t, h, y, 2*goroutines*turns*n)
}

func TestConcurrentFreeAndUse(t *testing.T) {
	h := shared(t)
	for range scaled(3, 20, 500) {
		x := uploadFloats(t, h, 1, 2, 3)
		table := tableOf(t, h, x)
		freed := make(chan error, goroutines)
		together(t, func(t *testing.T, worker int) {
			c := packedCall(routine.Asum, routine.Batched, 1, 3, 1)
			c.Operands[0].Table, c.Operands[1].Host = table, make([]byte, word)
			if worker%4 == 3 {
				_ = table.Free() // only the first succeeds
				freed <- x.Free()
				litter(t, h)
			} else if err := h.Run(c); err != nil {
				assertFails(t, err, status.InvalidPointer, "was freed")
			} else {
				assert.Equal(t, []float64{6}, floatsOf(c.Operands[1].Host))
			}
		})
		succeeded := 0
		for len(freed) > 0 {
			if <-freed == nil {
				succeeded++
			}
		}
		require.Equal(t, 1, succeeded)
	}
}

func TestConcurrentCloseAndUse(t *testing.T) {
	h, _ := openWatched(t)
	working := make(chan struct{}, goroutines)
	together(t, func(t *testing.T, worker int) {
		if worker == 0 {
			for range goroutines {
				<-working
			}
			require.NoError(t, h.Close())
		}
		for {
			x, err := h.Upload(bytesOf(dtype.F32, 1, 2, 3))
			sum, sumErr := hostSum(h, x)
			select {
			case working <- struct{}{}:
			default:
			}
			if err := cmp.Or(err, sumErr, x.Free()); err != nil {
				require.ErrorIs(t, err, status.InvalidHandle)
				return
			}
			require.EqualValues(t, 6, sum)
		}
	})
}

// Host results this long fill the small staging memory, which a numerics scan also needs.
func TestConcurrentScannedCallsDoNotWaitForEachOther(t *testing.T) {
	const batch = 32 << 10
	d := newDriver(t)
	config := d.config()
	config.Numerics, config.NumericsLog = new(engine.NumericsFail), io.Discard
	h := openHandle(t, config)
	x := uploadFloats(t, h, 3)
	require.NoError(t, h.Synchronize()) // the upload gives its staging memory back
	// Slow waits let every goroutine get its turn at the memory.
	d.set(func(call string, _ []uintptr, forward func() uintptr) uintptr {
		if call == "vkGetSemaphoreCounterValue" {
			time.Sleep(time.Millisecond)
		}
		return forward()
	})
	together(t, func(t *testing.T, _ int) {
		c := packedCall(routine.Asum, routine.StridedBatched, 1, 1, batch)
		c.Operands[0].Span, c.Operands[0].Stride, c.Operands[1].Host = x, 0, make([]byte, batch*word)
		require.NoError(t, h.Run(c))
		assert.Equal(t, []float64{3}, slices.Compact(floatsOf(c.Operands[1].Host)))
	})
}

func TestConcurrentTransfersShareTheStagingMemory(t *testing.T) {
	h := shared(t)
	together(t, func(t *testing.T, worker int) {
		want := randomBytes(scaled(1, 5, 40)<<20+worker, worker)
		requireSameBytes(t, [][]byte{want}, [][]byte{downloadBytes(t, uploadBytes(t, h, want))})
	})
}
