package engine_test

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

// told is what the driver gets for some work, which must be the same when it is recorded.
func (o *observed) told(t *testing.T, work func(*engine.Handle) error) string {
	t.Helper()
	recording := recordingOf(t, o.Handle, work)
	replayed := commandsOf(o.submissionsOf(t, func(h *engine.Handle) error { return h.Replay(recording) }))
	queued := commandsOf(o.submissionsOf(t, work))
	assert.Equal(t, queued, replayed)
	return strings.Join(queued, "")
}

func TestOnlyCallsThatShareWrittenMemoryHaveABarrierBetween(t *testing.T) {
	o := observedDevice(t)
	memory := allocFloats(t, o.Handle, 64)
	at := func(first int) device.Span { return memory.Slice(first, first+4, word) }
	for want, copies := range map[string][][2]int{
		"|dddh":   {{0, 4}, {0, 8}, {12, 16}},
		"|d|dh":   {{0, 4}, {7, 12}},
		"|dd|dh":  {{0, 4}, {8, 12}, {16, 3}},
		"|d|ddh":  {{0, 4}, {12, 7}, {0, 20}},
		"|d|d|dh": {{8, 0}, {20, 11}, {24, 20}},
	} {
		assert.Equal(t, want, o.told(t, func(h *engine.Handle) (err error) {
			for _, c := range copies {
				err = cmp.Or(err, h.Run(vectorCall(routine.Copy, 0, at(c[0]), at(c[1]))))
			}
			return err
		}), copies)
	}
}

func TestEveryRoutineWaitsForBothEndsOfEachArgumentAndForNothingElse(t *testing.T) {
	o := observedDevice(t)
	spare := allocFloats(t, o.Handle, 1)
	forEachForm(t, func(t *testing.T, r *routine.Routine, form routine.Form) {
		p := smallProblem(t, o.Handle, r, form)
		arguments := p.scalarsToDevice(t, o.Handle)
		for i, members := range p.buffers {
			if p.Access(i) != 0 {
				arguments = append(arguments, members[0], members[len(members)-1])
			}
		}
		after := func(s device.Span) string {
			return strings.Join(commandsOf(o.submissionsOf(t, func(h *engine.Handle) error { return cmp.Or(h.Zero(s), p.run(h)) })), "")
		}
		// A table counts as all that lies between its members.
		if form != routine.Batched {
			assert.Regexp(t, `^\|f[^|]`, after(spare))
		}
		for _, s := range slices.Compact(arguments) {
			last := s.Size()/word - 1
			assert.Regexp(t, `^\|fh?\|`, after(s.Slice(0, 1, word)))
			assert.Regexp(t, `^\|fh?\|`, after(s.Slice(last, last+1, word)))
		}
	})
}

func TestAPointerArrayFromCTouchesEverything(t *testing.T) {
	o := observedDevice(t)
	p, spare := smallProblem(t, o.Handle, routine.Scal, routine.Batched), allocFloats(t, o.Handle, 2)
	var addresses []byte
	for _, member := range p.buffers[0] {
		addresses = binary.LittleEndian.AppendUint64(addresses, member.Address())
	}
	p.Operands[0].Table, p.Operands[0].Span = nil, uploadBytes(t, o.Handle, addresses)
	assert.Equal(t, "|f|d|fh", o.told(t, func(h *engine.Handle) error {
		return cmp.Or(h.Zero(spare.Slice(0, 1, word)), p.run(h), h.Zero(spare.Slice(1, 2, word)))
	}))
}

func TestSumsShareNoWorkspaceWhileTheyOverlap(t *testing.T) {
	o := observedDevice(t)
	x, y, sums := uploadFloats(t, o.Handle, repeated(1, foldedLength)...), uploadFloats(t, o.Handle, repeated(2, foldedLength)...), allocFloats(t, o.Handle, 2)
	work := func(h *engine.Handle) (err error) {
		for i, vector := range []device.Span{x, y} {
			err = cmp.Or(err, h.Run(vectorCall(routine.Asum, 0, vector, sums.Slice(i, i+1, word))))
		}
		return err
	}
	recording := recordingOf(t, o.Handle, work)
	for _, c := range []struct {
		want string
		work func(*engine.Handle) error
	}{
		{"|d|dd|dh", work},
		{"|d|d|d|dh", func(h *engine.Handle) error { return h.Replay(recording) }},
		{"|d|d|d|dh", func(h *engine.Handle) error { return work(h.WithWorkspace(allocFloats(t, h, 1024))) }},
	} {
		require.NoError(t, o.Zero(sums))
		assert.Contains(t, strings.Join(commandsOf(o.submissionsOf(t, c.work)), ""), c.want)
		assert.Equal(t, []float64{foldedLength, 2 * foldedLength}, downloadFloats(t, sums))
	}
}

// Short vectors at random places of one buffer meet in every way, and the same calls with a wait after each are the oracle.
func TestRandomCallsOnOneBufferRunAsIfInOrder(t *testing.T) {
	const length, longest = 4096, 64
	run := func(h *engine.Handle, between func() error) []byte {
		random, memory := rand.New(rand.NewPCG(1, 2)), uploadBytes(t, h, noise(dtype.F32, length, 1))
		for range 1000 {
			n := 1 + random.IntN(longest)
			vector := func() device.Span {
				first := random.IntN(length - n)
				return memory.Slice(first, first+n, word)
			}
			x, y, one := vector(), vector(), vector().Slice(0, 1, word)
			scaled := vectorCall(routine.Scal, 0, x)
			scaled.Scalars[0].OnDevice, scaled.Scalars[0].Span = true, one
			calls := []*routine.Call{vectorCall(routine.Axpy, -0.5, x, y), vectorCall(routine.Swap, 0, x, y), vectorCall(routine.Amax, 0, x, one), scaled}
			var err error
			if choice := random.IntN(len(calls) + 1); choice < len(calls) {
				err = h.Run(calls[choice])
			} else {
				err = h.Copy(y, x)
			}
			if !errors.Is(err, status.ErrOverlap) {
				require.NoError(t, cmp.Or(err, between()))
			}
		}
		return downloadBytes(t, memory)
	}
	want := run(shared(t), shared(t).Synchronize)
	for _, h := range []*engine.Handle{shared(t), observedDevice(t).Handle} {
		requireSameBytes(t, [][]byte{want}, [][]byte{run(h, func() error { return nil })})
	}
}

// Freed memory goes to its next owner at once, while the calls that use it are still queued.
func TestTheNextOwnerOfFreedMemoryWaitsForItsLastUse(t *testing.T) {
	const batch = 40_000 // whose host results are too many for a lease
	o := observedDevice(t)
	x, ones := uploadFloats(t, o.Handle, 1), uploadFloats(t, o.Handle, 1)
	table := tableOf(t, o.Handle, x)
	scal := packedCall(routine.Scal, routine.Batched, 1, 1, 1)
	scal.Operands[0].Table = table
	assert.Equal(t, []string{"|d|fh"}, commandsOf(o.submissionsOf(t, func(h *engine.Handle) error {
		var next device.Span
		err := cmp.Or(h.Run(scal), table.Free())
		for err == nil && (next.IsNull() || next.Address() != table.Address()) {
			next, err = h.Queue().Allocate(t.Context(), word)
			t.Cleanup(new(next).Discard)
		}
		return cmp.Or(err, h.Zero(next))
	})))

	sums := packedCall(routine.Asum, routine.StridedBatched, 1, 1, batch)
	sums.Operands[0].Span, sums.Operands[0].Stride, sums.Operands[1].Host = ones, 0, make([]byte, batch*word)
	assert.Regexp(t, `^\|fh?\|d`, strings.Join(commandsOf(o.submissionsOf(t, func(h *engine.Handle) error { return cmp.Or(h.Zero(x), h.Run(sums)) })), ""))
}
