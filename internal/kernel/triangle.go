package kernel

import (
	"iter"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

var triangleKernel = define(Kernel{
	Name: "triangle", Types: classicTypes,
	// Shared memory is the limit.
	limits: func(Variant) Limits { return Limits{Waves: 1} },
})

// Triangular is X = T⁻¹·(alpha·B), or X = alpha·T·B, for a triangle T. It needs no workspace.
// The diagonal blocks are done by substitution, which stays accurate where their inverses would not.
type Triangular struct {
	Type           dtype.Type
	Columns, Batch int
	// B and X are both tables or neither, and with Vector so is T. A T without a Base counts as having an alpha of zero.
	T Matrix
	// X may be B, and must be to solve. Turned says that their rows are contiguous, and not their columns.
	B, X   Operand
	Turned bool
	Solves bool
	Alpha  Scalar
	// Vector says that B is one column with any step, and lets T be in any storage. Its products are portable.
	Vector, Portable bool

	// scaled says that alpha has been applied to B.
	scaled bool
}

// triangleArguments is the push constant block of shaders/triangle.comp.
type triangleArguments struct {
	alpha                                    [16]byte
	t, b, x                                  start
	bSteps, xSteps                           [2]int32
	leading, n, reach, columns               int32
	logTeam, logColumns, logN, slot, batches uint32
	flags                                    Flags
	_                                        [2]uint32
}

// triangleBytes is the shader's shared memory.
const triangleBytes = 25600

// side is that of the largest triangle that the shader takes.
func (t *Triangular) side() int { return 64 >> (t.Type.Size() / 16) }

func (t *Triangular) isUpper() bool {
	_, _, _, above := t.T.size()
	return above > 0
}

// Workspace implements Job.
func (*Triangular) Workspace(*Launcher) int { return 0 }

// Append implements Job.
func (t *Triangular) Append(l *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	switch {
	case t.T.Base == 0:
		zero := Geam{Type: t.Type, Dims: [3]int{t.T.Rows, t.Columns, t.Batch}, C: t.X}
		if t.Turned {
			zero.Dims, zero.C = [3]int{t.Columns, t.T.Rows, t.Batch}, t.X.Across()
		}
		return zero.Append(l, commands, 0)
	case t.T.Rows <= t.side():
		return t.appendSmall(l, commands)
	case t.Vector:
		return Steps{Jobs: t.blockByBlock}.Append(l, commands, 0)
	default:
		return Steps{Jobs: func(uint64) iter.Seq[Job] { return t.byHalves(l) }}.Append(l, commands, 0)
	}
}

// part is the problem of count unknowns from first on.
func (t Triangular) part(first, count int) *Triangular {
	t.T, t.B, t.X = t.T.block(first, first, count, count), t.B.at([3]int{first}), t.X.at([3]int{first})
	return &t
}

// blockByBlock solves for a block of a vector, and takes it out of the elements that its columns reach.
func (t *Triangular) blockByBlock(uint64) iter.Seq[Job] {
	return func(yield func(Job) bool) {
		n, reach := t.T.Rows, t.T.Below+t.T.Above
		for done := 0; done < n; done += t.side() {
			count := min(t.side(), n-done)
			rows, cols := min(reach, n-done-count), min(reach, count)
			first, row, column := done, done+count, done+count-cols
			if t.isUpper() {
				first, row, column = n-done-count, n-row-rows, n-column-cols
			}
			if !yield(t.part(first, count)) || rows > 0 && !yield(&Matvec{
				Type: t.Type, Batch: t.Batch, A: t.T.block(row, column, rows, cols),
				X: t.X.at([3]int{column}), Y: t.X.at([3]int{row}), Scalars: [2]Scalar{{Value: -1}, {Value: 1}},
			}) {
				return
			}
		}
	}
}

// byHalves leaves most of the work to products. One half of X is free of the other, which is tied to it.
func (t *Triangular) byHalves(l *Launcher) iter.Seq[Job] {
	n := t.T.Rows
	half := powerOfTwo(n) / 2
	freeAt, tiedAt := 0, half
	if t.isUpper() {
		freeAt, tiedAt = half, 0
	}
	sizes := map[int]int{0: half, half: n - half}
	free, tied := t.part(freeAt, sizes[freeAt]), t.part(tiedAt, sizes[tiedAt])
	between := t.T.block(tiedAt, freeAt, sizes[tiedAt], sizes[freeAt])
	g := Gemm{
		Input: t.Type, Output: t.Type, M: sizes[tiedAt], N: t.Columns, K: sizes[freeAt], Batch: t.Batch, Portable: t.Portable,
		A: between.origin(t.Type), B: free.B, C: tied.X, D: tied.X, ConjugateA: t.T.Conjugated, Scalars: [2]Scalar{t.Alpha, {Value: 1}},
	}
	before, after := tied, free
	if t.Solves {
		if before, after, g.Scalars = free, tied, [2]Scalar{{Value: -1}, {Value: 1}}; !t.scaled {
			g.Scalars[1], tied.scaled = t.Alpha, true
		}
	}
	if t.Turned {
		g.M, g.N, g.A, g.B, g.C, g.D, g.ConjugateA, g.ConjugateB = g.N, g.M, g.B.Across(), g.A.Across(), g.C.Across(), g.D.Across(), false, g.ConjugateA
	}
	return func(yield func(Job) bool) {
		_ = yield(before) && g.withoutWorkspace(l, yield) && yield(after)
	}
}

// withoutWorkspace cuts k until no part is split over workgroups.
func (g Gemm) withoutWorkspace(l *Launcher, yield func(Job) bool) bool {
	if g.Workspace(l) == 0 {
		return yield(&g)
	}
	half, rest := powerOfTwo(g.K)/2, g
	g.K, rest.K, rest.A, rest.B, rest.Scalars[1] = half, g.K-half, g.A.at([3]int{1: half}), g.B.at([3]int{half}), Scalar{Value: 1}
	return g.withoutWorkspace(l, yield) && rest.withoutWorkspace(l, yield)
}

// teams shares a workgroup out: each problem gets a team of invocations, and a slot of shared memory for so many columns.
func (t *Triangular) teams() (team, columns, slot int) {
	// A large device wants so many workgroups, and gets them from narrower ones if it must.
	const enough, narrowest = 256, 8
	n, capacity := t.T.Rows, triangleBytes/t.Type.Size()
	slotFor := func(columns int) int { return (n*(n+1)/2 + n*(columns|1)) | 1 }
	columns = min(powerOfTwo(t.Columns), smallGroup)
	for slotFor(columns) > capacity || columns > narrowest && t.Batch*ceilDiv(t.Columns, columns) < enough {
		columns /= 2
	}
	team = columns
	for team < smallGroup && (smallGroup/team*slotFor(columns) > capacity || t.Batch*team < enough*smallGroup) {
		team *= 2
	}
	return team, columns, slotFor(columns)
}

func (t *Triangular) appendSmall(l *Launcher, commands []vk.Command) ([]vk.Command, error) {
	const flagSolves, flagUpper, flagScaled, flagTurned = flagOwn, flagOwn << 1, flagOwn << 2, flagOwn << 3
	pipeline, err := l.pipeline(l.blank(triangleKernel, t.Type.String()))
	if err != nil {
		return nil, err
	}
	team, columns, slot := t.teams()
	n, perGroup, size, first := t.T.Rows, smallGroup/team, t.Type.Size(), len(commands)
	steps := func(o Operand) [2]int32 { return [2]int32{int32(o.Steps[0] / size), int32(o.Steps[1] / size)} }
	// Working from shared memory, a term costs about as much as loading it.
	cost := perGroup * n * n * (columns + 1) * size
	groups := [3]int{ceilDiv(t.Columns, columns), ceilDiv(t.Batch, perGroup), 1}
	for origin, box := range Boxes(groups, [3]int{vk.MaxGroups, vk.MaxGroups, 1}, l.maxCost/cost) {
		at := [3]int{0, origin[0] * columns, origin[1] * perGroup}
		a := triangleArguments{
			alpha: t.Alpha.words(t.Type, 0, at[2]), t: l.startOfBatch(t.T.origin(t.Type), at[2]), b: l.start(new(t.B.at(at))), x: l.start(new(t.X.at(at))),
			bSteps: steps(t.B), xSteps: steps(t.X), leading: int32(t.T.Leading), n: int32(n), reach: int32(t.T.Below + t.T.Above), columns: int32(t.Columns - at[1]),
			logTeam: uint32(log2(team)), logColumns: uint32(log2(columns)), logN: uint32(log2(n)), slot: uint32(slot), batches: uint32(min(t.Batch-at[2], box[1]*perGroup)),
			flags: t.T.flags() | flagOutputTable.If(t.X.Table) | scalarFlags(&[2]Scalar{t.Alpha}) | flagSolves.If(t.Solves) | flagUpper.If(t.isUpper()) | flagScaled.If(t.scaled) | flagTurned.If(t.Turned),
		}
		commands = append(commands, dispatch(pipeline, &a, box[0], box[1], box[0]*box[1]*cost))
	}
	return together(commands, first), nil
}

// Inverse puts that of t's triangle in x, which is in full storage, with zeros in the other triangle.
func Inverse(t Triangular, x Matrix) Job {
	dims := [3]int{x.Rows, x.Cols, t.Batch}
	identity, other := x, x
	identity.Below, identity.Above, identity.Unit = 0, 0, true
	// A singular triangle leaves NaNs there.
	if other.Below = -1; t.isUpper() {
		other.Below, other.Above = x.Below, -1
	}
	t.Columns, t.B, t.X, t.Solves, t.Alpha = x.Cols, x.origin(t.Type), x.origin(t.Type), true, Scalar{Value: 1}
	return InOrder(&blend{typ: t.Type, dims: dims, source: identity, d: x, scalars: [2]Scalar{{Value: 1}}}, &t, &blend{typ: t.Type, dims: dims, d: other})
}
