package spirv_test

import (
	"io/fs"
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/shadergen/floatops"
	"github.com/vkblas/vkblas/internal/shadergen/sources"
	"github.com/vkblas/vkblas/spirv"
)

func TestEveryListedModuleIsEmbeddedAndPrecise(t *testing.T) {
	const magic = "\x03\x02\x23\x07"
	for _, shader := range spirv.All {
		for _, typeName := range shader.Types {
			module, err := shader.Module(typeName)
			require.NoError(t, err, "run make shaders")
			require.Equal(t, magic, string(module[:min(len(module), len(magic))]), shader.File(typeName))
			assert.Zero(t, floatops.Fusable(module), "float operations of %s are not precise", shader.File(typeName))
		}
	}
}

func hash(t *testing.T, dir fs.FS, shaders ...*spirv.Shader) string {
	t.Helper()
	sum, err := sources.Hash(dir, shaders)
	require.NoError(t, err)
	return sum
}

func TestModulesWereBuiltFromTheseSources(t *testing.T) {
	if _, err := os.Stat("spirv.go"); err != nil {
		t.Skip("the test binary is running away from its sources")
	}
	built, err := os.ReadFile(sources.HashFile)
	require.NoError(t, err)
	assert.Contains(t, string(built), hash(t, os.DirFS("../shaders"), spirv.All...), "the SPIR-V is stale: run make shaders")
}

func TestHashNoticesWhatChangesAModule(t *testing.T) {
	tree := func(shader, include string) fs.FS {
		return fstest.MapFS{"dot.comp": {Data: []byte(shader)}, "common.glsl": {Data: []byte(include)}}
	}
	base := hash(t, tree("a\n", "b\n"), spirv.Dot)
	assert.NotEqual(t, base, hash(t, tree("A\n", "b\n"), spirv.Dot), "a shader")
	assert.NotEqual(t, base, hash(t, tree("a\n", "B\n"), spirv.Dot), "an include")
	assert.NotEqual(t, base, hash(t, tree("a\n", "b\n"), &spirv.Shader{Name: "dot", Types: []string{"f32"}}), "the list")
	assert.Equal(t, base, hash(t, tree("a\r\n", "b\r\n"), spirv.Dot), "line ends change nothing")
}
