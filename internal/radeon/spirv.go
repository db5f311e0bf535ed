package radeon

import (
	"hash/maphash"

	"github.com/vkblas/vkblas/spirv"
)

// Numbers from the SPIR-V specification.
const (
	opExecutionMode, opCapability, opConstant, opSpecConstant = 16, 17, 43, 50
	opConstantComposite, opSpecConstantComposite, opDecorate  = 44, 51, 71

	modeLocalSize, decorationSpecID, decorationBuiltIn, builtInWorkgroupSize = 17, 1, 11, 25
)

// source identifies a module and its constants, whatever float modes the library has added.
type source uint64

var sourceSeed = maphash.MakeSeed()

func sourceOf(module, constants []uint32) source {
	var hash maphash.Hash
	hash.SetSeed(sourceSeed)
	_, _ = hash.Write(spirv.Bytes(constants))
	for op, words := range spirv.Instructions(module) {
		if op != opCapability && op != opExecutionMode {
			_, _ = hash.Write(spirv.Bytes(words))
		}
	}
	return source(hash.Sum64())
}

// groupSize is the invocations of a workgroup. Every kernel's has one dimension.
func groupSize(module, constants []uint32) (size int) {
	var builtIn uint32
	values := map[uint32]uint32{}
	for op, words := range spirv.Instructions(module) {
		switch {
		case op == opExecutionMode && words[2] == modeLocalSize:
			size = int(words[3])
		case op == opDecorate && words[2] == decorationSpecID && int(words[3]) < len(constants):
			values[words[1]] = constants[words[3]]
		case op == opDecorate && words[2] == decorationBuiltIn && words[3] == builtInWorkgroupSize:
			builtIn = words[1]
		case op == opConstant || op == opSpecConstant:
			if _, specialized := values[words[2]]; !specialized {
				values[words[2]] = words[3]
			}
		case (op == opConstantComposite || op == opSpecConstantComposite) && words[2] == builtIn:
			return int(values[words[3]])
		}
	}
	return size
}
