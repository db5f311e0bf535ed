package vk

import (
	"encoding/binary"
	"errors"
	"slices"
)

// Numbers from the SPIR-V specification.
const (
	spirvMagic       = 0x07230203
	spirvHeaderWords = 5

	opEntryPoint    = 15
	opExecutionMode = 16
	opCapability    = 17
	opTypeFloat     = 22

	// Each mode's capability is its number plus modeToCapability.
	modeDenormPreserve           = 4459
	modeSignedZeroInfNanPreserve = 4461
	modeRoundingModeRTE          = 4462
	modeToCapability             = 5
)

var errBadModule = errors.New("not a SPIR-V module with an entry point")

func (m FloatModes) executionModes() (modes []uint32) {
	if m.KeepsSubnormals {
		modes = append(modes, modeDenormPreserve)
	}
	if m.KeepsSpecials {
		modes = append(modes, modeSignedZeroInfNanPreserve)
	}
	if m.RoundsToEven {
		modes = append(modes, modeRoundingModeRTE)
	}
	return modes
}

// withFloatModes adds execution modes for the float widths that a module uses.
// Asking for a mode that the device lacks is invalid, so they cannot be compiled in.
func withFloatModes(spirv []byte, f32, f64 FloatModes) ([]uint32, error) {
	words := make([]uint32, (len(spirv)+3)/4)
	if _, err := binary.Decode(spirv, binary.LittleEndian, words); err != nil || len(words) < spirvHeaderWords || words[0] != spirvMagic {
		return nil, errBadModule
	}
	var entry uint32
	var afterEntry int
	var capabilities, modes []uint32
	byWidth := map[uint32]FloatModes{32: f32, 64: f64}
	for at, length := spirvHeaderWords, 0; at < len(words); at += length {
		length = int(words[at] >> 16)
		if length == 0 || at+length > len(words) {
			return nil, errBadModule
		}
		switch opcode := words[at] & 0xffff; {
		case opcode == opEntryPoint && length > 2:
			entry, afterEntry = words[at+2], at+length
		case opcode == opTypeFloat && length > 2:
			width := words[at+2]
			for _, mode := range byWidth[width].executionModes() {
				modes = append(modes, 4<<16|opExecutionMode, entry, mode, width)
				if !slices.Contains(capabilities, mode+modeToCapability) {
					capabilities = append(capabilities, 2<<16|opCapability, mode+modeToCapability)
				}
			}
		}
	}
	if afterEntry == 0 {
		return nil, errBadModule
	}
	return slices.Concat(words[:spirvHeaderWords], capabilities, words[spirvHeaderWords:afterEntry], modes, words[afterEntry:]), nil
}
