package bench

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/suite"
)

// timed is a job's call on device memory. Its data repeats one tile, so that
// the host needs neither the time nor the room to make all of it.
type timed struct {
	core.Call
	h     *core.Handle
	frees []func() error
}

const (
	tileElements = 1 << 18
	// memberAlignment is what separate allocations would give the members of a pointer array, at the least.
	memberAlignment = 16
	pointerBytes    = 8
)

// extent is the bytes of each piece of operand i and the number of pieces. An operand that is not used has none.
func (j *Job) extent(i int) (size, count int) {
	c := &j.Call
	if c.Access(i) == 0 || j.SameOperands && i == 1 || c.IsEmpty() && c.Routine.Operands[i].Kind != core.Result {
		return 0, 0
	}
	size = c.Layout(i).Length * c.Operands[i].Type.Size()
	if c.IsTable(i) {
		return (size + memberAlignment - 1) &^ (memberAlignment - 1), c.Batch
	}
	return size, 1
}

func (j *Job) scalarCount(i int) int {
	if s := &j.Call.Scalars[i]; s.PerBatch && !j.Call.IsEmpty() {
		return min(j.Call.Batch, tooMany)
	}
	return 1
}

// checkFits refuses a job before anything is allocated.
func (j *Job) checkFits(h *core.Handle) error {
	device := h.Device()
	total, largest := float64(j.Workspace), float64(j.Workspace)
	add := func(size float64, count int) { total, largest = total+size*float64(count), max(largest, size) }
	for i := range j.Call.Routine.Operands {
		size, count := j.extent(i)
		if add(float64(size), count); j.Call.IsTable(i) {
			add(pointerBytes*float64(count), 1)
		}
	}
	for i := range j.Call.Routine.Scalars {
		add(float64(j.scalarCount(i)*j.Call.Scalars[i].Type.Size()), 1)
	}
	switch {
	case total > float64(device.Memory):
		return fmt.Errorf("the call needs %.0f bytes, and %s has %d: %w", total, device.Name, device.Memory, core.MemoryError)
	case largest > float64(device.MaxAllocation):
		return fmt.Errorf("the call needs a buffer of %.0f bytes, and the limit of %s is %d: %w", largest, device.Name, device.MaxAllocation, core.MemoryError)
	}
	return nil
}

func (t *timed) bind(j *Job) (err error) {
	for i := range t.Routine.Operands {
		if err := t.bindOperand(j, i); err != nil {
			return err
		}
	}
	if j.SameOperands {
		t.Operands[1] = t.Operands[0]
	}
	for i := range t.Routine.Scalars {
		if s := &t.Scalars[i]; s.OnDevice && !j.NullScalars[i] {
			one := make([]byte, s.Type.Size())
			s.Type.Put(one, s.Value)
			if s.Span, err = t.tiled(bytes.Repeat(one, min(j.scalarCount(i), tileElements)), j.scalarCount(i)*len(one)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *timed) bindOperand(j *Job, i int) (err error) {
	o := &t.Operands[i]
	size, count := j.extent(i)
	if count == 0 {
		return nil
	}
	// As a vector of copy: of two, the second has rand_int's alternating signs.
	model := core.Call{Routine: core.Copy, N: min(size*count/o.Type.Size(), tileElements)}
	model.Operands[i%2] = core.Operand{Type: o.Type, Inc: 1}
	tile := make([]byte, model.N*o.Type.Size())
	if t.Routine.Operands[i].Kind != core.Result {
		suite.Fill(&model, i%2, j.data(), i, tile)
	}
	if !t.IsTable(i) {
		o.Span, err = t.tiled(tile, size)
		return err
	}
	perBuffer := t.h.Device().MaxAllocation / size
	var buffers []core.Span
	for left := count; left > 0; left -= perBuffer {
		buffer, err := t.tiled(tile, min(left, perBuffer)*size)
		if err != nil {
			return err
		}
		buffers = append(buffers, buffer)
	}
	o.Table, err = t.h.NewTable(count, func(b int) core.Span {
		return buffers[b/perBuffer].Slice(b%perBuffer, b%perBuffer+1, size)
	})
	t.frees = append(t.frees, o.Table.Free)
	return err
}

// tiled returns size bytes of copies of the tile.
func (t *timed) tiled(tile []byte, size int) (core.Span, error) {
	s, err := t.h.Alloc(size, 1)
	t.frees = append(t.frees, s.Free)
	done := min(len(tile), size)
	if err == nil {
		err = s.Slice(0, done, 1).Write(tile[:done], 1)
	}
	for ; err == nil && done < size; done *= 2 {
		more := min(done, size-done)
		err = t.h.Copy(s.Slice(done, done+more, 1), s.Slice(0, more, 1))
	}
	return s, err
}

func (t *timed) free() (err error) {
	for _, free := range t.frees {
		err = errors.Join(err, free())
	}
	return err
}
