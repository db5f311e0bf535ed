package blas

import (
	"github.com/vkblas/vkblas/internal/engine"
)

// Recording is a sequence of calls that was checked and encoded once, so that
// [Handle.Replay] costs much less than making them again. It owns its workspace.
type Recording struct{ inner *engine.Recording }

// Record keeps, without running them, the routines and the calls of [Zero],
// [CopySlice] and [Handle.Replay] that calls makes on the handle that it is given.
// That handle gives [ErrInvalidHandle] once calls has returned. Calls on h itself run at
// once, so a function that makes no call on its own handle is an [ErrInvalidValue].
//
// Host scalars are kept by value. Device operands and scalars are read anew by
// each replay. A call with a host result, [SetVector], [GetVector], [SetMatrix]
// and [GetMatrix] give [ErrInvalidValue]. If any call fails, Record fails and says
// which, even where calls drops the error.
//
// [Alloc], [Upload], [NewBatch] and the methods of [Slice] are not recorded: they happen at once.
func (h *Handle) Record(calls func(*Handle) error) (*Recording, error) {
	r, err := h.unwrap().Record(onEngine("record", calls))
	if err != nil {
		return nil, err
	}
	return &Recording{r}, nil
}

// Replay queues the recorded calls, with no other call between them. They give the bits that direct calls would.
// If the recording is nil, or it or one of its operands was freed, the error is [ErrInvalidPointer].
func (h *Handle) Replay(r *Recording) error { return h.unwrap().Replay(r.unwrap()) }

// Free releases the recording, not its operands. Replays that are already queued still run.
func (r *Recording) Free() error { return r.unwrap().Free() }

func (r *Recording) unwrap() *engine.Recording {
	if r == nil {
		return nil
	}
	return r.inner
}
