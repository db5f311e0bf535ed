package spirv

import (
	"iter"
	"unsafe"
)

// HeaderWords come before a module's first instruction.
const HeaderWords = 5

// Words returns a copy of a module as words.
func Words(module []byte) []uint32 {
	words := make([]uint32, len(module)/4)
	copy(Bytes(words), module)
	return words
}

// Bytes is the memory of words.
func Bytes(words []uint32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))
}

// Instructions yields the opcode and the words of each instruction of a valid module.
func Instructions(module []uint32) iter.Seq2[uint32, []uint32] {
	return func(yield func(uint32, []uint32) bool) {
		for rest := module[HeaderWords:]; len(rest) > 0; rest = rest[rest[0]>>16:] {
			if !yield(rest[0]&0xffff, rest[:rest[0]>>16]) {
				return
			}
		}
	}
}
