package dense_test

import (
	"fmt"
	"log"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/dense"
)

func open() (d *dense.Context, done func()) {
	h, err := blas.New()
	if err != nil {
		log.Fatal(err)
	}
	return dense.New(h), func() { h.Close() }
}

// A ridge regression, with one error check.
func ExampleSolveDefinite() {
	d, done := open()
	defer done()
	x := dense.FromRows(d, [][]float32{{1, 0}, {1, 1}, {1, 2}})
	y := dense.FromSlice(d, []float32{1, 3, 5})

	gram := dense.Mul(x.T(), x)
	gram.Diag().Set(gram.Diag().Plus(0.1))
	weights, err := dense.SolveDefinite(gram, dense.Mul(x.T(), y)).Values()
	fmt.Printf("%.2f %v\n", weights, err)
	// Output: [1.01 1.95] <nil>
}

// The softmax of each row.
func ExampleArray_EachRow() {
	d, done := open()
	defer done()
	a := dense.FromRows(d, [][]float32{{1, 2, 3}, {500, 500, 0}})

	rows := a.EachRow()
	largest, _ := dense.Argmax(rows)
	rows.Set(rows.Minus(largest).Exp())
	rows.Set(rows.Over(dense.Sum(rows)))
	fmt.Printf("%.2f\n", a)
	// Output:
	// 2×3 float32
	//   0.09  0.24  0.67
	//   0.50  0.50  0.00
}
