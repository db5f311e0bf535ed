package core

import (
	"cmp"
	"sync"

	"github.com/vkblas/vkblas/internal/overlap"
	"github.com/vkblas/vkblas/vk"
)

// Garbage from each call would cost more than the rest of a small one.
var placements = sync.Pool{New: func() any { return new(placement) }}

// Run makes a call. It waits only for host results and numerics checks. It neither changes nor keeps c.
func (h *Handle) Run(c *Call) error {
	p := placements.Get().(*placement)
	p.Call = *c
	err := h.run(p)
	if err != nil {
		err = h.finish(p.Function(), err)
	}
	*p = placement{}
	placements.Put(p)
	return err
}

func (h *Handle) run(p *placement) error {
	c := &p.Call
	if err := h.usable(); err != nil {
		return err
	}
	c.Batch = c.batch()
	if !c.Ex {
		// rocBLAS has no such function, and so no name to log.
		if err := c.checkTypes(); err != nil {
			return err
		}
	}
	if err := c.settleScalars(); err != nil {
		return err
	}
	switch {
	case h.query != nil:
		h.query.note(h.workspaceFor(c))
		return nil
	case h.recorder != nil:
		return h.record(c)
	case h.log != nil:
		h.log.call(h, c)
	}

	switch verdict, err := c.Routine.check(c); {
	case err != nil || verdict == doNothing:
		return err
	case verdict == zeroResults:
		return h.zeroResults(c)
	}
	if err := h.place(p); err != nil {
		return err
	}
	return h.execute(p)
}

// place makes the checks that follow rocBLAS's own. After them nothing can fault or race.
func (h *Handle) place(p *placement) error {
	if err := p.checkLimits(); err != nil {
		return err
	}
	p.lay()
	if !h.workspace.IsNull() {
		if err := p.claimWorkspace(h); err != nil {
			return err
		}
	}
	if err := cmp.Or(p.checkTypes(), p.checkFeatures(&h.device.info)); err != nil {
		return err
	}
	if err := p.locate(h.device); err != nil {
		return err
	}
	return p.checkRaces()
}

func (p *placement) claimWorkspace(h *Handle) error {
	const name = "the workspace"
	need := h.workspaceFor(&p.Call)
	if need == 0 {
		return nil
	}
	u, err := h.workspace.claim(name, h.device)
	if err != nil {
		return err
	}
	if need > h.workspace.size {
		return because(MemoryError, "%s has %d bytes, and the call needs %d", name, h.workspace.size, need)
	}
	p.uses = append(p.uses, u)
	p.areas = append(p.areas, area{name: name, written: true, shape: overlap.Contiguous(int(h.workspace.Address()), need)})
	return nil
}

func (h *Handle) execute(p *placement) error {
	var stage stage
	if err := stage.open(h, p); err != nil {
		return err
	}
	var ticket vk.Ticket
	defer func() { stage.close(ticket) }()

	err := h.numerics.scan(h, p, Read, &ticket)
	if err != nil {
		return err
	}
	queued, err := h.device.queue(h.ctx, task{p.Routine.job(p), p.uses}, h.workspace.Address())
	if err != nil {
		return err
	}
	ticket = queued
	if err := stage.deliver(h, ticket); err != nil {
		return err
	}
	return h.numerics.scan(h, p, Write, &ticket)
}

// zeroResults is the quick return of a reduction. It does not look at the other arguments, nor at the types.
func (h *Handle) zeroResults(c *Call) error {
	var onHost [][]byte
	var onDevice []Span
	for i, spec := range c.Routine.Operands {
		o := &c.Operands[i]
		size := o.Type.Size()
		if spec.Kind != Result || c.Batch <= 0 || size == 0 {
			continue
		}
		if o.Host != nil {
			if err := longEnough(spec.Name, len(o.Host)/size, c.Batch); err != nil {
				return err
			}
			onHost = append(onHost, o.Host[:c.Batch*size])
			continue
		}
		if _, err := o.Span.claim(spec.Name, h.device); err != nil {
			return err
		}
		if err := longEnough(spec.Name, o.Span.size/size, c.Batch); err != nil {
			return err
		}
		onDevice = append(onDevice, o.Span.Slice(0, c.Batch, size))
	}
	for _, s := range onDevice {
		if err := h.zero(s); err != nil {
			return err
		}
	}
	for _, bytes := range onHost {
		clear(bytes)
	}
	return nil
}
