package kernel

import (
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

var spreadKernel = define(Kernel{Name: "spread", Types: classicTypes})

// spread copies a block of a matrix that is stored in part to d, of which only what its shape stores is written.
type spread struct {
	typ  dtype.Type
	dims [3]int
	// A source is dense, mirrored, or a diagonal. Without a Base it is all zeros.
	source, d Matrix
	corner    [2]int
}

// spreadArguments is the push constant block of shaders/spread.comp.
type spreadArguments struct {
	source, d                      start
	corner, size, band             [2]int32
	leading, dLeading, sourceReach int32
	down, downMagic                uint32
	flags                          Flags
	_                              [12]uint32
}

func (*spread) Workspace(*Launcher) int { return 0 }

func (s *spread) Append(l *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	pipeline, err := l.pipeline(l.blank(spreadKernel, s.typ.String()))
	if err != nil {
		return nil, err
	}
	source := s.source
	if source.Base == 0 {
		source = Matrix{Shape: Shape{Below: -1, Above: -1}}
	}
	// These are the shader's tile.
	const width, cost = 64, 2 * 64 * 128
	side, first := 128/s.typ.Size(), len(commands)
	tiles := [3]int{ceilDiv(s.dims[0], side), ceilDiv(s.dims[1], width), s.dims[2]}
	for origin, size := range Boxes(tiles, gridLimits(tiles[0]), l.maxCost/cost) {
		row, column := origin[0]*side, origin[1]*width
		a := spreadArguments{
			source: l.startOfBatch(source.origin(s.typ), origin[2]), d: l.start(new(s.d.origin(s.typ).at([3]int{row, column, origin[2]}))),
			corner: [2]int32{int32(s.corner[0] + row), int32(s.corner[1] + column)}, size: [2]int32{int32(s.dims[0] - row), int32(s.dims[1] - column)},
			band:    [2]int32{int32(s.d.Below - row + column), int32(s.d.Above + row - column)},
			leading: int32(source.Leading), dLeading: int32(s.d.Leading), sourceReach: int32(max(source.Below, source.Above)),
			down: uint32(size[0]), downMagic: magic(size[0]), flags: source.flags() | flagOutputTable.If(s.d.Table),
		}
		commands = append(commands, dispatch(pipeline, &a, size[0]*size[1], size[2], size[0]*size[1]*size[2]*cost))
	}
	return together(commands, first), nil
}

// panelWidth cuts so many lines of a length into even panels that fit the workspace.
func panelWidth(t dtype.Type, length, lines int) int {
	const unit = 128
	widest := max(maxShared/(ceilDiv(length*t.Size(), packetBytes)*packetBytes*unit), 1) * unit
	return min(lines, ceilDiv(lines, ceilDiv(lines, widest)*unit)*unit)
}

// scratchMatrices are dense ones in the workspace, one after another, with aligned columns where those are long.
func scratchMatrices(t dtype.Type, address uint64, rows, cols int) Matrix {
	const long = 32
	leading := rows
	if rows > long {
		leading += -rows & (perPacket(t) - 1)
	}
	return Matrix{Operand: Operand{Base: address, Steps: [3]int{2: leading * cols * t.Size()}}, Shape: Dense(rows, cols, leading)}
}
