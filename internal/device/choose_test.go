package device

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/status"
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
		got, err := choose(c.devices, c.option)
		require.NoError(t, err, c)
		assert.Equal(t, c.want, got, c)
	}
	t.Setenv("VKBLAS_DEVICE", "5")
	for option, want := range map[string]string{"": `VKBLAS_DEVICE "5".*\[4\] AMD Radeon RX 580`, "-1": `device "-1"`, "old": "Old card lacks Vulkan 1.2"} {
		_, err := choose(laptop, option)
		require.Error(t, err)
		assert.Regexp(t, "(?s)"+want, err.Error())
		assert.Equal(t, option != "old", errors.Is(err, status.InvalidValue))
	}
}
