package capi

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/status"
)

// graph is a hipGraph_t, and the capture that makes it: the calls of all its streams, in the order in which they were made.
type graph struct {
	mu sync.Mutex
	// streams is empty once the capture has ended. It began in the first.
	streams []*stream
	parts   []part
	failure error
	// allocated holds the addresses from hipMallocAsync. What the capture also frees is owned, until the last user is destroyed.
	allocated []uint64
	owned     []device.Span
	users     int
}

// part is calls that make one recording, and the work on pageable memory that follows them, if any.
type part struct {
	calls *engine.Capture
	then  work
}

func newGraph(origin *stream) *graph {
	return &graph{streams: []*stream{origin}, parts: []part{{calls: engine.NewCapture()}}, users: 1}
}

// add checks the work as a call of h, and keeps it.
func (g *graph) add(h *engine.Handle, w work) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch last := &g.parts[len(g.parts)-1]; {
	case g.failure != nil:
		return g.spoiled()
	case len(g.streams) == 0:
		return fail(hipIllegalState, "the capture has ended")
	case w.onHost:
		last.then = w
		g.parts = append(g.parts, part{calls: engine.NewCapture()})
	default:
		g.failure = w.run(h.Into(last.calls))
	}
	return g.failure
}

// spoil notes a failure and returns it. A graph that lacks a call would give a wrong answer.
func (g *graph) spoil(err error) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.failure = cmp.Or(g.failure, err)
	return err
}

func (g *graph) spoiled() error { return fail(hipCaptureSpoiled, "%s", causeOf(g.failure)) }

func (g *graph) isSpoiled() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.failure != nil
}

func (g *graph) join(s *stream) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case len(g.streams) == 0:
		return fail(hipCapturedEvent, "that capture has ended")
	case s == nil:
		g.failure = cmp.Or(g.failure, fail(hipNotInCapture, "the null stream's joining it"))
	case s.capture.CompareAndSwap(nil, g):
		g.streams = append(g.streams, s)
	case s.capturing() != g:
		g.failure = cmp.Or(g.failure, fail(hipCapturesMerge, "the stream is in another"))
	}
	return g.failure
}

// end lets the streams go, if the capture began in s.
func (g *graph) end(s *stream) (ended bool, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.streams) == 0 || g.streams[0] != s {
		return false, fail(hipCaptureUnmatched, "end it there")
	}
	for _, joined := range g.streams {
		joined.capture.Store(nil)
	}
	if g.streams = nil; g.failure != nil {
		return true, g.spoiled()
	}
	return true, nil
}

func (g *graph) noteAllocation(address uint64) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.allocated = append(g.allocated, address)
}

// adopt takes memory from the program in place of freeing it, since each launch needs it again.
func (g *graph) adopt(from *allocations, address uint64) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !slices.Contains(g.allocated, address) {
		return fail(status.InvalidValue, "%#x was not allocated in this capture, so it cannot be freed there", address)
	}
	s, err := from.remove(address, deviceAllocators)
	if err == nil {
		g.owned = append(g.owned, s)
	}
	return err
}

// addUsers frees what the graph owns when none is left.
func (g *graph) addUsers(count int) (err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.users += count; g.users > 0 {
		return nil
	}
	for _, s := range g.owned {
		err = errors.Join(err, s.Free())
	}
	return err
}
