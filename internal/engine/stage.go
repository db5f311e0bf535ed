package engine

import (
	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// smallStage is the most that kernels read and write straight in mapped memory.
const smallStage = 128 << 10

// stage stands in on the device for a call's host operands, each packed.
type stage struct {
	operands []stagedOperand
	// Either a lease or a buffer holds them.
	lease  vk.Lease
	leased bool
	buffer device.Span
}

type stagedOperand struct {
	device.Runs
	index, at int
	in, out   bool
}

// open copies the host operands in, and points the placement at the copies.
func (s *stage) open(h *Handle, p *placement) (err error) {
	size := s.collect(p)
	if size == 0 {
		return nil
	}
	var base uint64
	// A numerics scan takes a lease of its own, and callers that hold one while they wait for another can deadlock.
	if size <= smallStage && h.numerics == 0 {
		if s.lease, err = h.device.Lease(h.ctx, size); err != nil {
			return err
		}
		s.leased, base = true, s.lease.Address()
	} else {
		if s.buffer, err = h.device.Allocate(h.ctx, size); err != nil {
			return status.Because(err, "room for host results")
		}
		base, p.touchesMore = s.buffer.Address(), true
	}
	for i := range s.operands {
		o := &s.operands[i]
		placed := &p.At[o.index]
		placed.Base, placed.Offset = base+uint64(o.at), 0
		if placed.Steps[2] < 0 {
			placed.Offset, placed.Steps[2] = (o.Count-1)*o.Width, -o.Width
		} else if o.Count > 1 {
			placed.Steps[2] = o.Width
		}
		if err := s.fill(h, o); err != nil {
			s.close(0)
			return err
		}
	}
	return nil
}

func (s *stage) collect(p *placement) (size int) {
	for i := range p.Routine.Operands {
		spec, o := &p.Routine.Operands[i], &p.Operands[i]
		if o.Host == nil || spec.ByValue {
			continue
		}
		width := p.layouts[i].Dims[0] * o.Type.Size()
		s.operands = append(s.operands, stagedOperand{
			Runs:  device.Runs{Host: o.Host, Width: width, Count: p.Batch, DevicePitch: width, HostPitch: max(p.At[i].Steps[2], -p.At[i].Steps[2])},
			index: i, at: size, in: spec.Access&routine.Read != 0 || spec.IsPartial(), out: spec.Access&routine.Write != 0,
		})
		const alignment = 16
		size += (width*p.Batch + alignment - 1) &^ (alignment - 1)
	}
	return size
}

func (s *stage) fill(h *Handle, o *stagedOperand) error {
	if !s.leased {
		o.Span = s.buffer.Slice(o.at, s.buffer.Size(), 1)
	}
	switch {
	case !o.in:
		return nil
	case s.leased:
		return o.Pack(s.lease.Bytes()[o.at:])
	default:
		return h.device.Write(h.ctx, "a host operand", o.Runs)
	}
}

// deliver waits for the call and copies its outputs to the host.
func (s *stage) deliver(h *Handle, ticket vk.Ticket) error {
	if len(s.operands) == 0 {
		return nil
	}
	err := h.device.Wait(h.ctx, ticket)
	for i := 0; i < len(s.operands) && err == nil; i++ {
		switch o := &s.operands[i]; {
		case !o.out:
		case s.leased:
			err = o.Unpack(s.lease.Bytes()[o.at:])
		default:
			err = h.device.Read(h.ctx, "a host result", o.Runs)
		}
	}
	return err
}

// close releases the memory once the work up to ticket is done.
func (s *stage) close(ticket vk.Ticket) {
	if s.leased {
		s.lease.Release(ticket)
	}
	s.buffer.Discard()
}
