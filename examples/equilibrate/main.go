// Equilibrate scales the rows and then the columns of badly scaled gonum
// matrices, so that the largest magnitude in each is 1.
//
// gonum stores a matrix by rows and vkblas by columns, so vkblas sees the
// transpose: a cols by rows matrix. Nothing is rearranged.
package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/vkblas/vkblas/blas"
)

// equilibrate replaces m by diag(rowScales)·m·diag(colScales). A row or column of zeros gets the scale 0.
func equilibrate(h *blas.Handle, m *mat.Dense) (rowScales, colScales []float64, err error) {
	raw := m.RawMatrix()
	rows, cols := raw.Rows, raw.Cols
	a, err1 := blas.Alloc[float64](h, rows*cols)
	r, err2 := blas.Alloc[float64](h, rows)
	c, err3 := blas.Alloc[float64](h, cols)
	one, err4 := blas.Upload(h, []float64{1})
	defer func() { err = errors.Join(err, a.Free(), r.Free(), c.Free(), one.Free()) }()
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		return nil, nil, err
	}

	rowScales, colScales = make([]float64, rows), make([]float64, cols)
	if err := errors.Join(
		// gonum's stride is the leading dimension.
		blas.SetMatrix(h, cols, rows, raw.Data, raw.Stride, a, cols),

		// m's rows are contiguous. They are a's columns, which Right scales.
		blas.AmaxStridedBatched(h, cols, a, 1, cols, rows, r),
		blas.DivOrZero(h, rows, 1, one, 0, r, 1, r, 1),
		blas.Dgmm(h, blas.Right, cols, rows, a, cols, r, 1, a, cols),

		// m's columns interleave. They are a's rows, which Left scales.
		blas.AmaxStridedBatched(h, rows, a, cols, 1, cols, c),
		blas.DivOrZero(h, cols, 1, one, 0, c, 1, c, 1),
		blas.Dgmm(h, blas.Left, cols, rows, a, cols, c, 1, a, cols),

		r.Download(rowScales),
		c.Download(colScales),
	); err != nil {
		return nil, nil, err
	}
	return rowScales, colScales, blas.GetMatrix(h, cols, rows, a, cols, raw.Data, raw.Stride)
}

// badlyScaled makes a random matrix whose rows and columns each span six orders of magnitude.
func badlyScaled(rows, cols int) *mat.Dense {
	random := rand.New(rand.NewPCG(1, 2))
	m := mat.NewDense(rows, cols, nil)
	m.Apply(func(i, j int, _ float64) float64 { return random.NormFloat64() * math.Pow10(i%7-j%7) }, m)
	return m
}

func run() error {
	h, err := blas.New()
	if err != nil {
		return err
	}
	defer h.Close()

	for _, m := range []*mat.Dense{badlyScaled(8, 8), badlyScaled(60, 40), badlyScaled(100, 150)} {
		before := mat.Cond(m, 2)
		if _, _, err := equilibrate(h, m); err != nil {
			return err
		}
		rows, cols := m.Dims()
		fmt.Printf("%d by %d: condition number %.1e before, %.1e after\n", rows, cols, before, mat.Cond(m, 2))
	}
	return nil
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
