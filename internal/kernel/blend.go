package kernel

import (
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

var blendKernel = define(Kernel{Name: "blend", Types: classicTypes})

// blend is D = alpha·S + beta·D for a block of each, of which only what D's shape stores is written.
type blend struct {
	typ  dtype.Type
	dims [3]int
	// A source that is stored in part is mirrored, or a diagonal. Without a Base it counts as having an alpha of zero.
	source, d            Matrix
	sourceCorner, corner [2]int
	scalars              [2]Scalar
	conjugateAlpha       bool
}

// blendArguments is the push constant block of shaders/blend.comp.
type blendArguments struct {
	scalars                              [2][16]byte
	source, d                            start
	sourceCorner, corner, band           [2]int32
	leading, dLeading, sourceReach, rows int32
	invocations, span, spanMagic         uint32
	columns, columnsMagic                uint32
	flags                                Flags
}

func (*blend) Workspace(*Launcher) int { return 0 }

func (b *blend) Append(l *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	const flagRealDiagonal, flagConjugateAlpha = flagOwn, flagOwn << 1
	pipeline, err := l.pipeline(l.blank(blendKernel, b.typ.String()))
	if err != nil {
		return nil, err
	}
	source, scalars := b.source, b.scalars
	if source.Base == 0 {
		source, scalars[0] = Matrix{Shape: Shape{Below: -1, Above: -1}}, Scalar{}
	}
	const cost = 3 * packetBytes
	units, first := perPacket(b.typ), len(commands)
	for origin, size := range Boxes(b.dims, whole, units*min(l.maxCost/cost, vk.MaxGroups*smallGroup/units)) {
		from := func(corner [2]int) [2]int32 {
			return [2]int32{int32(corner[0] + origin[0]), int32(corner[1] + origin[1])}
		}
		span, d := ceilDiv(size[0], units), b.d.origin(b.typ).at([3]int{b.corner[0], b.corner[1]}).at(origin)
		a := blendArguments{
			scalars: scalarWords(b.typ, &scalars, origin[2]), source: l.startOfBatch(source.origin(b.typ), origin[2]), d: l.start(&d),
			sourceCorner: from(b.sourceCorner), corner: from(b.corner), band: [2]int32{int32(b.d.Below), int32(b.d.Above)},
			leading: int32(source.Leading), dLeading: int32(b.d.Leading), sourceReach: int32(max(source.Below, source.Above)), rows: int32(size[0]),
			invocations: uint32(span * size[1] * size[2]), span: uint32(span), spanMagic: magic(span), columns: uint32(size[1]), columnsMagic: magic(size[1]),
			flags: source.flags() | scalarFlags(&scalars) | flagOutputTable.If(d.Table) | flagRealDiagonal.If(b.d.Hermitian) | flagConjugateAlpha.If(b.conjugateAlpha),
		}
		commands = append(commands, dispatch(pipeline, &a, ceilDiv(int(a.invocations), smallGroup), 1, int(a.invocations)*cost))
	}
	return together(commands, first), nil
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
