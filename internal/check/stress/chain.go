package stress

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/reference"
)

// A chain is many links with no wait between them. Each call needs the one
// before it, and has exactly known bits. The rotation keeps a slip from fading.
type chain struct {
	n int
	// memory holds x, y, the spare vector and the largest magnitude, in that order.
	memory device.Span
}

const (
	cosine, sine float32 = 0.6, 0.8
	pull         float32 = -0.125
	floatBytes           = 4
)

func (c chain) part(i int) device.Span {
	return c.memory.Slice(i*c.n, min((i+1)*c.n, 3*c.n+1), floatBytes)
}

// call makes an f32 call with unit increments.
func (c chain) call(r *routine.Routine, scalars []float32, operands ...device.Span) *routine.Call {
	call := &routine.Call{Entry: routine.Entry{Routine: r}, Ints: routine.Ints{N: c.n}}
	for i, value := range scalars {
		call.Scalars[i] = routine.Scalar{Type: dtype.F32, Value: complex(float64(value), 0)}
	}
	for i, span := range operands {
		call.Operands[i] = routine.Operand{Type: dtype.F32, Span: span, Inc: 1}
	}
	return call
}

func (c chain) link(h *engine.Handle) error {
	x, y, spare, largest := c.part(0), c.part(1), c.part(2), c.part(3)
	normalize := c.call(routine.DivOrZero, []float32{1}, x, largest, spare)
	normalize.Operands[1].Inc = 0
	return cmp.Or(
		h.Run(c.call(routine.Rot, []float32{cosine, sine}, x, y)),
		h.Run(c.call(routine.Amax, nil, x, largest)),
		h.Run(normalize),
		h.Copy(x, spare),
		h.Run(c.call(routine.Axpy, []float32{pull}, x, y)),
	)
}

func (c chain) linkOnHost(memory []float32) {
	n := c.n
	x, y, spare, largest := memory, memory[n:], memory[2*n:], memory[3*n:]
	reference.Rot(n, x, 1, y, 1, cosine, sine)
	largest[0] = float32(reference.Amax(n, x, 1))
	reference.DivOrZero(n, 1, x, 1, largest, 0, spare, 1)
	reference.Copy(n, spare, 1, x, 1)
	reference.Axpy(n, pull, x, 1, y, 1)
}

func queuedChain(h *engine.Handle, choose harness.Chooser) error {
	return runChain(h, choose, func(c chain, links int) error {
		return repeat(links, func() error { return c.link(h) })
	})
}

func replayedChain(h *engine.Handle, choose harness.Chooser) error {
	return runChain(h, choose, func(c chain, links int) error {
		recording, err := h.Record(c.link)
		if err != nil {
			return err
		}
		// A driver can lose the order where direct calls and replays meet.
		return errors.Join(repeat(links, func() error {
			if choose(3) == 0 {
				return c.link(h)
			}
			return h.Replay(recording)
		}), recording.Free())
	})
}

func repeat(times int, do func() error) (err error) {
	for i := 0; i < times && err == nil; i++ {
		err = do()
	}
	return err
}

func runChain(h *engine.Handle, choose harness.Chooser, queue func(c chain, links int) error) (err error) {
	// Long vectors take two passes through the workspace; short ones afford more links.
	c := chain{n: 1 + choose(1<<(4+choose(13)))}
	links := 8 + choose(min(400, 1<<19/c.n))
	memory := make([]float32, 3*c.n+1)
	for i := range memory {
		memory[i] = float32(1+choose(1000)) / 1024
	}
	if c.memory, err = h.Upload(encode(memory)); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.memory.Free()) }()
	if err := queue(c, links); err != nil {
		return err
	}
	for range links {
		c.linkOnHost(memory)
	}
	return buffer{c.memory, encode(memory)}.verify(fmt.Sprintf("the memory of a chain of %d links with n = %d", links, c.n))
}

func encode(values []float32) []byte {
	encoded, _ := binary.Append(nil, binary.LittleEndian, values) // floats always encode
	return encoded
}
