package engine_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

// twoPasses is a length that a reduction needs a workspace for.
const twoPasses = 300_000

func workspaceNeed(t *testing.T, h *engine.Handle, calls ...*routine.Call) int {
	t.Helper()
	size, err := h.WorkspaceSize(func(h *engine.Handle) (err error) {
		for _, c := range calls {
			err = errors.Join(err, h.Run(new(*c)))
		}
		return err
	})
	require.NoError(t, err)
	return size
}

func TestAQueryKeepsTheLargestNeed(t *testing.T) {
	h := shared(t)
	small, large := packedCall(routine.Asum, routine.Plain, 1, twoPasses, 1), packedCall(routine.Asum, routine.Batched, 1, twoPasses, 100)
	smallNeed, largeNeed := workspaceNeed(t, h, small), workspaceNeed(t, h, large)
	require.Positive(t, smallNeed)
	require.Greater(t, largeNeed, smallNeed)
	assert.Zero(t, smallNeed%64)

	// Whether the size grew is what C callers are told as size_increased or size_unchanged.
	var query engine.SizeQuery
	for i, step := range []struct {
		call *routine.Call
		size int
	}{
		{packedCall(routine.Asum, routine.Plain, 1, 0, 1), 0}, {packedCall(routine.Axpy, routine.Plain, 1, twoPasses, 1), 0},
		{small, smallNeed}, {small, smallNeed}, {large, largeNeed}, {small, largeNeed},
	} {
		require.NoError(t, h.WithQuery(&query).Run(step.call))
		assert.Equal(t, step.size, query.Size(), "step %d", i)
	}
}

func TestAQueryRunsNothingAndChecksOnlyASolversSizes(t *testing.T) {
	forEachForm(t, func(t *testing.T, r *routine.Routine, form routine.Form) {
		p := smallProblem(t, shared(t), r, form)
		before := p.contents(t)
		workspaceNeed(t, shared(t), p.Call)
		for _, size := range []int{-1, 1 << 62} {
			err := shared(t).WithQuery(&engine.SizeQuery{}).Run(packedCall(r, form, size, size, size))
			assert.Equal(t, map[bool]status.Status{true: status.InvalidSize}[r.Solver], status.Of(err), "%d: %v", size, err)
		}
		requireSameBytes(t, before, p.contents(t))
	})
}

func TestAQueryInsideAQueryIsAMismatch(t *testing.T) {
	_, err := shared(t).WorkspaceSize(func(h *engine.Handle) error {
		return errorOf(h.WorkspaceSize(func(*engine.Handle) error { return nil }))
	})
	assertFails(t, err, status.SizeQueryMismatch, "already under way")
}

func TestTheQueriedSizeIsEnoughAndLessIsNot(t *testing.T) {
	for _, c := range []*routine.Call{
		packedCall(routine.Asum, routine.Plain, 1, twoPasses, 1), packedCall(routine.Dot, routine.Batched, 1, twoPasses, 2),
		packedCall(routine.Nrm2, routine.StridedBatched, 1, twoPasses, 2), packedCall(routine.Iamax, routine.Plain, 1, twoPasses, 1),
		packedCall(routine.Argmax, routine.Plain, 1, twoPasses, 1), packedCall(routine.Gemv, routine.Plain, 2, twoPasses, 1),
	} {
		want := undisturbed(t, c, 1)
		for _, numerics := range []engine.Numerics{0, engine.NumericsFail} {
			t.Run(fmt.Sprint(c.Function(), "/numerics=", numerics), func(t *testing.T) {
				const guard = 256
				h := openHandle(t, engine.Config{Numerics: &numerics})
				need, p := workspaceNeed(t, h, c), newProblem(t, h, c)
				require.Positive(t, need)
				own := uploadBytes(t, h, make([]byte, need+2*guard))

				before := append(p.contents(t), downloadBytes(t, own))
				assertFails(t, p.run(h.WithWorkspace(own.Slice(guard, guard+need-64, 1))), status.MemoryError, "the workspace has")
				requireSameBytes(t, before, append(p.contents(t), downloadBytes(t, own)))

				require.NoError(t, p.run(h.WithWorkspace(own.Slice(guard, guard+need, 1))))
				requireSameBytes(t, want, p.contents(t))
				used := downloadBytes(t, own)
				assert.NotEqual(t, make([]byte, need), used[guard:guard+need], "the caller's memory is what the call used")
				assert.Equal(t, make([]byte, 2*guard), append(used[:guard], used[guard+need:]...))
			})
		}
	}
}

// An empty workspace makes a call say what it needs, and run no kernel.
func TestAQueryWithNullOperandsHoldsForRealOnes(t *testing.T) {
	h := shared(t)
	memory := uploadBytes(t, h, make([]byte, 48<<20))
	needs := regexp.MustCompile(`the workspace has 0 bytes, and the call needs (\d+)`)
	forEachRoutine(t, func(t *testing.T, r *routine.Routine) {
		for _, s := range slices.Concat(r.Typed, r.Ex) {
			for _, size := range [][2]int{{1, 1}, {300, 300}, {3, 5000}, {2, 70_001}, {70_001, 2}} {
				for _, trans := range []int{routine.NoTrans, routine.Trans} {
					c := packedCallOf(&s, routine.StridedBatched, size[0], size[1], 3)
					c.TransA = trans
					fits := true
					for i, spec := range r.Operands {
						rows, cols := spec.Shape(&c.Ints)
						if c.Operands[i].Stride, fits = 150_001, fits && rows*cols <= 150_001; spec.Kind == routine.Matrix {
							c.Operands[i].Inc = rows
						}
					}
					if !fits || c.CheckQuery() != nil {
						continue
					}
					need := workspaceNeed(t, h, c)
					for i := range r.Operands {
						c.Operands[i].Span = memory.Slice(i*(8<<20)+8, memory.Size(), 1)
					}
					_, err := h.Record(func(h *engine.Handle) error {
						return errors.Join(h.WithWorkspace(memory.Slice(0, 0, 1)).Run(c), errors.ErrUnsupported)
					})
					asked := 0
					if match := needs.FindStringSubmatch(fmt.Sprint(err)); match != nil {
						asked, _ = strconv.Atoi(match[1])
					}
					require.Equal(t, need, engine.RoundWorkspace(asked), "%s %v: %v", c.Name(), size, err)
				}
			}
		}
	})
}

func TestAFixedWorkspace(t *testing.T) {
	shared(t)
	c := packedCall(routine.Asum, routine.StridedBatched, 1, twoPasses, 3)
	need := workspaceNeed(t, shared(t), c)
	require.Greater(t, need, 64)
	for _, row := range []struct {
		variable string
		option   *int
		capacity int
	}{
		{"", nil, 0}, {"0", nil, 0}, {"1", nil, 64}, {fmt.Sprintf("%#x", need), nil, need},
		{"1", new(need - 1), need}, {"1", new(0), 0}, {"", new(64), 64},
	} {
		t.Setenv("ROCBLAS_DEVICE_MEMORY_SIZE", row.variable)
		h := openHandle(t, engine.Config{WorkspaceSize: row.option})
		err := newProblem(t, h, c).run(h)
		capacity, managed := h.Workspace()
		assert.Equal(t, row.capacity == 0, managed)
		if managed {
			assert.GreaterOrEqual(t, capacity, need)
		} else {
			assert.Equal(t, row.capacity, capacity)
		}
		if capacity >= need {
			assert.NoError(t, err)
			continue
		}
		assertFails(t, err, status.MemoryError, "64 bytes")
		assert.NoError(t, newProblem(t, h, c).run(h.WithWorkspace(device.Span{})), "a null workspace is a managed one")
	}
}

func TestAWorkspaceThatCannotBeHad(t *testing.T) {
	h := shared(t)
	assertFails(t, errorOf(engine.New(engine.Config{WorkspaceSize: new(-1)})), status.InvalidValue, "workspace size -1")
	t.Setenv("ROCBLAS_DEVICE_MEMORY_SIZE", fmt.Sprint(1<<50))
	assertFails(t, errorOf(engine.New(engine.Config{})), status.MemoryError, "ROCBLAS_DEVICE_MEMORY_SIZE")

	p := newProblem(t, h, packedCall(routine.Asum, routine.Plain, 1, twoPasses, 1))
	assertFails(t, p.run(h.WithWorkspace(p.Operands[0].Span)), status.ErrOverlap, "the workspace")
	freed := uploadBytes(t, h, make([]byte, 1<<16))
	require.NoError(t, freed.Free())
	assertFails(t, p.run(h.WithWorkspace(freed)), status.InvalidPointer, "the workspace was freed")
}
