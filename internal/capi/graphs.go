package capi

import (
	"errors"

	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/status"
)

// executable is a hipGraphExec_t: a recording of each part of its graph.
type executable struct {
	graph      *graph
	recordings []*engine.Recording
}

var graphEntries = []Entry{
	onStream("hipStreamBeginCapture", "hipStreamCaptureMode mode", beginCapture),
	onStream("hipStreamEndCapture", "hipGraph_t *graph", endCapture),
	onStream("hipStreamIsCapturing", "hipStreamCaptureStatus *status", func(_ *Library, s *stream, args []int) error {
		g := s.capturing()
		return store("status", args[0], number(g != nil)+number(g != nil && g.isSpoiled()))
	}),
	hipCall("hipGraphInstantiate", "hipGraphExec_t *executable,hipGraph_t graph,hipGraphNode_t *error_node,char *log,size_t log_size", (*Library).instantiate),
	hipCall("hipGraphInstantiateWithFlags", "hipGraphExec_t *executable,hipGraph_t graph,unsigned long long flags",
		func(l *Library, memory *engine.Handle, args []int) error {
			// What a capture allocates has one address for all launches, so to free it before each changes nothing.
			const autoFreeOnLaunch = 1
			if err := checkFlags(args[2], autoFreeOnLaunch); err != nil {
				return err
			}
			return l.instantiate(memory, args)
		}),
	hipCall("hipGraphLaunch", "hipGraphExec_t executable,hipStream_t stream", (*Library).launch),
	entry("hipGraphDestroy", "hipGraph_t graph", destroyGraph).releasing(),
	entry("hipGraphExecDestroy", "hipGraphExec_t executable", destroyExecutable).releasing(),
}

// beginCapture takes every mode for the relaxed one: no other call can disturb a capture.
func beginCapture(_ *Library, s *stream, args []int) error {
	const relaxed = 2
	switch {
	case uint(args[0]) > relaxed:
		return fail(status.InvalidValue, "mode %d is no hipStreamCaptureMode", args[0])
	case s == nil:
		return fail(hipNotInCapture, "a default stream")
	case !s.capture.CompareAndSwap(nil, newGraph(s)):
		return fail(hipIllegalState, "the stream is in a capture already")
	}
	return nil
}

func endCapture(l *Library, s *stream, args []int) error {
	return l.graphs.create("graph", args[0], func() (*graph, error) {
		g := s.capturing()
		if g == nil {
			return nil, fail(hipIllegalState, "the stream is in no capture")
		}
		ended, err := g.end(s)
		if ended && err != nil {
			err = errors.Join(err, g.addUsers(-1))
		}
		return g, err
	})
}

func (l *Library) instantiate(memory *engine.Handle, args []int) error {
	return l.executables.create("executable", args[0], func() (*executable, error) {
		g, err := known(l.graphs.find(args[1]), "graph", args[1], status.InvalidValue)
		if err != nil {
			return nil, err
		}
		e := &executable{graph: g}
		err = g.addUsers(1)
		for i := 0; i < len(g.parts) && err == nil; i++ {
			var r *engine.Recording
			r, err = memory.Encode(g.parts[i].calls)
			e.recordings = append(e.recordings, r)
		}
		if err != nil {
			err = errors.Join(err, e.free())
		}
		return e, err
	})
}

func (l *Library) launch(memory *engine.Handle, args []int) error {
	e, err := known(l.executables.find(args[0]), "executable", args[0], status.InvalidValue)
	if err != nil {
		return err
	}
	s, err := l.stream(args[1])
	for i := 0; i < len(e.recordings) && err == nil; i++ {
		if err = s.do(memory, work{run: func(h *engine.Handle) error { return h.Replay(e.recordings[i]) }}); err == nil {
			err = s.do(memory, e.graph.parts[i].then)
		}
	}
	return err
}

func (e *executable) free() error {
	err := e.graph.addUsers(-1)
	for _, r := range e.recordings {
		err = errors.Join(err, r.Free())
	}
	return err
}

func destroyGraph(l *Library, args []int) error {
	g, err := known(l.graphs.take(args[0]), "graph", args[0], status.InvalidValue)
	if err != nil {
		return err
	}
	return g.addUsers(-1)
}

func destroyExecutable(l *Library, args []int) error {
	e, err := known(l.executables.take(args[0]), "executable", args[0], status.InvalidValue)
	if err != nil {
		return err
	}
	return e.free()
}
