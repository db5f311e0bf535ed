package radeon

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/nulldevice"
	"github.com/vkblas/vkblas/internal/radeon/machine"
	"github.com/vkblas/vkblas/spirv"
	"github.com/vkblas/vkblas/vk"
)

// More numbers from the specifications of SPIR-V and of its GLSL.std.450 set.
const (
	opExtInstImport, opExtInst, opTypeInt, opTypeFloat, opTypeVector, opConstantNull = 11, 12, 21, 22, 23, 46
	opFunction, opFunctionParameter, opLoad, opCompositeConstruct, opCopyObject      = 54, 55, 61, 80, 83
	opBitcast, opControlBarrier, opReturnValue                                       = 124, 224, 254

	modeDenormPreserve, modeRoundingModeRTE, modeRoundingModeRTZ = 4459, 4462, 4463
	builtInSubgroupSize, builtInNumSubgroups                     = 36, 38
	glslUMin, glslPackHalf2x16                                   = 38, 58
)

// editor rewrites a module, one instruction at a time.
type editor struct{ bound uint32 }

// change returns what stands in place of an instruction.
type change func(e *editor, op uint32, words []uint32) []uint32

func (e *editor) newID() uint32 {
	e.bound++
	return e.bound - 1
}

func instruction(op uint32, operands ...uint32) []uint32 {
	return append([]uint32{uint32(1+len(operands))<<16 | op}, operands...)
}

// planting changes every module on its way to the driver, after the library has added its float modes.
func planting(c change) vk.Interceptor {
	const boundAt = 3
	return func(call string, args []uintptr, forward func() uintptr) uintptr {
		if call == "vkCreateShaderModule" {
			info := pointee[shaderModuleCreateInfo](args, 1)
			module := unsafe.Slice(info.code, info.bytes/4)
			e, out := &editor{module[boundAt]}, slices.Clone(module[:spirv.HeaderWords])
			for op, words := range spirv.Instructions(module) {
				out = append(out, c(e, op, words)...)
			}
			var pins runtime.Pinner
			defer pins.Unpin()
			pins.Pin(&out[0])
			out[boundAt], info.code, info.bytes = e.bound, &out[0], 4*len(out)
		}
		return forward()
	}
}

func unchanged(_ *editor, _ uint32, words []uint32) []uint32 { return words }

// assumingLanes puts constants in place of gl_SubgroupSize and gl_NumSubgroups.
func assumingLanes(lanes uint32) change {
	variables, constants := map[uint32]uint32{}, map[uint32]uint32{}
	return func(e *editor, op uint32, w []uint32) []uint32 {
		switch {
		case op == opDecorate && w[2] == decorationBuiltIn:
			variables[w[1]] = w[3]
		case op == opTypeInt && w[2] == 32 && w[3] == 0:
			size, count := e.newID(), e.newID()
			constants[builtInSubgroupSize], constants[builtInNumSubgroups] = size, count
			return slices.Concat(w, instruction(opConstant, w[1], size, lanes), instruction(opConstant, w[1], count, vk.GroupSize/lanes))
		case op == opLoad && constants[variables[w[3]]] != 0:
			return instruction(opCopyObject, w[1], w[2], constants[variables[w[3]]])
		}
		return w
	}
}

func withoutBarriers(_ *editor, op uint32, words []uint32) []uint32 {
	if op == opControlBarrier {
		return nil
	}
	return words
}

// replacingMode drops a float mode if the other is 0.
func replacingMode(mode, other uint32) change {
	return func(_ *editor, op uint32, w []uint32) []uint32 {
		switch {
		case op != opExecutionMode || w[2] != mode:
			return w
		case other == 0:
			return nil
		default:
			return instruction(op, w[1], other, w[3])
		}
	}
}

// packingHalves makes the function that rounds to f16, which is the one that knows its NaN, return packHalf2x16(vec2(x, 0)).
func packingHalves() change {
	var set, word, float, pair, zero, nan, parameter uint32
	var rounds bool
	return func(e *editor, op uint32, w []uint32) []uint32 {
		switch {
		case op == opExtInstImport:
			set = w[1]
		case op == opTypeFloat:
			float, zero = w[1], e.newID()
			return slices.Concat(w, instruction(opConstantNull, float, zero))
		case op == opTypeVector && w[2] == float && w[3] == 2:
			pair = w[1]
		case op == opConstant && w[3] == 0x7e00:
			word, nan = w[1], w[2]
		case op == opFunction:
			parameter, rounds = 0, false
		case op == opFunctionParameter:
			parameter = w[2]
		case op == opReturnValue && rounds:
			x, both, packed := e.newID(), e.newID(), e.newID()
			return slices.Concat(
				instruction(opBitcast, float, x, parameter), instruction(opCompositeConstruct, pair, both, x, zero),
				instruction(opExtInst, word, packed, set, glslPackHalf2x16, both), instruction(opReturnValue, packed))
		case parameter != 0 && slices.Contains(w[1:], nan):
			rounds = true
		}
		return w
	}
}

// withoutClamps lets the invocations past the end of a vector load what lies there. They store nothing.
func withoutClamps(_ *editor, op uint32, w []uint32) []uint32 {
	if op == opExtInst && w[4] == glslUMin {
		return instruction(opCopyObject, w[1], w[2], w[5])
	}
	return w
}

func withoutPipelineBarriers(call string, _ []uintptr, forward func() uintptr) uintptr {
	if call == "vkCmdPipelineBarrier" {
		return 0
	}
	return forward()
}

// run makes a case's call on a card behind an interceptor, and returns the harness's verdict and the card's fault.
func run(t *testing.T, familyName, name string, before vk.Interceptor) (verdict, fault error) {
	families, err := nulldevice.Families(familyName)
	require.NoError(t, err)
	variables, err := nulldevice.Environment(nulldevice.SystemMesa, familyName)
	if err != nil {
		t.Skip(err)
	}
	for _, variable := range append(variables, "VKBLAS_VALIDATION="+os.Getenv("VKBLAS_VALIDATION")) {
		key, value, _ := strings.Cut(variable, "=")
		t.Setenv(key, value)
	}
	card, err := New(families[0])
	require.NoError(t, err)
	h, err := engine.New(engine.Config{Device: deviceName, Private: &device.Private{Intercept: func(call string, args []uintptr, forward func() uintptr) uintptr {
		return before(call, args, func() uintptr { return card.intercept(call, args, forward) })
	}}})
	if errors.Is(err, vk.ErrNoDriver) {
		t.Skip(nulldevice.ErrMissing)
	}
	require.NoError(t, err)
	defer h.Close()
	require.Equal(t, 64, h.Device().SubgroupSize)
	c, err := harness.Parse(name)
	require.NoError(t, err)
	_, verdict = harness.Run(h, c)
	return verdict, card.Fault()
}

func onGCNAndRDNA(t *testing.T, test func(t *testing.T, family string)) {
	for _, family := range []string{"polaris10", "navi21"} {
		t.Run(family, func(t *testing.T) { test(t, family) })
	}
}

func TestPlantedFaultsGiveWrongResults(t *testing.T) {
	const sum = "dot/f32/strided/n=20000/batch=8"
	onGCNAndRDNA(t, func(t *testing.T, family string) {
		for planted, test := range map[string]struct {
			name         string
			right, wrong vk.Interceptor
		}{
			"32 lanes":             {sum, planting(assumingLanes(64)), planting(assumingLanes(32))},
			"no barrier()":         {sum, planting(unchanged), planting(withoutBarriers)},
			"no pipeline barriers": {sum, planting(unchanged), withoutPipelineBarriers},
			"no DenormPreserve":    {"scal/f32/plain/n=100/data=subnormal", planting(unchanged), planting(replacingMode(modeDenormPreserve, 0))},
			"packHalf2x16":         {"axpy/f16/plain/n=100", planting(unchanged), planting(packingHalves())},
		} {
			t.Run(planted, func(t *testing.T) {
				require.NoError(t, errors.Join(run(t, family, test.name, test.right)))
				verdict, fault := run(t, family, test.name, test.wrong)
				assert.NoError(t, fault)
				assert.ErrorIs(t, verdict, harness.ErrWrong)
			})
		}
	})
}

func TestReadPastTheEndIsAFault(t *testing.T) {
	const name = "copy/f32/strided/n=40/batch=2/stride_x=44"
	onGCNAndRDNA(t, func(t *testing.T, family string) {
		require.NoError(t, errors.Join(run(t, family, name, planting(unchanged))))
		_, fault := run(t, family, name, planting(withoutClamps))
		assert.ErrorIs(t, fault, machine.ErrOutside)
		assert.ErrorContains(t, fault, "_load_dwordx4")
	})
}

func TestRoundingThatIsNotSimulatedIsRefused(t *testing.T) {
	_, fault := run(t, "navi21", "scal/f32/plain/n=100", planting(replacingMode(modeRoundingModeRTE, modeRoundingModeRTZ)))
	assert.ErrorContains(t, fault, "unknown float mode 0xf3")
}
