package kernel

import (
	"math"

	"github.com/vkblas/vkblas/vk"
)

// block is the rows, columns and batches of a job that works point by point, with its operands.
type block struct {
	dims     *[3]int
	operands []Operand
	// The order of the work follows operand lead in memory.
	lead int
	// tellsBatches says that the shader needs each point's batch.
	tellsBatches bool
}

// arrange puts the dimension that is closest in memory first, and joins dimensions that
// continue each other. The batch of a table stays last. It returns the batch's dimension.
func (b block) arrange() (batchDim int) {
	movable := 3
	if b.operands[b.lead].Table {
		movable = 2
	}
	batchDim = b.sort(movable, 2)
	for d := movable - 2; d >= 0; d-- {
		if b.continues(d) && !b.staysApart(d, batchDim) && !b.staysApart(d+1, batchDim) {
			b.dims[d], b.dims[d+1] = b.dims[d]*b.dims[d+1], 1
		}
	}
	batchDim = b.sort(movable, batchDim)
	for d, dim := range b.dims {
		for i := range b.operands {
			if dim == 1 {
				b.operands[i].Steps[d] = 0
			}
		}
	}
	return batchDim
}

func (b block) sort(movable, batchDim int) int {
	distance := func(d int) int {
		if b.dims[d] == 1 {
			return math.MaxInt
		}
		return abs(b.operands[b.lead].Steps[d])
	}
	for _, d := range [...]int{0, 1, 0} {
		if d+1 >= movable || distance(d) <= distance(d+1) {
			continue
		}
		b.dims[d], b.dims[d+1] = b.dims[d+1], b.dims[d]
		for i := range b.operands {
			steps := &b.operands[i].Steps
			steps[d], steps[d+1] = steps[d+1], steps[d]
		}
		if batchDim == d || batchDim == d+1 {
			batchDim = 2*d + 1 - batchDim
		}
	}
	return batchDim
}

// continues reports whether dimension d+1 carries on where d ends, for every operand.
func (b block) continues(d int) bool {
	for i := range b.operands {
		if steps := &b.operands[i].Steps; steps[d+1] != steps[d]*b.dims[d] {
			return false
		}
	}
	return true
}

func (b block) staysApart(d, batchDim int) bool {
	return d == batchDim && b.dims[d] > 1 && b.tellsBatches
}

// packets is how many of a row go to a packed variant. A ragged end is worth a dispatch of its own only after a long row.
func (b block) packets(perPacket int) int {
	const longRow = 1024
	return b.dims[0] / perPacket * oneIf(b.dims[0]%perPacket == 0 || b.dims[0] >= longRow)
}

// longest bounds a dispatch's box. Only the last step has 64 bits; a longer one takes a dispatch per index, and there can be few.
func (b block) longest() [3]int {
	longest := [3]int{math.MaxInt, math.MaxInt, math.MaxInt}
	for i := range b.operands {
		for d := range 2 {
			if abs(b.operands[i].Steps[d]) > math.MaxInt32 {
				longest[d] = 1
			}
		}
	}
	return longest
}

// unitsAtOnce is the most units for one dispatch, in whole workgroups.
func (l *Launcher) unitsAtOnce(unitCost, perGroup int) int {
	return min(max(l.maxCost/unitCost/perGroup, 1), vk.MaxGroups) * perGroup
}

// points is the arguments that shaders/lib/points.glsl reads, and the flags that follow them.
type points struct {
	units       uint32
	dims, magic [2]uint32
	flags       Flags
}

func pointsOf(size [3]int, flags Flags) points {
	return points{
		units: uint32(size[0] * size[1] * size[2]),
		dims:  [2]uint32{uint32(size[0]), uint32(size[1])},
		magic: [2]uint32{magic(size[0]), magic(size[1])},
		flags: flags,
	}
}

// blockOperand is a start, and the steps from one unit to the next in the first two dimensions.
type blockOperand struct {
	start
	steps [2]int32
}

func (l *Launcher) blockOperand(o *Operand, origin [3]int, perUnit int) blockOperand {
	moved := o.at(origin)
	return blockOperand{l.start(&moved), [2]int32{int32(o.Steps[0] * perUnit), int32(o.Steps[1])}}
}
