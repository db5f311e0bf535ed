package kernel

import (
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

var triangleKernels = productKernels{defineTriangle("triangle", Fused), defineTriangle("triangle_portable", Portable, "PORTABLE")}

func defineTriangle(name string, class Class, defines ...string) *Kernel {
	return define(Kernel{
		Name: name, Source: "triangle.comp", Defines: defines, Class: class, Types: classicTypes, constants: []string{"solves", "vector", "unrolls"}, switches: []int{0, 2},
		variants: func(t *target, v Variant) []Variant {
			return []Variant{t.triangle(v, false, false), t.triangle(v, true, false), t.triangle(v, true, true)}[:2+oneIf(class == Portable)]
		},
		// Shared memory is the limit.
		limits: func(Variant) Limits { return Limits{Waves: 1} },
	})
}

// triangle keeps its loops rolled where unrolling them would mostly cost time to compile. The bits are the same.
func (t *target) triangle(blank Variant, solves, vector bool) Variant {
	return blank.with(oneIf(solves), oneIf(vector), oneIf(!blank.Guard && t.Kind != vk.CPU))
}

// Triangular is X = T⁻¹·(alpha·B), or X = alpha·T·B, for a triangle T. A solve needs no workspace.
// Its diagonal blocks are done by substitution, which stays accurate where their inverses would not.
type Triangular struct {
	Type           dtype.Type
	Columns, Batch int
	// B and X are both tables or neither, and with Vector so is T. A T without a Base counts as having an alpha of zero.
	T Matrix
	// X must be B to solve. Otherwise it may be B only if InPlace. Turned says that their rows are contiguous, and not their columns.
	B, X            Operand
	InPlace, Turned bool
	Solves          bool
	Alpha           Scalar
	// Vector says that B is one column with any step, and lets T be in any storage. Its products are portable.
	Vector, Portable bool

	// scaled says that alpha has been applied to B, and identity that B is not read.
	scaled, identity bool
}

// side is that of the diagonal blocks.
func (t *Triangular) side() int {
	return stairOf(t.Type) << oneIf(t.Vector || t.Solves && t.Type == dtype.F32)
}

func (t *Triangular) isUpper() bool {
	_, _, _, above := t.T.size()
	return above > 0
}

// Workspace implements Job.
func (t *Triangular) Workspace(l *Launcher) int {
	if t.Solves {
		return 0
	}
	// A size query cannot know whether X will be B.
	inPlace := *t
	inPlace.InPlace = true
	return inPlace.multiplication(l).Workspace(l)
}

// Append implements Job.
func (t *Triangular) Append(l *Launcher, commands []vk.Command, workspace uint64) ([]vk.Command, error) {
	return t.plan(l).Append(l, commands, workspace)
}

func (t *Triangular) plan(l *Launcher) Job {
	switch {
	case t.T.Base == 0:
		zero := Geam{Type: t.Type, Dims: [3]int{t.T.Rows, t.Columns, t.Batch}, C: t.X}
		if t.Turned {
			zero.Dims, zero.C = [3]int{t.Columns, t.T.Rows, t.Batch}, t.X.Across()
		}
		return &zero
	case t.Solves:
		return t.substitution(l)
	default:
		return t.multiplication(l)
	}
}

// part is the problem of count unknowns from first on.
func (t Triangular) part(first, count int) *Triangular {
	t.T, t.B, t.X = t.T.block(first, first, count, count), t.B.at([3]int{first}), t.X.at([3]int{first})
	return &t
}

// product adds a block of T, times those rows of b that it meets, to X.
func (t *Triangular) product(row, column, rows, cols int, b Operand, scalars [2]Scalar) *Gemm {
	block, x := t.T.origin(t.Type).at([3]int{row, column}), t.X.at([3]int{row})
	g := &Gemm{
		Input: t.Type, Output: t.Type, M: rows, N: t.Columns, K: cols, Batch: t.Batch, Portable: t.Portable, chained: true,
		A: block, B: b.at([3]int{column}), C: x, D: x, ConjugateA: t.T.Conjugated, Scalars: scalars,
	}
	if t.Turned {
		g.M, g.N, g.A, g.B, g.C, g.D, g.ConjugateA, g.ConjugateB = g.N, g.M, g.B.Across(), g.A.Across(), x.Across(), x.Across(), false, g.ConjugateA
	}
	return g
}

// halves gives the first row and the rows of each. One half of X is free of the other, which is tied to it.
func (t *Triangular) halves() (free, tied [2]int) {
	half := ceilDiv(t.T.Rows, 2*t.side()) * t.side()
	if free, tied = [2]int{0, half}, [2]int{half, t.T.Rows - half}; t.isUpper() {
		return tied, free
	}
	return free, tied
}

// diagonalBlocks is the work of those alone, each on its own rows. Only a T in full storage may have several.
type diagonalBlocks struct{ *Triangular }

// triangleArguments is the push constant block of shaders/triangle.comp.
type triangleArguments struct {
	alpha                                       [16]byte
	t, b, x                                     start
	bSteps, xSteps                              [2]int32
	leading, n, reach, columns                  int32
	logN, logColumns, across, problems, batches uint32
	flags                                       Flags
	_                                           [2]uint32
}

func (diagonalBlocks) Workspace(*Launcher) int { return 0 }

// pageWidth is the columns of T that the shader takes at a time for a vector.
func (d diagonalBlocks) pageWidth() int { return 8 << oneIf(d.Type == dtype.F32) }

// share gives a workgroup so many problems, and so many rows and columns of each.
func (d diagonalBlocks) share() (problems, rows, columns int) {
	// These are the shader's.
	const xBytes, mostLoads, fewestRows = 20480, 4, 4
	// A large device wants so many workgroups, and gets them from narrower ones if it must.
	const enough, narrowest = 128, 8
	packet := perPacket(d.Type)
	rows = powerOfTwo(min(max(d.T.Rows, fewestRows, d.pageWidth()*oneIf(d.Vector)), d.side()))
	suits := func(problems, columns int) bool {
		return problems*rows <= d.side() && problems*columns <= vk.GroupSize && problems*rows*columns <= mostLoads*packet*vk.GroupSize &&
			(d.Vector || problems*columns*(rows/packet|1)*packetBytes <= xBytes) &&
			(problems == 1 && columns <= narrowest || ceilDiv(d.T.Rows, rows)*ceilDiv(d.Columns, columns)*d.Batch >= enough*problems)
	}
	for columns = 1; columns < d.Columns && suits(1, 2*columns); {
		columns *= 2
	}
	for problems = 1; suits(2*problems, columns); {
		problems *= 2
	}
	return problems, rows, columns
}

func (d diagonalBlocks) Append(l *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	const flagUpper, flagScaled, flagTurned, flagIdentity = flagOwn, flagOwn << 1, flagOwn << 2, flagOwn << 3
	pipeline, err := l.pipeline(l.triangle(l.blank(triangleKernels.of(d.Portable || d.Vector), d.Type.String()), d.Solves, d.Vector))
	if err != nil {
		return nil, err
	}
	problems, rows, columns := d.share()
	size, first := d.Type.Size(), len(commands)
	steps := func(o Operand) [2]int32 { return [2]int32{int32(o.Steps[0] / size), int32(o.Steps[1] / size)} }
	cost := problems * (rows*(rows+2*columns)*size + l.flopCost(productFlops(d.Type)*rows*rows*columns, d.Type, Portable))
	groups := [3]int{ceilDiv(d.Columns, columns), ceilDiv(d.T.Rows, rows), ceilDiv(d.Batch, problems)}
	scouts := (d.T.Rows - 1) / d.pageWidth() * oneIf(d.Vector && d.Batch == 1)
	// An inverse's columns are told by their place in the dispatch.
	for origin, box := range Boxes(groups, gridLimits(groups[0]), max(l.maxCost/cost, groups[0]*oneIf(d.identity))) {
		t, at := d.part(origin[1]*rows, d.T.Rows-origin[1]*rows), [3]int{0, origin[0] * columns, origin[2] * problems}
		a := triangleArguments{
			alpha: t.Alpha.words(t.Type, 0, at[2]), t: l.startOfBatch(t.T.origin(t.Type), at[2]), b: l.start(new(t.B.at(at))), x: l.start(new(t.X.at(at))),
			bSteps: steps(t.B), xSteps: steps(t.X), leading: int32(t.T.Leading), n: int32(t.T.Rows), reach: int32(t.T.Below + t.T.Above), columns: int32(t.Columns - at[1]),
			logN: uint32(log2(rows)), logColumns: uint32(log2(columns)), across: uint32(box[0]), problems: uint32(problems), batches: uint32(min(t.Batch-at[2], box[2]*problems)),
			flags: t.T.flags() | flagOutputTable.If(t.X.Table) | scalarFlags(&[2]Scalar{t.Alpha}) | flagUpper.If(d.isUpper()) |
				flagScaled.If(t.scaled) | flagTurned.If(t.Turned) | flagIdentity.If(t.identity),
		}
		commands = append(commands, dispatch(pipeline, &a, scouts+box[0]*box[1], box[2], box[0]*box[1]*box[2]*cost))
	}
	return together(commands, first), nil
}
