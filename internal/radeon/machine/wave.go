package machine

import (
	"encoding/binary"
	"fmt"
	"unsafe"

	"github.com/vkblas/vkblas/internal/radeon/shader"
)

const mostLanes = 64

// lanes is a vector register. A wave of 32 never enables the upper half.
type (
	lanes   = [mostLanes]uint32
	lanes64 = [mostLanes]uint64
)

// The places of the special scalar registers.
const (
	vcc = 106 + 2*iota
	exec
	m0
	scc
	discarded
	scalarCount
)

// mostSteps is far more instructions than any wave of a kernel runs.
const mostSteps = 1 << 26

type wave struct {
	*Machine
	*Program
	s [scalarCount]uint32
	v [256]lanes
	// every has a bit for each lane.
	every          uint64
	pc, steps      int
	index          int
	stopped, ended bool
}

// start gives the wave what the hardware does, and poison in every other register.
func (w *wave) start(p *Program, d *Dispatch, id [3]uint32, index, count int) {
	w.Program, w.pc, w.steps, w.index, w.ended = p, 0, 0, index, false
	w.every = ^uint64(0) >> (mostLanes - p.Lanes())
	fillWithPoison(unsafe.Slice((*byte)(unsafe.Pointer(&w.s)), unsafe.Sizeof(w.s)))
	fillWithPoison(unsafe.Slice((*byte)(unsafe.Pointer(&w.v)), p.binary.VGPRs*4*mostLanes))
	w.s[scc] &= 1
	for i, input := range p.binary.Inputs {
		switch input.Kind {
		case shader.PushAddress:
			w.s[i] = pushOffset
		case shader.PushWord:
			w.s[i] = binary.LittleEndian.Uint32(d.Push[4*input.Index:])
		case shader.GridAddress:
			w.s[i] = uint32(w.Memory.gridAddress() >> (32 * input.Index))
		case shader.GridSize:
			w.s[i] = d.Groups[input.Index]
		case shader.GroupID:
			w.s[i] = id[input.Index]
		case shader.WaveInGroup:
			// GFX10.3 added a second field for the place.
			w.s[i] = uint32(count | index<<6 | index<<20)
		case shader.Unused:
		}
	}
	first := index * p.Lanes()
	active := min(p.groupSize-first, p.Lanes())
	for lane := range active {
		w.v[0][lane] = uint32(first + lane)
	}
	w.setPair(exec, ^uint64(0)>>(mostLanes-active))
}

func (w *wave) runToBarrier() (err error) {
	var in *instruction
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case fault:
			err = fmt.Errorf("wave %d: %s: %w", w.index, in.text, thrown.error)
		default:
			panic(thrown)
		}
	}()
	for w.stopped = w.ended; !w.stopped; {
		in = &w.code[w.pc]
		w.pc++
		in.runs++
		in.run(w, in)
		if w.steps++; w.steps > mostSteps {
			failf("the wave does not end")
		}
	}
	return nil
}

func (w *wave) pair(index int) uint64 { return uint64(w.s[index]) | uint64(w.s[index+1])<<32 }

func (w *wave) setPair(index int, value uint64) {
	w.s[index], w.s[index+1] = uint32(value), uint32(value>>32)
}

// enabled is the execution mask.
func (w *wave) enabled() uint64 { return w.pair(exec) & w.every }

// scalar reads a constant, or one or two scalar registers.
func (w *wave) scalar(o *operand) uint64 {
	switch {
	case o.file == constant:
		return o.value
	case o.words == 2:
		return w.pair(o.index)
	default:
		return uint64(w.s[o.index])
	}
}

func (w *wave) setScalar(o *operand, value uint64) {
	if w.s[o.index] = uint32(value); o.words == 2 {
		w.s[o.index+1] = uint32(value >> 32)
	}
}
