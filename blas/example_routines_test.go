package blas_test

import (
	"fmt"
	"math"

	"github.com/vkblas/vkblas/blas"
)

func ExampleDot() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []float32{1, 2, 3}))
	y := must(blas.Upload(h, []float32{4, 5, 6}))

	var dot float32
	check(blas.Dot(h, 3, x, 1, y, 1, &dot))
	fmt.Println(dot)
	// Output: 32
}

func ExampleDotEx() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []float32{1 << 24, 1}))
	y := must(blas.Upload(h, []float32{1, 1}))

	var dot float64 // a float32 would lose the 1
	check(blas.DotEx(h, 2, x, 1, y, 1, &dot, blas.F64))
	fmt.Printf("%.0f\n", dot)
	// Output: 16777217
}

func ExampleDotc() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []complex64{1 + 2i, 3 - 1i}))
	y := must(blas.Upload(h, []complex64{2 + 1i, 4i}))

	var dot complex64
	check(blas.Dotc(h, 2, x, 1, y, 1, &dot))
	fmt.Println(dot)
	// Output: (0+9i)
}

func ExampleDotcEx() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []complex64{3 + 4i}))

	var dot complex64
	check(blas.DotcEx(h, 1, x, 1, x, 1, &dot, blas.C64))
	fmt.Println(dot)
	// Output: (25+0i)
}

func ExampleNrm2() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []float32{3 << 70, -4 << 70})) // the squares overflow float32

	var norm float32
	check(blas.Nrm2(h, 2, x, 1, &norm))
	fmt.Println(norm / (1 << 70))
	// Output: 5
}

func ExampleNrm2Ex() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []blas.Float16{blas.NewFloat16(600), blas.NewFloat16(800)}))

	var norm blas.Float16
	check(blas.Nrm2Ex(h, 2, x, 1, &norm, blas.F32))
	fmt.Println(norm)
	// Output: 1000
}

func ExampleAsum() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []complex64{1 - 2i, -3 + 4i}))

	var sum float32
	check(blas.Asum(h, 2, x, 1, &sum))
	fmt.Println(sum)
	// Output: 10
}

func ExampleIamax() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []float32{1, -7, 7, 0}))

	var index int32
	check(blas.Iamax(h, 4, x, 1, &index))
	fmt.Println(index)
	// Output: 2
}

func ExampleIamin() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []float32{3, -7, -1, 1}))

	var index int64
	check(blas.Iamin(h, 4, x, 1, &index))
	fmt.Println(index)
	// Output: 3
}

func ExampleAmax() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []float32{1, -7, 5}))

	var largest float32
	check(blas.Amax(h, 3, x, 1, &largest))
	fmt.Println(largest)
	// Output: 7
}

func ExampleArgmax() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []float32{1, -7, 5}))

	var index int32
	var value float32
	check(blas.Argmax(h, 3, x, 1, &index, &value))
	fmt.Println(index, value)
	// Output: 3 5
}

func ExampleAxpy() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []float32{1, 2, 3}))
	y := must(blas.Upload(h, []float32{10, 20, 30}))

	check(blas.Axpy(h, 3, 2, x, 1, y, 1))
	fmt.Println(fetch(y))
	// Output: [12 24 36]
}

func ExampleAxpyEx() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []blas.BFloat16{blas.NewBFloat16(2), blas.NewBFloat16(4)}))
	y := must(blas.Upload(h, []blas.BFloat16{blas.NewBFloat16(10), blas.NewBFloat16(20)}))

	check(blas.AxpyEx(h, 2, 0.5, x, 1, y, 1, blas.F32))
	fmt.Println(fetch(y))
	// Output: [11 22]
}

func ExampleAxpby() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []float32{1, 2, 3}))
	y := must(blas.Upload(h, []float32{10, 20, 30}))

	check(blas.Axpby(h, 3, 2, x, 1, -0.5, y, 1))
	fmt.Println(fetch(y))
	// Output: [-3 -6 -9]
}

func ExampleScal() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []complex64{1, 2 + 3i}))

	check(blas.Scal(h, 2, 2i, x, 1))
	fmt.Println(fetch(x))
	// Output: [(0+2i) (-6+4i)]
}

func ExampleScalEx() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []blas.Float16{blas.NewFloat16(1), blas.NewFloat16(-3)}))

	check(blas.ScalEx(h, 2, 0.25, x, 1, blas.F32))
	fmt.Println(fetch(x))
	// Output: [0.25 -0.75]
}

func ExampleCopy() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []float32{1, 2, 3}))
	y := must(blas.Alloc[float32](h, 3))

	check(blas.Copy(h, 3, x, -1, y, 1)) // a negative increment reverses
	fmt.Println(fetch(y))
	// Output: [3 2 1]
}

func ExampleSwap() {
	h := must(blas.New())
	defer h.Close()
	a := must(blas.Upload(h, []float32{1, 4, 2, 5, 3, 6})) // [1 2 3; 4 5 6], by columns

	check(blas.Swap(h, 3, a, 2, a.Slice(1, 6), 2)) // exchange the rows
	fmt.Println(fetch(a))
	// Output: [4 1 5 2 6 3]
}

func ExampleDivOrZero() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []float32{1, 6, 5}))
	y := must(blas.Upload(h, []float32{4, 3, 0}))

	check(blas.DivOrZero(h, 3, -1, x, 1, y, 1, x, 1))
	fmt.Println(fetch(x))
	// Output: [-0.25 -2 0]
}

func ExampleRot() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []float32{1, 2}))
	y := must(blas.Upload(h, []float32{3, 4}))

	check(blas.Rot(h, 2, x, 1, y, 1, 0, 1)) // a quarter turn
	fmt.Println(fetch(x), fetch(y))
	// Output: [3 4] [-1 -2]
}

func ExampleRotEx() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []blas.Float16{blas.NewFloat16(3)}))
	y := must(blas.Upload(h, []blas.Float16{blas.NewFloat16(1)}))

	check(blas.RotEx(h, 1, x, 1, y, 1, 0.5, 0.25, blas.F32))
	fmt.Println(fetch(x), fetch(y))
	// Output: [1.75] [-0.25]
}

func ExampleRotg() {
	h := must(blas.New())
	defer h.Close()
	var a, b, c, s float32 = 4, 3, 0, 0
	check(blas.Rotg(h, &a, &b, &c, &s))
	fmt.Printf("r = %.4g, c = %.4g, s = %.4g\n", a, c, s)
	// Output: r = 5, c = 0.8, s = 0.6
}

func ExampleRotm() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []float32{1, 2}))
	y := must(blas.Upload(h, []float32{10, 20}))

	param := []float32{-1, 1, 3, 2, 4} // the full matrix [1 2; 3 4]
	check(blas.Rotm(h, 2, x, 1, y, 1, param))
	fmt.Println(fetch(x), fetch(y))
	// Output: [21 42] [43 86]
}

func ExampleRotmg() {
	h := must(blas.New())
	defer h.Close()
	var d1, d2, x1, y1 float32 = 1, 1, 4, 2
	param := make([]float32, 5)
	check(blas.Rotmg(h, &d1, &d2, &x1, &y1, param))
	fmt.Println(d1, d2, x1, param)
	// Output: 0.8 0.8 5 [0 0 -0.5 0.5 0]
}

func ExampleDgmm() {
	h := must(blas.New())
	defer h.Close()
	a := must(blas.Upload(h, []float32{1, 4, 2, 5, 3, 6})) // [1 2 3; 4 5 6], by columns
	x := must(blas.Upload(h, []float32{10, 100}))

	check(blas.Dgmm(h, blas.Left, 2, 3, a, 2, x, 1, a, 2)) // in place
	fmt.Println(fetch(a))
	// Output: [10 400 20 500 30 600]
}

func ExampleGemv() {
	h := must(blas.New())
	defer h.Close()
	a := must(blas.Upload(h, []float32{1, 4, 2, 5, 3, 6})) // [1 2 3; 4 5 6], by columns
	x := must(blas.Upload(h, []float32{1, 10, 100}))
	y := must(blas.Alloc[float32](h, 2))

	check(blas.Gemv(h, blas.NoTrans, 2, 3, 1, a, 2, x, 1, 0, y, 1))
	fmt.Println(fetch(y))
	// Output: [321 654]
}

func ExampleGer() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []float32{1, 2}))
	y := must(blas.Upload(h, []float32{1, 10, 100}))
	a := must(blas.Alloc[float32](h, 2*3))

	check(blas.Ger(h, 2, 3, 1, x, 1, y, 1, a, 2))
	fmt.Println(fetch(a))
	// Output: [1 2 10 20 100 200]
}

func ExampleGeru() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []complex64{1, 2i}))
	y := must(blas.Upload(h, []complex64{3i}))
	a := must(blas.Alloc[complex64](h, 2))

	check(blas.Geru(h, 2, 1, 1, x, 1, y, 1, a, 2))
	fmt.Println(fetch(a))
	// Output: [(0+3i) (-6+0i)]
}

func ExampleGerc() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []complex64{1, 2i}))
	y := must(blas.Upload(h, []complex64{3i}))
	a := must(blas.Alloc[complex64](h, 2))

	check(blas.Gerc(h, 2, 1, 1, x, 1, y, 1, a, 2))
	fmt.Println(fetch(a))
	// Output: [(0-3i) (6+0i)]
}

func ExampleGeam() {
	h := must(blas.New())
	defer h.Close()
	a := must(blas.Upload(h, []float32{1, 4, 2, 5, 3, 6})) // 2 by 3
	transposed := must(blas.Alloc[float32](h, 3*2))

	check(blas.Geam(h, blas.Trans, blas.NoTrans, 3, 2, 1, a, 2, 0, blas.Slice[float32]{}, 3, transposed, 3))
	fmt.Println(fetch(transposed))
	// Output: [1 2 3 4 5 6]
}

func ExampleGemm() {
	h := must(blas.New())
	defer h.Close()
	a := must(blas.Upload(h, []float32{1, 4, 2, 5, 3, 6}))    // 2 by 3
	b := must(blas.Upload(h, []float32{1, 10, 100, 0, 0, 1})) // 3 by 2
	c := must(blas.Alloc[float32](h, 2*2))

	check(blas.Gemm(h, blas.NoTrans, blas.NoTrans, 2, 2, 3, 1, a, 2, b, 3, 0, c, 2))
	fmt.Println(fetch(c))
	// Output: [321 654 3 6]
}

func ExampleGemm_rowMajor() {
	h := must(blas.New())
	defer h.Close()
	const m, n, k = 2, 1, 3
	a := must(blas.Upload(h, []float32{1, 2, 3, 4, 5, 6})) // m rows of k
	b := must(blas.Upload(h, []float32{1, 10, 100}))       // k rows of n
	c := must(blas.Alloc[float32](h, m*n))

	check(blas.Gemm(h, blas.NoTrans, blas.NoTrans, n, m, k, 1, b, n, a, k, 0, c, n))
	fmt.Println(fetch(c))
	// Output: [321 654]
}

func ExampleGer_rowMajor() {
	h := must(blas.New())
	defer h.Close()
	x := must(blas.Upload(h, []float32{1, 2}))
	y := must(blas.Upload(h, []float32{1, 10, 100}))
	a := must(blas.Alloc[float32](h, 2*3)) // 2 rows of 3

	check(blas.Ger(h, 3, 2, 1, y, 1, x, 1, a, 3))
	fmt.Println(fetch(a))
	// Output: [1 10 100 2 20 200]
}

func ExampleGemmEx() {
	h := must(blas.New())
	defer h.Close()
	a := must(blas.Upload(h, []int8{100, -128}))
	d := must(blas.Alloc[int32](h, 1))

	check(blas.GemmEx(h, blas.Trans, blas.NoTrans, 1, 1, 2, 1, a, 2, a, 2, 0, blas.Slice[int32]{}, 1, d, 1, blas.I32))
	fmt.Println(fetch(d))
	// Output: [26384]
}

func ExampleTrsm() {
	h := must(blas.New())
	defer h.Close()
	lower := must(blas.Upload(h, []float32{2, 1, 0, 4}))
	b := must(blas.Upload(h, []float32{2, 9, 4, 14})) // two right-hand sides

	check(blas.Trsm(h, blas.Left, blas.Lower, blas.NoTrans, blas.NonUnit, 2, 2, 1, lower, 2, b, 2))
	fmt.Println(fetch(b))
	// Output: [1 2 2 3]
}

func ExampleSbmv() {
	h := must(blas.New())
	defer h.Close()
	laplacian := must(blas.Upload(h, []float32{2, -1, 2, -1, 2})) // each column from its diagonal down
	x := must(blas.Upload(h, []float32{1, 4, 9}))
	y := must(blas.Alloc[float32](h, 3))

	check(blas.Sbmv(h, blas.Lower, 3, 1, 1, laplacian, 2, x, 1, 0, y, 1))
	fmt.Println(fetch(y))
	// Output: [-2 -2 14]
}

func ExampleGeamEx() {
	h := must(blas.New())
	defer h.Close()
	far := float32(math.Inf(1))
	roads := must(blas.Upload(h, []float32{0, 1, far, 1, 0, 2, far, 2, 0}))
	paths := must(blas.Alloc[float32](h, 3*3))

	check(blas.GeamEx(h, blas.NoTrans, blas.NoTrans, 3, 3, 3, 1, roads, 3, roads, 3, 0, blas.Slice[float32]{}, 3, paths, 3, blas.F32, blas.MinPlus))
	fmt.Println(fetch(paths))
	// Output: [0 1 3 1 0 2 3 2 0]
}
