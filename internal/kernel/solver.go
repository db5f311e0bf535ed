package kernel

import (
	"iter"

	"github.com/vkblas/vkblas/internal/dtype"
)

// MaxSolverSide is the most rows or columns of a solver's matrix. One workgroup takes a whole column, in loops that lavapipe cuts short.
const MaxSolverSide = 1 << 21

// Solver holds the operands of a factorization or a solve. Its methods return the jobs.
type Solver struct {
	Type     dtype.Type
	Batch    int
	Portable bool
	// The matrices are in full storage. B has no columns where there is nothing to solve for.
	A, B Matrix
	// List has a pivot, a reflector's weight or an eigenvalue for each column. It and Info are absent without a Base.
	List, Info Numbers

	scaling
	// first is the row and column of the caller's matrix at which A starts.
	first int
	// bytes are those of the caller's A, once this is a part of its work.
	bytes int
}

// Numbers is an operand of integers or reals, which if Wide have 64 bits.
type Numbers struct {
	Operand
	Wide bool
}

func (s Numbers) size() int { return 4 << oneIf(s.Wide) }

// address is that of a batch's one number.
func (s Numbers) address(l *Launcher, batch int) uint64 {
	if s.Base == 0 {
		return l.zeros.Address()
	}
	return s.Base + uint64(s.Offset+batch*s.size())
}

// The flags of shaders/lib/solver.glsl and shaders/skeleton/team.glsl.
const (
	flagListTable Flags = 1 << (15 + iota)
	flagWideList
	flagWideInfo
	flagFactors
	flagSolves
	flagHasList
	flagHasInfo
	flagContinues
	flagLowerOnly
	flagIdentity
	flagTransposed
	flagFuses
)

func (s *Solver) flags() Flags {
	return flagTables.If(s.A.Table) | flagOutputTable.If(s.B.Table) | flagListTable.If(s.List.Table) | Conjugate.If(s.A.Conjugated) |
		conjugateSecond.If(s.B.Conjugated) | flagWideList.If(s.List.Wide) | flagWideInfo.If(s.Info.Wide) | flagFuses.If(s.fuses())
}

func (s *Solver) fuses() bool { return s.Type == dtype.F64 && !s.Portable }

// from is count problems from first on.
func (s Solver) from(first, count int) Solver {
	if s.Batch = count; s.ranges != 0 {
		s.ranges += uint64(first * rangeBytes)
	}
	for _, o := range []*Operand{&s.A.Operand, &s.B.Operand, &s.List.Operand, &s.Info.Operand} {
		if o.Base != 0 {
			*o = o.at([3]int{2: first})
		}
	}
	return s
}

// on is the same problems with other matrices, and without the info.
func (s Solver) on(a, b Matrix) Solver {
	s.A, s.B, s.Info = a, b, Numbers{}
	return s
}

// sides are the rows and columns of the matrix as it is read.
func (m Matrix) sides() (rows, cols int) {
	rows, cols, _, _ = m.size()
	return rows, cols
}

// after is the block from (i, j) to the end.
func (m Matrix) after(i, j int) Matrix {
	rows, cols := m.sides()
	return m.block(i, j, rows-i, cols-j)
}

// Transpose reads the matrix the other way round, and conjugates it if asked.
func (m Matrix) Transpose(conjugate bool) Matrix {
	m.Transposed, m.Conjugated = !m.Transposed, m.Conjugated != conjugate
	return m
}

// triangle is a part of the leading square of the matrix as it is read.
func (m Matrix) triangle(upper, unit bool) Matrix {
	m = m.block(0, 0, min(m.Rows, m.Cols), min(m.Rows, m.Cols))
	if m.Unit = unit; upper != m.Transposed {
		m.Below = 0
	} else {
		m.Above = 0
	}
	return m
}

// steps are the elements from a row to the next as the matrix is read, and from a column.
func (m Matrix) steps() [2]int32 {
	if m.Transposed {
		return [2]int32{int32(m.Leading), 1}
	}
	return [2]int32{1, int32(m.Leading)}
}

// substitution is X = T⁻¹·X.
func (s Solver) substitution(t, x Matrix) Job {
	_, columns := x.sides()
	origin := x.origin(s.Type)
	return &Triangular{
		Type: s.Type, Columns: columns, Batch: s.Batch, Portable: s.Portable, T: t, B: origin, X: origin, Turned: x.Transposed, Solves: true, Alpha: Scalar{Value: 1},
	}
}

// subtraction is the product that takes A·B out of C.
func (s Solver) subtraction(a, b, c Matrix) Gemm {
	g := Gemm{
		Input: s.Type, Output: s.Type, Batch: s.Batch, Portable: s.Portable, A: a.origin(s.Type), B: b.origin(s.Type), C: c.origin(s.Type), D: c.origin(s.Type),
		ConjugateA: a.Conjugated, ConjugateB: b.Conjugated, Scalars: subtracting,
	}
	g.M, g.K = a.sides()
	_, g.N = b.sides()
	return g
}

// inSlabs gives each problem so many bytes of workspace, and as many problems at a time as keep that bounded, or one.
func (s Solver) inSlabs(bytes int, job func(slab Solver, first int, workspace uint64) Job) Job {
	count := min(s.Batch, max(maxShared/max(bytes, 1), 1))
	return Steps{(count*bytes + packetBytes - 1) &^ (packetBytes - 1), func(workspace uint64) iter.Seq[Job] {
		return func(yield func(Job) bool) {
			for first := 0; first < s.Batch; first += count {
				if !yield(job(s.from(first, min(count, s.Batch-first)), first, workspace)) {
					return
				}
			}
		}
	}}
}

// aside solves in the workspace, and writes the results to B only where the info is 0. It starts from the first given rows of B, with zeros below.
func (s Solver) aside(given int, solve func(Solver) Job) Job {
	rows, cols := s.B.sides()
	widest := max(maxShared/(rows*s.Type.Size()), 1)
	var jobs []Job
	for first := 0; first < cols; first += widest {
		part := s
		part.B = s.B.block(0, first, rows, min(widest, cols-first))
		jobs = append(jobs, part.throughWorkspace(given, 0, solve))
	}
	return InOrder(jobs...)
}

// fromIdentity is aside for all columns at once, so that B may be A.
func (s Solver) fromIdentity(solve func(Solver) Job) Job {
	return s.throughWorkspace(0, flagIdentity, solve)
}

func (s Solver) throughWorkspace(given int, start Flags, solve func(Solver) Job) Job {
	rows, cols := s.B.sides()
	return s.inSlabs(scratchMatrices(s.Type, 0, rows, cols).Steps[2], func(slab Solver, _ int, workspace uint64) Job {
		x := scratchMatrices(s.Type, workspace, rows, cols)
		back := slab
		back.A, back.B = x, slab.B
		return InOrder(&move{slab.on(slab.B, x), given, start, [2]int32{0, 1}}, solve(slab.on(slab.A, x)), &move{back, rows, 0, [2]int32{1, -1}})
	})
}
