package vk

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Pieces of a module, in the numbers of the SPIR-V specification. The entry point has id 9.
var (
	header     = []uint32{0x07230203, 0x00010500, 0, 20, 0}
	entryPoint = []uint32{2<<16 | 17, 1, 5<<16 | 15, 5, 9, 0x6e69616d, 0}
)

func floatType(width uint32) []uint32 { return []uint32{3<<16 | 22, width / 16, width} }

func module(t *testing.T, pieces ...[]uint32) []byte {
	t.Helper()
	bytes, err := binary.Append(nil, binary.LittleEndian, slices.Concat(pieces...))
	require.NoError(t, err)
	return bytes
}

func TestModesAreAddedForTheWidthsInUse(t *testing.T) {
	capability := func(number uint32) []uint32 { return []uint32{2<<16 | 17, number} }
	mode := func(number, width uint32) []uint32 { return []uint32{4<<16 | 16, 9, number, width} }
	all, specials := FloatModes{true, true, true}, FloatModes{KeepsSpecials: true}
	for name, c := range map[string]struct {
		f32, f64                   FloatModes
		types, capabilities, modes []uint32
	}{
		"no promises": {types: floatType(32)},
		"no floats":   {f32: all, f64: all},
		"f32 alone": {
			all, all, slices.Concat(floatType(16), floatType(32)),
			slices.Concat(capability(4464), capability(4466), capability(4467)),
			slices.Concat(mode(4459, 32), mode(4461, 32), mode(4462, 32)),
		},
		"both widths": {
			specials, all, slices.Concat(floatType(32), floatType(64)),
			slices.Concat(capability(4466), capability(4464), capability(4467)),
			slices.Concat(mode(4461, 32), mode(4459, 64), mode(4461, 64), mode(4462, 64)),
		},
	} {
		words, err := withFloatModes(module(t, header, entryPoint, c.types), c.f32, c.f64)
		require.NoError(t, err, name)
		assert.Equal(t, slices.Concat(header, c.capabilities, entryPoint, c.modes, c.types), words, name)
	}
}

func TestBrokenModulesNeverReachTheDriver(t *testing.T) {
	r := newRig(t, 0)
	for name, broken := range map[string][]byte{
		"empty":               nil,
		"text":                []byte("#version 460\nvoid main() {}\n"),
		"no entry point":      module(t, header, floatType(32)),
		"empty instruction":   module(t, header, entryPoint, []uint32{0}),
		"cut in an operation": module(t, header, entryPoint, floatType(32)[:2]),
		"cut in a word":       affineModule[:len(affineModule)-1],
	} {
		_, err := r.NewPipeline(broken)
		assert.ErrorIs(t, err, errBadModule, name)
	}
	assert.Equal(t, 1, r.count("vkCreateShaderModule"))
}

func TestAModeIsDroppedIfItCannotBeSetForOneWidthAlone(t *testing.T) {
	p := physicalDeviceVulkan12Properties{shaderDenormPreserveFloat64: 1, shaderRoundingModeRTEFloat32: 1, shaderSignedZeroInfNanPreserveFloat32: 1}
	f32, f64 := floatModes(&p)
	assert.Equal(t, []FloatModes{{KeepsSpecials: true, RoundsToEven: true}, {KeepsSubnormals: true}}, []FloatModes{f32, f64})

	p.denormBehaviorIndependence, p.roundingModeIndependence = shaderFloatControlsIndependenceNone, shaderFloatControlsIndependenceNone
	f32, f64 = floatModes(&p)
	assert.Equal(t, []FloatModes{{KeepsSpecials: true}, {}}, []FloatModes{f32, f64})
}
