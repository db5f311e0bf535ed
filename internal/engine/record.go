package engine

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

// step is one recorded call, for replays that make it again: a routine's, with only the arguments that it has, or else a task.
type step struct {
	routine.Entry
	routine.Ints
	scalars  []routine.Scalar
	operands []routine.Operand
	task     *device.Task
}

func (s *step) makeOn(h *Handle) error {
	if s.task != nil {
		return h.perform(*s.task, nil)
	}
	c := routine.Call{Entry: s.Entry, Ints: s.Ints}
	copy(c.Scalars[:], s.scalars)
	copy(c.Operands[:], s.operands)
	return h.Run(&c)
}

var errEnded = status.Because(status.InvalidHandle, "the recording that this handle belongs to has ended")

type recorder struct {
	ended atomic.Bool
	// logsAtOnce is for calls that will be replayed by a handle without their logs.
	logsAtOnce bool

	mu    sync.Mutex
	calls int
	steps []step
	tasks []device.Task
	// spoiled is the first failure. A recording that lacks a call would replay a wrong answer.
	spoiled error
}

func (r *recorder) add(s step, tasks ...device.Task) error { return r.addAll([]step{s}, tasks) }

func (r *recorder) addAll(steps []step, tasks []device.Task) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended.Load() {
		return errEnded
	}
	r.steps, r.tasks = append(r.steps, steps...), append(r.tasks, tasks...)
	return nil
}

// note counts a call, and puts its number in its error.
func (r *recorder) note(err error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended.Load() {
		return err
	}
	if r.calls++; err != nil {
		err = inCall(r.calls, err)
		r.spoiled = cmp.Or(r.spoiled, err)
	}
	return err
}

func inCall(number int, err error) error {
	return status.Within(fmt.Sprintf("call %d of the recording", number), err)
}

// capture runs calls on a handle that records, and that ends with them even if they panic.
func (h *Handle) capture(calls func(*Handle) error) (*recorder, error) {
	r := &recorder{}
	err := func() error {
		defer func() {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.ended.Store(true)
		}()
		return calls(h.derive(func(d *Handle) { d.recorder, d.query, d.workspace = r, nil, device.Span{} }))
	}()
	return r, cmp.Or(err, r.spoiled)
}

// record checks a call and keeps it. It is logged when it is replayed, or now if it is bad or captured.
func (h *Handle) record(c *routine.Call, err error) error {
	if err == nil {
		err = h.keep(h.newPlacement(c))
	}
	if err != nil || h.recorder.logsAtOnce {
		h.logCall(c)
	}
	return err
}

// keep never releases p, which backs the task.
func (h *Handle) keep(p *placement) error {
	r := p.Routine
	s := step{Entry: p.Entry, Ints: p.Ints, scalars: slices.Clone(p.Scalars[:len(r.Scalars)]), operands: slices.Clone(p.Operands[:len(r.Operands)])}
	verdict, err := p.Check()
	if err != nil {
		return err
	}
	for i, o := range s.operands {
		if o.Host != nil && !r.Operands[i].ByValue {
			return status.Because(status.InvalidValue, "%s is on the host, and a recorded call cannot wait for the device", r.Operands[i].Name)
		}
		s.operands[i].Host = slices.Clone(o.Host)
	}
	var tasks []device.Task
	switch verdict {
	case routine.DoNothing:
	case routine.ZeroResults:
		err = h.zeroResults(&p.Call, func(t device.Task, err error) error {
			tasks = append(tasks, t)
			return err
		})
	case routine.Compute:
		if err = h.place(p); err == nil {
			tasks = append(tasks, p.task())
		}
	}
	if err != nil {
		return err
	}
	return h.recorder.add(s, tasks...)
}

// Recording is a sequence of calls, encoded once.
type Recording struct {
	steps    []step
	sequence *device.Sequence
}

// Record keeps the calls that are made on the handle given to calls, without running them.
func (h *Handle) Record(calls func(*Handle) error) (*Recording, error) {
	if err := h.usable(); err != nil {
		return nil, status.Failed("record", err)
	}
	r, err := h.capture(calls)
	if err != nil {
		return nil, err
	}
	if r.calls == 0 {
		return nil, status.Failed("record", status.Because(status.InvalidValue, "no call was made on the handle that the function was given"))
	}
	sequence, err := h.device.NewSequence(h.ctx, r.tasks)
	if err != nil {
		return nil, status.Failed("record", err)
	}
	steps := slices.Clone(r.steps)
	r.steps, r.tasks = nil, nil // the caller may have kept the handle
	return &Recording{steps, sequence}, nil
}

// Replay queues a recording's calls, with nothing between them.
func (h *Handle) Replay(r *Recording) error {
	defer runtime.KeepAlive(r)
	return h.operate("replay", nil, func() error { return h.replay(r) })
}

func (h *Handle) replay(r *Recording) error {
	if r == nil {
		return status.Because(status.InvalidPointer, "the recording is nil")
	}
	if h.recorder == nil && h.log == nil {
		return h.perform(r.sequence.Task, nil)
	}
	if err := h.device.CheckAlive(r.sequence.Task.Uses); err != nil {
		return err
	}
	if h.recorder != nil {
		inner, err := h.capture(r.remake)
		if err != nil {
			return err
		}
		return h.recorder.addAll(inner.steps, inner.tasks)
	}
	// Each call is logged and scanned. The lines are held back, or a slow writer would hold up the whole device.
	log, release := h.log.Hold()
	defer release()
	return h.device.Alone(h.ctx, func(ctx context.Context) error {
		return r.remake(h.derive(func(d *Handle) { d.ctx, d.log, d.workspace = ctx, log, r.sequence.Workspace }))
	})
}

func (r *Recording) remake(h *Handle) error {
	h = h.derive(func(d *Handle) { d.portable = false }) // each step is what it was when it was recorded
	for i := range r.steps {
		if err := r.steps[i].makeOn(h); err != nil {
			return inCall(i+1, err)
		}
	}
	return nil
}

// Free releases the recording. Replays that are already queued still run.
func (r *Recording) Free() error {
	if r == nil {
		return nil
	}
	return r.sequence.Free()
}
