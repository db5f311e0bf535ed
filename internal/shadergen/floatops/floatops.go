// Package floatops reads what a SPIR-V module lets a driver do to its floats.
package floatops

import "encoding/binary"

// Numbers from the specifications of SPIR-V and of its GLSL.std.450 set.
const (
	headerWords = 5

	opExtInst           = 12
	opDecorate          = 71
	opFAdd              = 129
	opFSub              = 131
	opFMul              = 133
	opVectorTimesScalar = 142
	opDot               = 148

	noContraction = 42
	glslFma       = 50
)

// Fusable counts the additions and multiplications of a valid module that are not `precise`.
func Fusable(module []byte) (count int) {
	word := func(i int) uint32 { return binary.LittleEndian.Uint32(module[4*i:]) }
	precise := map[uint32]bool{}
	for at := headerWords; at < len(module)/4; at += int(word(at) >> 16) {
		switch word(at) & 0xffff {
		case opDecorate:
			if word(at+2) == noContraction {
				precise[word(at+1)] = true
			}
		case opFAdd, opFSub, opFMul, opVectorTimesScalar:
			if !precise[word(at+2)] {
				count++
			}
		case opDot:
			count++
		case opExtInst:
			if word(at+4) == glslFma {
				count++
			}
		}
	}
	return count
}
