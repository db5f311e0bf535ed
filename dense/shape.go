package dense

import "fmt"

// Shape is the size of a batch of matrices.
type Shape struct{ Count, Rows, Cols int }

// String gives "3×4" for a single matrix, and "[8]3×4" for a batch.
func (s Shape) String() string {
	if s.Count == 1 {
		return fmt.Sprintf("%d×%d", s.Rows, s.Cols)
	}
	return fmt.Sprintf("[%d]%d×%d", s.Count, s.Rows, s.Cols)
}

func (s Shape) elements() int { return s.Count * s.Rows * s.Cols }

// fitsAnInt reports whether no size is negative, and their products do not overflow.
func (s Shape) fitsAnInt() bool {
	return min(s.Count, s.Rows, s.Cols) >= 0 && float64(max(s.Count, 1))*float64(max(s.Rows, 1))*float64(max(s.Cols, 1)) < 1<<62
}

func (s Shape) transposed() Shape { return Shape{s.Count, s.Cols, s.Rows} }

// shapeOf reads a vector's length, a matrix's rows and columns, or a count and those.
func (op *operation) shapeOf(sizes []int) Shape {
	s := Shape{1, 1, 1}
	switch len(sizes) {
	case 1:
		s.Rows = sizes[0]
	case 2:
		s.Rows, s.Cols = sizes[0], sizes[1]
	case 3:
		s = Shape{sizes[0], sizes[1], sizes[2]}
	default:
		op.needs(false, fmt.Sprintf("%d sizes are given, and a shape has 1, 2 or 3", len(sizes)))
	}
	op.shapes[0], op.count = s, 1
	return s
}

// common is the size that a and b broadcast to, or -1.
func common(a, b int) int {
	switch {
	case a == b || b == 1:
		return a
	case a == 1:
		return b
	}
	return -1
}

func (op *operation) commonCount(a, b Shape) int {
	count := common(a.Count, b.Count)
	op.needs(count >= 0, "the batches differ in length, and neither is 1")
	return count
}

func (s Shape) with(other Shape) Shape {
	return Shape{common(s.Count, other.Count), common(s.Rows, other.Rows), common(s.Cols, other.Cols)}
}
