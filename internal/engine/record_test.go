package engine_test

import (
	"cmp"
	"errors"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

// replayers holds a handle for each way to replay: as encoded, and call by call for the logs.
func replayers(t *testing.T) []*engine.Handle {
	return []*engine.Handle{shared(t), openHandle(t, engine.Config{Trace: io.Discard})}
}

func TestAReplayGivesTheBitsOfTheDirectCalls(t *testing.T) {
	handles := replayers(t)
	forEachForm(t, func(t *testing.T, r *routine.Routine, form routine.Form) {
		for _, h := range handles {
			p := smallProblem(t, h, r, form)
			before := p.contents(t)
			recording := recordingOf(t, h, func(h *engine.Handle) error { return cmp.Or(p.run(h), p.run(h), p.run(h)) })
			requireSameBytes(t, before, p.contents(t))
			require.NoError(t, cmp.Or(h.Replay(recording), h.Replay(recording), h.Replay(recording)))
			requireSameBytes(t, undisturbed(t, p.Call, 9), p.contents(t))
		}
	})
}

func TestARecordingCapturesHostScalarsAndReadsDeviceOnes(t *testing.T) {
	for _, h := range replayers(t) {
		x, y, alpha := uploadFloats(t, h, 1), uploadFloats(t, h, 10), uploadFloats(t, h, 0)
		rotm, scal, onDevice := vectorCall(routine.Rotm, 0, x, y), vectorCall(routine.Scal, 2, x), vectorCall(routine.Scal, 0, y)
		rotm.Operands[2].Host = bytesOf(dtype.F32, -1, 1, 2, 3, 4)
		onDevice.Scalars[0].OnDevice, onDevice.Scalars[0].Span = true, alpha
		recording := recordingOf(t, h, func(h *engine.Handle) error {
			err := cmp.Or(h.Run(rotm), h.Run(scal), h.Run(onDevice))
			clear(rotm.Operands[2].Host)
			scal.Scalars[0].Value = 100
			return err
		})
		require.NoError(t, cmp.Or(alpha.Write(t.Context(), bytesOf(dtype.F32, 3), word), h.Replay(recording)))
		assert.Equal(t, []float64{62, 126}, append(downloadFloats(t, x), downloadFloats(t, y)...))
	}
}

func TestARecordingOwnsItsWorkspace(t *testing.T) {
	const n = 100_000
	for _, h := range replayers(t) {
		x, sum, workspace := uploadFloats(t, h, repeated(1, n)...), uploadFloats(t, h, 0), uploadFloats(t, h, 0)
		h = h.WithWorkspace(workspace)
		recording := recordingOf(t, h, func(h *engine.Handle) error { return h.Run(vectorCall(routine.Asum, 0, x, sum)) })
		require.NoError(t, cmp.Or(workspace.Free(), h.Replay(recording), recording.Free()))
		litter(t, h)
		assert.Equal(t, []float64{n}, downloadFloats(t, sum), "freeing leaves a queued replay")
		assertFails(t, h.Replay(recording), status.InvalidPointer, "the recording was freed")
	}
}

func TestRecordingAHostResultIsAnError(t *testing.T) {
	h := shared(t)
	forEachRoutine(t, func(t *testing.T, r *routine.Routine) {
		for i, spec := range r.Operands {
			if spec.Access&routine.Write != 0 && (spec.Kind == routine.Result || spec.Kind == routine.Values) {
				p := smallProblem(t, h, r, routine.Plain)
				p.Operands[i].Span, p.Operands[i].Host = device.Span{}, make([]byte, 5*word)
				assertFails(t, errorOf(h.Record(p.run)), status.InvalidValue, spec.Name+" is on the host")
			}
		}
	})
	get := getVector(uploadFloats(t, h, 1))
	assertFails(t, errorOf(h.Record(func(h *engine.Handle) error { return h.Transfer(get) })), status.InvalidValue, "cannot be recorded")
}

func TestReplayingAfterAnOperandWasFreedIsAnError(t *testing.T) {
	handles := replayers(t)
	forEachRoutine(t, func(t *testing.T, r *routine.Routine) {
		for i, spec := range r.Operands {
			p, witness := smallProblem(t, shared(t), r, routine.Batched), uploadFloats(t, shared(t), 1)
			recording := recordingOf(t, shared(t), func(h *engine.Handle) error { return cmp.Or(h.Zero(witness), p.run(h)) })
			require.NoError(t, p.buffers[i][len(p.buffers[i])-1].Free())
			for _, h := range handles {
				assertFails(t, h.Replay(recording), status.InvalidPointer, "("+spec.Name+") was freed")
			}
			assert.Equal(t, []float64{1}, downloadFloats(t, witness), "no part of it runs")
		}
	})
}

func TestAFailureSpoilsTheRecording(t *testing.T) {
	h := shared(t)
	x := uploadFloats(t, h, 1)
	_, err := h.Record(func(h *engine.Handle) error {
		_ = h.Zero(device.Span{}) // as a careless caller would
		return h.Zero(x)
	})
	assertFails(t, err, status.InvalidPointer, "call 1 of the recording", "the slice is null")
	own := errors.New("the caller's own")
	assert.Equal(t, own, errorOf(h.Record(func(*engine.Handle) error { return own })))
	assertFails(t, errorOf(h.Record(func(h *engine.Handle) error { return cmp.Or(h.Zero(x), x.Free()) })), status.InvalidPointer, "was freed")
}

func TestARecordingHandleEndsWithItsFunction(t *testing.T) {
	x := uploadFloats(t, shared(t), 1)
	var kept *engine.Handle
	recordingOf(t, shared(t), func(h *engine.Handle) error { kept = h; return h.Zero(x) })
	assertFails(t, kept.Run(vectorCall(routine.Scal, 2, x)), status.InvalidHandle, "has ended")
	assertFails(t, kept.Zero(x), status.InvalidHandle, "has ended")
}

func TestQuickReturnsAndReplaysCanBeRecorded(t *testing.T) {
	for _, h := range replayers(t) {
		x, norm := uploadFloats(t, h, 1), uploadFloats(t, h, 5)
		inner := recordingOf(t, h, func(h *engine.Handle) error { return h.Run(vectorCall(routine.Scal, 3, x)) })
		outer := recordingOf(t, h, func(h *engine.Handle) error {
			return cmp.Or(h.Replay(inner), h.Run(vectorCall(routine.Nrm2, 0, x.Slice(0, 0, word), norm)), h.Replay(inner))
		})
		assert.Equal(t, []float64{5}, downloadFloats(t, norm))
		require.NoError(t, cmp.Or(inner.Free(), h.Replay(outer)))
		assert.Equal(t, []float64{9, 0}, append(downloadFloats(t, x), downloadFloats(t, norm)...))
	}
}
