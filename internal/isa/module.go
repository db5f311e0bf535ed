package main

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

// arithmetic is what a module lets a compiler do to its floats.
type arithmetic struct {
	// fusable counts the additions and multiplications that are not `precise`.
	fusable int
	// estimates is whether it divides or takes a root, which drivers expand into fused steps.
	estimates bool
}

// readArithmetic takes a module that a driver has accepted.
func readArithmetic(module []byte) (a arithmetic) {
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
				a.fusable++
			}
		case opDot:
			a.fusable++
		case opFDiv:
			a.estimates = true
		case opExtInst:
			switch word(at + 4) {
			case glslSqrt, glslInverseSqrt:
				a.estimates = true
			case glslFma:
				a.fusable++
			}
		}
	}
	return a
}
