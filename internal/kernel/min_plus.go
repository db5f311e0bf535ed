package kernel

import (
	"github.com/vkblas/vkblas/vk"
)

var minPlusKernel = define(Kernel{
	Name: "min_plus", Types: []string{"f16", "f32", "f64"},
	// Shared memory is the limit.
	limits: func(Variant) Limits { return Limits{Waves: 1} },
})

// MinPlus is a Gemm in another semiring: see shaders/min_plus.comp. Its operands are all tables or none, and of one type.
type MinPlus struct {
	Gemm Gemm
	// Sums makes it the sum of minima, in place of the minimum of sums.
	Sums bool
}

// Workspace implements Job.
func (*MinPlus) Workspace(*Launcher) int { return 0 }

// Append implements Job.
func (m *MinPlus) Append(l *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	const flagSums, flagTurned Flags = 1 << 15, 1 << 16
	// D carries the result from one pass over k to the next. Lavapipe cuts a pass of over 31,776 terms short.
	const side, pass = 64, 3 << 13
	g := m.Gemm
	pipeline, err := l.pipeline(l.blank(minPlusKernel, g.Input.String()))
	if err != nil {
		return nil, err
	}
	size := g.Input.Size()
	if g.A.Base == 0 || g.B.Base == 0 {
		// Every term is 0, and one of them, made of D's own first column and row, stands for all.
		g.K, g.A, g.B, g.Scalars[0] = min(g.K, 1), g.D, g.D, Scalar{}
	}
	if g.C.Base == 0 {
		g.C, g.Scalars[1] = g.D, Scalar{}
	}
	tiles := [3]int{ceilDiv(g.M, side), ceilDiv(g.N, side), g.Batch}
	for done := 0; done == 0 || done < g.K; done += pass {
		depth, first := min(g.K-done, pass), len(commands)
		cost := max(2*side*side*size, l.flopCost(4*side*side*depth, g.Input, Portable))
		for origin, box := range Boxes(tiles, gridLimits(tiles[0]), l.maxCost/cost) {
			i, j, batch := origin[0]*side, origin[1]*side, origin[2]
			a := minPlusArguments{
				scalars: scalarWords(g.Input, &g.Scalars, batch), m: uint32(min(g.M-i, box[0]*side)), n: uint32(min(g.N-j, box[1]*side)), k: uint32(depth),
				flags: scalarFlags(&g.Scalars) | flagTables.If(g.D.Table) | flagSums.If(m.Sums),
			}
			for nth, o := range [...]Operand{g.A.at([3]int{i, done, batch}), g.B.at([3]int{done, j, batch}).Across(), g.C.at([3]int{i, j, batch}), g.D.at([3]int{i, j, batch})} {
				if o.Steps[0] > size {
					o, a.flags = o.Across(), a.flags|flagTurned<<nth
				}
				a.starts[nth], a.leading[nth] = l.start(&o), uint32(o.Steps[1]/size)
			}
			commands = append(commands, dispatch(pipeline, &a, box[0]*box[1], box[2], box[0]*box[1]*box[2]*cost))
		}
		commands = together(commands, first)
		g.C, g.Scalars[1] = g.D, Scalar{Value: 1}
	}
	return commands, nil
}

// minPlusArguments is the shader's push constant block.
type minPlusArguments struct {
	scalars [2][16]byte
	starts  [4]start
	leading [4]uint32
	m, n, k uint32
	flags   Flags
}
