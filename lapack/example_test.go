package lapack_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/lapack"
)

// Three systems of two equations, of which the second is singular.
func ExampleGesvStridedBatched() {
	h, err := blas.New()
	if err != nil {
		log.Fatal(err)
	}
	defer h.Close()
	const n, count = 2, 3
	a, _ := blas.Upload(h, []float32{2, 0, 0, 4, 1, 2, 2, 4, 0, 1, 1, 0})
	b, _ := blas.Upload(h, []float32{2, 2, 7, 7, 5, 6})
	pivots, _ := blas.Alloc[int32](h, n*count)

	err = lapack.GesvStridedBatched(h, n, 1, a, n, n*n, pivots, n, b, n, n, make([]int32, count), count)
	if failure, ok := errors.AsType[*lapack.Failure](err); ok {
		fmt.Println(failure.Members, failure)
	}
	x := make([]float32, n*count)
	fmt.Println(b.Download(x), x)
	// Output:
	// [1] lapack: gesv_strided_batched: 1 of 3 singular: member 1 (info 2)
	// <nil> [1 0.5 7 7 6 5]
}
