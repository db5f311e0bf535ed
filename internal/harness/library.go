package harness

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
)

// Location is a byte in one of a library's buffers.
type Location struct{ Slot, Offset int }

// Members says where an argument lies, or each member of a pointer array: Size bytes from each of Count starts.
type Members struct {
	Slot, Size, Count int
	// Without starts, they are evenly spaced, and go on in a further slot after every perSlot.
	starts                *[]int
	first, pitch, perSlot int
}

// At is the start of member b.
func (m *Members) At(b int) Location {
	if m.starts != nil {
		return Location{m.Slot, (*m.starts)[b]}
	}
	perSlot := cmp.Or(m.perSlot, math.MaxInt)
	return Location{m.Slot + b/perSlot*imageCount, m.first + b%perSlot*m.pitch}
}

// Library is vkblas or a peer, with memory in numbered slots that it keeps from one case to the next.
type Library interface {
	// Reserve makes a slot at least that long. One that grows loses its contents.
	Reserve(slot, size int) error
	// Largest is the most that a slot can hold.
	Largest() int
	Write(at Location, data []byte) error
	Read(at Location, data []byte) error
	Copy(dst, src Location, size int) error
	Wait() error
	// Attach returns a function that queues b's call on b's memory, or the next of its Turns. It is good until the next Attach.
	Attach(b *Bound) (func() error, error)
	// Record keeps what calls would queue, for replay to queue it again.
	Record(calls func() error) (replay, free func() error, err error)
	// Loose libraries promise neither our bits nor our bounds, and only have to show that they did the work.
	Loose() bool
	Close() error
}

// Tables keeps a library's latest pointer arrays, since one of millions of members takes a second to make.
type Tables[T any] struct {
	Make func(*Members) (T, error)
	Free func(T) error

	kept []keptTable[T]
}

type keptTable[T any] struct {
	Members
	table T
}

// Get returns the array of those members.
func (t *Tables[T]) Get(m *Members) (table T, err error) {
	const most = 24
	if i := slices.IndexFunc(t.kept, func(k keptTable[T]) bool { return k.Members == *m }); i >= 0 {
		table = t.kept[i].table
		t.kept = slices.Delete(t.kept, i, i+1)
	} else if table, err = t.Make(m); err != nil {
		return table, err
	}
	t.kept = append(t.kept, keptTable[T]{*m, table})
	return table, t.Keep(most)
}

// Keep frees all but the latest count.
func (t *Tables[T]) Keep(count int) (err error) {
	for ; len(t.kept) > count; t.kept = slices.Delete(t.kept, 0, 1) {
		err = errors.Join(err, t.Free(t.kept[0].table))
	}
	return err
}

// Ours is vkblas as a Library.
type Ours struct {
	Handle *engine.Handle
	slots  map[int]device.Span
	tables Tables[*device.Table]
}

// NewOurs returns a library with no memory yet.
func NewOurs(h *engine.Handle) *Ours {
	o := &Ours{Handle: h, slots: map[int]device.Span{}}
	o.tables.Free, o.tables.Make = (*device.Table).Free, func(m *Members) (*device.Table, error) {
		return h.NewTable(m.Count, func(b int) device.Span { return o.span(m.At(b), m.Size) })
	}
	return o
}

// Reserve implements Library.
func (o *Ours) Reserve(slot, size int) (err error) {
	old := o.slots[slot]
	if !old.IsNull() && old.Size() >= size {
		return nil
	}
	if err = errors.Join(o.tables.Keep(0), old.Free()); err == nil {
		o.slots[slot], err = o.Handle.Alloc(size, 1)
	}
	return err
}

func (o *Ours) span(at Location, size int) device.Span {
	return o.slots[at.Slot].Slice(at.Offset, at.Offset+size, 1)
}

// Largest implements Library.
func (o *Ours) Largest() int { return o.Handle.Device().MaxAllocation }

func (o *Ours) Write(at Location, data []byte) error {
	return o.span(at, len(data)).Write(o.Handle.Context(), data, 1)
}

func (o *Ours) Read(at Location, data []byte) error {
	return o.span(at, len(data)).Read(o.Handle.Context(), data, 1)
}

// Copy implements Library.
func (o *Ours) Copy(dst, src Location, size int) error {
	return o.Handle.Copy(o.span(dst, size), o.span(src, size))
}

// Wait implements Library.
func (o *Ours) Wait() error { return o.Handle.Synchronize() }

// Loose implements Library.
func (*Ours) Loose() bool { return false }

// Attach gives b.Call its memory. Each span is exactly as long as the call needs,
// and starts at its lowest element, whatever the sign of the stride.
func (o *Ours) Attach(b *Bound) (_ func() error, err error) {
	c := b.Call
	for i := range c.Routine.Operands {
		switch m := b.Operand(i); {
		case m == nil:
		case c.IsTable(i):
			if c.Operands[i].Table, err = o.tables.Get(m); err != nil {
				return nil, err
			}
		default:
			c.Operands[i].Span = o.span(m.At(0), m.Size)
		}
	}
	for i := range c.Routine.Scalars {
		if m := b.data.images[firstScalar+i]; m != nil {
			c.Scalars[i].Span = o.span(m.At(0), m.Size)
		}
	}
	if c.Routine.Fast {
		err = o.findArithmetic(b)
	}
	if turns := b.Turns(); turns != nil {
		return func() error {
			member := turns.Next()
			for i := range c.Routine.Operands {
				whole := &c.Operands[i].Span
				turns.Call.Operands[i].Span = whole.Slice(member*turns.Steps[i], whole.Size(), 1)
			}
			return o.Handle.Run(turns.Call)
		}, err
	}
	return func() error { return o.Handle.Run(c) }, err
}

// Record implements Library.
func (o *Ours) Record(calls func() error) (replay, free func() error, err error) {
	h := o.Handle
	defer func() { o.Handle = h }()
	recording, err := h.Record(func(recorder *engine.Handle) error {
		o.Handle = recorder
		return calls()
	})
	return func() error { return h.Replay(recording) }, recording.Free, err
}

// Close frees the memory.
func (o *Ours) Close() error {
	err := o.tables.Keep(0)
	for _, slot := range o.slots {
		err = errors.Join(err, slot.Free())
	}
	return err
}
