package engine

import (
	"cmp"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// Run makes a call. It waits only for host results and numerics checks. It neither changes nor keeps c.
func (h *Handle) Run(c *routine.Call) error {
	p := h.newPlacement(c)
	err := h.run(p)
	if err != nil || h.recorder != nil {
		err = h.finish(p.Function(), err)
	}
	p.release()
	return err
}

func (h *Handle) run(p *placement) error {
	c := &p.Call
	if err := cmp.Or(h.usable(), c.Settle()); err != nil {
		return err
	}
	badSlice := cmp.Or(c.CheckSlices(), h.workspace.CheckRange("the workspace"))
	switch {
	case h.query != nil:
		h.query.note(h.workspaceFor(c))
		return cmp.Or(badSlice, c.CheckQuery())
	case h.recorder != nil:
		return h.record(c, badSlice)
	}
	if h.logCall(c); badSlice != nil {
		return badSlice
	}
	switch verdict, err := c.Check(); {
	case err != nil || verdict == routine.DoNothing:
		return err
	case verdict == routine.ZeroResults:
		return h.zeroResults(c, h.perform)
	}
	if err := h.place(p); err != nil {
		return err
	}
	return h.execute(p)
}

// place makes the checks that follow rocBLAS's own. After them nothing can fault or race.
func (h *Handle) place(p *placement) error {
	if err := p.CheckLimits(); err != nil {
		return err
	}
	p.lay()
	if err := cmp.Or(p.claimWorkspace(h), p.CheckTypes(), p.CheckFeatures(&h.device.Info)); err != nil {
		return err
	}
	if err := p.locate(h.device); err != nil {
		return err
	}
	return p.checkRaces()
}

func (p *placement) claimWorkspace(h *Handle) error {
	const name = "the workspace"
	if h.workspace.IsNull() {
		return nil
	}
	need := h.workspaceFor(&p.Call)
	if need == 0 {
		return nil
	}
	u, err := h.workspace.Claim(name, h.device)
	if err != nil {
		return err
	}
	if need > h.workspace.Size() {
		return status.Because(status.MemoryError, "%s has %d bytes, and the call needs %d", name, h.workspace.Size(), need)
	}
	p.uses = append(p.uses, u)
	p.cover(name, h.workspace.Address(), need, true)
	return nil
}

func (p *placement) task() device.Task {
	p.dropRepeats()
	return device.Task{Job: p.Routine.Plan(&p.Placed), Uses: p.uses, Touches: p.touches()}
}

// touches leaves host operands out: each call has a lease of its own for them.
func (p *placement) touches() []device.Extent {
	if p.touchesMore {
		return nil
	}
	extents := p.room.extents[:0]
	for i := range p.areas {
		if a := &p.areas[i]; !a.onHost {
			extents = a.AppendExtents(extents, a.written)
		}
	}
	return extents
}

func (h *Handle) execute(p *placement) error {
	var stage stage
	if err := stage.open(h, p); err != nil {
		return err
	}
	var ticket vk.Ticket
	defer func() { stage.close(ticket) }()

	err := h.scan(p, routine.Read, &ticket)
	if err != nil {
		return err
	}
	queued, err := h.device.Queue(h.ctx, p.task(), h.workspace.Address())
	if ticket = max(ticket, queued); err != nil {
		return err
	}
	if err := stage.deliver(h, ticket); err != nil {
		return err
	}
	return h.scan(p, routine.Write, &ticket)
}

// zeroResults is the quick return of a reduction. It does not look at the other arguments, nor at the types.
func (h *Handle) zeroResults(c *routine.Call, perform func(device.Task, error) error) error {
	var clearings []func() error
	for i, spec := range c.Routine.Operands {
		o := &c.Operands[i]
		size := o.Type.Size()
		if spec.Kind != routine.Result || c.Batch <= 0 || size == 0 {
			continue
		}
		has, clearing := len(o.Host), func() error { clear(o.Host[:c.Batch*size]); return nil }
		if o.Host == nil {
			if _, err := o.Span.Claim(spec.Name, h.device); err != nil {
				return err
			}
			has, clearing = o.Span.Size(), func() error { return perform(h.device.Zero(spec.Name, o.Span.Slice(0, c.Batch, size))) }
		}
		if err := device.LongEnough(spec.Name, has/size, c.Batch); err != nil {
			return err
		}
		clearings = append(clearings, clearing)
	}
	for _, clearing := range clearings {
		if err := clearing(); err != nil {
			return err
		}
	}
	return nil
}
