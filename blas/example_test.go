package blas_test

import (
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"slices"

	"github.com/vkblas/vkblas/blas"
)

// The other examples shorten this: must and check stop at an error, and fetch downloads a Slice.
func Example() {
	h, err := blas.New()
	if err != nil {
		log.Panic(err)
	}
	defer h.Close()

	const n, batch = 2, 3
	x, err := blas.Upload(h, []float32{3, 4, 5, 12, 8, 15})
	if err != nil {
		log.Panic(err)
	}
	norms := make([]float32, batch)
	if err := blas.Nrm2StridedBatched(h, n, x, 1, n, batch, norms); err != nil {
		log.Panic(err)
	}
	fmt.Println(norms)
	// Output: [5 13 17]
}

func ExampleNewBatch() {
	h := must(blas.New())
	defer h.Close()
	const n = 2
	x := must(blas.Upload(h, []float32{1, 2, 3, 4}))
	y := must(blas.Upload(h, []float32{5, 6}))
	z := must(blas.Upload(h, []float32{7, 8}))

	xs := must(blas.NewBatch(h, x.Slice(0, n), y, z))
	dots := must(blas.Alloc[float32](h, 3))
	check(blas.DotBatched(h, n, xs, 1, xs, 1, 3, dots)) // queued

	out := make([]float32, 3)
	check(dots.Download(out)) // waits
	fmt.Println(out)
	// Output: [5 61 113]
}

// Each vector is scaled by its own sum, which never leaves the device.
func ExamplePerBatch() {
	h := must(blas.New())
	defer h.Close()
	const n, batch = 2, 2
	x := must(blas.Upload(h, []float32{1, 2, 10, 20}))
	sums := must(blas.Alloc[float32](h, batch))

	check(blas.AsumStridedBatched(h, n, x, 1, n, batch, sums))
	check(blas.ScalStridedBatched(h, n, blas.PerBatch(sums), x, 1, n, batch))
	fmt.Println(fetch(x))
	// Output: [3 6 300 600]
}

func ExampleHandle_Record() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []float32{0}))
	y := must(blas.Upload(h, []float32{1}))

	fibonacci := must(h.Record(func(h *blas.Handle) error {
		return errors.Join(
			blas.Axpy(h, 1, 1, y, 1, x, 1),
			blas.Swap(h, 1, x, 1, y, 1),
		)
	}))
	for range 10 {
		check(h.Replay(fibonacci))
	}
	check(fibonacci.Free())
	fmt.Println(fetch(x))
	// Output: [55]
}

func ExampleHandle_WorkspaceSize() {
	h := must(blas.New())
	defer h.Close()
	const n = 1 << 20
	x := must(blas.Upload(h, slices.Repeat([]float32{1}, n)))

	var norm float32
	calls := func(h *blas.Handle) error { return blas.Nrm2(h, n, x, 1, &norm) }
	size := must(h.WorkspaceSize(calls))
	workspace := must(blas.Alloc[byte](h, size))
	check(calls(h.WithWorkspace(workspace)))
	fmt.Println(norm)
	// Output: 1024
}

func ExampleWithCheckNumerics() {
	h := must(blas.New(blas.WithCheckNumerics(blas.NumericsFail)))
	defer h.Close()
	x := must(blas.Upload(h, []float32{1, 2, 3, float32(math.NaN())}))

	err := blas.Nrm2StridedBatched(h, 2, x, 1, 2, 2, make([]float32, 2))
	fmt.Println(err)
	// Output: blas: nrm2_strided_batched: input x has a NaN in batch 1: check numerics fail
}

func ExampleWithBenchLog() {
	h := must(blas.New(blas.WithBenchLog(os.Stdout)))
	defer h.Close()
	x := must(blas.Upload(h, []float32{3, 4}))

	var norm float32
	check(blas.Nrm2(h, 2, x, 1, &norm))
	// Output: ./rocblas-bench -f nrm2 -r f32_r -n 2 --incx 1
}

func ExampleStatusOf() {
	h := must(blas.New())
	defer h.Close()
	a := must(blas.Alloc[float32](h, 16))

	err := blas.Dgmm(h, blas.Left, 4, 4, a, 3, a, 1, a, 4)
	fmt.Println(err)
	fmt.Println(errors.Is(err, blas.ErrInvalidSize), int(blas.StatusOf(err)), blas.StatusOf(err))
	// Output:
	// blas: dgmm: lda 3 < m 4: invalid size
	// true 4 rocblas_status_invalid_size
}

func ExampleSetMatrix() {
	h := must(blas.New())
	defer h.Close()
	a := must(blas.Alloc[float32](h, 2*2))

	padded := []float32{1, 2, -1, 3, 4, -1}
	check(blas.SetMatrix(h, 2, 2, padded, 3, a, 2))
	fmt.Println(fetch(a))
	// Output: [1 2 3 4]
}
