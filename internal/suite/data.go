package suite

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/dtype"
)

const (
	packetBytes = 16
	// marginBytes of poison lie before and after every argument.
	marginBytes = 16 * packetBytes
)

// poison returns size bytes of NaNs, which as indices are negative. Each argument has its own
// signalling NaN, so that one does not survive being copied to another, nor being computed with.
func poison(t dtype.Type, argument, size int) []byte {
	part := t.Real().Size()
	nan := ^uint64(0)<<formatOf(t).fraction | uint64(1+argument)
	return bytes.Repeat(binary.LittleEndian.AppendUint64(nil, nan)[:part], size/part)
}

// Data is a case's memory before the call, on the host.
type Data struct {
	Case  Case
	shape *core.Call
	// images holds each operand's memory, then each scalar's. An operand that is in place has its source's.
	images [imageCount]*image
}

const (
	firstScalar = len(core.Call{}.Operands)
	imageCount  = firstScalar + len(core.Call{}.Scalars)
)

// image is one allocation: an argument, with poison in its gaps and margins.
type image struct {
	name  string
	bytes []byte
	// The argument, or each member of a pointer array, is size bytes from its start.
	starts []int
	size   int
}

func newImage(argument int, name string, t dtype.Type, length, offset, members int) *image {
	m := &image{name: name, starts: make([]int, members), size: length * t.Size()}
	offset *= t.Real().Size()
	pitch := (offset+m.size)/packetBytes*packetBytes + packetBytes
	for b := range m.starts {
		m.starts[b] = marginBytes + b*pitch
	}
	for b := members - 1; b >= 0; b-- {
		other := mix(uint64(b+length)) % uint64(b+1)
		m.starts[b], m.starts[other] = m.starts[other], m.starts[b]
		if (members-1-b)%2 == 0 {
			m.starts[b] += offset
		}
	}
	m.bytes = poison(t, argument, 2*marginBytes+members*pitch)
	return m
}

// Bytes is about how much memory the case's operands take. It saturates.
func (c Case) Bytes() int {
	call, total := c.shape(), 0.0
	for i := range c.Routine.Operands {
		l, size := call.Layout(i), float64(call.Operands[i].Type.Size())
		if c.isNull(i) {
			continue
		}
		// A repeated element is unpacked for the reference.
		taken := size * max(float64(l.Length), float64(l.Dims[0])*float64(l.Dims[1]))
		if call.IsTable(i) {
			taken = (taken + 2*packetBytes) * float64(max(c.Batch, 1))
		}
		total += taken
	}
	return int(min(total+float64(len(c.Scalars)*packetBytes)*float64(max(c.Batch, 1)), 1<<62))
}

// Generate makes a case's data. What the call must not read is left as poison.
func Generate(c Case) *Data {
	d := &Data{Case: c, shape: c.shape()}
	batches := max(c.Batch, 0)
	for i, spec := range c.Routine.Operands {
		length, members := d.shape.Layout(i).Length, 1
		if c.isNull(i) {
			length = 0
		} else if d.shape.IsTable(i) {
			members = batches
		}
		if d.images[i] = d.images[c.home(i)]; d.images[i] == nil {
			d.images[i] = newImage(i, spec.Name, d.shape.Operands[i].Type, length, c.Operands[i].Offset, members)
		}
	}
	for i, name := range c.Routine.Scalars {
		if place := c.Scalars[i].Place; place != Host {
			d.images[firstScalar+i] = d.scalarImage(i, name, place, batches)
		}
	}
	for b := 0; b < batches && !c.Null; b++ {
		d.fill(b)
	}
	return d
}

func (d *Data) fill(b int) {
	call := d.batchCall(b)
	for i, spec := range call.Routine.Operands {
		// An output that this batch leaves alone gets numbers too: a write to a NaN might not show.
		if access := call.Access(i); access&core.Read != 0 || spec.Access&^access&core.Write != 0 {
			Fill(call, i, d.Case.Data, d.Case.Seed+b, d.images[i].bytes[d.batchStart(i, b):])
		}
	}
}

func (d *Data) scalarImage(i int, name string, place Place, batches int) *image {
	t, count := d.shape.Scalars[i].Type, 1
	if place == PerBatch {
		count = batches
	}
	m := newImage(firstScalar+i, name, t, count, 0, 1)
	for b := range count {
		t.Put(m.bytes[m.starts[0]+b*t.Size():], d.scalar(i, b))
	}
	return m
}

// scalar is the value of scalar i in batch b, as its type stores it.
func (d *Data) scalar(i, b int) complex128 {
	value := d.Case.Scalars[i].Value
	if d.Case.Scalars[i].Place == PerBatch {
		random := mix(mix(uint64(d.Case.Seed+b)) + uint64(firstScalar+i))
		value = complex(uniform(random)/2, uniform(mix(random))/2)
		if choice := random % 6; choice < 2 {
			value = complex(float64(choice), 0)
		}
	}
	return d.shape.Scalars[i].Type.Round(value)
}

// batchCall is batch b as a plain call with host scalars and no memory.
func (d *Data) batchCall(b int) *core.Call {
	call := *d.shape
	call.Form, call.Batch = core.Plain, 1
	for i := range call.Routine.Scalars {
		call.Scalars[i].Value = d.scalar(i, b)
	}
	return &call
}

// batchStart is the lowest byte of batch b in operand i's image.
func (d *Data) batchStart(i, b int) int {
	if d.Case.isNull(i) {
		return 0
	}
	if d.shape.IsTable(i) {
		return d.images[i].starts[b]
	}
	l := d.shape.Layout(i)
	if l.Steps[2] < 0 {
		b -= l.Dims[2] - 1
	}
	return d.images[i].starts[0] + b*l.Steps[2]*d.shape.Operands[i].Type.Size()
}

// Fill writes data that suits the routine to one batch of operand i. memory
// starts at that batch's lowest element; gaps are left as they are.
func Fill(call *core.Call, i int, kind Kind, seed int, memory []byte) {
	about, t := descriptions[call.Routine], call.Operands[i].Type
	s := source{kind: kind, seed: seed, operand: i, stored: t.Real(), factor: about.multiplies && i < 2, rarity: 6}
	if about.terms != nil {
		terms := max(about.terms(call), 1)
		s.rarity = max(terms, s.rarity)
		s.headroom = about.headroom(bits.Len(uint(terms)))
	}
	number, next, part := s.numbers(), 0, s.stored.Size()
	if about.adjust != nil {
		plain := number
		number = func(k int) float64 { return about.adjust(i, k, seed, plain(k)) }
	}
	eachRun(call, i, func(at, size int) {
		for end := at + size; at < end; at += part {
			s.stored.Put(memory[at:], complex(number(next), 0))
			next++
		}
	})
}

// eachRun visits one batch of operand i in order, as runs of bytes counted from its lowest element.
func eachRun(call *core.Call, i int, visit func(at, size int)) {
	plain := *call
	plain.Form = core.Plain
	l, size := plain.Layout(i), call.Operands[i].Type.Size()
	for col := range l.Dims[1] {
		first := l.First + col*l.Steps[1]
		if l.Steps[0] == 1 {
			visit(first*size, l.Dims[0]*size)
			continue
		}
		for row := range l.Dims[0] {
			visit((first+row*l.Steps[0])*size, size)
		}
	}
}

// gather packs one batch of operand i.
func gather(call *core.Call, i int, memory []byte) []byte {
	dims := call.Layout(i).Dims
	packed := make([]byte, 0, dims[0]*dims[1]*call.Operands[i].Type.Size())
	eachRun(call, i, func(at, size int) { packed = append(packed, memory[at:at+size]...) })
	return packed
}
