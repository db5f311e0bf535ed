package blas_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/blas"
)

// instantiated compiles only if generic code can call each routine that takes reals, with scalars and results that are made of its own T.
// The batched forms that are not here are generated with their plain form's constraints.
func instantiated[T blas.Real]() []any {
	type (
		S = blas.Slice[T]
		P = blas.BatchScalar[T]
	)
	return []any{
		blas.Amax[T, *T], blas.Argmax[T, *int, []T], blas.Argmin[T, []int, S], blas.Asum[T, S], blas.Sum[T, *T], blas.Iamax[T, *int], blas.Iamin[T, []int],
		blas.Axpby[T, T, S], blas.Axpy[T, P], blas.AxpyEx[T, S], blas.Copy[T], blas.Swap[T], blas.FillVector[T, P], blas.DivOrZero[T, T],
		blas.Dot[T, *T], blas.DotEx[T, S], blas.Dotc[T, []T], blas.DotcEx[T, *T], blas.Nrm2[T, *T], blas.Nrm2Ex[T, S], blas.Scal[T, T], blas.ScalEx[T, P],
		blas.Rot[T, T, S], blas.RotEx[T, S, P], blas.Rotg[*T, S], blas.RotgBatched[T, T], blas.Rotmg[S, []T], blas.RotmgBatched[T],
		blas.Rotm[T, []T], blas.RotmBatched[T], blas.RotmStridedBatched[T], blas.TopK[T, int32], blas.Gather[T, int64], blas.Map[T],
		blas.Dgmm[T], blas.Gemv[T, T, T, P], blas.Gbmv[T, T, S], blas.Ger[T, S], blas.Geru[T, T], blas.Gerc[T, P],
		blas.Symv[T, T, P], blas.Sbmv[T, T, S], blas.Spmv[T, T, S],
		blas.Syr[T, T], blas.Syr2[T, S], blas.Spr[T, P], blas.Spr2[T, T], blas.Trmv[T], blas.Tbmv[T], blas.Tpmv[T], blas.Trsv[T], blas.Tbsv[T], blas.Tpsv[T],
		blas.Geam[T, T, S], blas.GeamEx[T, S, P], blas.Gemm[T, T, P], blas.GemmEx[T, T, S, P], blas.GemmEx[T, T, T, T], blas.Gemmt[T, S, T], blas.Symm[T, T, S],
		blas.Syrk[T, T, S], blas.Syr2k[T, T, S], blas.Syrkx[T, T, S], blas.Trmm[T, S], blas.Trsm[T, P], blas.Trtri[T],
	}
}

var _ = instantiated[float32]

func TestEveryRealRoutineIsInstantiated(t *testing.T) {
	own, routines := string(must(os.ReadFile("generic_test.go"))), 0
	declaration := regexp.MustCompile(`(?m)^func ([A-Z]\w*)\[(\w+(?:, \w+)*) (\w+)`)
	for _, path := range must(filepath.Glob("*.go")) {
		for _, match := range declaration.FindAllStringSubmatch(string(must(os.ReadFile(path))), -1) {
			if constraint := match[3]; path != "batched.go" && constraint != "Complex" && constraint != "Storable" {
				assert.True(t, strings.Contains(own, "blas."+match[1]+"["), match[1])
				routines++
			}
		}
	}
	assert.Greater(t, routines, 50)
}

// givens infers every type argument.
func givens[T blas.Real](h *blas.Handle, a, b T) (r, flag T, err error) {
	var c, s T
	d1, d2, x1, y1, param := T(1), T(1), a, b, make([]T, 5)
	err = errors.Join(blas.Rotg(h, &a, &b, &c, &s), blas.Rotmg(h, &d1, &d2, &x1, &y1, param))
	return a, param[0], err
}

func TestRotationsInGenericCode(t *testing.T) {
	h := open(t)
	r, flag, err := givens[float32](h, 3, 4)
	require.NoError(t, err)
	assert.Equal(t, [2]float32{5, 1}, [2]float32{r, flag})

	for _, err := range []error{blas.Rotg(h, 3.0, 4.0, &r, 0.0), blas.Rotg(h, "a", "b", &r, "s"), blas.Rotg[any, any](h, nil, nil, nil, nil)} {
		assert.ErrorIs(t, err, blas.ErrNotImplemented)
	}
}

func TestIntsAndNamedSlicesTakeResults(t *testing.T) {
	type (
		weights []float32
		places  []int
		shorts  []int32
	)
	h := open(t)
	x := must(blas.Upload(h, weights{1, -7, 3, 2}))
	var one int
	values, named, short := make(weights, 2), make(places, 2), make(shorts, 1)
	require.NoError(t, errors.Join(
		blas.Iamax(h, 4, x, 1, &one), blas.Iamin(h, 4, x, 1, short), blas.ArgminStridedBatched(h, 2, x, 1, 2, 2, named, values),
		blas.Rotm(h, 1, x, 1, x.Slice(1, 2), 1, weights{-1, 0, 1, 1, 0}),
	))
	assert.Equal(t, []any{2, shorts{1}, places{2, 2}, weights{-7, 2}, []float32{-7, 1, 3, 2}}, []any{one, short, named, values, download(t, x)})
	assert.ErrorIs(t, blas.Iamax(h, 4, x, 1, (*int)(nil)), blas.ErrInvalidPointer)
	assert.ErrorIs(t, blas.Sum(h, 4, x, 1, weights(nil)), blas.ErrInvalidPointer)
	assert.ErrorIs(t, blas.Sum(h, 4, x, 1, weights{}), blas.ErrInvalidSize)
}

func TestEnumsAndHalvesPrint(t *testing.T) {
	assert.Equal(t, "Right ConjTrans Lower Unit PlusMin Smallest OpGreaterEq Side(7) NumericsOff NumericsWarn|NumericsFail NumericsMode(16)\n",
		fmt.Sprintln(blas.Right, blas.ConjTrans, blas.Lower, blas.Unit, blas.PlusMin, blas.Smallest, blas.OpGreaterEq, blas.Side(7),
			blas.NumericsOff, blas.NumericsWarn|blas.NumericsFail, blas.NumericsMode(16)))
	half, brain := blas.NewFloat16(1.5), blas.NewBFloat16(-256)
	assert.Equal(t, "1.5   1.50 [1.5] 1.5 -2.6e+02", fmt.Sprintf("%v %6.2f %g %s %.1e", half, half, []blas.Float16{half}, half, brain))
}
