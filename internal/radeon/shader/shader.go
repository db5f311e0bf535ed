// Package shader reads what RADV would send to a card for a pipeline: its machine code, and the registers that
// set up its waves. Vulkan shows them only in the data of a pipeline cache, whose layout is RADV's own. So each
// part is found by values that must agree with one another, and a layout that has moved is an error.
package shader

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"unsafe"
)

// Binary is a compiled compute shader.
type Binary struct {
	// Code holds instructions in its first Executable words, and constants after them.
	Code       []uint32
	Executable int
	// Lanes is the size of a wave.
	Lanes       int
	VGPRs       int
	SharedBytes int
	// FloatMode is the low byte of the MODE register: two bits each for the rounding of f32 and of the other widths, then for their subnormals.
	FloatMode uint8
	// Inputs says what the first scalar registers start with.
	Inputs []Input
}

// Input is what a scalar register starts with.
type Input struct {
	Kind InputKind
	// Index is the word of the push constants or of an address, or the axis.
	Index int
}

// InputKind is a kind of Input.
type InputKind int

// The kinds of input.
const (
	Unused InputKind = iota
	PushAddress
	PushWord
	GridAddress
	GridSize
	GroupID
	// WaveInGroup holds the count of a workgroup's waves, and this one's place among them.
	WaveInGroup
)

// header is Mesa's ac_shader_config and the start of the radv_shader_info that follows it.
type header struct {
	sgprs, vgprs            uint32
	_                       [6]uint32
	floatMode, scratchBytes uint32
	rsrc1, rsrc2, _         uint32
	inlinedPush             [2]uint32
	_                       [20]uint32
	rings, push, inlined    registers
}

type registers struct{ first, count uint8 }

const headerWords = int(unsafe.Sizeof(header{}) / 4)

func field(register uint32, low, width int) int { return int(register>>low) & (1<<width - 1) }

func (h *header) plausible() bool {
	return h.sgprs-1 < 128 && h.vgprs-1 < 256 && h.floatMode != 0 && int(h.floatMode) == field(h.rsrc1, 12, 8) &&
		int(h.rings.count+h.push.count+h.inlined.count) <= field(h.rsrc2, 1, 5)
}

var errLayout = errors.New("this Mesa's pipeline cache has a layout that is not known: 22.3 and 25.0 are")

// Find reads the one shader in a pipeline cache's data.
func Find(cache []uint32) (*Binary, error) {
	for at := range len(cache) - headerWords {
		if h := (*header)(unsafe.Pointer(&cache[at])); h.plausible() {
			if code, executable := findCode(cache[at:]); code != nil {
				return h.shader(slices.Clone(code), executable)
			}
		}
	}
	return nil, errLayout
}

// findCode looks for the bytes of the whole binary, of its code and of its instructions. The sizes after those are 0, and then the code ends the binary.
func findCode(binary []uint32) (code []uint32, executable int) {
	const mostBeforeHeader = 4
	for at := headerWords; at+4 < len(binary); at++ {
		total, size, executable := int(binary[at]/4), int(binary[at+2]/4), int(binary[at+3]/4)
		if executable == 0 || executable > size {
			continue
		}
		end := at + 4 + slices.IndexFunc(binary[at+4:], func(word uint32) bool { return word != 0 }) + size
		if end <= len(binary) && total > end && total-end <= mostBeforeHeader {
			return binary[end-size : end], executable
		}
	}
	return nil, 0
}

// shader decodes COMPUTE_PGM_RSRC1 and COMPUTE_PGM_RSRC2.
func (h *header) shader(code []uint32, executable int) (*Binary, error) {
	const sharedGranule = 512
	s := &Binary{
		Code: code, Executable: executable, Lanes: 64, VGPRs: int(h.vgprs),
		SharedBytes: field(h.rsrc2, 15, 9) * sharedGranule, FloatMode: uint8(h.floatMode),
	}
	// A wave of 64 gets its registers in fours, and one of 32 in eights.
	if field(h.rsrc1, 0, 6) != (s.VGPRs-1)/4 {
		s.Lanes = 32
	}
	if h.scratchBytes != 0 {
		return nil, fmt.Errorf("the shader spills %d bytes a wave, and scratch memory is not simulated", h.scratchBytes)
	}
	add := func(kind InputKind, count int) {
		for i := range count {
			s.Inputs = append(s.Inputs, Input{kind, i})
		}
	}
	add(Unused, int(h.rings.count))
	add(PushAddress, int(h.push.count))
	inlined := uint64(h.inlinedPush[0]) | uint64(h.inlinedPush[1])<<32
	for range h.inlined.count {
		s.Inputs = append(s.Inputs, Input{PushWord, bits.TrailingZeros64(inlined)})
		inlined &= inlined - 1
	}
	switch left := field(h.rsrc2, 1, 5) - len(s.Inputs); left {
	case 0, 3:
		add(GridSize, left)
	case 2:
		add(GridAddress, left)
	default:
		return nil, errLayout
	}
	for axis := range 3 {
		if field(h.rsrc2, 7+axis, 1) == 1 {
			s.Inputs = append(s.Inputs, Input{GroupID, axis})
		}
	}
	add(WaveInGroup, field(h.rsrc2, 10, 1))
	return s, nil
}
