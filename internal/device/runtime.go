package device

import (
	"cmp"
	"context"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/overlap"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// This file has what HIP's host calls need of a device, beyond what routines do.

// AllocPinned returns host memory that the device can reach, as both see it. It lasts until it is freed.
func (d *Device) AllocPinned(size int) (Span, []byte, error) {
	region, host, err := d.gpu.AllocPinned(size)
	if err != nil {
		return Span{}, nil, err
	}
	return Span{buffer: &buffer{&allocation{device: d, region: region}}, size: size}, host, nil
}

// Skip drops that many of its bytes from the start of s.
func (s *Span) Skip(bytes int) { s.offset, s.size = s.offset+bytes, s.size-bytes }

// Fill is the task that repeats a word through s, which is whole aligned words.
func (d *Device) Fill(s Span, word uint32) (Task, error) {
	u, err := s.Claim("dst", d)
	return Task{Job: plainJob(func(l *kernel.Launcher, commands []vk.Command) ([]vk.Command, error) {
		return l.Fill(commands, s.region(), word), nil
	}), Uses: []Use{u}}, err
}

// Pitched is runs of bytes that start Pitch apart.
type Pitched struct {
	Span
	Pitch int
}

// CopyRuns is the task that copies count runs of width bytes. Both sides hold that many, and there is at least one byte.
func (d *Device) CopyRuns(dst, src Pitched, width, count int) (Task, error) {
	if count == 1 || dst.Pitch == width && src.Pitch == width {
		return d.Copy(dst.Slice(0, count, width), src.Slice(0, count, width))
	}
	to, toErr := dst.Claim("dst", d)
	from, fromErr := src.Claim("src", d)
	if err := cmp.Or(toErr, fromErr); err != nil {
		return Task{}, err
	}
	shape := func(p Pitched) *overlap.Region {
		return &overlap.Region{Start: p.offset, Size: width, Dims: [3]int{count, 1, 1}, Steps: [3]int{p.Pitch}}
	}
	if dst.buffer == src.buffer && !overlap.Disjoint(shape(dst), shape(src)) {
		return Task{}, status.Because(status.ErrOverlap, "dst and src")
	}
	return Task{Job: copyJob(kernel.Runs{Region: dst.region(), Pitch: dst.Pitch}, kernel.Runs{Region: src.region(), Pitch: src.Pitch}, width, count), Uses: []Use{to, from}}, nil
}

// NewTimestamp returns a place for the device's time.
func (d *Device) NewTimestamp() (vk.Timestamp, error) { return d.gpu.NewTimestamp() }

// Stamp queues the writing of t.
func (d *Device) Stamp(ctx context.Context, t vk.Timestamp) error {
	_, _, err := d.enqueue(ctx, []vk.Command{t.Write()}, &Task{}, scratch{})
	return err
}

// IsDone reports, without waiting, whether the work up to a ticket is.
func (d *Device) IsDone(ticket vk.Ticket) (bool, error) { return d.gpu.IsDone(ticket) }
