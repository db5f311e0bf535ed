package cublas

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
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
		compute32                    = 68
		opN, opC, sideRight, unnamed = 0, 2, 1, ""
	)
	for name, want := range map[string]struct {
		routine *routine.Routine
		entry   string
		ex      dtype.Type
		form    routine.Form
		args    []uintptr
	}{
		"cublasZdotc_v2":  {routine.Dotc, "zdotc", 0, routine.Plain, []uintptr{n, first, inc1, second, inc2, third}},
		"cublasIcamax_v2": {routine.Iamax, "icamax", 0, routine.Plain, []uintptr{n, first, inc1, second}},
		"cublasNrm2Ex":    {routine.Nrm2, unnamed, dtype.BF16, routine.Plain, []uintptr{n, first, realBF16, inc1, second, realBF16, real32}},
		"cublasAxpyEx": {routine.Axpy, unnamed, dtype.F16, routine.Plain,
			[]uintptr{n, alpha, real32, first, real16, inc1, second, real16, inc2, real32}},
		"cublasDdgmm":    {routine.Dgmm, "ddgmm", 0, routine.Plain, []uintptr{sideRight, m, n, first, inc1, second, inc2, third, inc3}},
		"cublasCgeru_v2": {routine.Ger, "cgeru", 0, routine.Plain, []uintptr{m, n, alpha, first, inc1, second, inc2, third, inc3}},
		"cublasSgeam":    {routine.Geam, "sgeam", 0, routine.Plain, []uintptr{opC, opN, m, n, alpha, first, inc1, beta, second, inc2, third, inc3}},
		"cublasGemmEx": {routine.GemmEx, unnamed, dtype.BF16, routine.Plain,
			[]uintptr{opC, opN, m, n, 0, alpha, first, realBF16, inc1, second, realBF16, inc2, beta, third + 1, realBF16, inc3 + 1, compute32, ^uintptr(0)}},
		"cublasCgemvBatched": {routine.Gemv, "cgemv", 0, routine.Batched,
			[]uintptr{opC, m, n, alpha, first, inc1, second, inc2, beta, third, inc3, batch}},
		"cublasHSHgemvStridedBatched": {routine.Gemv, "hshgemv", 0, routine.StridedBatched,
			[]uintptr{opC, m, n, alpha, first, inc1, stride1, second, inc2, stride2, beta, third, inc3, stride3, batch}},
	} {
		signatures := slices.Concat(want.routine.Typed, want.routine.Ex)
		i := slices.IndexFunc(signatures, func(s routine.Signature) bool {
			return s.Name == want.entry && (want.ex == 0 || s.Operands[0] == want.ex && s.Exec == dtype.F32)
		})
		require.NotEqual(t, -1, i, name)
		c := signatures[i].NewCall(want.form)
		c.Side, c.TransA, c.M, c.N, c.Batch = routine.Right, routine.ConjTrans, m, n, batch
		c.TransB = routine.NoTrans
		for i := range c.Operands {
			c.Operands[i].Inc, c.Operands[i].Stride = inc1+i, stride1+i
		}
		assert.Equal(t, strings.TrimSuffix(name, "_v2"), functionName(c))
		assert.Equal(t, want.args, arguments(c, Addresses{[2]uintptr{alpha, beta}, [5]uintptr{first, second, third, third + 1}}), name)
	}
}

func TestMissingLibraryIsNamed(t *testing.T) {
	_, err := load("absent", versions...)
	assert.ErrorContains(t, err, "absent")
}
