package kernel

import (
	"encoding/binary"
	"math"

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
	operands [3]struct {
		start
		steps [2]int32
	}
	units       uint32
	dims, magic [2]uint32
	flags       Flags
}

// Workspace implements Job.
func (*Elementwise) Workspace(*Launcher) int { return 0 }

// Append implements Job.
func (e *Elementwise) Append(l *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	job := *e
	job.arrange()
	first := len(commands)
	blank := l.blank(job.Kernel.Kernel, job.Type.String())

	// Rows go in packets where they can. A ragged end is worth a dispatch of its own only after a long row.
	const longRow = 1024
	perPacket := packetBytes / job.Type.Size()
	ragged := job.Dims[0] % perPacket
	var err error
	if broadcast, ok := job.packable(); ok && (ragged == 0 || job.Dims[0] >= longRow) {
		packed := job.Kernel.packed(&l.target, blank, broadcast, job.Dims[2] == 1 && !job.Operands[job.Lead].Table)
		if commands, err = job.appendRows(l, commands, packed, 0, job.Dims[0]/perPacket, perPacket); err != nil {
			return nil, err
		}
	} else {
		ragged = job.Dims[0]
	}
	if ragged > 0 {
		if commands, err = job.appendRows(l, commands, job.Kernel.general(blank), job.Dims[0]-ragged, ragged, 1); err != nil {
			return nil, err
		}
	}
	return together(commands, first), nil
}

// arrange puts the dimension that is closest in memory first, and joins
// dimensions that continue each other. The batch of a table stays last.
func (e *Elementwise) arrange() {
	e.batchDim = 2
	movable := 3
	if e.Operands[e.Lead].Table {
		movable = 2
	}
	e.sort(movable)
	for d := movable - 2; d >= 0; d-- {
		if e.continues(d) {
			e.Dims[d], e.Dims[d+1] = e.Dims[d]*e.Dims[d+1], 1
		}
	}
	e.sort(movable)
	for d, dim := range e.Dims {
		for i := range e.Operands {
			if dim == 1 {
				e.Operands[i].Steps[d] = 0
			}
		}
	}
}

func (e *Elementwise) sort(movable int) {
	distance := func(d int) int {
		if e.Dims[d] == 1 {
			return math.MaxInt
		}
		return abs(e.Operands[e.Lead].Steps[d])
	}
	for _, d := range [...]int{0, 1, 0} {
		if d+1 >= movable || distance(d) <= distance(d+1) {
			continue
		}
		e.Dims[d], e.Dims[d+1] = e.Dims[d+1], e.Dims[d]
		for i := range e.Operands {
			steps := &e.Operands[i].Steps
			steps[d], steps[d+1] = steps[d+1], steps[d]
		}
		if e.batchDim == d || e.batchDim == d+1 {
			e.batchDim = 2*d + 1 - e.batchDim
		}
	}
}

// continues reports whether dimension d+1 carries on where d ends, for every operand.
func (e *Elementwise) continues(d int) bool {
	for i := range e.Operands {
		if steps := &e.Operands[i].Steps; steps[d+1] != steps[d]*e.Dims[d] {
			return false
		}
	}
	return !e.scalarsVaryAlong(d) && !e.scalarsVaryAlong(d+1)
}

func (e *Elementwise) scalarsVaryAlong(d int) bool {
	return d == e.batchDim && e.Dims[d] > 1 && (e.Kernel.countsBatches || e.Scalars[0].Step != 0 || e.Scalars[1].Step != 0)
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
			return offered, !e.scalarsVaryAlong(0)
		}
	}
	return 0, false
}

// appendRows covers, in every row, count units of perUnit elements from element first on.
func (e *Elementwise) appendRows(l *Launcher, commands []vk.Command, variant Variant, first, count, perUnit int) ([]vk.Command, error) {
	pipeline, err := l.pipeline(variant)
	if err != nil {
		return nil, err
	}
	perGroup := smallGroup * int(variant.values[unitsAt])
	unitCost, longest := 0, [3]int{math.MaxInt, math.MaxInt, math.MaxInt}
	for i := range e.Operands {
		o := &e.Operands[i]
		if o.Base != 0 {
			unitCost += 2 * perUnit * traffic(e.Type.Size(), o.Steps[0])
		}
		// Only the last step has 64 bits; a longer one takes a dispatch per index, and there can be few.
		for d := range 2 {
			if abs(o.Steps[d]) > math.MaxInt32 {
				longest[d] = 1
			}
		}
	}
	volume := min(max(l.maxCost/unitCost/perGroup, 1), vk.MaxGroups) * perGroup

	for origin, size := range Boxes([3]int{count, e.Dims[1], e.Dims[2]}, longest, volume) {
		origin[0] = first + origin[0]*perUnit
		arguments := e.arguments(l, origin, size, perUnit)
		units := int(arguments.units)
		commands = append(commands, dispatch(pipeline, &arguments, ceilDiv(units, perGroup), 1, units*unitCost))
	}
	return commands, nil
}

func (e *Elementwise) arguments(l *Launcher, origin, size [3]int, perUnit int) elementwiseArguments {
	a := elementwiseArguments{
		units: uint32(size[0] * size[1] * size[2]),
		dims:  [2]uint32{uint32(size[0]), uint32(size[1])},
		magic: [2]uint32{magic(size[0]), magic(size[1])},
		flags: e.Flags | scalarFlags(&e.Scalars) | flagTables.If(e.Operands[e.Lead].Table),
	}
	for i := range e.Operands {
		o := e.Operands[i].at(origin)
		a.operands[i].start = l.start(&o)
		a.operands[i].steps = [2]int32{int32(o.Steps[0] * perUnit), int32(o.Steps[1])}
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
