package harness

import (
	"math"
	"slices"

	"github.com/vkblas/vkblas/internal/routine"
)

// Chooser returns a number from 0 to n-1, as rand.Rand.IntN does. 0 always leads to the plainer case.
type Chooser func(n int) int

func oneOf[T any](choose Chooser, options ...T) T { return options[choose(len(options))] }

// Random returns a valid case of any routine, of up to about that many elements.
func Random(choose Chooser, elements int) Case {
	return RandomOf(choose, oneOf(choose, oneOf(choose, routine.All...).Signatures...), elements)
}

// RandomOf is Random for one signature.
func RandomOf(choose Chooser, s *routine.Signature, elements int) Case {
	c := NewCase(s, oneOf(choose, routine.Forms...), Sizes(1, 1, 1))
	sizes := slices.DeleteFunc(slices.Clone(c.Routine.Ints), func(p *routine.Int) bool { return !p.IsSize() || p == routine.Batch })
	whole := elements
	for len(sizes) > 0 {
		i := choose(len(sizes))
		size := sizes[i].In(&c.Ints)
		*size = randomSize(choose, elements)
		elements, sizes = elements / *size, slices.Delete(sizes, i, i+1)
	}
	if c.Form != routine.Plain {
		c.Batch = randomSize(choose, min(elements, 300))
	}
	if c = oneOf(choose, c.Orientations()...); c.Routine.Product {
		c.shrinkTo(whole)
	}
	if c.Routine.Solver {
		c.shrinkTo(min(whole, 1<<11)) // its work grows with the cube
	}
	c.Data = oneOf(choose, Kinds...)
	c.Vary(choose, choose(3) == 0)
	return c
}

// shrinkTo halves the longest size until no operand has many more than that many elements: a square matrix has a size's square.
func (c *Case) shrinkTo(elements int) {
	for c.fit(); c.Bytes() > 4*elements*c.Type().Size()+1024; c.fit() {
		*slices.MaxFunc([]*int{&c.M, &c.N, &c.K, &c.KL, &c.KU, &c.Batch}, func(a, b *int) int { return *a - *b }) /= 2
	}
}

// randomSize is from 1 to most. It favours small sizes, and those around powers of two.
func randomSize(choose Chooser, most int) int {
	size := 1 << choose(1+math.Ilogb(float64(most)))
	size += oneOf(choose, 0, 1, -1, choose(size))
	return min(max(size, 1), most)
}

// Vary chooses all but the sizes and the kind of data. Aligned operands start on packets, and have no gaps in a row.
func (c *Case) Vary(choose Chooser, aligned bool) {
	c.Seed = choose(1000)
	c.Index64 = c.hasIndex() && choose(2) == 1
	if c.Routine.Fast {
		c.Portable, c.Tile = choose(3) == 2, oneOf(choose, 0, 0, choose(8))
	}
	for i := range c.Routine.Scalars {
		if c.Routine.Solver {
			c.SetScalar(i, oneOf[complex128](choose, 0, -1, 1e-3), Host)
			c.Sweeps = oneOf(choose, c.Sweeps, c.Sweeps, 1)
		} else {
			c.SetScalar(i, c.randomScalar(choose, i), oneOf(choose, Host, Device, PerBatch))
		}
	}
	onHost := choose(2) == 1
	for i, spec := range c.Routine.Operands {
		c.Operands[i].OnHost = onHost && c.mayBeOnHost(i)
		if aligned && spec.IsArray() {
			c.align(choose, i)
		} else {
			c.scatter(choose, i)
		}
	}
	if sources := c.inPlaceSources(); len(sources) > 0 && choose(5) == 4 {
		last := len(c.Routine.Operands) - 1
		c.InPlace = oneOf(choose, sources...)
		// An input's own placement may overlap itself.
		c.Operands[c.home(last)] = c.Operands[last]
	}
}

func (c *Case) randomScalar(choose Chooser, i int) complex128 {
	ordinary := ordinaryScalars[i]
	values := []complex128{ordinary, ordinary, -ordinary, 0, 1, -1}
	if c.Routine.Trial.Summed == nil {
		f := formatOf(c.Signature.Scalars[i])
		extreme := oneOf(choose, math.Ldexp(3, f.tiniest()), math.Ldexp(1.25, f.highest), math.Inf(-1), math.Copysign(0, -1))
		values = append(values, 1e3+7i, complex(extreme, 0))
	}
	return oneOf(choose, values...)
}

func (c *Case) align(choose Chooser, i int) {
	perPacket := c.PerPacket()
	padded := func(n int) int { return ((n+perPacket-1)/perPacket + choose(2)) * perPacket }
	rows, cols := c.Extent(i)
	inc, ld := 1, padded(rows)
	if c.mayRepeat(i) && choose(4) == 3 {
		inc = 0
	}
	c.Space(i, inc, ld, padded(ld*cols)*oneOf(choose, 1, 1, -1))
}

func (c *Case) scatter(choose Chooser, i int) {
	spec := &c.Routine.Operands[i]
	rows, cols := c.Extent(i)
	inc, ld := c.randomIncrement(choose, i), rows+oneOf(choose, 0, 1, 5)
	span := ld * cols
	if spec.Kind == routine.Vector {
		span = (rows-1)*max(inc, -inc) + 1
	}
	stride := span + oneOf(choose, 0, 1, 3)
	switch arrangement := choose(6); {
	case c.Form != routine.StridedBatched:
	case arrangement == 3 && spec.Kind == routine.Vector:
		inc, stride = c.Batch+choose(2), 1 // interleaved, as the rows of a matrix are
	case arrangement == 3 && spec.Kind == routine.Matrix:
		ld, stride = rows*c.Batch, rows // stacked
	case arrangement == 4 && spec.Access == routine.Read && !c.Operands[i].OnHost:
		stride = 0 // shared
	case arrangement == 5 && spec.Access == routine.Read && spec.Kind != routine.Values && !c.Routine.Solver && !c.Routine.Solves:
		stride = 1 // a sliding window, in which one batch's elements would spoil another's diagonal
	}
	c.Space(i, inc, ld, stride*oneOf(choose, 1, 1, -1))
	c.Operands[i].Offset = oneOf(choose, 0, 1, 2, 3)
}

func (c *Case) randomIncrement(choose Chooser, i int) int {
	increments := []int{1, 1, 2, 3}
	if !c.Routine.PositiveInc {
		increments = append(increments, -1, -2)
	}
	if c.mayRepeat(i) {
		increments = append(increments, 0)
	}
	return oneOf(choose, increments...)
}

// mayRepeat reports whether operand i takes a zero increment.
func (c *Case) mayRepeat(i int) bool {
	return c.Routine.Operands[i].Access == routine.Read && !c.Routine.PositiveInc && !c.Routine.NonzeroInc
}
