package capi

import (
	"cmp"
	"sync/atomic"

	"github.com/vkblas/vkblas/internal/engine"
)

// stream is a hipStream_t. All feed the device's one queue, whose order suits any of theirs. The default streams are nil.
type stream struct {
	flags   uint32
	capture atomic.Pointer[graph]
}

// work is a call whose arguments have been looked up. Without run it does nothing.
type work struct {
	run func(*engine.Handle) error
	// onHost work touches pageable memory, which a recording cannot.
	onHost bool
}

var streamEntries = []Entry{
	hipCall("hipStreamCreate", "hipStream_t *stream", func(l *Library, memory *engine.Handle, args []int) error {
		return l.createStream(memory, []int{args[0], 0})
	}),
	hipCall("hipStreamCreateWithFlags", "hipStream_t *stream,unsigned int flags", (*Library).createStream),
	// HIP moves a priority into the device's range, which here is 0 alone.
	hipCall("hipStreamCreateWithPriority", "hipStream_t *stream,unsigned int flags,int priority", (*Library).createStream),
	entry("hipDeviceGetStreamPriorityRange", "int *least,int *greatest", func(_ *Library, args []int) error {
		return cmp.Or(storeIfAsked("least", args[0], int32(0)), storeIfAsked("greatest", args[1], int32(0)))
	}),
	onStream("hipStreamGetPriority", "int *priority", func(_ *Library, _ *stream, args []int) error { return store("priority", args[0], int32(0)) }),
	onStream("hipStreamGetFlags", "unsigned int *flags", func(_ *Library, s *stream, args []int) error {
		return store("flags", args[0], cmp.Or(s, &stream{}).flags)
	}),
	entry("hipStreamDestroy", "hipStream_t stream", destroyStream).releasing(),
	waiting("hipStreamSynchronize", (*engine.Handle).Synchronize),
	waiting("hipStreamQuery", func(memory *engine.Handle) error {
		ticket, err := memory.Queue().Flush()
		if err != nil {
			return err
		}
		return query(memory, ticket)
	}),
}

func (l *Library) stream(token int) (*stream, error) {
	const legacy, perThread = 1, 2
	if token == 0 || token == legacy || token == perThread {
		return nil, nil
	}
	return known(l.streams.find(token), "stream", token, hipInvalidHandle)
}

// onStream is an entry whose first parameter is a stream.
func onStream(name, params string, run func(*Library, *stream, []int) error) Entry {
	return entry(name, "hipStream_t stream,"+params, func(l *Library, args []int) error {
		s, err := l.stream(args[0])
		if err != nil {
			return err
		}
		return run(l, s, args[1:])
	})
}

func waiting(name string, wait func(*engine.Handle) error) Entry {
	return hipCall(name, "hipStream_t stream", func(l *Library, memory *engine.Handle, args []int) error {
		if err := l.checkWaitable(args[0]); err != nil {
			return err
		}
		return wait(memory)
	})
}

// checkWaitable refuses a stream whose work does not run.
func (l *Library) checkWaitable(token int) error {
	s, err := l.stream(token)
	if g := s.capturing(); g != nil {
		return g.spoil(fail(hipNotInCapture, "a wait for the stream"))
	}
	return err
}

func (l *Library) createStream(_ *engine.Handle, args []int) error {
	const nonBlocking = 1
	return l.streams.create("stream", args[0], func() (*stream, error) {
		return &stream{flags: uint32(args[1])}, checkFlags(args[1], nonBlocking)
	})
}

func destroyStream(l *Library, args []int) error {
	if l.streams.find(args[0]).capturing() != nil {
		return fail(hipNotInCapture, "destroying the stream")
	}
	_, err := known(l.streams.take(args[0]), "stream", args[0], hipInvalidHandle)
	return err
}

// capturing returns the graph that takes the stream's work, or nil.
func (s *stream) capturing() *graph {
	if s == nil {
		return nil
	}
	return s.capture.Load()
}

func (s *stream) do(h *engine.Handle, w work) error {
	switch g := s.capturing(); {
	case w.run == nil:
		return nil
	case g != nil:
		return g.add(h, w)
	default:
		return w.run(h)
	}
}
