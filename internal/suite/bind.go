package suite

import (
	"errors"
	"slices"

	"github.com/vkblas/vkblas/internal/core"
)

// Bound is a case's data on a device.
type Bound struct {
	// Call is ready to run. Each span is exactly as long as the call needs, and
	// starts at its lowest element, whatever the sign of the stride.
	Call *core.Call

	data *Data
	// An image is in spans or in host.
	spans  [imageCount]core.Span
	host   [imageCount][]byte
	tables []*core.Table
}

// Bind uploads the data. One Data can be bound many times.
func (d *Data) Bind(h *core.Handle) (*Bound, error) {
	b := &Bound{Call: new(*d.shape), data: d}
	if err := b.bind(h); err != nil {
		return nil, errors.Join(err, b.Free())
	}
	return b, nil
}

func (b *Bound) bind(h *core.Handle) (err error) {
	c := &b.data.Case
	for i := range c.Routine.Operands {
		if err := b.bindOperand(h, i); err != nil {
			return err
		}
	}
	for i := range c.Routine.Scalars {
		s, m := &b.Call.Scalars[i], b.data.images[firstScalar+i]
		if m == nil {
			s.Value = b.data.scalar(i, 0)
			continue
		}
		if b.spans[firstScalar+i], err = h.Upload(m.bytes); err != nil {
			return err
		}
		s.OnDevice, s.PerBatch, s.Span = true, c.Scalars[i].Place == PerBatch, b.member(firstScalar+i, 0)
	}
	return nil
}

func (b *Bound) bindOperand(h *core.Handle, i int) (err error) {
	c, o, m := &b.data.Case, &b.Call.Operands[i], b.data.images[i]
	switch {
	case c.home(i) != i:
		*o = b.Call.Operands[c.home(i)]
		return nil
	case c.isNull(i):
		o.Host, b.host[i] = nil, m.bytes
		return nil
	case c.Operands[i].OnHost:
		b.host[i] = slices.Clone(m.bytes)
		o.Host = b.host[i][m.starts[0]:][:m.size]
		return nil
	}
	if b.spans[i], err = h.Upload(m.bytes); err != nil {
		return err
	}
	if !b.Call.IsTable(i) {
		o.Span = b.member(i, 0)
		return nil
	}
	o.Table, err = h.NewTable(len(m.starts), func(batch int) core.Span { return b.member(i, batch) })
	b.tables = append(b.tables, o.Table)
	return err
}

func (b *Bound) member(i, batch int) core.Span {
	m := b.data.images[i]
	return b.spans[i].Slice(m.starts[batch], m.starts[batch]+m.size, 1)
}

// Fetch waits for the device and reads all the memory back.
func (b *Bound) Fetch() (*Output, error) {
	out := &Output{data: b.data, after: b.host}
	for i, span := range b.spans {
		if span.IsNull() {
			continue
		}
		out.after[i] = make([]byte, span.Size())
		if err := span.Read(out.after[i], 1); err != nil {
			return nil, err
		}
	}
	return out, nil
}

// Free releases the device memory.
func (b *Bound) Free() (err error) {
	for _, table := range b.tables {
		err = errors.Join(err, table.Free())
	}
	for _, span := range b.spans {
		err = errors.Join(err, span.Free())
	}
	return err
}
