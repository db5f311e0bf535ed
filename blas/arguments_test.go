package blas_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/reference"
)

type (
	f32   = float32
	c64   = complex64
	forms [3]any
)

var fronts = []struct {
	routine *routine.Routine
	exec    blas.Datatype
	test    func(*fixture)
	forms   forms
}{
	{routine.Dot, 0, dot(reference.Dot), forms{
		blas.Dot[c64, []c64], blas.DotBatched[c64, []c64], blas.DotStridedBatched[c64, []c64],
	}},
	{routine.Dot, blas.C64, dot(reference.Dot), forms{
		blas.DotEx[c64, []c64], blas.DotBatchedEx[c64, []c64], blas.DotStridedBatchedEx[c64, []c64],
	}},
	{routine.Dotc, 0, dot(reference.Dotc), forms{
		blas.Dotc[c64, []c64], blas.DotcBatched[c64, []c64], blas.DotcStridedBatched[c64, []c64],
	}},
	{routine.Dotc, blas.C64, dot(reference.Dotc), forms{
		blas.DotcEx[c64, []c64], blas.DotcBatchedEx[c64, []c64], blas.DotcStridedBatchedEx[c64, []c64],
	}},
	{routine.Nrm2, 0, norm(reference.Nrm2), forms{
		blas.Nrm2[c64, []f32], blas.Nrm2Batched[c64, []f32], blas.Nrm2StridedBatched[c64, []f32],
	}},
	{routine.Nrm2, blas.F32, norm(reference.Nrm2), forms{
		blas.Nrm2Ex[c64, []f32], blas.Nrm2BatchedEx[c64, []f32], blas.Nrm2StridedBatchedEx[c64, []f32],
	}},
	{routine.Asum, 0, norm(reference.Asum), forms{
		blas.Asum[c64, []f32], blas.AsumBatched[c64, []f32], blas.AsumStridedBatched[c64, []f32],
	}},
	{routine.Amax, 0, amax, forms{
		blas.Amax[c64, []f32], blas.AmaxBatched[c64, []f32], blas.AmaxStridedBatched[c64, []f32],
	}},
	{routine.Iamax, 0, locate(reference.Iamax), forms{
		blas.Iamax[c64, []int32], blas.IamaxBatched[c64, []int32], blas.IamaxStridedBatched[c64, []int32],
	}},
	{routine.Iamin, 0, locate(reference.Iamin), forms{
		blas.Iamin[c64, []int32], blas.IaminBatched[c64, []int32], blas.IaminStridedBatched[c64, []int32],
	}},
	{routine.Argmax, 0, extreme(reference.Argmax), forms{
		blas.Argmax[f32, []int64, []f32], blas.ArgmaxBatched[f32, []int64, []f32], blas.ArgmaxStridedBatched[f32, []int64, []f32],
	}},
	{routine.Argmin, 0, extreme(reference.Argmin), forms{
		blas.Argmin[f32, []int64, []f32], blas.ArgminBatched[f32, []int64, []f32], blas.ArgminStridedBatched[f32, []int64, []f32],
	}},
	{routine.SignedSum, 0, sum, forms{
		blas.Sum[f32, []f32], blas.SumBatched[f32, []f32], blas.SumStridedBatched[f32, []f32],
	}},
	{routine.Axpy, 0, axpy, forms{
		blas.Axpy[c64, c64], blas.AxpyBatched[c64, c64], blas.AxpyStridedBatched[c64, c64],
	}},
	{routine.Axpy, blas.C64, axpy, forms{
		blas.AxpyEx[c64, c64], blas.AxpyBatchedEx[c64, c64], blas.AxpyStridedBatchedEx[c64, c64],
	}},
	{routine.Axpby, 0, axpby, forms{
		blas.Axpby[c64, c64, c64], blas.AxpbyBatched[c64, c64, c64], blas.AxpbyStridedBatched[c64, c64, c64],
	}},
	{routine.Scal, 0, scal, forms{
		blas.Scal[c64, c64], blas.ScalBatched[c64, c64], blas.ScalStridedBatched[c64, c64],
	}},
	{routine.Scal, blas.C64, scal, forms{
		blas.ScalEx[c64, c64], blas.ScalBatchedEx[c64, c64], blas.ScalStridedBatchedEx[c64, c64],
	}},
	{routine.Copy, 0, move(reference.Copy), forms{
		blas.Copy[c64], blas.CopyBatched[c64], blas.CopyStridedBatched[c64],
	}},
	{routine.Swap, 0, move(reference.Swap), forms{
		blas.Swap[c64], blas.SwapBatched[c64], blas.SwapStridedBatched[c64],
	}},
	{routine.DivOrZero, 0, divOrZero, forms{
		blas.DivOrZero[c64, c64], blas.DivOrZeroBatched[c64, c64], blas.DivOrZeroStridedBatched[c64, c64],
	}},
	{routine.Rot, 0, rot, forms{
		blas.Rot[c64, int, c64], blas.RotBatched[c64, int, c64], blas.RotStridedBatched[c64, int, c64],
	}},
	{routine.Rot, blas.C64, rot, forms{
		blas.RotEx[c64, int, c64], blas.RotBatchedEx[c64, int, c64], blas.RotStridedBatchedEx[c64, int, c64],
	}},
	{routine.Rotg, 0, rotg, forms{
		blas.Rotg[blas.Slice[f32], blas.Slice[f32]], blas.RotgBatched[f32, f32], blas.RotgStridedBatched[blas.Slice[f32], blas.Slice[f32]],
	}},
	{routine.Rotm, 0, rotm, forms{
		blas.Rotm[f32, blas.Slice[f32]], blas.RotmBatched[f32], blas.RotmStridedBatched[f32],
	}},
	{routine.Rotmg, 0, rotmg, forms{
		blas.Rotmg[blas.Slice[f32], blas.Slice[f32]], blas.RotmgBatched[f32], blas.RotmgStridedBatched[blas.Slice[f32], blas.Slice[f32]],
	}},
	{routine.Dgmm, 0, dgmm, forms{
		blas.Dgmm[c64], blas.DgmmBatched[c64], blas.DgmmStridedBatched[c64],
	}},
	{routine.Gemv, 0, gemv, forms{
		blas.Gemv[c64, c64, c64, c64], blas.GemvBatched[c64, c64, c64, c64], blas.GemvStridedBatched[c64, c64, c64, c64],
	}},
	{routine.Geam, 0, geam, forms{
		blas.Geam[c64, c64, c64], blas.GeamBatched[c64, c64, c64], blas.GeamStridedBatched[c64, c64, c64],
	}},
	{routine.Gemm, 0, gemm, forms{
		blas.Gemm[c64, c64, c64], blas.GemmBatched[c64, c64, c64], blas.GemmStridedBatched[c64, c64, c64],
	}},
	{routine.GemmEx, blas.C64, gemm, forms{
		blas.GemmEx[c64, c64, c64, c64], blas.GemmBatchedEx[c64, c64, c64, c64], blas.GemmStridedBatchedEx[c64, c64, c64, c64],
	}},
	{routine.Ger, 0, ger, forms{
		blas.Ger[f32, int], blas.GerBatched[f32, int], blas.GerStridedBatched[f32, int],
	}},
	{routine.Ger, 0, complexGer(reference.Ger), forms{
		blas.Geru[c64, c64], blas.GeruBatched[c64, c64], blas.GeruStridedBatched[c64, c64],
	}},
	{routine.Gerc, 0, complexGer(reference.Gerc), forms{
		blas.Gerc[c64, c64], blas.GercBatched[c64, c64], blas.GercStridedBatched[c64, c64],
	}},
}

func TestEachArgumentReachesItsPlace(t *testing.T) {
	h := open(t)
	for _, front := range fronts {
		for _, form := range routine.Forms {
			call := routine.Call{Entry: routine.Entry{Routine: front.routine, Form: form, Ex: front.exec != 0}}
			t.Run(call.Function(), func(t *testing.T) {
				f := &fixture{T: t, h: h, form: form, exec: front.exec, function: front.forms[form], batches: 6, random: rand.New(rand.NewPCG(1, 2))}
				if form == routine.Plain {
					f.batches = 1
				}
				front.test(f)
				for _, compare := range f.checks {
					compare()
				}
			})
		}
	}
}

func TestEveryRoutineHasItsFronts(t *testing.T) {
	has := map[string]bool{}
	for _, front := range fronts {
		has[fmt.Sprint(front.routine.Name, front.exec != 0)] = true
	}
	has[fmt.Sprint(routine.Map.Name, false)] = true // its one form has tests of its own
	for _, r := range routine.All {
		for _, s := range r.Signatures {
			assert.True(t, has[fmt.Sprint(r.Name, s.Exec != 0)] || tracedFronts[r][0] != nil || r.Solver, "%s, execution type %v", r.Name, s.Exec)
		}
	}
}

const (
	rows, length     = 5, 7
	alpha, beta  c64 = 2 - 1i, -3 + 4i
)

func dot(oracle func(int, []c64, int, []c64, int) reference.Sum) func(*fixture) {
	return func(f *fixture) {
		x, y, got := f.complexes(2), f.complexes(-3), make([]c64, f.batches)
		f.call(length, x, y, f.batchCount(), got)
		for b := range f.batches {
			near(f, oracle(length, x.at(b), x.inc, y.at(b), y.inc).Complex128(), got[b])
		}
	}
}

func norm(oracle func(int, []c64, int) reference.Wide) func(*fixture) {
	return func(f *fixture) {
		x, got := f.complexes(2), make([]f32, f.batches)
		f.call(length, x, f.batchCount(), got)
		for b := range f.batches {
			near(f, oracle(length, x.at(b), x.inc).Float64(), got[b])
		}
	}
}

func amax(f *fixture) {
	norm(func(n int, x []c64, incx int) reference.Wide { return reference.NewWide(reference.Amax(n, x, incx)) })(f)
}

func locate(oracle func(int, []c64, int) int) func(*fixture) {
	return func(f *fixture) {
		x, got := f.complexes(2), make([]int32, f.batches)
		f.call(length, x, f.batchCount(), got)
		for b := range f.batches {
			assert.EqualValues(f, oracle(length, x.at(b), x.inc), got[b])
		}
	}
}

func sum(f *fixture) {
	x, got := f.reals(2), make([]f32, f.batches)
	f.call(length, x, f.batchCount(), got)
	for b := range f.batches {
		near(f, reference.SignedSum(length, x.at(b), x.inc).Re.Float64(), got[b])
	}
}

func extreme(oracle func(int, []f32, int) (int, f32)) func(*fixture) {
	return func(f *fixture) {
		x, indices, values := f.reals(2), make([]int64, f.batches), make([]f32, f.batches)
		f.call(length, x, f.batchCount(), indices, values)
		for b := range f.batches {
			index, value := oracle(length, x.at(b), x.inc)
			assert.EqualValues(f, index, indices[b])
			assert.Equal(f, value, values[b])
		}
	}
}

func axpy(f *fixture) {
	x, y := f.complexes(2), f.complexes(-3)
	f.call(length, alpha, x, y, f.batchCount())
	for b := range f.batches {
		reference.Axpy(length, alpha, x.at(b), x.inc, y.at(b), y.inc)
	}
}

func axpby(f *fixture) {
	x, y := f.complexes(2), f.complexes(-3)
	f.call(length, alpha, x, beta, y, f.batchCount())
	for b := range f.batches {
		reference.Axpby(length, alpha, x.at(b), x.inc, beta, y.at(b), y.inc)
	}
}

func scal(f *fixture) {
	x := f.complexes(2)
	f.call(length, alpha, x, f.batchCount())
	for b := range f.batches {
		reference.Scal(length, alpha, x.at(b), x.inc)
	}
}

func move(oracle func(int, []c64, int, []c64, int)) func(*fixture) {
	return func(f *fixture) {
		x, y := f.complexes(2), f.complexes(-3)
		f.call(length, x, y, f.batchCount())
		for b := range f.batches {
			oracle(length, x.at(b), x.inc, y.at(b), y.inc)
		}
	}
}

func divOrZero(f *fixture) {
	x, y, z := f.complexes(2), f.complexes(-3), f.complexes(4)
	f.call(length, alpha, x, y, z, f.batchCount())
	for b := range f.batches {
		reference.DivOrZero(length, alpha, x.at(b), x.inc, y.at(b), y.inc, z.at(b), z.inc)
	}
}

func rot(f *fixture) {
	x, y := f.complexes(2), f.complexes(-3)
	f.call(length, x, y, 9, beta, f.batchCount())
	for b := range f.batches {
		reference.Rot(length, x.at(b), x.inc, y.at(b), y.inc, f32(9), beta)
	}
}

func rotg(f *fixture) {
	a, b, c, s := f.reals(0), f.reals(0), f.reals(0), f.reals(0)
	f.call(a, b, c, s, f.batchCount())
	for i := range f.batches {
		a, b, c, s := &a.at(i)[0], &b.at(i)[0], &c.at(i)[0], &s.at(i)[0]
		r, cos, sin := reference.Rotg(*a, *b)
		*c, *s = f32(cos.Float64()), f32(sin.Re.Float64())
		*a, *b = f32(r.Re.Float64()), reference.RotgZ(*a, *b, *c, *s)
	}
}

func rotm(f *fixture) {
	x, y, param := f.reals(2), f.reals(-3), f.reals(0)
	f.call(length, x, y, param, f.batchCount())
	for b := range f.batches {
		reference.Rotm(length, x.at(b), x.inc, y.at(b), y.inc, param.at(b))
	}
}

func rotmg(f *fixture) {
	d1, d2, x1, y1, param := f.reals(0), f.reals(0), f.reals(0), f.reals(0), f.reals(0)
	f.call(d1, d2, x1, y1, param, f.batchCount())
	for b := range f.batches {
		d1, d2, x1 := &d1.at(b)[0], &d2.at(b)[0], &x1.at(b)[0]
		*d1, *d2, *x1 = reference.Rotmg(*d1, *d2, *x1, y1.at(b)[0], param.at(b))
	}
}

func dgmm(f *fixture) {
	for side, want := range map[blas.Side]reference.Side{blas.Left: reference.Left, blas.Right: reference.Right} {
		a, x, c := f.complexes(8), f.complexes(-3), f.complexes(9)
		f.call(side, rows, length, a, x, c, f.batchCount())
		for b := range f.batches {
			reference.Dgmm(want, rows, length, a.at(b), a.inc, x.at(b), x.inc, c.at(b), c.inc)
		}
	}
}

var operations = map[blas.Operation]reference.Operation{
	blas.NoTrans: reference.NoTrans, blas.Trans: reference.Trans, blas.ConjTrans: reference.ConjTrans,
}

func geam(f *fixture) {
	for trans, want := range operations {
		x, y, c := f.complexes(8), f.complexes(10), f.complexes(9)
		f.call(trans, blas.Trans, rows, length, alpha, x, beta, y, c, f.batchCount())
		for b := range f.batches {
			reference.Geam(want, reference.Trans, rows, length, alpha, x.at(b), x.inc, beta, y.at(b), y.inc, c.at(b), c.inc)
		}
	}
}

func gemm(f *fixture) {
	const depth = 3
	for trans, want := range operations {
		x, y, c := f.complexes(8), f.complexes(10), f.complexes(9)
		d, outputs := c, c.several
		if f.exec != 0 {
			d = f.complexes(6)
			outputs = slices.Concat(c.several, d.several)
		}
		f.call(trans, blas.Trans, rows, length, depth, alpha, x, y, beta, outputs, f.batchCount())
		for b := range f.batches {
			product := reference.Gemm(want, reference.Trans, rows, length, depth, alpha, reference.Of(x.at(b)), x.inc, reference.Of(y.at(b)), y.inc, beta, reference.Of(c.at(b)), c.inc)
			for i := range rows * length {
				d.at(b)[i%rows+i/rows*d.inc] = c64(product.At(i%rows, i/rows).Complex128())
			}
		}
	}
}

func gemv(f *fixture) {
	for trans, want := range operations {
		a, x, y := f.complexes(8), f.complexes(-3), f.complexes(2)
		f.call(trans, rows, length, alpha, a, x, beta, y, f.batchCount())
		for b := range f.batches {
			for i, sum := range reference.Gemv(want, rows, length, alpha, a.at(b), a.inc, x.at(b), x.inc, beta, y.at(b), y.inc) {
				y.at(b)[i*y.inc] = c64(sum.Complex128())
			}
		}
	}
}

func ger(f *fixture) {
	x, y, a := f.reals(2), f.reals(-3), f.reals(8)
	f.call(rows, length, 9, x, y, a, f.batchCount())
	for b := range f.batches {
		reference.Ger(rows, length, 9, x.at(b), x.inc, y.at(b), y.inc, a.at(b), a.inc)
	}
}

func complexGer(oracle func(int, int, c64, []c64, int, []c64, int, []c64, int)) func(*fixture) {
	return func(f *fixture) {
		x, y, a := f.complexes(2), f.complexes(-3), f.complexes(8)
		f.call(rows, length, alpha, x, y, a, f.batchCount())
		for b := range f.batches {
			oracle(rows, length, alpha, x.at(b), x.inc, y.at(b), y.inc, a.at(b), a.inc)
		}
	}
}
