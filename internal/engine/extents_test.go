package engine_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

func withoutLast(s device.Span) device.Span { return s.Slice(0, s.Size()/word-1, word) }

func TestAnOperandOneElementShortIsRefused(t *testing.T) {
	h := shared(t)
	forEachForm(t, func(t *testing.T, r *routine.Routine, form routine.Form) {
		for i, spec := range r.Operands {
			p := smallProblem(t, h, r, form)
			require.NoError(t, checkOnly(h, p.Call))
			last := &p.buffers[i][len(p.buffers[i])-1]
			needs := last.Size() / word
			*last = withoutLast(*last)
			p.attach(t, h, i)
			before := p.contents(t)
			assertFails(t, p.run(h), status.InvalidSize, fmt.Sprintf("%s has %d elements, and the call needs %d", spec.Name, needs-1, needs))
			requireSameBytes(t, before, p.contents(t))
		}
	})
}

func TestAHostOperandOneElementShortIsRefused(t *testing.T) {
	handles := []*engine.Handle{shared(t), openHandle(t, engine.Config{WorkspaceSize: new(1 << 10)})}
	forEachRoutine(t, func(t *testing.T, r *routine.Routine) {
		for i, spec := range r.Operands {
			if spec.Kind != routine.Result && spec.Kind != routine.Values {
				continue
			}
			p := smallProblem(t, shared(t), r, routine.Plain)
			p.Operands[i] = routine.Operand{Type: p.Operands[i].Type, Host: make([]byte, (p.Layout(i).Length-1)*word)}
			for _, h := range handles {
				assertFails(t, p.run(h), status.InvalidSize, spec.Name+" has")
			}
		}
	})
}

func TestAQuickReturnWritesNoMoreResultsThanThereIsRoomFor(t *testing.T) {
	h := shared(t)
	results, host := uploadFloats(t, h, 1, 2, 3), bytesOf(dtype.F32, 1, 2, 3)
	for _, short := range []routine.Operand{{Span: withoutLast(results)}, {Host: host[:2*word]}} {
		c := packedCall(routine.Nrm2, routine.StridedBatched, 1, 0, 3)
		c.Operands[1], c.Operands[1].Type = short, dtype.F32
		assertFails(t, h.Run(c), status.InvalidSize, "result has 2 elements, and the call needs 3")
	}
	assert.Equal(t, []float64{1, 2, 3}, downloadFloats(t, results))
	assert.Equal(t, []float64{1, 2, 3}, floatsOf(host))
}

func TestTooFewMembersOrScalarsAreRefused(t *testing.T) {
	h := shared(t)
	forEachRoutine(t, func(t *testing.T, r *routine.Routine) {
		p := smallProblem(t, h, r, routine.Batched)
		for i, spec := range r.Operands {
			if c := *p.Call; p.IsTable(i) {
				c.Operands[i].Table = tableOf(t, h, p.buffers[i][1:]...)
				assertFails(t, h.Run(&c), status.InvalidSize, spec.Name+" has 2 members, and the batch count is 3")
			}
		}
		for i, name := range r.Scalars {
			c := *p.Call
			c.Scalars[i] = routine.Scalar{Type: dtype.F32, OnDevice: true, PerBatch: true, Span: uploadFloats(t, h, 1, 2)}
			assertFails(t, h.Run(&c), status.InvalidSize, name+" has 2 elements, and the call needs 3")
			c.Scalars[i].PerBatch = false
			assertFails(t, h.Run(&c), status.InvalidSize, name+" has 2 elements: pass one")
		}
	})
}

func TestMisalignedMemoryIsRefused(t *testing.T) {
	h := shared(t)
	odd := uploadFloats(t, h, 1, 2, 3).Slice(1, 9, 1)
	assertFails(t, h.Run(vectorCall(routine.Scal, 2, odd)), status.InvalidPointer, "x is not aligned to 4 bytes")
	c := packedCall(routine.Scal, routine.Batched, 1, 2, 1)
	c.Operands[0].Table = tableOf(t, h, odd)
	assertFails(t, h.Run(c), status.InvalidPointer, "a member of x is not aligned to 4 bytes")
}

func TestASliceOutOfRangeIsAnErrorWhenUsed(t *testing.T) {
	h := shared(t)
	x := uploadFloats(t, h, 1, 2, 3)
	for _, bounds := range [][2]int{{-1, 2}, {2, 1}, {0, 4}, {0, 1 << 62}, {-1 << 63, 1<<63 - 1}} {
		bad := x.Slice(bounds[0], bounds[1], word).Slice(0, 0, word)
		for _, err := range append(usesOfMemory(h, x, bad), bad.Free()) {
			assertFails(t, err, status.InvalidSize, "out of range for length 3")
		}
	}
}

func TestAStrideStepsBackNoFurtherThanTheAllocation(t *testing.T) {
	h := shared(t)
	x := uploadFloats(t, h, 1, 2, 3, 4, 5)
	c := packedCall(routine.Scal, routine.StridedBatched, 1, 1, 3)
	c.Scalars[0].Value = 10
	c.Operands[0] = routine.Operand{Type: dtype.F32, Span: x.Slice(3, 5, word), Inc: 1, Stride: -2, StepsBack: true}
	assertFails(t, h.Run(c), status.InvalidSize, "steps back past the start")
	c.Operands[0].Span = x.Slice(4, 5, word)
	require.NoError(t, h.Run(c))
	assert.Equal(t, []float64{10, 2, 30, 4, 50}, downloadFloats(t, x))
}

func TestTheLimitsOfOneCall(t *testing.T) {
	h := shared(t)
	dot := vectorCall(routine.Dot, 0, uploadFloats(t, h, 1), uploadFloats(t, h, 1), uploadFloats(t, h, 0))
	dot.N, dot.Operands[0].Inc, dot.Operands[1].Inc = 1<<38, 0, 0
	require.NoError(t, checkOnly(h, dot))
	dot.N++
	assertFails(t, checkOnly(h, dot), status.InvalidSize, "limit of 2^38")

	iamax := vectorCall(routine.Iamax, 0, uploadFloats(t, h, 1), uploadFloats(t, h, 0, 0))
	iamax.N = 1 << 31
	assertFails(t, h.Run(iamax), status.InvalidSize, "does not fit an int32 result")
	iamax.Operands[1].Type = dtype.I64
	assertFails(t, h.Run(iamax), status.InvalidSize, "x has 1 elements")
}

// Any visit to the members' addresses in a proof allocates in proportion to their number.
func TestRepeatedChecksDoNotVisitTheMembers(t *testing.T) {
	h := shared(t)
	bytesPerCheck := func(batch int) uint64 {
		// Uneven members, x's between y's, leave no short cut to the proof.
		arena, random := uploadBytes(t, h, make([]byte, 16*batch*word)), rand.New(rand.NewPCG(1, 2))
		c := packedCall(routine.Axpy, routine.Batched, 1, 2, batch)
		for i := range 2 {
			members := make([]device.Span, batch)
			for b := range members {
				at := 16*b + 8*i + random.IntN(6)
				members[b] = arena.Slice(at, at+2, word)
			}
			c.Operands[i].Table = tableOf(t, h, members...)
		}
		require.NoError(t, checkOnly(h, c))
		const checks = 100
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for range checks {
			require.NoError(t, checkOnly(h, c))
		}
		runtime.ReadMemStats(&after)
		return (after.TotalAlloc - before.TotalAlloc) / checks
	}
	assert.Less(t, bytesPerCheck(20_000), 2*bytesPerCheck(2))
}
