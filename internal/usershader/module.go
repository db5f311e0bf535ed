// Package usershader reads a user's SPIR-V, and refuses what the library's devices and its one pipeline layout cannot run.
// It checks a module's form and its demands. It is no validator of what the functions do.
package usershader

import (
	"bytes"
	"slices"

	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/spirv"
)

// Numbers from the SPIR-V specification.
const (
	magic, version15 = 0x07230203, 0x00010500

	opMemberName, opExtension, opExtInstImport, opEntryPoint, opExecutionMode, opCapability = 6, 10, 11, 15, 16, 17
	opTypeBool, opTypeInt, opTypeFloat, opTypeVector, opTypeMatrix                          = 20, 21, 22, 23, 24
	opTypeArray, opTypeRuntimeArray, opTypeStruct, opTypePointer                            = 28, 29, 30, 32
	opConstant, opConstantComposite, opSpecConstant, opSpecConstantComposite                = 43, 44, 50, 51
	opFunction, opFunctionEnd, opVariable, opDecorate, opMemberDecorate, opExecutionModeID  = 54, 56, 59, 71, 72, 331

	modelCompute, modeLocalSize, builtInWorkgroupSize           = 5, 17, 25
	arrayStride, builtIn, nonWritable, binding, memberOffset    = 6, 11, 24, 33, 35
	storageWorkgroup, storagePushConstant, storageDeviceAddress = 4, 9, 5349
)

// leastWords is the length of each instruction that is read here, without its optional parts.
var leastWords = map[uint32]int{
	opMemberName: 4, opExtension: 2, opExtInstImport: 3, opEntryPoint: 4, opExecutionMode: 3, opExecutionModeID: 3, opCapability: 2,
	opTypeBool: 2, opTypeInt: 4, opTypeFloat: 3, opTypeVector: 4, opTypeMatrix: 4, opTypeArray: 4, opTypeRuntimeArray: 3, opTypeStruct: 2, opTypePointer: 4,
	opConstant: 4, opConstantComposite: 3, opSpecConstant: 4, opSpecConstantComposite: 3, opFunction: 5, opVariable: 4, opDecorate: 3, opMemberDecorate: 4,
}

// instruction is its words. The zero value stands for an id that nothing defines.
type instruction []uint32

// at is 0 past the end.
func (in instruction) at(i int) uint32 {
	if i >= len(in) {
		return 0
	}
	return in[i]
}

func (in instruction) op() uint32 { return in.at(0) & 0xffff }

func (in instruction) text(from int) string {
	text, _, _ := bytes.Cut(spirv.Bytes(in[from:]), []byte{0})
	return string(text)
}

// decorated is an id, or a struct's member, with a kind of decoration.
type decorated struct {
	id         uint32
	member     int
	decoration uint32
}

const noMember = -1

type module struct {
	header       []uint32
	instructions []instruction
	// defined holds the types, constants and functions, and decorations the first operand of each.
	defined     map[uint32]instruction
	decorations map[decorated]uint32
	memberNames map[[2]uint32]string
}

func malformed(format string, args ...any) error {
	return status.Because(status.InvalidValue, "the code is not SPIR-V: "+format, args...)
}

func parse(code []byte) (*module, error) {
	words := spirv.Words(code)
	switch {
	case len(words) < spirv.HeaderWords || words[0] != magic:
		return nil, malformed("it does not start with the magic number, little-endian")
	case len(code)%4 != 0:
		return nil, malformed("its %d bytes are not whole words", len(code))
	case words[1] > version15:
		return nil, status.Because(status.ErrUnsupported, "the code is SPIR-V %d.%d: build it for Vulkan 1.2, which takes up to 1.5", words[1]>>16, words[1]>>8&0xff)
	}
	m := &module{header: words[:spirv.HeaderWords], defined: map[uint32]instruction{}, decorations: map[decorated]uint32{}, memberNames: map[[2]uint32]string{}}
	var last instruction
	for rest := words[spirv.HeaderWords:]; len(rest) > 0; rest = rest[len(last):] {
		length := int(rest[0] >> 16)
		if length > len(rest) || length < max(leastWords[instruction(rest).op()], 1) {
			return nil, malformed("the instruction at byte %d is cut short", len(code)-4*len(rest))
		}
		last = rest[:length]
		m.note(last)
	}
	if last.op() != opFunctionEnd {
		return nil, malformed("it does not end with a whole function")
	}
	return m, nil
}

func (m *module) note(in instruction) {
	m.instructions = append(m.instructions, in)
	switch op := in.op(); {
	case op == opDecorate:
		m.decorations[decorated{in[1], noMember, in[2]}] = in.at(3)
	case op == opMemberDecorate:
		m.decorations[decorated{in[1], int(in[2]), in[3]}] = in.at(4)
	case op == opMemberName:
		m.memberNames[[2]uint32(in[1:3])] = in.text(3)
	case leastWords[op] == 0:
	case op >= opTypeBool && op <= opTypePointer:
		m.defined[in[1]] = in
	case op >= opConstant && op <= opFunction:
		m.defined[in[2]] = in
	}
}

func (m *module) all(ops ...uint32) []instruction {
	return slices.DeleteFunc(slices.Clone(m.instructions), func(in instruction) bool { return !slices.Contains(ops, in.op()) })
}

// variables lists the types of those in a storage class.
func (m *module) variables(storage uint32) (types []uint32) {
	for _, v := range m.all(opVariable) {
		if v[3] == storage {
			types = append(types, m.defined[v[1]].at(3))
		}
	}
	return types
}

// value is a constant's, and a specialization constant's default. One that is worked out from others counts as 0.
func (m *module) value(id uint32) uint32 {
	if in := m.defined[id]; in.op() == opConstant || in.op() == opSpecConstant {
		return in[3]
	}
	return 0
}

// sizes holds the bytes of each type without padding, in floats so that none overflows.
func (m *module) sizes() map[uint32]float64 {
	sizes := map[uint32]float64{}
	// A type comes after its parts.
	for _, in := range m.instructions {
		switch in.op() {
		case opTypeBool:
			sizes[in[1]] = 4
		case opTypeInt, opTypeFloat:
			sizes[in[1]] = float64(in[2] / 8)
		case opTypePointer:
			sizes[in[1]] = 8
		case opTypeVector, opTypeMatrix:
			sizes[in[1]] = sizes[in[2]] * float64(in[3])
		case opTypeArray:
			sizes[in[1]] = sizes[in[2]] * float64(m.value(in[3]))
		case opTypeStruct:
			for _, member := range in[2:] {
				sizes[in[1]] += sizes[member]
			}
		}
	}
	return sizes
}
