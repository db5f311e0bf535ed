package usershader

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/spirv"
	"github.com/vkblas/vkblas/vk"
)

func sample(t testing.TB) []uint32 {
	code, err := os.ReadFile("../../blas/testdata/kinds_GOOD.spv")
	require.NoError(t, err)
	return spirv.Words(code)
}

func TestACapabilityNeedsTheDeviceToHaveIt(t *testing.T) {
	for number, has := range map[uint32]vk.Info{10: {Float64: true}, 4433: {Storage16: true}} {
		code := spirv.Bytes(slices.Insert(sample(t), spirv.HeaderWords, 2<<16|opCapability, number))
		_, err := Read(code, "main", &has)
		require.NoError(t, err)
		_, err = Read(code, "main", &vk.Info{Name: "this card"})
		require.ErrorIs(t, err, status.ErrUnsupported)
		assert.ErrorContains(t, err, capabilities[number].name+", which this card lacks")
	}
}

func TestOtherEntryPointsAreDropped(t *testing.T) {
	const other = 9999
	words := sample(t)
	extra := []uint32{4<<16 | opEntryPoint, modelCompute, other, 'f', 6<<16 | opExecutionMode, other, modeLocalSize, 9, 9, 9}
	shader, err := Read(spirv.Bytes(slices.Insert(slices.Clone(words), spirv.HeaderWords, extra...)), "main", &vk.Info{})
	require.NoError(t, err)
	assert.Equal(t, words, spirv.Words(shader.Code))
}

func TestADamagedModuleGivesAnErrorOrUsableParams(t *testing.T) {
	words, refused := sample(t), 0
	for at, word := range words {
		for _, wrong := range []uint32{0, word + 1, word - 1<<16, ^uint32(0)} {
			words[at] = wrong
			shader, err := Read(spirv.Bytes(words), "main", &vk.Info{})
			if err != nil {
				refused++
				continue
			}
			for _, p := range shader.Params {
				require.LessOrEqual(t, p.Offset+4, vk.PushBytes)
			}
		}
		words[at] = word
	}
	assert.Positive(t, refused)
}
