package device

import (
	"context"
	"errors"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// buffer is one allocation. If it becomes unreachable without being freed, the garbage collector frees it.
type buffer struct{ *allocation }

type allocation struct {
	device *Device
	region vk.Region
	freed  atomic.Bool
	// tables holds the tables with a member here, and the first such member. It is under device.mu.
	tables map[*membership]int
}

// Span is a range of bytes in a buffer. The zero Span is the null pointer.
type Span struct {
	buffer       *buffer
	offset, size int
	// invalid is reported when the span is used.
	invalid error
}

// InvalidSpan stands for an address that is in no buffer. Using it is an invalid pointer, for that reason.
func InvalidSpan(address uint64, reason string) Span {
	return Span{offset: int(address), invalid: status.Because(status.InvalidPointer, "%s", reason)}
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
		return Span{invalid: status.Because(status.InvalidSize, "slice [%d:%d] is out of range for length %d", from, to, length)}
	}
	return Span{buffer: s.buffer, offset: s.offset + from*elementSize, size: (to - from) * elementSize}
}

func (s Span) region() vk.Region { return s.buffer.region.Slice(s.offset, s.size) }

// CheckRange refuses a span that came from a range outside another.
func (s Span) CheckRange(name string) error {
	if s.invalid == nil || !errors.Is(s.invalid, status.InvalidSize) {
		return nil
	}
	return s.valid(name)
}

// Back moves the start of s that many bytes back, if its allocation has them. A span without memory stays as it is.
func (s Span) Back(bytes int) (_ Span, ok bool) {
	if s.buffer == nil {
		return s, true
	}
	return Span{buffer: s.buffer, offset: s.offset - bytes, size: s.size + bytes}, bytes <= s.offset
}

// valid reports a span that is null or came from a bad range.
func (s Span) valid(name string) error {
	switch {
	case s.invalid != nil:
		return status.Because(s.invalid, "%s", name)
	case s.buffer == nil:
		return status.Because(status.InvalidPointer, "%s is null", name)
	}
	return nil
}

// Claim checks that s is live memory of d.
func (s Span) Claim(name string, d *Device) (Use, error) {
	if err := s.valid(name); err != nil {
		return Use{}, err
	}
	u := Use{Name: name, buffer: s.buffer}
	return u, u.check(d)
}

// Free releases a whole buffer. Work that is already queued on it still runs.
func (s Span) Free() error { return status.Failed("free", s.free()) }

func (s Span) free() error {
	if s.IsNull() {
		return nil
	}
	if err := s.valid("the slice"); err != nil {
		return err
	}
	if s.size != s.buffer.region.Size() {
		return status.Because(status.InvalidPointer, "the slice is only part of an allocation")
	}
	if !s.buffer.free() {
		return status.Because(status.InvalidPointer, "the memory was already freed")
	}
	return nil
}

// Discard frees memory that the library allocated, if there is any.
func (s Span) Discard() { _ = s.free() }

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
	a.device.gpu.Free(a.region)
	return true
}

// Allocate returns memory with unspecified contents.
func (d *Device) Allocate(ctx context.Context, size int) (Span, error) {
	region, err := d.allocRegion(ctx, size)
	if err != nil {
		return Span{}, err
	}
	b := &buffer{&allocation{device: d, region: region}}
	// Free leaves the cleanup to run and do nothing: stopping it takes a search.
	runtime.AddCleanup(b, func(a *allocation) { a.free() }, b.allocation)
	return Span{buffer: b, size: size}, nil
}

// allocRegion tries again without the garbage: the collector knows nothing of the device filling up.
func (d *Device) allocRegion(ctx context.Context, size int) (vk.Region, error) {
	region, err := d.gpu.Alloc(ctx, size)
	if !errors.Is(err, vk.ErrOutOfMemory) || size > d.Info.MaxAllocation {
		return region, err
	}
	runtime.GC()
	counts := []metrics.Sample{{Name: "/gc/cleanups/queued:cleanups"}, {Name: "/gc/cleanups/executed:cleanups"}}
	metrics.Read(counts)
	// The program's own cleanups may never end.
	for start := time.Now(); counts[1].Value.Uint64() < counts[0].Value.Uint64() && time.Since(start) < time.Second; metrics.Read(counts[1:]) {
		time.Sleep(100 * time.Microsecond)
	}
	return d.gpu.Alloc(ctx, size)
}

// Memory returns how many bytes are allocated, and how many more could be.
func (d *Device) Memory() (used, free int, err error) { return d.gpu.Memory() }

// Alloc returns count elements of zeros.
func (d *Device) Alloc(ctx context.Context, count, elementSize int) (Span, error) {
	if count < 0 {
		return Span{}, status.Because(status.InvalidSize, "length %d < 0", count)
	}
	if count > MaxLength {
		return Span{}, status.Because(status.MemoryError, "%d elements of %d bytes asked, but the device's limit for one buffer is %d bytes",
			count, elementSize, d.Info.MaxAllocation)
	}
	return d.allocFilled(ctx, count*elementSize, func(s Span) error {
		_, err := d.Queue(ctx, Task{Job: clearJob(s)}, 0)
		return err
	})
}

// Upload returns a copy of data on the device.
func (d *Device) Upload(ctx context.Context, data []byte) (Span, error) {
	return d.allocFilled(ctx, len(data), func(s Span) error { return d.Write(ctx, "the new buffer", Contiguous(s, data)) })
}

func (d *Device) allocFilled(ctx context.Context, size int, fill func(Span) error) (Span, error) {
	s, err := d.Allocate(ctx, size)
	if err == nil {
		err = fill(s)
	}
	if err != nil {
		s.Discard()
		return Span{}, err
	}
	return s, nil
}
