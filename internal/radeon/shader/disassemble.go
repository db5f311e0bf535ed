package shader

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// Line is one instruction as text.
type Line struct {
	// At is its place in the code, and Words its length.
	At, Words int
	Text      string
}

// llvm is the disassembler that RADV prints its own listings with, and has loaded.
type llvm struct {
	create  func(triple, processor, features string, info uintptr, tag int32, operands, symbols uintptr) uintptr
	next    func(context uintptr, code *uint32, bytes, pc uint64, text *byte, room uintptr) uintptr
	dispose func(context uintptr)
}

var loadLLVM = sync.OnceValues(func() (*llvm, error) {
	l := &llvm{}
	var targetInfo, targetMC, disassembler func()
	err := Bind("libvulkan_radeon.so", map[string]any{
		"LLVMInitializeAMDGPUTargetInfo": &targetInfo, "LLVMInitializeAMDGPUTargetMC": &targetMC, "LLVMInitializeAMDGPUDisassembler": &disassembler,
		"LLVMCreateDisasmCPUFeatures": &l.create, "LLVMDisasmInstruction": &l.next, "LLVMDisasmDispose": &l.dispose,
	})
	if err != nil {
		return nil, fmt.Errorf("RADV was built without LLVM, whose disassembler is needed: %w", err)
	}
	targetInfo()
	targetMC()
	disassembler()
	return l, nil
})

// Disassemble lists the instructions, given LLVM's name for the processor.
func (s *Binary) Disassemble(processor string) (lines []Line, err error) {
	l, err := loadLLVM()
	if err != nil {
		return nil, err
	}
	context := l.create("amdgcn-mesa-mesa3d", processor, fmt.Sprintf("+wavefrontsize%d", s.Lanes), 0, 0, 0, 0)
	if context == 0 {
		return nil, fmt.Errorf("LLVM has no disassembler for %s", processor)
	}
	defer l.dispose(context)
	d := disassembler{l, context, strings.HasPrefix(processor, "gfx11")}
	for at := 0; at < s.Executable; {
		text, words := d.mended(s.Code[at:s.Executable])
		if words == 0 {
			return nil, fmt.Errorf("LLVM cannot read the instruction %08x at byte %d", s.Code[at:min(at+2, s.Executable)], 4*at)
		}
		lines = append(lines, Line{at, words, text})
		at += words
	}
	return lines, nil
}

type disassembler struct {
	*llvm
	context uintptr
	gfx11   bool
}

// first returns the first instruction and its length, which is 0 if LLVM cannot read it.
func (d *disassembler) first(code ...uint32) (_ string, words int) {
	text := make([]byte, 256)
	words = int(d.next(d.context, &code[0], uint64(4*len(code)), 0, &text[0], uintptr(len(text)))) / 4
	return strings.TrimSpace(string(text[:bytes.IndexByte(text, 0)])), words
}

// mended is first, also for the encodings that RADV uses and LLVM 15 lacks.
func (d *disassembler) mended(code []uint32) (text string, words int) {
	const (
		vop1, vopc, vop3 = 0x3f, 0x3e, 0x35
		firstVGPR        = 256
		// These stand in place of the first source.
		dpp, dpp8, dpp8ReadingDisabled = 0xfa, 0xe9, 0xea
	)
	text, words = d.first(code...)
	word := code[0]
	encoding, source := field(word, 25, 7), field(word, 0, 9)
	halfMove := map[int]string{0x1c: "v_mov_b16_e32", 0x66: "v_swap_b16_e32"}[field(word, 9, 8)]
	switch {
	case d.gfx11 && encoding == vop1 && halfMove != "" && source >= firstVGPR:
		return fmt.Sprintf("%s v%d, v%d", halfMove, field(word, 17, 8), source-firstVGPR), 1
	case d.gfx11 && field(word, 26, 6) == vop3 && field(word, 11, 4) != 0 && halfOperands.MatchString(text) && !strings.Contains(text, "op_sel"):
		return fmt.Sprintf("%s op_sel:[%d,%d,%d,%d]", text, field(word, 11, 1), field(word, 12, 1), field(word, 13, 1), field(word, 14, 1)), words
	case words == 0 && encoding == vopc && (source == dpp || source == dpp8 || source == dpp8ReadingDisabled) && len(code) > 1:
		// A comparison with DPP is the plain one, with the modifiers that a move would have.
		const move = vop1<<25 | 1<<9
		plain, _ := d.first(word&^0x1ff | firstVGPR | code[1]&0xff)
		moved, words := d.first(move|uint32(source), code[1])
		_, modifiers, _ := strings.Cut(moved, fmt.Sprintf(", v%d ", code[1]&0xff))
		if plain != "" && modifiers != "" {
			return plain + " " + modifiers, words
		}
	}
	return text, words
}

var halfOperands = regexp.MustCompile(`^\w+_[biuf]16(_|\s)`)
