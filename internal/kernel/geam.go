package kernel

import (
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

var (
	geam      = light.define(Kernel{Name: "geam", Types: classicTypes})
	tiledGeam = define(Kernel{
		Name: "geam_tiled", Source: "geam.comp", Defines: []string{"TILED"}, Types: classicTypes, constants: []string{"group", "side", "inputs"},
		variants: func(_ *target, v Variant) []Variant {
			var all []Variant
			for _, side := range geamSides {
				for inputs := 1; inputs <= 2; inputs++ {
					if side <= longestGeamSide(v.input(), inputs) {
						all = append(all, geamVariant(v, side, inputs))
					}
				}
			}
			return all
		},
		// Shared memory is the limit, and a workgroup has all of its tiles' loads in flight at once.
		limits: func(Variant) Limits { return Limits{Waves: 2} },
	})
)

// Geam is C = alpha·op(A) + beta·op(B), on a block of rows, columns and batches.
type Geam struct {
	Type dtype.Type
	Dims [3]int
	// The steps of A and B are those of op(A) and op(B). The operands are all tables or none.
	// An input without a Base counts as having a scalar of zero. C may be an input that is not transposed.
	A, B, C                Operand
	ConjugateA, ConjugateB bool
	Scalars                [2]Scalar
}

// geamArguments is the push constant block of the tiled kernel.
type geamArguments struct {
	scalars                           [2][16]byte
	operands                          [3]steppedOperand
	size                              [2]uint32
	turned, tilesDown, tilesDownMagic uint32
	flags                             Flags
}

// Workspace implements Job.
func (*Geam) Workspace(*Launcher) int { return 0 }

// Append implements Job.
func (g *Geam) Append(l *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	e := Elementwise{
		Kernel: geam, Type: g.Type, Dims: g.Dims, Operands: [3]Operand{g.A, g.B, g.C}, Lead: 2, Scalars: g.Scalars,
		Flags: Conjugate.If(g.ConjugateA) | conjugateSecond.If(g.ConjugateB),
	}
	if g.A.Base == 0 {
		e.Operands[0], e.Scalars[0], e.Flags = g.B, g.Scalars[1], Conjugate.If(g.ConjugateB)
	}
	// The shaders work out the addresses of an unused input too, so it is given those of an operand that is loaded anyway.
	if e.Operands[0].Base == 0 {
		e.Operands[0], e.Scalars[0] = g.C, Scalar{}
	}
	inputs := 2
	if g.A.Base == 0 || g.B.Base == 0 {
		inputs, e.Operands[1], e.Scalars[1] = 1, e.Operands[0], Scalar{}
	}
	size := g.Type.Size()
	turned := oneIf(e.Operands[0].Steps[0] != size) | oneIf(e.Operands[1].Steps[0] != size)<<1
	// The largest tile that is well filled does it. Where there is none, the cache turns the matrix round.
	for _, side := range geamSides {
		covered := ceilDiv(g.Dims[0], side) * ceilDiv(g.Dims[1], side) * side * side
		if turned != 0 && side <= longestGeamSide(g.Type, inputs) && 3*g.Dims[0]*g.Dims[1] >= 2*covered {
			return appendGeamTiles(l, commands, &e, side, inputs, turned)
		}
	}
	return e.Append(l, commands, 0)
}

var geamSides = [...]int{64, 32, 16}

// longestGeamSide keeps the tiles within 32 KiB, padding included.
func longestGeamSide(t dtype.Type, inputs int) int {
	return 64 >> (log2(t.Size()*inputs/2) / 2)
}

func geamVariant(blank Variant, side, inputs int) Variant { return blank.with(4*side, side, inputs) }

// appendGeamTiles does e's work with the tiled kernel. turned has a bit for each operand whose rows are contiguous.
func appendGeamTiles(l *Launcher, commands []vk.Command, e *Elementwise, side, inputs, turned int) ([]vk.Command, error) {
	pipeline, err := l.pipeline(geamVariant(l.blank(tiledGeam, e.Type.String()), side, inputs))
	if err != nil {
		return nil, err
	}
	first := len(commands)
	tileCost := (inputs + 1) * side * side * e.Type.Size()
	tiles := [3]int{ceilDiv(e.Dims[0], side), ceilDiv(e.Dims[1], side), e.Dims[2]}
	for origin, size := range Boxes(tiles, gridLimits(tiles[0]), l.maxCost/tileCost) {
		origin[0], origin[1] = origin[0]*side, origin[1]*side
		a := geamArguments{
			size:   [2]uint32{uint32(min(size[0]*side, e.Dims[0]-origin[0])), uint32(min(size[1]*side, e.Dims[1]-origin[1]))},
			turned: uint32(turned), tilesDown: uint32(size[0]), tilesDownMagic: magic(size[0]),
			flags: e.Flags | scalarFlags(&e.Scalars) | flagTables.If(e.Operands[2].Table),
		}
		for i := range e.Operands {
			o := e.Operands[i].at(origin)
			a.operands[i] = steppedOperand{l.start(&o), int64(o.Steps[1-(turned>>i)&1])}
		}
		for i := range e.Scalars {
			a.scalars[i] = e.Scalars[i].words(e.Type, 0, origin[2])
		}
		commands = append(commands, dispatch(pipeline, &a, size[0]*size[1], size[2], size[0]*size[1]*size[2]*tileCost))
	}
	return together(commands, first), nil
}
