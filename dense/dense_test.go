package dense_test

import (
	"fmt"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/dense"
	"github.com/vkblas/vkblas/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// The tests share one handle, so that each pipeline is built once.
var openShared = sync.OnceValues(func() (*blas.Handle, error) { return blas.New() })

func handle(t testing.TB) *blas.Handle {
	t.Helper()
	h, err := openShared()
	require.NoError(t, err)
	return h
}

func values[T any](t testing.TB, a interface{ Values() ([]T, error) }) []T {
	t.Helper()
	all, err := a.Values()
	require.NoError(t, err)
	return all
}

// counting has the elements 0, 1, 2 and so on.
func counting(d *dense.Context, sizes ...int) *dense.Array[float32] {
	all := make([]float32, 0)
	length := 1
	for _, size := range sizes {
		length *= size
	}
	for i := range length {
		all = append(all, float32(i))
	}
	return dense.FromSlice(d, all, sizes...)
}

func TestViews(t *testing.T) {
	d := dense.New(handle(t))
	a := counting(d, 2, 2, 3)
	for name, test := range map[string]struct {
		view  *dense.Array[float32]
		shape string
		want  []float32
	}{
		"T":       {a.T(), "[2]3×2", []float32{0, 3, 1, 4, 2, 5, 6, 9, 7, 10, 8, 11}},
		"Row":     {a.Row(1), "[2]1×3", []float32{3, 4, 5, 9, 10, 11}},
		"Col":     {a.Col(2), "[2]2×1", []float32{2, 5, 8, 11}},
		"Block":   {a.Block(1, 2, 1, 3), "[2]1×2", []float32{4, 5, 10, 11}},
		"empty":   {a.Block(2, 2, 3, 3), "[2]0×0", []float32{}},
		"Member":  {a.Member(1).H(), "3×2", []float32{6, 9, 7, 10, 8, 11}},
		"Diag":    {a.Diag(), "[2]2×1", []float32{0, 4, 6, 10}},
		"EachRow": {a.Member(1).EachRow().Member(1), "3×1", []float32{9, 10, 11}},
		"EachCol": {a.Member(0).EachCol(), "[3]2×1", []float32{0, 3, 1, 4, 2, 5}},
		"AsRows":  {a.Col(1).AsRows().Col(1), "2×1", []float32{4, 10}},
	} {
		assert.Equal(t, test.shape, test.view.Shape().String(), name)
		assert.Equal(t, test.want, values(t, test.view), name)
	}

	a.Member(0).Col(1).Upload([]float32{-1, -2})
	a.Member(1).T().Row(2).Set(7)
	rows, err := a.Rows()
	require.NoError(t, err)
	assert.Equal(t, [][]float32{{0, -1, 2}, {3, -2, 5}, {6, 7, 7}, {9, 10, 7}}, rows)
}

// model is an array with its values on the host.
type model[T blas.Number] struct {
	*dense.Array[T]
	values []T
}

func (m model[T]) at(b, i, j int) complex128 {
	s := m.Shape()
	return widened(m.values[(b%s.Count*s.Rows+i%s.Rows)*s.Cols+j%s.Cols])
}

func widened[T blas.Number](x T) (wide complex128) {
	if single, ok := any(x).(float32); ok {
		return complex(float64(single), 0)
	}
	return complex128(any(x).(complex64))
}

// anyView has small whole numbers, so that results are exact, in a layout that is chosen at random.
func anyView[T float32 | complex64](t *testing.T, d *dense.Context, random *rand.Rand, s dense.Shape, writable bool) model[T] {
	fresh := func(count, rows, cols int) *dense.Array[T] {
		all := make([]T, count*rows*cols)
		for i := range all {
			switch x := any(&all[i]).(type) {
			case *float32:
				*x = float32(random.IntN(9) - 4)
			case *complex64:
				*x = complex(float32(random.IntN(9)-4), float32(random.IntN(9)-4))
			}
		}
		return dense.FromSlice(d, all, count, rows, cols)
	}
	a := fresh(s.Count, s.Rows, s.Cols)
	switch choice := random.IntN(6); {
	case choice == 0:
		a = fresh(s.Count, s.Cols, s.Rows).T()
	case choice == 1:
		a = fresh(s.Count, s.Rows+2, s.Cols+3).Block(1, 1+s.Rows, 2, 2+s.Cols)
	case choice == 2 && s.Count == 1:
		a = fresh(s.Rows, s.Cols, 2).Col(1).AsRows() // with no unit step
	case choice == 2 && s.Cols == 1:
		a = fresh(1, s.Rows, s.Count).EachCol()
	case choice == 3 && !writable:
		a = fresh(s.Count, s.Cols, s.Rows).H()
	case choice == 4 && !writable:
		a = a.H().T()
	}
	return model[T]{a, values(t, a)}
}

func requireElements[T float32 | complex64](t *testing.T, a *dense.Array[T], want func(b, i, j int) complex128) {
	t.Helper()
	got, s := model[T]{a, values(t, a)}, a.Shape()
	for k := range got.values {
		b, i, j := k/s.Cols/s.Rows, k/s.Cols%s.Rows, k%s.Cols
		require.Less(t, cmplx.Abs(want(b, i, j)-got.at(b, i, j)), 1e-3, "element %d, %d of member %d of %v", i, j, b, s)
	}
}

func TestEveryLayout(t *testing.T) {
	t.Run("float32", everyLayout[float32])
	t.Run("complex64", everyLayout[complex64])
}

func everyLayout[T float32 | complex64](t *testing.T) {
	d, random := dense.New(handle(t)), rand.New(rand.NewPCG(1, 2))
	size := func() int { return []int{0, 1, 1, 1, 2, 3, 3, 5, 5}[random.IntN(9)] }
	for range 400 {
		count, m, n, k := size(), size(), size(), size()
		view := func(rows, cols int) model[T] {
			return anyView[T](t, d, random, dense.Shape{Count: []int{1, count}[random.IntN(2)], Rows: rows, Cols: cols}, false)
		}
		a, b, other, c := view(m, k), view(k, n), view(m, k), anyView[T](t, d, random, dense.Shape{Count: count, Rows: m, Cols: n}, true)
		product := func(member, i, j int) (sum complex128) {
			for l := range k {
				sum += a.at(member, i, l) * b.at(member, l, j)
			}
			return sum
		}
		requireElements(t, dense.Mul(a.Array, b.Array), product)
		dense.AddMul(c.Array, -2, a.Array, b.Array)
		requireElements(t, c.Array, func(b, i, j int) complex128 { return c.at(b, i, j) - 2*product(b, i, j) })
		dense.MulInto(c.Array, a.Array, b.Array)
		requireElements(t, c.Array, product)

		x := view([]int{1, m}[random.IntN(2)], []int{1, n}[random.IntN(2)])
		dense.Axpby(c.Array, 2, x.Array, 3)
		requireElements(t, c.Array, func(b, i, j int) complex128 { return 2*x.at(b, i, j) + 3*product(b, i, j) })
		c.Set(x.Array)
		requireElements(t, c.Array, x.at)

		dot := func(x, y model[T], member int) (sum complex128) {
			for l := range m * k {
				sum += cmplx.Conj(x.at(member, l/k, l%k)) * y.at(member, l/k, l%k)
			}
			return sum
		}
		requireElements(t, dense.Dot(a.Array, other.Array), func(b, _, _ int) complex128 { return dot(a, other, b) })
		norms := anyView[float32](t, d, random, dense.Shape{Count: 1, Rows: a.Shape().Count, Cols: 1}, true)
		dense.NormInto(norms.Array, a.Array)
		requireElements(t, norms.Array, func(_, b, _ int) complex128 { return cmplx.Sqrt(dot(a, a, b)) })

		columns := random.Perm(k)[:k-k/3]
		requireElements(t, dense.Gather(a.Array, dense.FromInts(d, columns)), func(b, i, j int) complex128 { return a.at(b, i, columns[j]) })
	}
}

// The test above takes its inputs' values from the package itself.
func TestConjugateViews(t *testing.T) {
	d := dense.New(handle(t))
	a := dense.FromRows(d, [][]complex64{{1 + 2i, 3i, 4}, {5, 6 - 1i, 7i}})
	assert.Equal(t, []complex64{1 - 2i, 5, -3i, 6 + 1i, 4, -7i}, values(t, a.H()))
	assert.Equal(t, []complex64{-3i, 6 + 1i}, values(t, a.H().Row(1)))
	assert.Equal(t, values(t, a), values(t, a.H().H()))
	a.H().Set(a.T().Clone())
	assert.ErrorContains(t, d.Err(), "the destination is a conjugated view")
}

func TestAShiftWithinAComplexBatchReadsTheOldValues(t *testing.T) {
	a := dense.FromSlice(dense.New(handle(t)), slices.Repeat([]complex64{1, 2, 3}, 9), 3, 3, 3)
	a.Block(0, 3, 1, 3).Set(a.Block(0, 3, 0, 2))
	assert.Equal(t, slices.Repeat([]complex64{1, 1, 2}, 9), values(t, a))
}

func TestExpressionsBroadcast(t *testing.T) {
	d := dense.New(handle(t))
	a, row, column := counting(d, 2, 2, 3), dense.FromSlice(d, []float32{1, 2, 4}).T(), dense.FromSlice(d, []float32{10, 20})
	perMember := dense.FromSlice(d, []float32{1, -1}, 2, 1, 1)
	a.Set(a.Over(row).Plus(column).Times(perMember))
	assert.Equal(t, []float32{10, 10.5, 10.5, 23, 22, 21.25, -16, -13.5, -12, -29, -25, -22.75}, values(t, a))
}

func TestEachMethodIsItsOperation(t *testing.T) {
	d := dense.New(handle(t))
	x := dense.FromSlice(d, []float32{-4, 1, 4})
	for i, test := range []struct {
		e    dense.Expr
		want []float32
	}{
		{x.Minus(1).Neg(), []float32{5, 0, -3}}, {x.Abs().Sqrt(), []float32{2, 1, 2}}, {x.Min(2).Max(float32(0)), []float32{0, 1, 2}},
		{x.Less(1), []float32{1, 0, 0}}, {x.LessEq(1), []float32{1, 1, 0}}, {x.Greater(1), []float32{0, 0, 1}}, {x.GreaterEq(1), []float32{0, 1, 1}},
		{x.Eq(1), []float32{0, 1, 0}}, {x.NotEq(1).Select(x, 9), []float32{-4, 9, 4}}, {d.Const(2).Over(x), []float32{-0.5, 2, 0.5}},
		{x.Exp(), []float32{0.0183156, 2.7182818, 54.59815}}, {x.Abs().Log(), []float32{1.3862944, 0, 1.3862944}},
		{x.Tanh(), []float32{-0.9993293, 0.7615942, 0.9993293}}, {x.Sigmoid(), []float32{0.0179862, 0.7310586, 0.9820138}},
	} {
		assert.InDeltaSlice(t, test.want, values(t, dense.Eval[float32](test.e)), 1e-5, "row %d", i)
	}
}

func TestSixteenBitTypesSumInFloat32(t *testing.T) {
	d := dense.New(handle(t))
	if !handle(t).Device().Float16 {
		t.Skip("the device lacks 16-bit types")
	}
	x, wide := dense.Zeros[blas.Float16](d, 128), dense.Zeros[float32](d, 3)
	x.Set(45)
	dense.DotInto(wide.Row(0), x, x.T())
	dense.MulInto(wide.Row(1), x.T(), x)
	dense.NormInto(wide.Row(2), x)
	assert.InDeltaSlice(t, []float32{259200, 259200, 509.11688}, values(t, wide), 1e-4)
	assert.Equal(t, "[+Inf]", fmt.Sprint(values(t, dense.Dot(x, x))))
	assert.Equal(t, float32(45), values(t, dense.Eval[float32](x))[127])
}

func TestSumsAndSearches(t *testing.T) {
	d := dense.New(handle(t))
	a := dense.FromRows(d, [][]float32{{3, -9, 3, 1}, {0, 5, -2, 7}})
	assert.Equal(t, []float32{8}, values(t, dense.Sum(a)))
	assert.Equal(t, []float32{3, -4, 1, 8}, values(t, dense.Sum(a.EachCol())))
	assert.Equal(t, []float32{10}, values(t, dense.Norm(a.Row(0))))
	found := func(elements *dense.Array[float32], places *dense.Indices) string {
		return fmt.Sprint(values(t, elements), places)
	}
	assert.Equal(t, "[3 7] [[0] [3]]", found(dense.Argmax(a.EachRow())))
	assert.Equal(t, "[-9] [2]", found(dense.Argmin(a.T())))
	assert.Equal(t, "[3 3 1 7 5 0] [[0 2 3] [3 1 0]]", found(dense.TopK(a.EachRow(), 3)))
	assert.Equal(t, "[-9 -2] [1 6]", found(dense.BottomK(a, 2)))

	best, places := dense.TopK(a.EachRow(), 2)
	assert.Equal(t, values(t, best), values(t, dense.Gather(a.EachRow().T(), places)))
	assert.Equal(t, "[NaN NaN]", fmt.Sprint(values(t, dense.Gather(a, dense.FromInts(d, []int{4})))))
	dense.SumInto(a.Col(0), a.Block(0, 2, 1, 4).Clone().EachRow())
	assert.Equal(t, []float32{-5, 10}, values(t, a.Col(0)))
}

func TestPrinting(t *testing.T) {
	d := dense.New(handle(t))
	assert.Equal(t, "[2]1×2 float32\n[0]\n  0.0  1.0\n[1]\n  2.0  3.0", fmt.Sprintf("%.1f", counting(d, 2, 1, 2)))
	assert.Equal(t, "1×9 float32\n  0  1  2  3  …  5  6  7  8", fmt.Sprint(counting(d, 1, 9)))
	assert.Equal(t, "99×1 float32\n   0\n   1\n   2\n   3\n   ⋮\n  95\n  96\n  97\n  98", fmt.Sprint(counting(d, 99)))
	assert.Contains(t, fmt.Sprint(counting(d, 9, 1, 1)), "[3]\n  3\n…\n[5]\n  5")
	assert.Equal(t, "dense: Row of 2×1: rows [2:3] are out of range: invalid size", fmt.Sprint(counting(d, 2).Row(2)))
}
