package main

import (
	"encoding/binary"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/spirv"
)

func TestEveryModuleIsCurrentAndOfItsClass(t *testing.T) {
	for _, k := range kernel.All {
		for _, typeName := range k.Types {
			m := module{k, typeName}
			_, stamp, err := m.current(os.DirFS("../.."))
			require.NoError(t, err)
			require.NotEmpty(t, stamp, "%s is stale: run make shaders", m.file())
			code, err := k.Module(typeName)
			require.NoError(t, err)
			assert.NoError(t, checkArithmetic(code, k.Allowed(typeName)), m.file())
		}
	}
}

func TestNoModuleLosesItsWorkgroupSize(t *testing.T) {
	const opExecutionMode, localSize, builtIn, workgroupSize = 16, 17, 11, 25
	for _, k := range kernel.All {
		code, err := k.Module(k.Types[0])
		require.NoError(t, err)
		sized := false
		for op, w := range spirv.Instructions(spirv.Words(code)) {
			sized = sized || op == opExecutionMode && w[2] == localSize && w[3] > 1 || op == opDecorate && w[2] == builtIn && w[3] == workgroupSize
		}
		assert.True(t, sized || k.Name == "probe", "a workgroup of %s has one invocation", k.Name)
	}
}

func TestTheModulesAreUnder10MBUnpacked(t *testing.T) {
	total := 0
	for _, k := range kernel.All {
		for _, typeName := range k.Types {
			code, err := k.Module(typeName)
			require.NoError(t, err)
			total += len(code)
		}
	}
	assert.Less(t, total, int(10e6))
}

func TestWhatMakesAModuleStale(t *testing.T) {
	m := module{&kernel.Kernel{Name: "k", Source: "k.comp"}, "f32"}
	root := fstest.MapFS{
		"shaders/k.comp":          {Data: []byte("#include \"skeleton/a.glsl\"\n")},
		"shaders/skeleton/a.glsl": {Data: []byte("#include \"lib/b.glsl\"\n")},
		"shaders/lib/b.glsl":      {Data: []byte("b\n")},
		m.file():                  {Data: []byte("code")},
	}
	recipe, err := m.recipe(root)
	require.NoError(t, err)
	root[stampFile(m.Kernel)] = &fstest.MapFile{Data: []byte(m.stamp(recipe, []byte("code")))}
	stale := func() bool {
		_, stamp, err := m.current(root)
		require.NoError(t, err)
		return stamp == ""
	}
	staleWith := func(name, text string) bool {
		defer func(old fstest.MapFile) { root[name] = &old }(*root[name])
		root[name].Data = []byte(text)
		return stale()
	}
	for name, file := range root {
		assert.True(t, staleWith(name, string(file.Data[:len(file.Data)-1])), name)
	}
	assert.False(t, staleWith("shaders/lib/b.glsl", "b\r\n"), "line ends")
	root["shaders/lib/other.glsl"] = &fstest.MapFile{}
	assert.False(t, stale(), "a file that is not included")

	m.Defines = []string{"OTHER"}
	assert.True(t, stale(), "a macro")
	defer func(old []string) { passes = old }(passes)
	m.Defines, passes = nil, passes[1:]
	assert.True(t, stale(), "the passes")
}

func TestEachClassRefusesWhatItDoesNotPromise(t *testing.T) {
	// The second operand of an instruction is its result.
	precise, fma := []uint32{3<<16 | opDecorate, 8, noContraction}, []uint32{8<<16 | opExtInst, 1, 8, 4, glslFma, 2, 3, 7}
	sum := []uint32{5<<16 | opFAdd, 1, 8, 7, 3}
	const never = kernel.MatrixUnit + 1
	for name, c := range map[string]struct {
		words []uint32
		needs kernel.Class
	}{
		"a precise sum":    {slices.Concat(precise, sum), kernel.Portable},
		"an fma":           {fma, kernel.Fused},
		"a matrix product": {[]uint32{6<<16 | opCooperativeMatrixMulAddKHR, 1, 8, 2, 3, 4}, kernel.MatrixUnit},
		"a loose sum":      {sum, never},
		"a dot product":    {slices.Concat(precise, []uint32{5<<16 | opDot, 1, 8, 7, 3}), never},
	} {
		code, err := binary.Append(make([]byte, 4*headerWords), binary.LittleEndian, c.words)
		require.NoError(t, err)
		for class := range never {
			assert.Equal(t, class >= c.needs, checkArithmetic(code, class) == nil, "%s in a %s kernel", name, class)
		}
	}
}
