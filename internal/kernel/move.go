package kernel

import (
	"cmp"

	"github.com/vkblas/vkblas/vk"
)

var moveKernel = define(Kernel{Name: "move", Types: classicTypes})

// move sets B to the first rows of A with zeros below, or with flagIdentity to that. It leaves out the problems whose info is not 0.
type move struct {
	Solver
	rows int
	mode Flags
	// shifts are the times that A's and B's count, where the solver scales.
	shifts [2]int32
}

// The modes that only shaders/move.comp has.
const flagMeasures, flagScales, flagUpperOnly, flagReflectors = flagFactors, flagFactors << 1, flagFactors << 2, flagFactors << 4

// scaling is how least squares keeps away from the ends of the range.
type scaling struct {
	// ranges has rangeBytes for each problem, or is 0 for no scaling.
	ranges     uint64
	solvedRows int
}

const rangeBytes = 16

// inPlace is a move from m to itself.
func (s Solver) inPlace(m Matrix, mode Flags, aShift, bShift int32) Job {
	rows, _ := m.sides()
	s.solvedRows = rows
	return &move{s.on(m, m), rows, mode, [2]int32{aShift, bShift}}
}

// moveArguments is the push constant block of shaders/move.comp.
type moveArguments struct {
	source, d, weights                                  start
	info, ranges                                        uint64
	sourceSteps, dSteps, corner, shifts                 [2]int32
	sourceRows, solvedRows                              int32
	invocations, rows, rowsMagic, columns, columnsMagic uint32
	flags                                               Flags
}

func (*move) Workspace(*Launcher) int { return 0 }

func (m *move) Append(l *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	pipeline, err := l.pipeline(l.blank(moveKernel, m.Type.String()))
	if err != nil {
		return nil, err
	}
	rows, cols := m.B.sides()
	from, to, first := m.A.origin(m.Type), m.B.origin(m.Type), len(commands)
	cost := traffic(m.Type.Size(), from.Steps[0]) + traffic(m.Type.Size(), to.Steps[0])
	for origin, size := range Boxes([3]int{rows, cols, m.Batch}, whole, min(l.maxCost/cost, vk.MaxGroups*smallGroup)) {
		a := moveArguments{
			source: l.startOfBatch(from, origin[2]), d: l.startOfBatch(to, origin[2]), weights: l.startOfBatch(m.List.Operand, origin[2]), info: m.Info.address(l, origin[2]),
			sourceSteps: m.A.steps(), dSteps: m.B.steps(), corner: [2]int32{int32(origin[0]), int32(origin[1])}, sourceRows: int32(m.rows),
			invocations: uint32(size[0] * size[1] * size[2]), rows: uint32(size[0]), rowsMagic: magic(size[0]), columns: uint32(size[1]), columnsMagic: magic(size[1]),
			ranges: cmp.Or(m.from(origin[2], 0).ranges, l.zeros.Address()), shifts: m.shifts, solvedRows: int32(m.solvedRows),
			flags: m.flags() | m.mode | flagHasInfo.If(m.Info.Base != 0) | flagScales.If(m.ranges != 0),
		}
		commands = append(commands, dispatch(pipeline, &a, ceilDiv(int(a.invocations), smallGroup), 1, int(a.invocations)*cost))
	}
	return together(commands, first), nil
}
