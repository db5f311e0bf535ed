package kernel

import (
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

var (
	matvecKernel = define(Kernel{Name: "matvec", Types: classicTypes})
	matvecFold   = define(Kernel{Name: "matvec_fold", Source: "matvec.comp", Defines: []string{"FOLDS"}, Types: classicTypes})
	matvecTiled  = define(Kernel{
		Name: "matvec_tiled", Types: classicTypes,
		// An invocation has up to 128 bytes of loads in flight.
		limits: func(Variant) Limits { return Limits{Waves: 1} },
	})
)

// Matvec is y = alpha·op(A)·x + beta·y, for an A that is stored in part. An A without a Base counts as having an alpha of zero.
//
// The order of a sum depends on the type, the shape and the operation alone. Where rows are short, it is one chain by
// rising column. Otherwise each stored tile of 128 by 128 is summed first, and then the tiles, in 16 chains if they are more than that.
type Matvec struct {
	Type  dtype.Type
	Batch int
	A     Matrix
	X, Y  Operand
	// InPlace says that y is x.
	InPlace bool
	Scalars [2]Scalar

	// untiled deals the terms of each row out to several invocations, which takes one dispatch and no workspace.
	untiled bool
}

// matvecArguments is the push constant block of shaders/skeleton/matvec.glsl.
type matvecArguments struct {
	scalars                         [2][16]byte
	a, x, y                         start
	leading, xStep, yStep           int32
	rows, columns, below, above     int32
	first, span, spanMagic, batches uint32
	flags                           Flags
}

const (
	matvecSide = 128
	flagXTable = flagOwn
	// One invocation sums a row of so many terms at most. Longer ones have tiles, or are dealt out to so many.
	longestRow, rowLanes = 64, 16
	// A triangle of so many bytes fits shared memory whole, and its rows count as short too.
	mostStagedTriangle = 22 << 10
)

// terms is the most that a row has.
func (m *Matvec) terms() int {
	_, cols, below, above := m.A.size()
	return min(cols, below+above+1) * oneIf(m.A.Base != 0)
}

func (m *Matvec) isTiled() bool {
	_, cols, below, above := m.A.size()
	return !m.untiled && min(cols, below+above+1) > longestRow && !(m.A.isTriangle() && m.A.Count()*float64(m.Type.Size()) <= mostStagedTriangle)
}

func (m *Matvec) isOneTile() bool { return max(m.A.Rows, m.A.Cols) <= matvecSide }

// slots is how many partial sums each element of y has in the workspace. Long vectors in place need one.
func (m *Matvec) slots() int {
	rows, cols, below, above := m.A.size()
	if !m.isTiled() || m.isOneTile() {
		return oneIf(m.InPlace && rows > vk.GroupSize)
	}
	return min(ceilDiv(cols, matvecSide), ceilDiv(below, matvecSide)+ceilDiv(above, matvecSide)+1)
}

// slab is how many problems share the workspace, and the bytes of each.
func (m *Matvec) slab() (problems, bytes int) {
	rows, _, _, _ := m.A.size()
	bytes = m.slots() * rows * m.Type.Size()
	return min(m.Batch, max(maxShared/max(bytes, 1), 1)), bytes
}

// Workspace implements Job.
func (m *Matvec) Workspace(*Launcher) int {
	if problems, bytes := m.slab(); bytes > 0 {
		return problems*bytes + packetBytes // room to align the start
	}
	return 0
}

// Append implements Job.
func (m *Matvec) Append(l *Launcher, commands []vk.Command, workspace uint64) (_ []vk.Command, err error) {
	problems, bytes := m.slab()
	if bytes == 0 || m.A.Base == 0 {
		return m.appendSums(l, commands)
	}
	partials := Operand{Base: workspace + -workspace%packetBytes, Steps: [3]int{m.Type.Size(), 0, bytes}}
	for origin, size := range Boxes([3]int{1, 1, m.Batch}, whole, problems) {
		fold := *m
		fold.Batch, fold.A.Operand, fold.X, fold.Y = size[2], m.A.at(origin), m.X.at(origin), m.Y.at(origin)
		fold.Scalars = [2]Scalar{m.Scalars[0].fromBatch(origin[2]), m.Scalars[1].fromBatch(origin[2])}
		sum := fold
		sum.Y, sum.Scalars = partials, [2]Scalar{{Value: 1}}
		if commands, err = sum.appendSums(l, commands); err == nil {
			commands, err = fold.appendFold(l, commands, partials)
		}
		if err != nil {
			return nil, err
		}
	}
	return commands, nil
}

// appendSums leaves y finished, or where it has several tiles their partial sums.
func (m *Matvec) appendSums(l *Launcher, commands []vk.Command) ([]vk.Command, error) {
	if m.isTiled() && m.A.Base != 0 {
		return m.appendTiles(l, commands)
	}
	if own, ok := l.staged(m, false); ok {
		return own.Append(l, commands, 0)
	}
	return m.appendRows(l, commands, matvecKernel, m.terms(), m.untiled)
}

func (m Matvec) appendFold(l *Launcher, commands []vk.Command, partials Operand) ([]vk.Command, error) {
	slots := m.slots()
	if !m.isTiled() {
		// An elementwise kernel cannot have a table for only one operand.
		if !m.Y.Table {
			back := Elementwise{Kernel: Copy, Type: m.Type, Dims: [3]int{m.A.Rows, 1, m.Batch}, Operands: [3]Operand{partials, m.Y}, Lead: 1}
			return back.Append(l, commands, 0)
		}
		m.A = Matrix{Shape: Dense(m.A.Rows, 1, 0)}
	}
	m.A.Operand, m.A.First = partials, 0
	return m.appendRows(l, commands, matvecFold, slots, slots > rowLanes)
}

func (m *Matvec) arguments(l *Launcher, first, span, batch, batches int) matvecArguments {
	rows, cols, below, above := m.A.size()
	a, x, scalars := m.A.origin(m.Type), m.X, m.Scalars
	if a.Base == 0 {
		a, x, cols, below, above, scalars[0] = Operand{}, Operand{}, 0, 0, 0, Scalar{}
	}
	return matvecArguments{
		scalars: scalarWords(m.Type, &scalars, batch), a: l.startOfBatch(a, batch), x: l.startOfBatch(x, batch), y: l.startOfBatch(m.Y, batch),
		leading: int32(m.A.Leading), xStep: int32(x.Steps[0] / m.Type.Size()), yStep: int32(m.Y.Steps[0] / m.Type.Size()),
		rows: int32(rows), columns: int32(cols), below: int32(below), above: int32(above),
		first: uint32(first), span: uint32(span), spanMagic: magic(span), batches: uint32(batches),
		flags: m.A.flags() | scalarFlags(&scalars) | flagXTable.If(x.Table) | flagOutputTable.If(m.Y.Table),
	}
}

// appendRows gives each element of y an invocation, or if its terms are dealt out several.
func (m *Matvec) appendRows(l *Launcher, commands []vk.Command, k *Kernel, terms int, dealt bool) ([]vk.Command, error) {
	const flagDealt = flagOwn << 1
	pipeline, err := l.pipeline(l.blank(k, m.Type.String()))
	if err != nil {
		return nil, err
	}
	rows, _, _, _ := m.A.size()
	abreast := vk.GroupSize / max(rowLanes*oneIf(dealt), 1)
	span, first := min(rows, abreast), len(commands)
	perGroup, cost := abreast/span, abreast*(2*terms+4)*m.Type.Size()
	groups := [3]int{ceilDiv(rows, span), ceilDiv(m.Batch, perGroup), 1}
	for origin, size := range Boxes(groups, [3]int{vk.MaxGroups, vk.MaxGroups, 1}, l.maxCost/cost) {
		batch := origin[1] * perGroup
		a := m.arguments(l, origin[0]*span, span, batch, min(m.Batch-batch, size[1]*perGroup))
		a.flags |= flagDealt.If(dealt)
		commands = append(commands, dispatch(pipeline, &a, size[0], size[1], size[0]*size[1]*cost))
	}
	return together(commands, first), nil
}

// appendTiles goes down each stored column of tiles, from where the band starts.
func (m *Matvec) appendTiles(l *Launcher, commands []vk.Command) ([]vk.Command, error) {
	const flagPaired = flagOwn << 1
	pipeline, err := l.pipeline(l.blank(matvecTiled, m.Type.String()))
	if err != nil {
		return nil, err
	}
	tiles := func(elements int) int { return ceilDiv(elements, matvecSide) }
	span := min(tiles(m.A.Rows), tiles(m.A.Below)+tiles(m.A.Above)+1)
	count := span * min(tiles(m.A.Cols), tiles(m.A.Rows)+tiles(m.A.Above))
	paired := span > 1 && m.A.Rows == m.A.Cols && min(m.A.Below, m.A.Above) == 0 && span == tiles(m.A.Rows)
	if paired {
		span, count = span+1, span*(span+1)/2
	}
	first, cost := len(commands), matvecSide*matvecSide*m.Type.Size()
	for origin, size := range Boxes([3]int{count, m.Batch, 1}, [3]int{vk.MaxGroups, vk.MaxGroups, 1}, l.maxCost/cost) {
		a := m.arguments(l, origin[0], span, origin[1], size[1])
		a.flags |= flagPaired.If(paired) | flagFinal.If(m.isOneTile())
		commands = append(commands, dispatch(pipeline, &a, size[0], size[1], size[0]*size[1]*cost))
	}
	return together(commands, first), nil
}
