package cublas

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/dtype"
)

// The expected arguments follow the prototypes in cublas_api.h.
func TestTranslate(t *testing.T) {
	const (
		m, n, batch                  = 30, 48, 50
		alpha, beta                  = 101, 102
		first, second, third         = 201, 202, 203
		inc1, inc2, inc3             = 301, 302, 303
		stride1, stride2, stride3    = 401, 402, 403
		real32, real16, realBF16     = 0, 2, 14
		opN, opC, sideRight, unnamed = 0, 2, 1, ""
	)
	for name, want := range map[string]struct {
		routine *core.Routine
		entry   string
		ex      dtype.Type
		form    core.Form
		args    []uintptr
	}{
		"cublasZdotc_v2":  {core.Dotc, "zdotc", 0, core.Plain, []uintptr{n, first, inc1, second, inc2, third}},
		"cublasIcamax_v2": {core.Iamax, "icamax", 0, core.Plain, []uintptr{n, first, inc1, second}},
		"cublasNrm2Ex":    {core.Nrm2, unnamed, dtype.BF16, core.Plain, []uintptr{n, first, realBF16, inc1, second, realBF16, real32}},
		"cublasAxpyEx": {core.Axpy, unnamed, dtype.F16, core.Plain,
			[]uintptr{n, alpha, real32, first, real16, inc1, second, real16, inc2, real32}},
		"cublasDdgmm":    {core.Dgmm, "ddgmm", 0, core.Plain, []uintptr{sideRight, m, n, first, inc1, second, inc2, third, inc3}},
		"cublasCgeru_v2": {core.Ger, "cgeru", 0, core.Plain, []uintptr{m, n, alpha, first, inc1, second, inc2, third, inc3}},
		"cublasSgeam":    {core.Axpby, "saxpby", 0, core.Plain, []uintptr{opN, opN, 16, 3, alpha, first, 16, beta, second, 16, second, 16}},
		"cublasCgemvBatched": {core.Gemv, "cgemv", 0, core.Batched,
			[]uintptr{opC, m, n, alpha, first, inc1, second, inc2, beta, third, inc3, batch}},
		"cublasHSHgemvStridedBatched": {core.Gemv, "hshgemv", 0, core.StridedBatched,
			[]uintptr{opC, m, n, alpha, first, inc1, stride1, second, inc2, stride2, beta, third, inc3, stride3, batch}},
	} {
		signatures := slices.Concat(want.routine.Typed, want.routine.Ex)
		i := slices.IndexFunc(signatures, func(s core.Signature) bool {
			return s.Name == want.entry && (want.ex == 0 || s.Operands[0] == want.ex && s.Exec == dtype.F32)
		})
		require.NotEqual(t, -1, i, name)
		c := want.routine.NewCall(&signatures[i], want.form)
		c.Side, c.Trans, c.M, c.N, c.Batch = core.Right, core.ConjTrans, m, n, batch
		for i := range c.Operands {
			c.Operands[i].Inc, c.Operands[i].Stride = inc1+i, stride1+i
		}
		gotName, args := Translate(c, [2]uintptr{alpha, beta}, [5]uintptr{first, second, third})
		assert.Equal(t, name, gotName)
		assert.Equal(t, want.args, args, name)
	}
}

func TestMissingLibraryIsNamed(t *testing.T) {
	_, err := load("absent")
	assert.ErrorContains(t, err, "absent")
}
