package blas_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/blas"
)

func column[T blas.Element](x blas.Slice[T]) blas.Grid[T] { return blas.Grid[T]{Data: x, RowStep: 1} }

func TestEachStepOfAGridReachesItsPlace(t *testing.T) {
	h := open(t)
	x, out := floats(t, h, 0, 1, 2, 3, 4, 5, 6, 7), floats(t, h, make([]float32, 9)...)
	forwards, backwards := blas.Grid[f32]{Data: x, RowStep: 4, ColStep: 1, Stride: 2}, blas.Grid[f32]{Data: x, RowStep: -1}
	e := blas.OpAdd.Of(forwards.Expr(), blas.OpMul.Of(backwards.Expr(), blas.Const(10)))
	require.NoError(t, blas.Map(h, 2, 2, e, blas.Grid[f32]{Data: out, RowStep: 2, ColStep: 1, Stride: 5}, 2))
	assert.Equal(t, []float32{10, 11, 4, 5, 0, 12, 13, 6, 7}, download(t, out))
}

func TestFloat64IsNotNarrowedOnTheWay(t *testing.T) {
	h := open(t)
	needFloat64(t, h)
	out := floats(t, h, 0)
	e := blas.OpMul.Of(blas.OpSub.Of(column(upload(t, h, 1+0x1p-40)).Expr(), column(floats(t, h, 1)).Expr()), blas.Const(0x1p160))
	require.NoError(t, blas.Map(h, 1, 1, e, column(out), 1))
	assert.Equal(t, []float32{0x1p120}, download(t, out))
}

func TestBadExpressionsAreRefused(t *testing.T) {
	h := open(t)
	x, out := floats(t, h, 1, 2, 3, 4, 5, 6), floats(t, h, 7, 7)
	from := func(i int) blas.Expr { return column(x.Slice(i, 6)).Expr() }
	negated := func(times int) blas.Expr {
		e := from(0)
		for range times {
			e = blas.OpNeg.Of(e)
		}
		return e
	}
	doubled := from(0)
	for range 100 {
		doubled = blas.OpAdd.Of(doubled, doubled)
	}
	for _, test := range []struct {
		e    blas.Expr
		is   error
		want string
	}{
		{blas.OpAbs.Of(blas.Expr{}), blas.ErrInvalidValue, "blas: map: an Expr is the zero value"},
		{blas.OpNeg.Of(blas.OpAdd.Of(from(0))), blas.ErrInvalidValue, "OpAdd does not take 1 arguments"},
		{blas.Op(99).Of(), blas.ErrInvalidValue, "Op(99) does not take"},
		{negated(48), blas.ErrInvalidValue, "more than 48 operations"},
		{doubled, blas.ErrInvalidValue, "more than 48 operations"},
		{blas.OpSelect.Of(from(0), from(1), blas.OpSelect.Of(from(2), from(3), from(4))), blas.ErrInvalidValue, "more than 4 different operands"},
		{blas.Const(1e39), blas.ErrInvalidValue, "the constant 1e+39 does not fit f32"},
		{blas.OpAdd.Of(from(0), from(5)), blas.ErrInvalidSize, "B has 1 elements"},
		{blas.Grid[f32]{Data: out, RowStep: -1}.Expr(), blas.ErrOverlap, "E is written, and may share memory with A"},
		{blas.Grid[f32]{}.Expr(), blas.ErrInvalidPointer, "A is null"},
		{blas.Grid[c64]{}.Expr(), blas.ErrNotImplemented, "A c64"},
		{blas.OpAdd.Of(blas.Grid[blas.Float16]{}.Expr(), blas.Grid[float64]{}.Expr()), blas.ErrNotImplemented, "A f16, B f64"},
	} {
		err := blas.Map(h, 2, 1, test.e, column(out), 1)
		assert.ErrorIs(t, err, test.is, test.want)
		assert.ErrorContains(t, err, test.want)
		_, err = h.Record(func(h *blas.Handle) error {
			_ = blas.Map(h, 2, 1, test.e, column(out), 1)
			return nil
		})
		assert.ErrorContains(t, err, "call 1 of the recording", test.want)
	}
	assert.ErrorIs(t, blas.Map(h, 2, 1, from(0), blas.Grid[f32]{Data: out}, 1), blas.ErrOverlap)
	assert.ErrorIs(t, blas.Map(h, -1, 1, from(0), column(out), 1), blas.ErrInvalidSize)
	assert.ErrorIs(t, blas.Map(nil, 2, 1, blas.Expr{}, column(out), 1), blas.ErrInvalidHandle)
	assert.Equal(t, []float32{7, 7}, download(t, out))

	require.NoError(t, blas.Map(h, 2, 1, negated(47), column(out), 1))
	assert.Equal(t, []float32{-1, -2}, download(t, out))
}

func TestAnExpressionIsLoggedAndScannedAlsoWhenReplayed(t *testing.T) {
	var trace strings.Builder
	h := open(t, blas.WithTraceLog(&trace), blas.WithCheckNumerics(blas.NumericsFail))
	x := column(floats(t, h, 1))
	logarithm := must(h.Record(func(h *blas.Handle) error { return blas.Map(h, 1, 1, blas.OpLog.Of(x.Expr()), x, 1) }))
	require.NoError(t, h.Replay(logarithm))
	assert.Contains(t, trace.String(), "vkblas_smap_strided_batched,U,1,1,")
	assert.ErrorContains(t, h.Replay(logarithm), "output E has an Inf")
}
