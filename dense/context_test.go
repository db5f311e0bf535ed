package dense_test

import (
	"errors"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/dense"
	"github.com/vkblas/vkblas/lapack"
)

type array = *dense.Array[float32]

func TestTheFirstErrorSticksAndNothingIsReadPastIt(t *testing.T) {
	for want, mistake := range map[string]func(d *dense.Context, a array){
		"Mul of 2×3 and 2×3: the inner sizes differ: invalid size":  func(_ *dense.Context, a array) { dense.Mul(a, a) },
		"Mul of [2]1×1 and [3]1×1: the batches differ in length":    func(d *dense.Context, _ array) { dense.Mul(counting(d, 2, 1, 1), counting(d, 3, 1, 1)) },
		"MulInto of 2×3 and 2×3 and 3×2: the destination has not":   func(_ *dense.Context, a array) { dense.MulInto(a.Clone(), a, a.T()) },
		"Plus of 2×3 and 3×2: a size differs":                       func(_ *dense.Context, a array) { a.Plus(a.T()) },
		"Set of 1×3 and 2×3: a size of the value":                   func(_ *dense.Context, a array) { a.Row(0).Set(a) },
		"Set of 2×3 and 2×3: blas: map_strided_batched: E is writ":  func(_ *dense.Context, a array) { a.Set(a.Minus(a.Row(0))) },
		"Times: a string is no Expr":                                func(_ *dense.Context, a array) { a.Times("2") },
		"Dot of 2×3 and 3×2: the shapes differ":                     func(_ *dense.Context, a array) { dense.Dot(a, a.T()) },
		"SumInto of 2×1 and 2×3: the destination has not one":       func(_ *dense.Context, a array) { dense.SumInto(a.Col(0), a) },
		"TopK of 2×3: 7 of each member's 6 elements":                func(_ *dense.Context, a array) { dense.TopK(a, 7) },
		"Block of 2×3: columns [2:1] are out of range":              func(_ *dense.Context, a array) { a.Block(0, 1, 2, 1) },
		"Member of 2×3: members [-1:0] are out of range":            func(_ *dense.Context, a array) { a.Member(-1) },
		"EachRow of [2]3×1: it is a batch already":                  func(_ *dense.Context, a array) { a.EachRow().EachRow() },
		"AsRows of 2×3: the members are not vectors":                func(_ *dense.Context, a array) { a.AsRows() },
		"Upload of 2×3: 1 values are given":                         func(_ *dense.Context, a array) { a.Upload([]float32{1}) },
		"Value of 2×3: it is not one number":                        func(_ *dense.Context, a array) { _, _ = a.Value() },
		"FromSlice of 2×2: 3 values are given":                      func(d *dense.Context, _ array) { dense.FromSlice(d, []float32{1, 2, 3}, 2, 2) },
		"FromRows: row 1 has 1 values, and row 0 has 2":             func(d *dense.Context, _ array) { dense.FromRows(d, [][]float32{{1, 2}, {3}}) },
		"FromInts: index -1 is not":                                 func(d *dense.Context, _ array) { dense.FromInts(d, []int{-1}) },
		"Zeros: 0 sizes are given":                                  func(d *dense.Context, _ array) { dense.Zeros[float32](d) },
		"Zeros of -1×-1: a size is negative":                        func(d *dense.Context, _ array) { dense.Zeros[float32](d, -1, -1) },
		"Zeros of 4294967296×4294967296: a size is negative or too": func(d *dense.Context, _ array) { dense.Zeros[float32](d, 1<<32, 1<<32) },
		"Solve of 2×3 and 2×3: the matrix is not square":            func(_ *dense.Context, a array) { dense.Solve(a, a) },
		"LeastSquares of 2×3 and 3×2: the numbers of rows differ":   func(_ *dense.Context, a array) { dense.LeastSquares(a, a.T()) },
		"Plus of 2×3 and 1×1: the operands belong to different":     func(_ *dense.Context, a array) { a.Plus(dense.New(nil).Const(1)) },
		"Values of 2×3: blas: get_vector":                           func(d *dense.Context, a array) { d.Record(func() { _, _ = a.Values() }) },
		"Upload of 1×1: blas: set_vector":                           func(d *dense.Context, a array) { d.Record(func() { a.Row(0).Col(0).Upload([]float32{1}) }) },
		"Clone of 2×3: blas: map_strided_batched: A was freed": func(_ *dense.Context, a array) {
			a.Row(1).Free()
			a.Clone()
		},
	} {
		d := dense.New(handle(t))
		a := counting(d, 2, 3)
		_, places := dense.Argmax(a)
		mistake(d, a)
		first := d.Err()
		require.ErrorContains(t, first, "dense: "+want)

		// Whatever follows does nothing, and does not panic.
		d.Record(func() { t.Error("a recording's function ran after an error") }).Replay()
		later := dense.Solve(dense.Mul(a, a), dense.Gather(dense.Sum(a.EachCol()).AsRows(), places).Diag())
		later.Set(later.Plus(a))
		for _, read := range []array{a, later, a.In(dense.New(handle(t)))} {
			got, err := read.Values()
			assert.Nil(t, got)
			assert.Same(t, first, err)
		}
		_, err := places.Values()
		assert.Same(t, first, err)
	}
}

func TestANilHandleIsAnError(t *testing.T) {
	_, err := dense.Zeros[float32](dense.New(nil), 1).Value()
	assert.ErrorIs(t, err, blas.ErrInvalidHandle)
}

func TestARecordingComputesItsArraysAnew(t *testing.T) {
	h := handle(t)
	d := dense.New(h)
	memory, err := blas.Upload(h, []float32{1, 2})
	require.NoError(t, err)
	x := dense.Wrap(d, memory)
	var square array
	step := d.Record(func() {
		square = dense.Dot(x, x)
		x.Set(x.Plus(square))
		d.Do(func(h *blas.Handle) error { return blas.Scal(h, 2, -1, memory, 1) })
	})
	assert.Equal(t, []float32{1, 2}, values(t, x))
	step.Replay()
	assert.Equal(t, []float32{-6, -7}, values(t, x))
	d.Record(step.Replay).Replay()
	assert.Equal(t, []float32{85}, values(t, square))

	own, err := h.Record(func(h *blas.Handle) error {
		inner := dense.New(h)
		x.In(inner).Set(3)
		return inner.Err()
	})
	require.NoError(t, errors.Join(err, h.Replay(own)))
	assert.Equal(t, []float32{3, 3}, values(t, x))
}

func TestSolves(t *testing.T) {
	d := dense.New(handle(t))
	a, b := dense.FromSlice(d, []float32{0, 2, 1, 1, 4, 0, 1, 2}, 2, 2, 2), dense.FromRows(d, [][]float32{{4, 8}, {3, 4}})
	assert.InDeltaSlice(t, []float32{1, 0, 2, 4, 1, 2, 1, 1}, values(t, dense.Solve(a, b)), 1e-6)
	assert.Equal(t, []float32{4, 8, 3, 4}, values(t, b))

	lower := dense.FromRows(d, [][]complex64{{2, 99}, {1i, 2}})
	assert.InDelta(t, 0, values(t, normOf(d, dense.SolveDefinite(lower, dense.FromSlice(d, []complex64{2, 1i})), 1, 0))[0], 1e-6)

	tall := dense.FromRows(d, [][]float32{{1, 0}, {1, 1}, {1, 2}})
	assert.InDeltaSlice(t, []float32{5, -3}, values(t, dense.LeastSquares(tall, dense.FromSlice(d, []float32{6, 0, 0}))), 1e-5)
	var shortest array
	again := d.Record(func() { shortest = dense.LeastSquares(tall.T(), dense.FromSlice(d, []float32{3, 5})) })
	for range 2 {
		again.Replay()
		assert.InDeltaSlice(t, []float32{0, 1, 2}, values(t, shortest), 1e-5)
	}
}

func TestSolvesOfNothing(t *testing.T) {
	d := dense.New(handle(t))
	for _, solve := range []func(a, b array) array{dense.Solve[float32], dense.SolveDefinite[float32], dense.LeastSquares[float32]} {
		for _, s := range []dense.Shape{{Count: 0, Rows: 2, Cols: 2}, {Count: 2, Rows: 0, Cols: 2}, {Count: 2, Rows: 2, Cols: 0}} {
			x := solve(dense.Zeros[float32](d, s.Count, s.Rows, s.Rows), dense.Zeros[float32](d, s.Count, s.Rows, s.Cols))
			assert.Empty(t, values(t, x))
			assert.Equal(t, s, x.Shape())
		}
	}
}

// normOf is the distance from x to a vector.
func normOf(d *dense.Context, x *dense.Array[complex64], vector ...complex64) array {
	norm := dense.Zeros[float32](d, 1)
	dense.Axpby(x, -1, dense.FromSlice(d, vector), 1)
	dense.NormInto(norm, x)
	return norm
}

func TestASingularMemberFailsTheNextRead(t *testing.T) {
	d := dense.New(handle(t))
	a := dense.FromSlice(d, []float32{1, 2, 4}, 3, 1, 1)
	var x array
	step := d.Record(func() { x = dense.Solve(a, a.Member(2).Clone()) })
	step.Replay()
	assert.Equal(t, []float32{4, 2, 1}, values(t, x))

	a.Member(1).Set(0)
	step.Replay()
	_, err := a.Values()
	require.ErrorContains(t, err, "dense: Solve of [3]1×1 and 1×1: a matrix is singular")
	failure, _ := errors.AsType[*lapack.Failure](err)
	require.NotNil(t, failure)
	assert.Equal(t, []int{1}, failure.Members)
}

func TestConcurrentContextsShareAnArray(t *testing.T) {
	shared := counting(dense.New(handle(t)), 2, 2)
	var requests sync.WaitGroup
	for length := range 4 {
		requests.Go(func() {
			d := dense.New(handle(t))
			got, err := dense.Mul(shared.In(d), counting(d, length)).Values()
			assert.Equal(t, length != 2, errors.Is(err, blas.ErrInvalidSize))
			assert.Equal(t, length == 2, assert.ObjectsAreEqual([]float32{1, 3}, got))
		})
	}
	requests.Wait()
}

// callsOf pairs operations with the calls of package blas that they make. The sizes are 0, so that neither reaches the device.
func callsOf(t testing.TB) map[string][2]func() {
	h := handle(t)
	d := dense.New(h)
	memory, err := blas.Alloc[float32](h, 0)
	require.NoError(t, err)
	a, x, y, grid := dense.Zeros[float32](d, 0, 4, 4), dense.Zeros[float32](d, 0, 4, 1), dense.Zeros[float32](d, 0, 4, 1), blas.Grid[float32]{Data: memory}
	c, results := a.Clone(), dense.Zeros[float32](d, 0)
	t.Cleanup(func() { require.NoError(t, d.Err()) })
	return map[string][2]func(){
		"gemv": {
			func() { dense.MulInto(y, a, x) },
			func() {
				_ = blas.GemvStridedBatched(h, blas.Trans, 4, 4, 1, memory, 4, 16, memory, 1, 4, 0, memory, 1, 4, 0)
			},
		},
		"gemm": {
			func() { dense.MulInto(c, a, a) },
			func() {
				_ = blas.GemmStridedBatched(h, blas.NoTrans, blas.NoTrans, 4, 4, 4, 1, memory, 4, 16, memory, 4, 16, 0, memory, 4, 16, 0)
			},
		},
		"dot": {func() { dense.DotInto(results, x, y) }, func() { _ = blas.DotStridedBatched(h, 4, memory, 1, 4, memory, 1, 4, 0, memory) }},
		"sigmoid": {
			func() { y.Set(x.Times(2).Plus(1).Sigmoid()) },
			func() {
				_ = blas.Map(h, 4, 1, blas.OpSigmoid.Of(blas.OpAdd.Of(blas.OpMul.Of(grid.Expr(), blas.Const(2)), blas.Const(1))), grid, 0)
			},
		},
	}
}

func TestOperationsWithADestinationAddLittleGarbage(t *testing.T) {
	for name, calls := range callsOf(t) {
		assert.LessOrEqual(t, testing.AllocsPerRun(200, calls[0]), testing.AllocsPerRun(200, calls[1])+4, name)
	}
}

func BenchmarkCostOfACall(b *testing.B) {
	for name, calls := range callsOf(b) {
		for i, layer := range []string{"dense", "blas"} {
			b.Run(name+"/"+layer, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					calls[i]()
				}
			})
		}
	}
}
