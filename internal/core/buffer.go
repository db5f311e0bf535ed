package core

import (
	"context"
	"runtime"
	"sync/atomic"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/vk"
)

// Buffer is one allocation. If it becomes unreachable without being freed, the garbage collector frees it.
type Buffer struct {
	*allocation
	cleanup runtime.Cleanup
}

type allocation struct {
	device *device
	region vk.Region
	freed  atomic.Bool
	// tables holds the tables with a member here, and the first such member. It is under device.mu.
	tables map[*membership]int
}

// Span is a range of bytes in a buffer. The zero Span is the null pointer.
type Span struct {
	buffer       *Buffer
	offset, size int
	// invalid is reported when the span is used.
	invalid error
}

// InvalidSpan stands for an address that is in no buffer. Using it is an invalid pointer, for that reason.
func InvalidSpan(address uint64, reason string) Span {
	return Span{offset: int(address), invalid: because(InvalidPointer, "%s", reason)}
}

// IsNull reports whether s is the zero Span.
func (s Span) IsNull() bool { return s.buffer == nil && s.invalid == nil }

// Size is the length in bytes.
func (s Span) Size() int { return s.size }

// Address is the device address of the first byte, or 0 for the null span.
func (s Span) Address() uint64 {
	if s.buffer == nil {
		return uint64(s.offset)
	}
	return s.buffer.region.Address() + uint64(s.offset)
}

// Slice returns elements from to to, each of elementSize bytes. A range outside s is an error when used.
func (s Span) Slice(from, to, elementSize int) Span {
	length := s.size / elementSize
	switch {
	case s.invalid != nil:
		return s
	case from < 0 || to < from || to > length:
		return Span{invalid: because(InvalidSize, "slice [%d:%d] is out of range for length %d", from, to, length)}
	}
	return Span{buffer: s.buffer, offset: s.offset + from*elementSize, size: (to - from) * elementSize}
}

func (s Span) region() vk.Region { return s.buffer.region.Slice(s.offset, s.size) }

// valid reports a span that is null or came from a bad range.
func (s Span) valid(name string) error {
	switch {
	case s.invalid != nil:
		return because(s.invalid, "%s", name)
	case s.buffer == nil:
		return because(InvalidPointer, "%s is null", name)
	}
	return nil
}

// claim checks that s is live memory of d.
func (s Span) claim(name string, d *device) (use, error) {
	if err := s.valid(name); err != nil {
		return use{}, err
	}
	u := use{name: name, buffer: s.buffer}
	return u, u.check(d)
}

// Alloc returns count elements of zeros.
func (h *Handle) Alloc(count, elementSize int) (Span, error) {
	s, err := h.allocFilled(count, elementSize, func(s Span) error {
		_, err := h.device.queue(h.ctx, task{job: clearJob(s)}, 0)
		return err
	})
	return s, failed("alloc", err)
}

// Upload returns a copy of data on the device.
func (h *Handle) Upload(data []byte) (Span, error) {
	s, err := h.allocFilled(len(data), 1, func(s Span) error {
		return h.device.upload(h.ctx, "the new buffer", contiguous(s, data))
	})
	return s, failed("upload", err)
}

func (h *Handle) allocFilled(count, elementSize int, fill func(Span) error) (Span, error) {
	if err := h.usable(); err != nil {
		return Span{}, err
	}
	if count < 0 {
		return Span{}, because(InvalidSize, "length %d < 0", count)
	}
	if count > maxLength {
		return Span{}, because(MemoryError, "%d elements of %d bytes asked, but the device's limit for one buffer is %d bytes",
			count, elementSize, h.device.info.MaxAllocation)
	}
	s, err := h.device.allocate(h.ctx, count*elementSize)
	if err == nil {
		err = fill(s)
	}
	if err != nil {
		s.discard()
		return Span{}, err
	}
	return s, nil
}

// allocate returns memory with unspecified contents.
func (d *device) allocate(ctx context.Context, size int) (Span, error) {
	region, err := d.Alloc(ctx, size)
	if err != nil {
		return Span{}, err
	}
	b := &Buffer{allocation: &allocation{device: d, region: region}}
	b.cleanup = runtime.AddCleanup(b, func(a *allocation) { a.free() }, b.allocation)
	return Span{buffer: b, size: size}, nil
}

// Free releases a whole buffer. Work that is already queued on it still runs.
func (s Span) Free() error { return failed("free", s.free()) }

func (s Span) free() error {
	if s.IsNull() {
		return nil
	}
	if err := s.valid("the slice"); err != nil {
		return err
	}
	if s.size != s.buffer.region.Size() {
		return because(InvalidPointer, "the slice is only part of an allocation")
	}
	s.buffer.cleanup.Stop()
	if !s.buffer.free() {
		return because(InvalidPointer, "the memory was already freed")
	}
	return nil
}

// discard frees memory that this package allocated, if there is any.
func (s Span) discard() { _ = s.free() }

func (a *allocation) free() (first bool) {
	a.device.mu.Lock()
	defer a.device.mu.Unlock()
	if a.freed.Swap(true) {
		return false
	}
	for m, member := range a.tables {
		m.firstFreed.Store(min(m.firstFreed.Load(), int64(member)))
	}
	a.tables = nil
	a.device.Free(a.region)
	return true
}

func clearJob(s Span) kernel.Job {
	region := s.region()
	return plainJob(func(l *kernel.Launcher, commands []vk.Command) ([]vk.Command, error) {
		return l.Clear(commands, region), nil
	})
}

// Zero queues the clearing of s.
func (h *Handle) Zero(s Span) error { return h.finish("zero", h.zero(s)) }

func (h *Handle) zero(s Span) error {
	if err := h.usable(); err != nil || h.query != nil {
		return err
	}
	u, err := s.claim("the slice", h.device)
	if err != nil {
		return err
	}
	return h.perform(task{clearJob(s), []use{u}})
}

// Copy queues a copy of src to dst, which is as long.
func (h *Handle) Copy(dst, src Span) error { return h.finish("copy", h.copy(dst, src)) }

func (h *Handle) copy(dst, src Span) error {
	if err := h.usable(); err != nil || h.query != nil {
		return err
	}
	to, err := dst.claim("dst", h.device)
	if err != nil {
		return err
	}
	from, err := src.claim("src", h.device)
	switch {
	case err != nil:
		return err
	case dst.size != src.size:
		return because(InvalidSize, "dst has %d bytes and src %d", dst.size, src.size)
	case dst == src || dst.size == 0:
		return nil
	case dst.buffer == src.buffer && max(dst.offset-src.offset, src.offset-dst.offset) < dst.size:
		return because(ErrOverlap, "dst and src")
	}
	dstRegion, srcRegion := dst.region(), src.region()
	job := plainJob(func(l *kernel.Launcher, commands []vk.Command) ([]vk.Command, error) {
		return l.CopyOnDevice(commands, dstRegion, srcRegion)
	})
	return h.perform(task{job, []use{to, from}})
}

func copyJob(dst, src kernel.Runs, width, count int) kernel.Job {
	return plainJob(func(l *kernel.Launcher, commands []vk.Command) ([]vk.Command, error) {
		return l.CopyRuns(commands, dst, src, width, count)
	})
}
