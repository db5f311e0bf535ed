package routine

import (
	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/kernel"
)

// Storage says which part of a matrix is stored, and what it stands for. The zero value is the whole.
type Storage int

// A triangle is the one that Uplo names, with the diagonal that Diag names, if the routine has that.
// A band has K diagonals beside the main one in a triangle, and otherwise KL and KU.
const (
	triangle Storage = 1 << iota
	banded
	packed
	mirrored
	conjugates

	symmetric = triangle | mirrored
	hermitian = symmetric | conjugates
)

// square is a matrix of that order, of which a triangle is stored.
func square(name string, access Access, order Dim, storage Storage) OperandSpec {
	s := OperandSpec{Name: name, Kind: Matrix, Access: access, Rows: order, Cols: order, Stored: storage}
	if storage&packed != 0 {
		s.Name, s.Kind = name+"P", Packed
	}
	return s
}

// bandWidths are the diagonals below and above the main one that banded storage has room for.
func (s *OperandSpec) bandWidths(v *Ints) (below, above int) {
	switch {
	case s.Stored&triangle == 0:
		return clamp(max(v.KL, 0)), clamp(max(v.KU, 0))
	case v.Uplo == Upper:
		return 0, clamp(max(v.K, 0))
	default:
		return clamp(max(v.K, 0)), 0
	}
}

// Stored says where one batch of operand i has its elements, counted from the lowest. A vector is a matrix of one column, but for its increment.
func (c *Call) Stored(i int) kernel.Shape {
	spec := &c.Routine.Operands[i]
	s := kernel.Dense(spec.Rows.Of(&c.Ints), spec.Cols.Of(&c.Ints), clamp(c.Operands[i].Inc))
	s.Mirrored, s.Hermitian, s.Unit = spec.Stored&mirrored != 0, spec.Stored&conjugates != 0, spec.Stored != 0 && c.Routine.Has(Diag) && c.Diag == Unit
	switch {
	case spec.Stored&banded != 0:
		below, above := spec.bandWidths(&c.Ints)
		s.Below, s.Above, s.First, s.Leading = min(s.Below, below), min(s.Above, above), above, s.Leading-1
	case spec.Stored == 0:
	case c.Uplo == Upper:
		s.Below = 0
	default:
		s.Above = 0
	}
	switch {
	case spec.Kind == Packed && c.Uplo == Upper:
		s.Leading, s.Curve = 0, 1
	case spec.Kind == Packed:
		s.Leading, s.Curve = s.Rows, -1
	case s.UsedCols() == 1:
		s.Leading = 0 // it may be any number
	}
	return s
}

// trimBand leaves out of a band's layout what lies past its last element.
func (c *Call) trimBand(i int, l *Layout) (unused int) {
	s := c.Stored(i)
	l.Dims[1] = s.UsedCols()
	last := l.Dims[1] - 1
	return l.Dims[0] - 1 - s.First - min(s.Below, s.Rows-1-last)
}

func packedLength(n int) int {
	if n%2 == 0 {
		return device.Times(max(n, 0)/2, clamp(max(n, 0))+1)
	}
	return device.Times(max(n, 0), max(n, 0)/2+1)
}

// matrixAt is operand i for a kernel that reads it through its shape. A routine's operation is that of its first operand.
func (p *Placed) matrixAt(i int) kernel.Matrix {
	m := kernel.Matrix{Operand: p.At[i], Shape: p.Stored(i)}
	if i == 0 && (p.Routine.Has(OnlyTrans) || p.Routine.Has(TransA)) {
		m.Transposed, m.Conjugated = p.TransA != NoTrans, p.TransA == ConjTrans
	}
	return m
}
