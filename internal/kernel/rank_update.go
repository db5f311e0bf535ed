package kernel

import (
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

var (
	rankUpdateKernel = define(Kernel{Name: "rank_update", Types: classicTypes})
	longUpdateKernel = define(Kernel{Name: "rank_update_long", Types: classicTypes})
)

// RankUpdate adds alpha·x·yᵀ to one triangle of A, and if Twice alpha·y·xᵀ too. For a Hermitian A those are alpha·x·yᴴ and conj(alpha)·y·xᴴ.
type RankUpdate struct {
	Type  dtype.Type
	Batch int
	// The operands are all tables or none.
	A     Matrix
	X, Y  Operand
	Twice bool
	Alpha Scalar
}

// rankUpdateArguments is the push constant block of shaders/skeleton/update.glsl.
type rankUpdateArguments struct {
	alpha                        [16]byte
	a, x, y                      start
	leading, xStep, yStep, n     int32
	invocations, span, spanMagic uint32
	firstPair, pairs, pairsMagic uint32
	flags                        Flags
	_                            [5]uint32
}

// Workspace implements Job.
func (*RankUpdate) Workspace(*Launcher) int { return 0 }

// Append implements Job.
func (u *RankUpdate) Append(l *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	const flagUpper, flagTwice = flagOwn, flagOwn << 1
	const longColumnBytes = 512
	n, size, units := u.A.Rows, u.Type.Size(), 2*perPacket(u.Type)
	k, strips := rankUpdateKernel, ceilDiv(n, units)
	span := n + (n-(strips-1)*units)*oneIf(strips > 1)
	if n*size >= longColumnBytes {
		// Each column of a pair may start anywhere in a sector, and is rounded up to whole twos of invocations.
		k, strips, span = longUpdateKernel, n, 2*((n+1+2*(3*units-2))/(2*units))
	}
	pipeline, err := l.pipeline(l.blank(k, u.Type.String()))
	if err != nil {
		return nil, err
	}
	first, cost := len(commands), 2*span*units*size
	for origin, box := range Boxes([3]int{1, ceilDiv(strips, 2), u.Batch}, whole, min(l.maxCost/cost, vk.MaxGroups*smallGroup/span)) {
		a := rankUpdateArguments{
			alpha: u.Alpha.words(u.Type, 0, origin[2]),
			a:     l.startOfBatch(u.A.origin(u.Type), origin[2]), x: l.startOfBatch(u.X, origin[2]), y: l.startOfBatch(u.Y, origin[2]),
			leading: int32(u.A.Leading), xStep: int32(u.X.Steps[0] / size), yStep: int32(u.Y.Steps[0] / size), n: int32(n),
			invocations: uint32(span * box[1] * box[2]), span: uint32(span), spanMagic: magic(span),
			firstPair: uint32(origin[1]), pairs: uint32(box[1]), pairsMagic: magic(box[1]),
			flags: u.A.flags() | scalarFlags(&[2]Scalar{u.Alpha}) | flagUpper.If(u.A.Above > 0) | flagTwice.If(u.Twice),
		}
		commands = append(commands, dispatch(pipeline, &a, ceilDiv(int(a.invocations), smallGroup), 1, box[1]*box[2]*cost))
	}
	return together(commands, first), nil
}
