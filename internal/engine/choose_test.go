package engine_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

func TestAHandleOpensOnTheDeviceThatWasNamed(t *testing.T) {
	want := shared(t).Device()
	devices, err := device.List()
	require.NoError(t, err)
	assert.Equal(t, want, devices[want.Index])

	t.Setenv("VKBLAS_DEVICE", "no such card")
	assertFails(t, errorOf(engine.New(engine.Config{})), status.InvalidValue, "no such card", want.Name)
	assert.Equal(t, want, openHandle(t, engine.Config{Device: strconv.Itoa(want.Index)}).Device())
	t.Setenv("VKBLAS_DEVICE", strings.ToUpper(want.Name))
	assert.Equal(t, want.Name, openHandle(t, engine.Config{}).Device().Name)
}

func TestAMissingFeatureRefusesItsTypesAlone(t *testing.T) {
	for feature, c := range map[string]struct {
		device device.Private
		lacks  []dtype.Type
	}{
		"64-bit floats":  {device.Private{HideFloat64: true}, []dtype.Type{dtype.F64, dtype.C128}},
		"16-bit storage": {device.Private{HideStorage16: true}, []dtype.Type{dtype.F16, dtype.BF16}},
	} {
		t.Run(feature, func(t *testing.T) {
			if info := shared(t).Device(); !info.Float64 || !info.Storage16 {
				t.Skip("the device itself lacks a feature")
			}
			h := openHandle(t, engine.Config{Private: &c.device})
			forEachRoutine(t, func(t *testing.T, r *routine.Routine) {
				for _, s := range slices.Concat(r.Typed, r.Ex) {
					err := checkOnly(h, newProblem(t, h, packedCallOf(&s, routine.StridedBatched, 2, 2, 2)).Call)
					if slices.ContainsFunc(s.Operands[:], func(of dtype.Type) bool { return slices.Contains(c.lacks, of) }) {
						assertFails(t, err, status.ErrUnsupported, "needs "+feature)
					} else {
						assert.NoError(t, err)
					}
				}
			})
			requireSum(t, h, uploadFloats(t, h, 1, 2, 3), 6)
		})
	}
}
