package core

import (
	"cmp"
	"runtime"
	"slices"
	"sync"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/vk"
)

// step is one recorded piece of work. A routine's step also keeps its call, for replays that log or scan.
type step struct {
	task
	call *Call
}

type recorder struct {
	mu    sync.Mutex
	steps []step
	// spoiled is the first failure. A recording that lacks a call would replay a wrong answer.
	spoiled error
	ended   bool
}

func (r *recorder) add(steps ...step) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended {
		return because(InvalidHandle, "the recording that this handle belongs to has ended")
	}
	r.steps = append(r.steps, steps...)
	return nil
}

func (r *recorder) spoil(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.spoiled = cmp.Or(r.spoiled, err)
}

func (r *recorder) end() ([]step, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ended = true
	return r.steps, r.spoiled
}

// record checks a call and keeps it. It is logged when it is replayed, or now if it is bad.
func (h *Handle) record(c *Call) error {
	err := h.capture(&placement{Call: *c})
	if err != nil && h.log != nil {
		h.log.call(h, c)
	}
	return err
}

func (h *Handle) capture(p *placement) error {
	c := &p.Call
	verdict, err := c.Routine.check(c)
	if err != nil {
		return err
	}
	for i, spec := range c.Routine.Operands {
		o := &c.Operands[i]
		if o.Host != nil && !spec.byValue {
			return because(InvalidValue, "%s is on the host, and a recorded call cannot wait for the device", spec.Name)
		}
		o.Host = slices.Clone(o.Host)
	}
	switch verdict {
	case doNothing:
		return h.recorder.add(step{call: c})
	case zeroResults:
		return cmp.Or(h.zeroResults(c), h.recorder.add(step{call: c}))
	case compute:
	}
	if err := h.place(p); err != nil {
		return err
	}
	return h.recorder.add(step{task{c.Routine.job(p), p.uses}, c})
}

// Recording is a sequence of calls, encoded once.
type Recording struct {
	steps []step
	// scratch is the recording's own workspace. Freeing it marks the recording as freed.
	scratch Span
	replay  task
	// release frees the encoded commands.
	release func()
	cleanup runtime.Cleanup
}

// Record keeps the calls that are made on the handle given to calls, without running them.
func (h *Handle) Record(calls func(*Handle) error) (*Recording, error) {
	if err := h.usable(); err != nil {
		return nil, failed("record", err)
	}
	r := &recorder{}
	err := calls(h.derive(func(d *Handle) { d.recorder, d.query, d.workspace = r, nil, Span{} }))
	steps, spoiled := r.end()
	if err := cmp.Or(err, spoiled); err != nil {
		return nil, err
	}
	recording, err := h.encode(steps)
	return recording, failed("record", err)
}

func (h *Handle) encode(steps []step) (*Recording, error) {
	d, need := h.device, 0
	var uses []use
	seen := map[use]bool{}
	for _, s := range steps {
		if s.job != nil {
			need = max(need, s.job.Workspace(d.launcher))
		}
		for _, u := range s.uses {
			if !seen[u] {
				seen[u] = true
				u.name = "an operand of the recording (" + u.name + ")"
				uses = append(uses, u)
			}
		}
	}
	scratch, err := d.allocate(h.ctx, need)
	if err != nil {
		return nil, err
	}
	sequence, err := d.sequence(steps, uses, scratch.Address())
	if err != nil {
		scratch.discard()
		return nil, err
	}
	commands := sequence.Commands()
	r := &Recording{steps: steps, scratch: scratch, release: sequence.Free, replay: task{
		job: plainJob(func(_ *kernel.Launcher, queued []vk.Command) ([]vk.Command, error) {
			return append(queued, commands...), nil
		}),
		uses: append(uses, use{name: "the recording", buffer: scratch.buffer}),
	}}
	r.cleanup = runtime.AddCleanup(r, (*vk.Sequence).Free, sequence)
	return r, nil
}

func (d *device) sequence(steps []step, uses []use, workspace uint64) (*vk.Sequence, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	err := d.checkAlive(uses)
	var commands []vk.Command
	for _, s := range steps {
		if s.job != nil && err == nil {
			commands, err = s.job.Append(d.launcher, commands, workspace)
		}
	}
	if err != nil {
		return nil, err
	}
	return d.NewSequence(commands)
}

// Replay queues a recording's calls.
func (h *Handle) Replay(r *Recording) error {
	defer runtime.KeepAlive(r)
	return h.finish("replay", h.replay(r))
}

func (h *Handle) replay(r *Recording) error {
	if err := h.usable(); err != nil || h.query != nil {
		return err
	}
	if r == nil {
		return because(InvalidPointer, "the recording is nil")
	}
	if h.recorder == nil && h.log == nil && h.numerics.mode == 0 {
		return h.perform(r.replay)
	}
	if err := h.device.checkAlive(r.replay.uses); err != nil {
		return err
	}
	if h.recorder != nil {
		return h.recorder.add(r.steps...)
	}
	return h.WithWorkspace(r.scratch).rerun(r.steps)
}

// rerun makes the calls one by one, so that each is logged and scanned.
func (h *Handle) rerun(steps []step) (err error) {
	for _, s := range steps {
		if s.call == nil {
			err = h.perform(s.task)
		} else {
			err = h.Run(s.call)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Free releases the recording. Replays that are already queued still run.
func (r *Recording) Free() error {
	if r == nil {
		return nil
	}
	if err := r.scratch.Free(); err != nil {
		return err
	}
	r.cleanup.Stop()
	r.release()
	return nil
}
