package harness

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

// Output is a case's memory after the call.
type Output struct {
	data  *Data
	after [imageCount][]byte
}

// written lists the operands whose elements the call may change.
func (o *Output) written() (operands []int) {
	c := &o.data.Case
	for i, spec := range c.Routine.Operands {
		if spec.Access&routine.Write != 0 && c.Status == status.Success && !c.ChecksOnly() && (spec.Kind == routine.Result || !o.data.shape.IsEmpty()) {
			operands = append(operands, i)
		}
	}
	return operands
}

// batch returns each operand's memory from batch b's lowest element on.
func (o *Output) batch(b int) (before, after [firstScalar][]byte) {
	d := o.data
	for i := range d.Case.Routine.Operands {
		start := d.batchStart(i, b)
		before[i], after[i] = d.images[i].bytes[start:], o.after[d.Case.home(i)][start:]
	}
	return before, after
}

// Verify checks every result against its bound, and that no other byte changed.
func (o *Output) Verify() (worst Deviation, err error) {
	if err := o.verifyUntouched(); err != nil || len(o.written()) == 0 {
		return worst, err
	}
	for b := range o.data.Case.Batch {
		before, after := o.batch(b)
		deviation, err := (&judge{Call: *o.data.batchCall(b), before: before, after: after, arithmetic: o.data.arithmetic}).verdict()
		if worst = worst.Max(deviation); err != nil {
			return worst, fmt.Errorf("batch %d: %w", b, err)
		}
	}
	return worst, nil
}

func (o *Output) verifyUntouched() error {
	d, restored := o.data, o.after
	for _, i := range o.written() {
		home := d.Case.home(i)
		restored[home] = slices.Clone(restored[home])
		for b := range d.Case.Batch {
			start := d.batchStart(i, b)
			to, from := restored[home][start:], d.images[i].bytes[start:]
			eachRun(d.shape, i, func(at, size int) { copy(to[at:at+size], from[at:]) })
		}
	}
	for i, after := range restored {
		if m := d.images[i]; after != nil && !bytes.Equal(after, m.bytes) {
			at := firstDifference(after, m.bytes) - marginBytes
			return fmt.Errorf("%w: byte %d of the memory of %s changed, and is no part of an output", ErrWrong, at, m.name)
		}
	}
	return nil
}

func firstDifference(a, b []byte) (at int) {
	for a[at] == b[at] {
		at++
	}
	return at
}

// Bits returns batch b's outputs, packed, with every NaN made the same and every index as an int64.
func (o *Output) Bits(b int) (packed []byte) {
	_, after := o.batch(b)
	for _, i := range o.written() {
		t, elements := o.data.shape.Operands[i].Type, gather(o.data.shape, i, after[i])
		if o.data.shape.IsIndex(i) {
			elements = convert(elements, t, dtype.I64)
		}
		packed = append(packed, canonical(elements, t)...)
	}
	return packed
}

// canonical overwrites every NaN with the same one.
func canonical(packed []byte, t dtype.Type) []byte {
	part := t.Real()
	nan := bytes.Repeat([]byte{0xff}, part.Size())
	for at := 0; at < len(packed); at += len(nan) {
		if math.IsNaN(real(part.Get(packed[at:]))) {
			copy(packed[at:], nan)
		}
	}
	return packed
}

// convert returns packed elements in another type.
func convert(packed []byte, from, to dtype.Type) []byte {
	if from == to {
		return packed
	}
	fromSize, toSize := from.Size(), to.Size()
	converted := make([]byte, len(packed)/fromSize*toSize)
	for i := range len(packed) / fromSize {
		to.Put(converted[i*toSize:], from.Get(packed[i*fromSize:]))
	}
	return converted
}

// Digest hashes the bits of all batches.
func (o *Output) Digest() string {
	bits := make([]string, o.data.Case.Batch)
	for b := range bits {
		bits[b] = string(o.Bits(b))
	}
	return Hash(bits...)
}

// Hash is a short digest of some texts.
func Hash(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return hex.EncodeToString(sum[:8])
}
