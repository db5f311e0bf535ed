package capi

import (
	"cmp"
	"errors"
	"sync"
	"time"

	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/vk"
)

// event is a hipEvent_t.
type event struct {
	stamp vk.Timestamp
	// untimed says why it has no stamp.
	untimed error

	mu sync.Mutex
	mark
}

// mark is where an event was last recorded: in the queue, or in a graph.
type mark struct {
	recorded bool
	ticket   vk.Ticket
	graph    *graph
}

var eventEntries = []Entry{
	hipCall("hipEventCreate", "hipEvent_t *event", func(l *Library, memory *engine.Handle, args []int) error {
		return l.createEvent(memory, []int{args[0], 0})
	}),
	hipCall("hipEventCreateWithFlags", "hipEvent_t *event,unsigned int flags", (*Library).createEvent),
	entry("hipEventDestroy", "hipEvent_t event", destroyEvent).releasing(),
	hipCall("hipEventRecord", "hipEvent_t event,hipStream_t stream=0", (*Library).recordEvent),
	atEvent("hipEventQuery", query),
	atEvent("hipEventSynchronize", func(memory *engine.Handle, ticket vk.Ticket) error {
		return memory.Queue().Wait(memory.Context(), ticket)
	}),
	hipCall("hipEventElapsedTime", "float *ms,hipEvent_t start,hipEvent_t stop", (*Library).elapsedTime),
	onStream("hipStreamWaitEvent", "hipEvent_t event,unsigned int flags=0", waitEvent),
}

func (l *Library) event(token int) (*event, error) {
	return known(l.events.find(token), "event", token, hipInvalidHandle)
}

func (e *event) lastMark() mark {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.mark
}

func (l *Library) createEvent(memory *engine.Handle, args []int) error {
	const disableTiming, hints = 2, 0xe0000001
	return l.events.create("event", args[0], func() (*event, error) {
		if err := checkFlags(args[1], disableTiming|hints); err != nil || args[1]&disableTiming != 0 {
			return &event{untimed: fail(hipInvalidHandle, "an event was created with hipEventDisableTiming")}, err
		}
		stamp, err := memory.Queue().NewTimestamp()
		if errors.Is(err, vk.ErrNoClock) {
			return &event{untimed: err}, nil
		}
		return &event{stamp: stamp}, err
	})
}

func destroyEvent(l *Library, args []int) error {
	e, err := known(l.events.take(args[0]), "event", args[0], hipInvalidHandle)
	if err == nil && e.untimed == nil {
		e.stamp.Free()
	}
	return err
}

func (l *Library) recordEvent(memory *engine.Handle, args []int) error {
	e, eventErr := l.event(args[0])
	s, streamErr := l.stream(args[1])
	if err := cmp.Or(eventErr, streamErr); err != nil {
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if g := s.capturing(); g != nil {
		e.mark = mark{graph: g}
		return nil
	}
	if e.untimed == nil {
		if err := memory.Queue().Stamp(memory.Context(), e.stamp); err != nil {
			return err
		}
	}
	// Left to gather with later work, the stamp would miss the time that the host takes meanwhile.
	ticket, err := memory.Queue().Flush()
	e.mark = mark{recorded: true, ticket: ticket}
	return err
}

// atEvent is an entry about the work before an event. One that was never recorded has none.
func atEvent(name string, run func(*engine.Handle, vk.Ticket) error) Entry {
	return hipCall(name, "hipEvent_t event", func(l *Library, memory *engine.Handle, args []int) error {
		e, err := l.event(args[0])
		if err != nil {
			return err
		}
		m := e.lastMark()
		if m.graph != nil {
			return fail(hipCapturedEvent, "it has no place in the queue")
		}
		return run(memory, m.ticket)
	})
}

func query(memory *engine.Handle, ticket vk.Ticket) error {
	if done, err := memory.Queue().IsDone(ticket); err != nil || done {
		return err
	}
	return hipNotReady
}

func (l *Library) elapsedTime(memory *engine.Handle, args []int) error {
	var stamps [2]vk.Timestamp
	var last vk.Ticket
	for i, name := range []string{"start", "stop"} {
		e, err := l.event(args[1+i])
		if err != nil {
			return err
		}
		switch m := e.lastMark(); {
		case e.untimed != nil:
			return e.untimed
		case m.graph != nil:
			return fail(hipCapturedEvent, "%s has no time", name)
		case !m.recorded:
			return fail(hipInvalidHandle, "%s was never recorded", name)
		default:
			stamps[i], last = e.stamp, max(last, m.ticket)
		}
	}
	if err := query(memory, last); err != nil {
		return err
	}
	took, err := stamps[1].Since(stamps[0])
	if err != nil {
		return err
	}
	return store("ms", args[0], float32(float64(took)/float64(time.Millisecond)))
}

// waitEvent has nothing to wait for in one queue. But an event of a capture draws the stream into it.
func waitEvent(l *Library, s *stream, args []int) error {
	e, err := l.event(args[0])
	if err = cmp.Or(err, checkFlags(args[1], 0)); err != nil {
		return err
	}
	if g := e.lastMark().graph; g != nil {
		return g.join(s)
	}
	return nil
}
