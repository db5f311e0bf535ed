package kernel

import (
	"iter"
	"math"

	"github.com/vkblas/vkblas/internal/dtype"
)

// MaxStored is the most elements that a vector or a matrix of a job on a Shape may span. Its kernels have offsets of 32 bits.
const MaxStored = 1 << 30

// Shape says which elements of a matrix are stored, and where. It covers full, banded and packed storage.
type Shape struct {
	Rows, Cols int
	// The diagonals from Below under the main one to Above over it are stored. Neither is negative.
	Below, Above int
	// Element (i, j) is at First + i + j·Leading + Curve·j(j+1)/2, where Curve is 0, or in packed storage 1 or -1.
	First, Leading, Curve int
	// A Unit diagonal is not read. A Mirrored matrix is symmetric or Hermitian, and of a Hermitian one's diagonal only the real part is.
	Unit, Mirrored, Hermitian bool
}

// Dense is the shape of a matrix that is stored whole.
func Dense(rows, cols, leading int) Shape {
	return Shape{Rows: rows, Cols: cols, Below: max(rows-1, 0), Above: max(cols-1, 0), Leading: leading}
}

// Offset is the place of element (i, j).
func (s *Shape) Offset(i, j int) int { return s.First + i + j*s.Leading + s.Curve*(j*(j+1)/2) }

// Column gives the rows that column j stores, up to but without end. A unit diagonal is among them.
func (s *Shape) Column(j int) (first, end int) {
	return max(j-s.Above, 0), max(j+min(s.Below+1, s.Rows-j), j-s.Above, 0)
}

// UsedCols leaves out the columns past the end of the band.
func (s *Shape) UsedCols() int { return s.Above + min(s.Cols-s.Above, s.Rows) }

func (s *Shape) isTriangle() bool {
	return s.Rows == s.Cols && s.Below+s.Above == s.Rows-1 && min(s.Below, s.Above) == 0
}

// Count is the number of stored elements.
func (s *Shape) Count() float64 {
	triangle := func(side int) float64 { return float64(max(side, 0)) * float64(max(side, 0)+1) / 2 }
	corner := func(side, width int) float64 { return triangle(side) - triangle(side-width) }
	return float64(s.Rows)*float64(s.Cols) - corner(s.Rows-1-s.Below, s.Cols) - corner(s.Cols-1-s.Above, s.Rows)
}

// Run is Count elements, Step apart. Of a Real one's, the imaginary parts are not in use.
type Run struct {
	First, Step, Count int
	Real               bool
}

// Runs covers the elements that are in use.
func (s *Shape) Runs() iter.Seq[Run] {
	return func(yield func(Run) bool) {
		keep := func(r Run) bool { return r.Count <= 0 || r.Real && s.Unit || yield(r) }
		special := s.Unit || s.Hermitian
		for d := -s.Above; d <= s.Below && s.Curve == 0; d++ {
			i, j := max(d, 0), max(-d, 0)
			if !keep(Run{s.Offset(i, j), s.Leading + 1, min(s.Rows-i, s.Cols-j), d == 0 && special}) {
				return
			}
		}
		// Packed diagonals have no one step.
		for j := 0; j < s.Cols && s.Curve != 0; j++ {
			first, end := s.Column(j)
			if !keep(Run{s.Offset(first, j), 1, j - first, false}) || !keep(Run{s.Offset(j, j), 1, 1, special}) || !keep(Run{s.Offset(j+1, j), 1, end - j - 1, false}) {
				return
			}
		}
	}
}

// Matrix is an operand that is stored in part, and how a job reads it.
type Matrix struct {
	// The operand's Offset is that of its lowest element, and only its last step counts.
	Operand
	Shape
	Transposed, Conjugated bool
}

// The flags of shaders/lib/stored.glsl.
const (
	flagGrows Flags = 1 << (15 + iota)
	flagShrinks
	flagUnitDiagonal
	flagHermitian
	flagFlipsBefore
	flagFlipsAfter
	flagOwn
)

func (m *Matrix) flags() Flags {
	lower := m.Above == 0
	return flagTables.If(m.Table) | flagGrows.If(m.Curve > 0) | flagShrinks.If(m.Curve < 0) | flagUnitDiagonal.If(m.Unit) | flagHermitian.If(m.Hermitian) |
		Conjugate.If(m.Conjugated) | flagFlipsBefore.If(m.Transposed || m.Mirrored && !lower) | flagFlipsAfter.If(m.Transposed || m.Mirrored && lower)
}

// size gives the rows and columns of the matrix as it is read, and its diagonals below and above.
func (m *Matrix) size() (rows, cols, below, above int) {
	switch {
	case m.Mirrored:
		return m.Rows, m.Cols, m.Below + m.Above, m.Below + m.Above
	case m.Transposed:
		return m.Cols, m.Rows, m.Above, m.Below
	default:
		return m.Rows, m.Cols, m.Below, m.Above
	}
}

// block is a part of the matrix as it is read, which starts within the band.
func (m Matrix) block(i, j, rows, cols int) Matrix {
	if m.Transposed {
		i, j, rows, cols = j, i, cols, rows
	}
	m.First, m.Leading, m.Unit = m.Shape.Offset(i, j), m.Leading+m.Curve*j, m.Unit && i == j
	m.Rows, m.Cols, m.Below, m.Above = rows, cols, min(m.Below-i+j, rows-1), min(m.Above+i-j, cols-1)
	return m
}

// origin is the operand with element (0, 0) first, and the steps that it is read with if it is in full storage.
func (m *Matrix) origin(t dtype.Type) Operand {
	o := m.Operand
	o.Offset += m.First * t.Size()
	if o.Steps[0], o.Steps[1] = t.Size(), m.Leading*t.Size(); m.Transposed {
		return o.Across()
	}
	return o
}

func (l *Launcher) startOfBatch(o Operand, batch int) start {
	return l.start(new(o.at([3]int{2: batch})))
}

func (s Scalar) fromBatch(first int) Scalar {
	s.Address += uint64(first * s.Step)
	return s
}

func scalarWords(t dtype.Type, scalars *[2]Scalar, firstBatch int) [2][16]byte {
	return [2][16]byte{scalars[0].words(t, 0, firstBatch), scalars[1].words(t, 0, firstBatch)}
}

var whole = [3]int{math.MaxInt, math.MaxInt, math.MaxInt}
