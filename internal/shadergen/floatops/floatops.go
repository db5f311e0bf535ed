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
	opFDiv              = 136
	opVectorTimesScalar = 142
	opDot               = 148

	noContraction = 42

	glslSqrt        = 31
	glslInverseSqrt = 32
	glslFma         = 50
)

// Summary describes one module's float operations.
type Summary struct {
	// Fusable counts the additions and multiplications that are not `precise`.
	Fusable int
	// Estimates is whether it divides or takes a root, which drivers expand into fused steps.
	Estimates bool
}

// Read takes a valid module.
func Read(module []byte) (s Summary) {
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
				s.Fusable++
			}
		case opDot:
			s.Fusable++
		case opFDiv:
			s.Estimates = true
		case opExtInst:
			switch word(at + 4) {
			case glslSqrt, glslInverseSqrt:
				s.Estimates = true
			case glslFma:
				s.Fusable++
			}
		}
	}
	return s
}
