package core_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

var laptop = []vk.Info{
	{Index: 0, Name: "llvmpipe", Kind: vk.CPU},
	{Index: 1, Name: "AMD Radeon 680M", Kind: vk.Integrated},
	{Index: 2, Name: "Old card", Kind: vk.Discrete, Unusable: "lacks Vulkan 1.2"},
	{Index: 3, Name: "AMD Radeon RX 6800", Kind: vk.Discrete},
	{Index: 4, Name: "AMD Radeon RX 580", Kind: vk.Discrete},
}

func TestTheChoiceOfDevice(t *testing.T) {
	for _, c := range []struct {
		devices          []vk.Info
		option, variable string
		want             int
	}{
		{laptop, "", "", 3}, {laptop[:3], "", "", 1}, {laptop[:1], "", "", 0},
		{laptop, "", "0", 0}, {laptop, "", " 4\r\n", 4}, {laptop, "", "580", 4}, {laptop, "", "680m", 1},
		{laptop, "", "radeon", 3}, {laptop, "LLVM", "3", 0}, {laptop, "1", "nonsense", 1},
	} {
		t.Setenv("VKBLAS_DEVICE", c.variable)
		got, err := core.Choose(c.devices, c.option)
		require.NoError(t, err, c)
		assert.Equal(t, c.want, got, c)
	}
	t.Setenv("VKBLAS_DEVICE", "5")
	assertFails(t, errorOf(core.Choose(laptop, "")), core.InvalidValue, `VKBLAS_DEVICE "5"`, "[4] AMD Radeon RX 580")
	assertFails(t, errorOf(core.Choose(laptop, "-1")), core.InvalidValue, `device "-1"`)
	assertFails(t, errorOf(core.Choose(laptop, "old")), core.ErrUnsupported, "Old card lacks Vulkan 1.2")
}

func TestAHandleOpensOnTheDeviceThatWasNamed(t *testing.T) {
	want := shared(t).Device()
	devices, err := core.Devices()
	require.NoError(t, err)
	assert.Equal(t, want, devices[want.Index])

	t.Setenv("VKBLAS_DEVICE", "no such card")
	assertFails(t, errorOf(core.New(core.Config{})), core.InvalidValue, "no such card", want.Name)
	assert.Equal(t, want, openHandle(t, core.Config{Device: strconv.Itoa(want.Index)}).Device())
	t.Setenv("VKBLAS_DEVICE", strings.ToUpper(want.Name))
	assert.Equal(t, want.Name, openHandle(t, core.Config{}).Device().Name)
}

func TestAMissingFeatureRefusesItsTypesAlone(t *testing.T) {
	for feature, c := range map[string]struct {
		device core.PrivateDevice
		lacks  []dtype.Type
	}{
		"64-bit floats":  {core.PrivateDevice{HideFloat64: true}, []dtype.Type{dtype.F64, dtype.C128}},
		"16-bit storage": {core.PrivateDevice{HideStorage16: true}, []dtype.Type{dtype.F16, dtype.BF16}},
	} {
		t.Run(feature, func(t *testing.T) {
			if info := shared(t).Device(); !info.Float64 || !info.Storage16 {
				t.Skip("the device itself lacks a feature")
			}
			h := openHandle(t, core.Config{Private: &c.device})
			forEachRoutine(t, func(t *testing.T, r *core.Routine) {
				for _, s := range slices.Concat(r.Typed, r.Ex) {
					err := checkOnly(h, newProblem(t, h, packedCallOf(r, &s, core.StridedBatched, 2, 2, 2)).Call)
					if slices.ContainsFunc(s.Operands[:], func(of dtype.Type) bool { return slices.Contains(c.lacks, of) }) {
						assertFails(t, err, core.ErrUnsupported, "needs "+feature)
					} else {
						assert.NoError(t, err)
					}
				}
			})
			requireSum(t, h, uploadFloats(t, h, 1, 2, 3), 6)
		})
	}
}
