package main

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/vkblas/vkblas/internal/kernel"
)

// Numbers from the specifications of SPIR-V and of its GLSL.std.450 set.
const (
	headerWords = 5

	opExtInst                    = 12
	opDecorate                   = 71
	opFAdd                       = 129
	opFSub                       = 131
	opFMul                       = 133
	opVectorTimesScalar          = 142
	opDot                        = 148
	opCooperativeMatrixMulAddKHR = 4459

	noContraction = 42
	glslFma       = 50
)

// checkArithmetic refuses a valid module whose float operations are not of its class. No class lets a driver
// reorder sums. An fma is never precise: RADV would split such a one before RDNA 2, and halve its speed.
func checkArithmetic(module []byte, class kernel.Class) error {
	word := func(i int) uint32 { return binary.LittleEndian.Uint32(module[4*i:]) }
	precise, needs := map[uint32]bool{}, kernel.Portable
	for at := headerWords; at < len(module)/4; at += int(word(at) >> 16) {
		opcode := word(at) & 0xffff
		isFma := opcode == opExtInst && word(at+4) == glslFma
		switch {
		case opcode == opDecorate && word(at+2) == noContraction:
			precise[word(at+1)] = true
		case opcode == opDot,
			(opcode == opFAdd || opcode == opFSub || opcode == opFMul || opcode == opVectorTimesScalar) && !precise[word(at+2)]:
			return errors.New("a float operation is not precise, so a driver may fuse or reorder it")
		case isFma:
			needs = max(needs, kernel.Fused)
		case opcode == opCooperativeMatrixMulAddKHR:
			needs = kernel.MatrixUnit
		}
	}
	if needs > class {
		return fmt.Errorf("a %s kernel has operations of the %s class", class, needs)
	}
	return nil
}
