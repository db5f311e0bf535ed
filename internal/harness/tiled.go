package harness

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/overlap"
	"github.com/vkblas/vkblas/internal/routine"
)

// period is how many elements pass before tiled data repeats. It is prime, so that a wrong index meets other data.
const period = 1021

// tail is how many elements at the end of a long search may be planted winners.
const tail = 8

func tiled(slot int, t dtype.Type, members Members, length int, element func(k int) complex128) *image {
	members.Slot = slot
	m := &image{Members: members, bytes: make([]byte, length*t.Size())}
	for k := range length {
		t.Put(m.bytes[k*t.Size():], element(k))
	}
	return m
}

func (d *Data) tiledImage(i, length, count int) *image {
	c, spec, t := &d.Case, &d.Case.Routine.Operands[i], d.shape.Operands[i].Type
	if d.shape.IsEmpty() && spec.Kind != routine.Result {
		length = 0
	}
	members := Members{Size: length * t.Size(), Count: count, first: c.Operands[i].Offset * t.Real().Size()}
	if d.shape.IsTable(i) {
		// Separate allocations would be aligned to a packet at the least.
		members.pitch = cmp.Or(c.Operands[i].Stride*t.Size(), (members.Size+packetBytes-1)&^(packetBytes-1))
	}
	if c.Routine.Solver && length > 0 {
		return d.tiledSolver(i, members)
	}
	const seed = 3 // for which a routine's Adjust gives ordinary values
	number, scale := numbers(d.shape, i, c.Data, seed), 1.0
	if trial := &c.Routine.Trial; t.Is16Bit() && trial.Growth == routine.Sum && trial.Summed.Of(&c.Ints) > 1<<17 {
		scale = 1.0 / 128 // or the result would overflow
	}
	read := d.shape.Access(i)&routine.Read != 0
	if last := len(c.Routine.Operands) - 1; c.home(last) == i {
		read = read || d.shape.Access(last)&routine.Read != 0
		if values := c.Routine.Trial.Values; values != nil {
			// Each batch has to start on the first of them.
			length := cmp.Or(members.pitch/t.Size(), max(c.Operands[i].Stride, -c.Operands[i].Stride), len(values))
			return tiled(i, t, members, min(length, period*len(values)), func(k int) complex128 { return complex(values[k%len(values)], 0) })
		}
	}
	if c.Routine.Solves && i == 0 && read && length > 0 {
		return d.tiledTriangle(members, number)
	}
	m := tiled(i, t, members, period, func(k int) complex128 {
		if c.Data == Zeros {
			return 0
		}
		return complex(scale*number(2*k), scale*number(2*k+1))
	})
	if !read {
		m.bytes = poison(t, i, len(m.bytes))
	}
	return m
}

// tiledTriangle repeats so that every element of the diagonal is 1 or -1, and the rest so small that solving again and again stays in range.
func (d *Data) tiledTriangle(members Members, number func(int) float64) *image {
	shape, t, stride := d.shape.Stored(0), d.shape.Type(), d.Case.Operands[0].Stride
	length, diagonal := cmp.Or(members.pitch/t.Size(), max(stride, -stride), members.Size/t.Size()), shape.Cols
	if d.Case.Batch == 1 && shape.Curve == 0 {
		length, diagonal = shape.Leading+1, 1
	}
	scale := 1 / math.Sqrt(float64(1+shape.Below+shape.Above))
	few := tiled(0, t, members, period, func(k int) complex128 { return complex(scale*number(2*k), scale*number(2*k+1)) })
	few.bytes = bytes.Repeat(few.bytes, length/period+1)[:length*t.Size()]
	for j := range diagonal {
		t.Put(few.bytes[shape.Offset(j, j)%length*t.Size():], complex(float64(2*(j%2)-1), 0))
	}
	return few
}

// sampledBatches are the last, the first and one between.
func (c *Case) sampledBatches() []int { return slices.Compact([]int{c.Batch - 1, c.Batch / 3, 0}) }

func (d *Data) startOf(i, batch int) Location {
	if d.shape.IsTable(i) {
		return d.images[i].At(batch)
	}
	return Location{d.images[i].Slot, d.batchStart(i, batch)}
}

// verifyProductSamples judges a few elements of a few batches.
func (b *Bound) verifyProductSamples() (worst Deviation, err error) {
	const pageBytes = 64 << 10
	d, pages := b.data, map[Location][]byte{}
	batches := d.Case.sampledBatches()
	for _, batch := range batches {
		p := productJudge{judge: &judge{Call: *d.batchCall(batch), loose: b.library.Loose(), arithmetic: d.arithmetic}, most: 12 / len(batches)}
		var starts [firstScalar]Location
		for i := range d.Case.Routine.Operands {
			starts[i] = d.startOf(i, batch)
		}
		p.stored = func(i, offset int, after bool) []byte {
			m, size := d.images[i], p.Operands[i].Type.Size()
			at := starts[i].Offset + offset*size
			if !after {
				return m.bytes[at%len(m.bytes):][:size]
			}
			page := Location{starts[i].Slot, at / pageBytes * pageBytes}
			if pages[page] == nil {
				pages[page] = make([]byte, min(pageBytes+size, m.total-page.Offset))
				err = cmp.Or(err, b.library.Read(page, pages[page]))
			}
			return pages[page][at-page.Offset:][:size]
		}
		if p.run(); err == nil && p.err != nil {
			err = fmt.Errorf("batch %d: %w", batch, p.err)
		}
		if worst = worst.Max(p.worst); err != nil {
			break
		}
	}
	return worst, err
}

// samples picks the first point of the call's block, the last, and a few between. A size that is summed over stays 0.
func (c *Case) samples() (points []routine.Ints) {
	const most = 12
	random := rand.New(rand.NewPCG(0, 0))
	for k := range most {
		point := c.Ints
		for _, p := range c.Routine.Ints {
			if size := *p.In(&c.Ints); c.sums(p) {
				*p.In(&point) = 0
			} else if p.IsSize() {
				*p.In(&point) = []int{max(size-1, 0), 0, random.IntN(max(size, 1))}[min(k, 2)]
			}
		}
		if !slices.Contains(points, point) {
			points = append(points, point)
		}
	}
	return points
}

// sums reports a size that no sample can cut down: one that is summed over, or that counts a search's winners.
func (c *Case) sums(size *routine.Int) bool {
	return size == routine.Winners || c.Routine.Trial.Summed != nil && c.Routine.Trial.Summed(&c.Ints) == size
}

// locate gives the place in a slot of each element of operand i, counted from a point.
func (d *Data) locate(i int, point *routine.Ints) func(row, col int) Location {
	spec, l, m := &d.Case.Routine.Operands[i], d.shape.Layout(i), d.images[i]
	start, first := m.At(0), l.First+point.Batch*l.Steps[2]
	if d.shape.IsTable(i) {
		start = m.At(point.Batch)
	}
	for axis, dim := range []routine.Dim{spec.Rows, spec.Cols} {
		if dim != nil {
			first += dim.Of(point) * l.Steps[axis]
		}
	}
	size := d.shape.Operands[i].Type.Size()
	return func(row, col int) Location {
		return Location{start.Slot, start.Offset + (first+row*l.Steps[0]+col*l.Steps[1])*size}
	}
}

// plant puts a search's winners near the end: the pattern's own are in its first period.
func (d *Data) plant() {
	c, l, t := &d.Case, d.shape.Layout(0), d.shape.Type()
	if !c.sums(routine.N) || c.Routine.Trial.Growth != routine.Search || d.shape.IsEmpty() || !isDistinct(l) {
		return
	}
	d.planted = map[int][]byte{}
	for _, point := range c.samples() {
		for k, value := range []complex128{64, 0x1p-12}[:min(2, c.N)] {
			stored := make([]byte, t.Size())
			t.Put(stored, value)
			d.planted[d.locate(0, &point)(c.N-1-(k+point.Batch)%min(c.N, tail), 0).Offset] = stored
		}
	}
}

func isDistinct(l routine.Layout) bool {
	return overlap.Distinct(&overlap.Region{Size: 1, Dims: l.Dims, Steps: l.Steps})
}

// verifySamples judges each sample as a packed call of its own, with one output.
func (b *Bound) verifySamples() (worst Deviation, err error) {
	c := &b.data.Case
	for _, point := range c.samples() {
		j := &judge{Call: *b.data.batchCall(point.Batch), loose: b.library.Loose()}
		for _, p := range c.Routine.Ints {
			if p.IsSize() && !c.sums(p) {
				*p.In(&j.Ints) = 1
			}
		}
		if c.Routine.HasKind(routine.Result) && c.N > period+tail {
			// Beyond one period, only a vector's length and its planted end are news.
			j.N, j.leftOut = period+tail, c.N-period-tail
		}
		for i := range c.Routine.Operands {
			if err := b.sample(j, i, &point); err != nil {
				return worst, err
			}
		}
		if j.run(); j.err != nil {
			return worst.Max(j.worst), fmt.Errorf("at m = %d, n = %d of batch %d: %w", point.M, point.N, point.Batch, j.err)
		}
		worst = worst.Max(j.worst)
	}
	return worst, nil
}

// sample gives the judge operand i from the pattern, and from memory if it is an output.
func (b *Bound) sample(j *judge, i int, point *routine.Ints) error {
	spec, o, pattern := &j.Routine.Operands[i], &j.Operands[i], b.data.images[i].bytes
	rows, cols := spec.Shape(&j.Ints)
	o.Inc = map[routine.Kind]int{routine.Vector: 1, routine.Matrix: rows}[spec.Kind]
	size, at := o.Type.Size(), b.data.locate(i, point)
	pattern, length := append(slices.Clone(pattern), pattern[:size]...), len(pattern)
	j.before[i] = make([]byte, 0, rows*cols*size)
	for k := range rows * cols {
		row := k % rows
		if row >= period {
			row += j.leftOut
		}
		offset := at(row, k/rows).Offset
		element := pattern[offset%length:][:size]
		if i == 0 && b.data.planted[offset] != nil {
			element = b.data.planted[offset]
		}
		j.before[i] = append(j.before[i], element...)
	}
	if spec.Access&routine.Write == 0 {
		return nil
	}
	j.after[i] = make([]byte, len(j.before[i]))
	if host := b.host[i]; host != nil {
		copy(j.after[i], host[at(0, 0).Offset:])
		return nil
	}
	return b.library.Read(at(0, 0), j.after[i])
}
