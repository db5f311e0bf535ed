package sweep

import (
	"errors"
	"math/bits"
	"slices"
	"sync"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/vk"
)

// slotSizes holds the sizes of the few buffers that every row works in.
type slotSizes [5]int

// place is a byte in a slot.
type place struct{ slot, offset int }

// tableShape is a pointer array whose members lie packed in a slot.
type tableShape struct{ slot, memberBytes, count int }

// library is vkblas or its peer, with its slots.
type library interface {
	write(at place, data []byte) error
	read(at place, data []byte) error
	copy(dst, src place, size int) error
	wait() error
	// bind returns a function that queues j. If result is not nil, j's result goes there.
	// The function is good until the next bind.
	bind(j *job, result []byte) (func() error, error)
	dropTable(shape tableShape) error
	close() error
}

// slack is the room for a shifted operand.
const slack = 256

// fit shrinks the size of an operand until that many libraries can hold their slots and tables.
// The first slot grows with the room that is left, for gemv's wider types.
func fit(size int, device vk.Info, libraries int) (int, slotSizes) {
	room := device.Memory / 4 * 3 / libraries
	size = 1 << (bits.Len(uint(size)) - 1)
	for size > MinSize && (5*size > room || size+slack > device.MaxAllocation) {
		size /= 2
	}
	slots := slotSizes{size + slack, size + slack, size + slack, size / 16, size / 16}
	for wide := 2 * size; wide <= 4*size && wide+4*size <= room && wide <= device.MaxAllocation; wide *= 2 {
		slots[0] = wide
	}
	return size, slots
}

// replayLength is how many calls a recording holds.
const replayLength = 10

// ours is vkblas.
type ours struct {
	handle    *core.Handle
	slots     []core.Span
	tables    map[tableShape]*core.Table
	recording *core.Recording
}

func newOurs(h *core.Handle, sizes slotSizes) (library, error) {
	o := &ours{handle: h, tables: map[tableShape]*core.Table{}}
	for _, size := range sizes {
		slot, err := h.Alloc(size, 1)
		if err != nil {
			return nil, errors.Join(err, o.close())
		}
		o.slots = append(o.slots, slot)
	}
	return o, nil
}

func (o *ours) span(at place, size int) core.Span {
	return o.slots[at.slot].Slice(at.offset, at.offset+size, 1)
}

func (o *ours) write(at place, data []byte) error { return o.span(at, len(data)).Write(data, 1) }

func (o *ours) read(at place, data []byte) error { return o.span(at, len(data)).Read(data, 1) }

func (o *ours) copy(dst, src place, size int) error {
	return o.handle.Copy(o.span(dst, size), o.span(src, size))
}

func (o *ours) wait() error { return o.handle.Synchronize() }

func (o *ours) bind(j *job, result []byte) (func() error, error) {
	if err := o.buildTables(j.tables()); err != nil {
		return nil, err
	}
	c := *j.Call
	for i, placed := range j.operands {
		switch operand := &c.Operands[i]; {
		case result != nil && j.routine.Operands[i].Kind == core.Result:
			operand.Host = result
		case c.IsTable(i):
			operand.Table = o.tables[placed.table()]
		default:
			operand.Span = o.span(placed.place(placed.first), placed.Length*placed.typ.Size())
		}
	}
	if j.method == replayed {
		return o.record(&c)
	}
	return func() error { return o.handle.Run(&c) }, nil
}

func (o *ours) record(c *core.Call) (replay func() error, err error) {
	if err := o.recording.Free(); err != nil {
		return nil, err
	}
	o.recording, err = o.handle.Record(func(h *core.Handle) error {
		return repeat(replayLength, func() error { return h.Run(c) })
	})
	return func() error { return o.handle.Replay(o.recording) }, err
}

// buildTables works in parallel, since a table of millions of members takes a second.
func (o *ours) buildTables(shapes []tableShape) error {
	shapes = slices.DeleteFunc(shapes, func(shape tableShape) bool { return o.tables[shape] != nil })
	tables, errs := make([]*core.Table, len(shapes)), make([]error, len(shapes))
	var builders sync.WaitGroup
	for i, shape := range shapes {
		builders.Go(func() {
			tables[i], errs[i] = o.handle.NewTable(shape.count, func(member int) core.Span {
				return o.span(place{shape.slot, member * shape.memberBytes}, shape.memberBytes)
			})
		})
	}
	builders.Wait()
	for i, shape := range shapes {
		o.tables[shape] = tables[i]
	}
	return errors.Join(errs...)
}

func (o *ours) dropTable(shape tableShape) error {
	defer delete(o.tables, shape)
	return o.tables[shape].Free()
}

func (o *ours) close() error {
	err := o.recording.Free()
	for shape := range o.tables {
		err = errors.Join(err, o.dropTable(shape))
	}
	for _, slot := range o.slots {
		err = errors.Join(err, slot.Free())
	}
	return err
}

func repeat(count int, call func() error) error {
	for range count {
		if err := call(); err != nil {
			return err
		}
	}
	return nil
}
