package kernel

import (
	"encoding/binary"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// Elementwise applies a kernel at every point of a block of rows, columns and batches.
type Elementwise struct {
	Kernel *ElementwiseKernel
	Type   dtype.Type
	Dims   [3]int
	// Operands that are in use are all tables or none. The order of the work follows Lead in memory.
	Operands [3]Operand
	Lead     int
	Scalars  [2]Scalar
	Flags    Flags
	// Raw, if set, is passed in place of the scalars.
	Raw *[2][16]byte

	batchDim int
}

// elementwiseArguments is the push constant block of the skeleton.
type elementwiseArguments struct {
	scalars  [2][16]byte
	operands [3]blockOperand
	points
}

// Workspace implements Job.
func (*Elementwise) Workspace(*Launcher) int { return 0 }

// Append implements Job.
func (e *Elementwise) Append(l *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	job := *e
	job.batchDim = job.block().arrange()
	first := len(commands)
	blank := l.blank(job.Kernel.Kernel, job.Type.String())

	perPacket := packetBytes / job.Type.Size()
	packets := job.block().packets(perPacket)
	var err error
	if broadcast, ok := job.packable(); ok && packets > 0 {
		packed := job.Kernel.packed(&l.target, blank, broadcast, job.Dims[2] == 1 && !job.Operands[job.Lead].Table)
		if commands, err = job.appendRows(l, commands, packed, 0, packets, perPacket); err != nil {
			return nil, err
		}
	} else {
		packets = 0
	}
	if ragged := job.Dims[0] - packets*perPacket; ragged > 0 {
		if commands, err = job.appendRows(l, commands, job.Kernel.general(blank), job.Dims[0]-ragged, ragged, 1); err != nil {
			return nil, err
		}
	}
	return together(commands, first), nil
}

// block is e's own dimensions and operands.
func (e *Elementwise) block() block {
	return block{&e.Dims, e.Operands[:], e.Lead, e.Kernel.countsBatches || e.Scalars[0].Step != 0 || e.Scalars[1].Step != 0}
}

func (e *Elementwise) packable() (broadcast int, ok bool) {
	var unused int
	for i := range e.Operands {
		switch o := &e.Operands[i]; {
		case o.Base == 0:
			unused |= 1 << i
		case o.Steps[0] == 0:
			broadcast |= 1 << i
		case o.Steps[0] != e.Type.Size() || !o.alignedAlong(0):
			return 0, false
		}
	}
	for _, offered := range e.Kernel.broadcasts {
		if offered&^unused == broadcast {
			return offered, !e.block().staysApart(0, e.batchDim)
		}
	}
	return 0, false
}

// appendRows covers, in every row, count units of perUnit elements from element first on.
func (e *Elementwise) appendRows(l *Launcher, commands []vk.Command, variant Variant, first, count, perUnit int) ([]vk.Command, error) {
	unitCost := 0
	for i := range e.Operands {
		if o := &e.Operands[i]; o.Base != 0 {
			unitCost += 2 * perUnit * traffic(e.Type.Size(), o.Steps[0])
		}
	}
	for origin, size := range Boxes([3]int{count, e.Dims[1], e.Dims[2]}, e.block().longest(), l.unitsAtOnce(unitCost, smallGroup*int(variant.values[unitsAt]))) {
		origin[0] = first + origin[0]*perUnit
		v, perGroup, cost := variant, smallGroup*int(variant.values[unitsAt]), size[0]*size[1]*size[2]*unitCost
		slice, flags, sliced := e.slice(size)
		if sliced = sliced && perUnit == 1; sliced {
			v, perGroup, size = e.Kernel.sliced(v), smallGroup, slice
		}
		pipeline, err := l.pipeline(v)
		if err != nil {
			return nil, err
		}
		arguments := e.arguments(l, origin, size, perUnit)
		arguments.flags |= flags.If(sliced)
		commands = append(commands, dispatch(pipeline, &arguments, ceilDiv(int(arguments.units), perGroup), 1, cost))
	}
	return commands, nil
}

// slice cuts a block of 16-bit elements along the last dimension that is long enough. Only the last slice may be short.
func (e *Elementwise) slice(size [3]int) (slice [3]int, flags Flags, ok bool) {
	// Fewer neighbours would leave most of each access unused.
	const fewestInRun, dimensionAt, lackingAt = 4, 15, 17
	for d := 2 - oneIf(e.Operands[e.Lead].Table); d >= 0 && e.Kernel.slices && e.Type.Is16Bit(); d-- {
		slice = size
		slice[d] = ceilDiv(size[d], sliceCount)
		run := [...]int{slice[0], slice[0] * slice[1], slice[0] * slice[1] * slice[2]}[d]
		if lacking := sliceCount*slice[d] - size[d]; lacking < slice[d] && run >= fewestInRun {
			return slice, Flags(d<<dimensionAt | lacking<<lackingAt), true
		}
	}
	return slice, 0, false
}

func (e *Elementwise) arguments(l *Launcher, origin, size [3]int, perUnit int) elementwiseArguments {
	a := elementwiseArguments{points: pointsOf(size, e.Flags|scalarFlags(&e.Scalars)|flagTables.If(e.Operands[e.Lead].Table))}
	for i := range e.Operands {
		a.operands[i] = l.blockOperand(&e.Operands[i], origin, perUnit)
	}
	for i := range e.Scalars {
		a.scalars[i] = e.Scalars[i].words(e.Type, e.batchDim, origin[e.batchDim])
	}
	if e.Kernel.countsBatches {
		binary.LittleEndian.PutUint64(a.scalars[1][:], uint64(origin[e.batchDim]))
		binary.LittleEndian.PutUint32(a.scalars[1][8:], uint32(e.batchDim))
	}
	if e.Raw != nil {
		a.scalars = *e.Raw
	}
	return a
}
