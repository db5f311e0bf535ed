package harness

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/routine"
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
	shape *routine.Call
	// images holds each operand's memory, then each scalar's. An operand that is in place has its source's.
	images [imageCount]*image
	// planted holds the elements of a tiled first operand that break its pattern, by their offset.
	planted map[int][]byte
	// arithmetic is that of the library that the data was last bound to.
	arithmetic
}

const (
	firstScalar = routine.MaxOperands
	imageCount  = firstScalar + routine.MaxScalars
)

// image is one argument's memory, with poison in its gaps and margins unless it is tiled.
type image struct {
	Members
	name string
	// bytes are repeated, if need be, to fill total bytes of each slot.
	bytes []byte
	total int
}

func newImage(argument int, name string, t dtype.Type, length, offset, members int) *image {
	starts, size := make([]int, members), length*t.Size()
	offset *= t.Real().Size()
	pitch := (offset+size)/packetBytes*packetBytes + packetBytes
	for b := range starts {
		starts[b] = marginBytes + b*pitch
	}
	for b := members - 1; b >= 0; b-- {
		other := mix(uint64(b+length)) % uint64(b+1)
		starts[b], starts[other] = starts[other], starts[b]
		if (members-1-b)%2 == 0 {
			starts[b] += offset
		}
	}
	total := 2*marginBytes + members*pitch
	return &image{Members{Slot: argument, Size: size, Count: members, starts: &starts}, name, poison(t, argument, total), total}
}

// Footprint is the bytes that the case's arguments take on the device, in all and in the largest piece.
func (c *Case) Footprint() (total, largest float64) {
	const pointerBytes = 8
	call, batch := c.Shape(), float64(max(c.Batch, 0))
	add := func(size, count float64) { total, largest = total+size*count, max(largest, size) }
	for i := range c.Routine.Operands {
		switch size := float64(call.Layout(i).Length) * float64(call.Operands[i].Type.Size()); {
		case c.isNull(i) || c.home(i) != i:
		case call.IsTable(i):
			add(math.Ceil(size/packetBytes)*packetBytes, batch)
			add(pointerBytes*batch, 1)
		default:
			add(size, 1)
		}
	}
	for i, s := range c.Scalars {
		if s.Place == PerBatch {
			add(batch*float64(call.Scalars[i].Type.Size()), 1)
		}
	}
	return total, largest
}

// Bytes is about how much memory a copy of the case takes on the host. It saturates.
func (c Case) Bytes() int {
	total, _ := c.Footprint()
	for i := range c.Routine.Operands {
		// A repeated element is unpacked for the reference.
		if rows, cols := c.Extent(i); !c.isNull(i) {
			total = max(total, float64(rows)*float64(cols)*float64(c.Signature.Operands[i].Size()))
		}
	}
	return int(min(total+2*packetBytes*float64(max(c.Batch, 1)), 1<<62))
}

// Generate makes a case's data. What the call must not read is left as poison.
func Generate(c Case) *Data {
	d := &Data{Case: c, shape: c.Shape()}
	for i := range c.Routine.Operands {
		if d.images[i] = d.images[c.home(i)]; d.images[i] == nil {
			d.images[i] = d.operandImage(i)
		}
	}
	for i := range c.Routine.Scalars {
		if place := c.Scalars[i].Place; place == Device || place == PerBatch {
			d.images[firstScalar+i] = d.scalarImage(i)
		}
	}
	for b := 0; b < c.Batch && !c.Null && !c.Tiled; b++ {
		d.fill(b)
	}
	if c.Tiled {
		d.plant()
	}
	return d
}

func (d *Data) operandImage(i int) *image {
	c, length, members := &d.Case, d.shape.Layout(i).Length, 1
	if c.isNull(i) {
		length = 0
	} else if d.shape.IsTable(i) {
		members = max(c.Batch, 0)
	}
	if c.Tiled {
		return d.tiledImage(i, length, members)
	}
	return newImage(i, c.Routine.Operands[i].Name, d.shape.Operands[i].Type, length, c.Operands[i].Offset, members)
}

func (d *Data) fill(b int) {
	call := d.batchCall(b)
	for i, spec := range call.Routine.Operands {
		// An output that this batch leaves alone gets numbers too: a write to a NaN might not show.
		if access := call.Access(i); access&routine.Read != 0 || spec.Access&^access&routine.Write != 0 {
			Fill(call, i, d.Case.Data, d.Case.Seed+b, d.images[i].bytes[d.batchStart(i, b):])
		}
	}
}

func (d *Data) scalarImage(i int) *image {
	t, count := d.shape.Scalars[i].Type, 1
	if d.Case.Scalars[i].Place == PerBatch {
		count = max(d.Case.Batch, 0)
	}
	if d.Case.Tiled {
		return tiled(firstScalar+i, t, Members{Size: count * t.Size(), Count: 1}, 1, func(int) complex128 { return d.scalar(i, 0) })
	}
	m := newImage(firstScalar+i, d.Case.Routine.Scalars[i], t, count, 0, 1)
	for b := range count {
		t.Put(m.bytes[m.At(0).Offset+b*t.Size():], d.scalar(i, b))
	}
	return m
}

// scalar is the value of scalar i in batch b, as its type stores it.
func (d *Data) scalar(i, b int) complex128 {
	value := d.Case.Scalars[i].Value
	if d.Case.Scalars[i].Place == PerBatch && !d.Case.Tiled {
		random := mix(mix(uint64(d.Case.Seed+b)) + uint64(firstScalar+i))
		value = complex(uniform(random)/2, uniform(mix(random))/2)
		if choice := random % 6; choice < 2 {
			value = complex(float64(choice), 0)
		}
	}
	t := d.shape.Scalars[i].Type
	return t.Round(suited(t, value))
}

// batchCall is batch b as a plain call with host scalars and no memory.
func (d *Data) batchCall(b int) *routine.Call {
	call := *d.shape
	call.Form, call.Batch = routine.Plain, 1
	for i := range call.Routine.Scalars {
		call.Scalars[i] = routine.Scalar{Type: call.Scalars[i].Type, Value: d.scalar(i, b)}
	}
	return &call
}

// batchStart is the lowest byte of batch b in operand i's image.
func (d *Data) batchStart(i, b int) int {
	if d.Case.isNull(i) {
		return 0
	}
	if d.shape.IsTable(i) {
		return d.images[i].At(b).Offset
	}
	l := d.shape.Layout(i)
	if l.Steps[2] < 0 {
		b -= l.Dims[2] - 1
	}
	return d.images[i].At(0).Offset + b*l.Steps[2]*d.shape.Operands[i].Type.Size()
}

// numbers gives the real numbers of operand i, of a kind that suits the routine.
func numbers(call *routine.Call, i int, kind Kind, seed int) func(k int) float64 {
	trial := &call.Routine.Trial
	s := source{kind: kind, seed: seed, operand: i, stored: call.Operands[i].Type.Real(), factor: trial.Multiplies && i < 2, rarity: 6}
	if trial.Summed != nil {
		terms := max(trial.Summed.Of(&call.Ints), 1)
		// A sum has room for complex terms, each of whose factors may be almost 2 times its binade. Some norms may overflow.
		countBits := bits.Len(uint(terms))
		s.rarity, s.headroom = max(terms, s.rarity), [...]int{routine.Search: 0, routine.Sum: countBits + 4, routine.Norm: countBits / 2}[trial.Growth]
	}
	if call.Routine.Solves {
		return solvable(s, new(call.Stored(0)))
	}
	number := s.numbers()
	if trial.Adjust == nil {
		return number
	}
	return func(k int) float64 { return trial.Adjust(i, k, seed, number(k)) }
}

// solvable keeps a triangle well-conditioned, and its right-hand sides finite: a residual says nothing of the rest.
func solvable(s source, triangle *kernel.Shape) func(k int) float64 {
	scale := 1.0
	if s.factor = false; s.operand == 0 {
		s.kind, scale = HPL, math.Ldexp(1, -(bits.Len(uint(triangle.Below+triangle.Above))+1)/2)
	}
	s.headroom += 8
	number := s.numbers()
	return func(k int) float64 {
		if x := scale * number(k); math.Abs(x) <= math.MaxFloat64 {
			return x
		}
		return 1
	}
}

// Fill writes data that suits the routine to one batch of operand i. memory
// starts at that batch's lowest element; gaps are left as they are.
func Fill(call *routine.Call, i int, kind Kind, seed int, memory []byte) {
	if call.Routine.Solver {
		fillSolver(call, i, kind, seed, memory)
		return
	}
	stored := call.Operands[i].Type.Real()
	number, next, part := numbers(call, i, kind, seed), 0, stored.Size()
	eachRun(call, i, func(at, size int) {
		for end := at + size; at < end; at += part {
			stored.Put(memory[at:], complex(number(next), 0))
			next++
		}
	})
	if call.Routine.Operands[i].Stored != 0 {
		fillDiagonal(call, i, memory)
	}
}

// fillDiagonal poisons the imaginary part of a Hermitian one, and makes that of a triangle to solve with outweigh the rest.
func fillDiagonal(call *routine.Call, i int, memory []byte) {
	shape, t := call.Stored(i), call.Operands[i].Type
	for j := 0; j < shape.Cols && j < shape.Rows && !shape.Unit; j++ {
		switch element := memory[shape.Offset(j, j)*t.Size():]; {
		case shape.Hermitian:
			copy(element[t.Size()/2:], poison(t, i, t.Size()/2))
		case call.Routine.Solves:
			t.Put(element, t.Get(element)+complex(math.Copysign(1.25, real(t.Get(element))), 0))
		}
	}
}

// eachRun visits one batch of operand i in order, as runs of bytes counted from its lowest element.
func eachRun(call *routine.Call, i int, visit func(at, size int)) {
	plain := *call
	plain.Form = routine.Plain
	l, size := plain.Layout(i), call.Operands[i].Type.Size()
	if call.Routine.Operands[i].Stored != 0 {
		shape := call.Stored(i)
		for col := 0; col < shape.UsedCols() && l.Length > 0; col++ {
			first, end := shape.Column(col)
			switch {
			case shape.Unit && first == col:
				first++
			case shape.Unit:
				end--
			}
			visit(shape.Offset(first, col)*size, (end-first)*size)
		}
		return
	}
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
func gather(call *routine.Call, i int, memory []byte) []byte {
	dims := call.Layout(i).Dims
	packed := make([]byte, 0, dims[0]*dims[1]*call.Operands[i].Type.Size())
	eachRun(call, i, func(at, size int) { packed = append(packed, memory[at:at+size]...) })
	return packed
}
