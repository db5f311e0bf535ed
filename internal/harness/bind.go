package harness

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/vkblas/vkblas/internal/routine"
)

// Bound is a case's data in a library's memory.
type Bound struct {
	Call *routine.Call
	// Run queues the call.
	Run func() error
	// Judging is how long the last Verify took.
	Judging time.Duration

	data    *Data
	library Library
	// host holds the images that are not in slots.
	host [imageCount][]byte
}

// Bind puts the data in the library's memory.
func (d *Data) Bind(l Library) (b *Bound, err error) {
	b = &Bound{Call: new(*d.shape), data: d, library: l}
	for i, m := range d.images {
		if m == nil || i < firstScalar && d.Case.home(i) != i {
			continue
		}
		if m.starts == nil {
			m.perSlot = max(min(m.Count, (l.Largest()-m.first)/max(m.pitch, 1)), 1)
			m.total = m.At(m.perSlot-1).Offset + m.Size
		}
		switch {
		case i >= firstScalar:
		case d.Case.isNull(i):
			b.host[i], b.Call.Operands[i].Host = m.bytes, nil
		case d.Case.Operands[i].OnHost:
			b.host[i] = bytes.Repeat(m.bytes, m.total/len(m.bytes)+1)[:m.total]
			b.Call.Operands[i].Host = b.host[i][m.At(0).Offset:][:m.Size]
		}
	}
	if err := b.Refill(); err != nil {
		return nil, err
	}
	b.Run, err = l.Attach(b)
	return b, err
}

// Operand says where operand i is in the slots, or is nil if it is not there.
func (b *Bound) Operand(i int) *Members {
	if b.host[b.data.Case.home(i)] != nil {
		return nil
	}
	return &b.data.images[i].Members
}

// inSlots yields the images that the library holds.
func (b *Bound) inSlots(yield func(int, *image) bool) {
	for i, m := range b.data.images {
		if m != nil && m.Slot == i && b.host[i] == nil && !yield(i, m) {
			return
		}
	}
}

// Refill writes the library's memory afresh. A tile is doubled on the device.
func (b *Bound) Refill() error {
	l := b.library
	for _, m := range b.inSlots {
		first := m.bytes
		if len(first) < m.total && len(first)%packetBytes != 0 {
			first = bytes.Repeat(first, packetBytes) // whose copies are aligned
		}
		for member := 0; member < max(m.Count, 1); member += cmp.Or(m.perSlot, math.MaxInt) {
			slot, filled := m.Slot+member/max(m.perSlot, 1)*imageCount, min(len(first), m.total)
			err := l.Reserve(slot, m.total)
			if err == nil {
				err = l.Write(Location{slot, 0}, first[:filled])
			}
			for ; err == nil && filled < m.total; filled *= 2 {
				err = l.Copy(Location{slot, filled}, Location{slot, 0}, min(filled, m.total-filled))
			}
			if err != nil {
				return err
			}
		}
	}
	for offset, element := range b.data.planted {
		if err := l.Write(Location{0, offset}, element); err != nil {
			return err
		}
	}
	return nil
}

// Verify waits for the device, and judges what one call has left.
func (b *Bound) Verify() (Deviation, error) {
	err := b.library.Wait()
	defer func(start time.Time) { b.Judging = time.Since(start) }(time.Now())
	switch {
	case err != nil || b.data.Case.Tiled && (b.Call.IsEmpty() || b.Call.ChecksOnly()):
		return Deviation{}, err
	case b.data.Case.Tiled && b.Call.Routine.Product:
		return b.verifyProductSamples()
	case b.data.Case.Tiled && b.Call.Routine.Solver:
		return b.verifySolverSamples()
	case b.data.Case.Tiled:
		return b.verifySamples()
	}
	output, err := b.Fetch()
	if err != nil {
		return Deviation{}, err
	}
	return output.Verify()
}

// Fetch waits for the device and reads back all the memory of a case that is not tiled.
func (b *Bound) Fetch() (*Output, error) {
	out := &Output{data: b.data, after: b.host}
	for i, m := range b.inSlots {
		out.after[i] = make([]byte, m.total)
		if err := b.library.Read(Location{i, 0}, out.after[i]); err != nil {
			return nil, err
		}
	}
	return out, nil
}

// LeftBy returns all the memory as run leaves it, from fresh data.
func (b *Bound) LeftBy(run func() error) ([]byte, error) {
	if err := cmp.Or(b.Refill(), run(), b.library.Wait()); err != nil {
		return nil, err
	}
	output, err := b.Fetch()
	if err != nil {
		return nil, err
	}
	return slices.Concat(output.after[:]...), nil
}
