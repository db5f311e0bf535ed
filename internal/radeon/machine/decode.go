package machine

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// opcode is one row of the instruction table.
type opcode struct {
	run func(*wave, *instruction)
	// kinds are those of the operands, in the order of the text. The first outputs of them are written.
	kinds   []kind
	outputs int
	// compute is what a vector ALU instruction does with its sources.
	compute func(*scratch)
	rate    rate
	// alwaysFlushes marks an instruction that has no subnormals, whatever the mode.
	alwaysFlushes bool
	approximate   bool
	// modifiers reads those that the instruction may have.
	modifiers func(*instruction, modifiers) error
}

var opcodes = map[string]*opcode{}

// define adds an opcode under each of its names, which the generations spell differently.
func define(names string, op opcode) {
	for name := range strings.FieldsSeq(names) {
		opcodes[name] = &op
	}
}

type instruction struct {
	*opcode
	// run is the opcode's, unless the instruction is one of a pair.
	run        func(*wave, *instruction)
	name, text string
	operands   []operand
	// target is the instruction that a branch goes to.
	target  int
	offsets [2]int
	permute *permutation
	// preserves says that the rest of a partly written register stays, and is not zeroed.
	preserves bool
	setsExec  bool
	// paired is the second half of a dual-issue instruction.
	paired *instruction
	tally
}

// modifiers holds an instruction's words after its operands, as "name" or "name:value". Reading one removes it.
type modifiers map[string]string

func (m modifiers) take(name string) (value string, found bool) {
	value, found = m[name]
	delete(m, name)
	return value, found
}

func (m modifiers) flag(name string) bool {
	_, found := m.take(name)
	return found
}

// numbers reads a number or a list in brackets. Anything else stays, and so is reported as unknown.
func (m modifiers) numbers(name string) (list []int) {
	for text := range strings.SplitSeq(strings.Trim(m[name], "[]"), ",") {
		n, err := strconv.ParseInt(text, 0, 64)
		if err != nil {
			return nil
		}
		list = append(list, int(n))
	}
	delete(m, name)
	return list
}

func (m modifiers) number(name string, otherwise int) int {
	return append(m.numbers(name), otherwise)[0]
}

var encodingSuffix = regexp.MustCompile(`(_e32|_e64)?(_dpp|_sdwa)?$`)

// syntax is an instruction's text in pieces.
type syntax struct {
	name, suffix string
	operands     []string
	modifiers    modifiers
}

func split(text string) syntax {
	words := strings.Fields(text)
	s := syntax{suffix: encodingSuffix.FindString(words[0]), modifiers: modifiers{}}
	s.name = strings.TrimSuffix(words[0], s.suffix)
	more := true
	for _, word := range words[1:] {
		if more {
			word, more = strings.CutSuffix(word, ",")
			s.operands = append(s.operands, word)
		} else {
			name, value, _ := strings.Cut(word, ":")
			s.modifiers[name] = value
		}
	}
	return s
}

var (
	accumulating   = regexp.MustCompile(`^v_(mac|fmac)_`)
	shortImmediate = regexp.MustCompile(`^s_(mov|cmov|add|mul|cmp)k_`)
	gfx8Carrying   = regexp.MustCompile(`^(v_(?:add|sub)\w*)_u32$`)
)

// spellOut rewrites a short form as the instruction that it stands for.
func (s *syntax) spellOut(generation int) {
	switch s.name = strings.Replace(s.name, "v_dual_", "v_", 1); {
	case accumulating.MatchString(s.name):
		s.operands = append(s.operands, s.operands[0])
	case shortImmediate.MatchString(s.name):
		if n, err := strconv.ParseInt(s.operands[1], 0, 32); err == nil && strings.HasSuffix(s.name, "i32") {
			s.operands[1] = strconv.Itoa(int(int16(n)))
		}
		if s.name == "s_addk_i32" || s.name == "s_mulk_i32" {
			s.operands = slices.Insert(s.operands, 1, s.operands[0])
		}
		if s.name == "s_cmovk_i32" {
			s.name, s.operands = "s_cselect_b32", append(s.operands, s.operands[0])
		}
		s.name = strings.Replace(s.name, "k_", "_", 1)
	case s.name == "s_sendmsg" && s.operands[0] == "sendmsg(MSG_DEALLOC_VGPRS)":
		s.name = "s_nop"
	case generation == 8:
		s.name = gfx8Carrying.ReplaceAllString(s.name, "${1}_co_u32")
	case s.name == "v_cndmask_b32" && len(s.operands) == 3:
		s.operands = append(s.operands, "vcc_lo")
	case generation >= 10 && strings.HasPrefix(s.name, "v_cmpx_"):
		s.operands = slices.Insert(s.operands, 0, "null")
	}
}

func (p *Program) decode(in *instruction, text string) (err error) {
	first, second, isDual := strings.Cut(text, " :: ")
	s := split(first)
	s.spellOut(p.generation)
	if opcodes[s.name+"+clamp"] != nil && s.modifiers.flag("clamp") {
		s.name += "+clamp"
	}
	in.text, in.name, in.setsExec = text, strings.Replace(s.name, "v_cmpx_", "v_cmp_", 1), strings.HasPrefix(s.name, "v_cmpx_")
	if in.opcode = opcodes[in.name]; in.opcode == nil {
		return fmt.Errorf("unknown opcode %s", s.name)
	}
	if in.run = in.opcode.run; slices.Contains(hints, in.name) {
		return nil
	}
	if err := p.decodeOperands(in, &s); err != nil {
		return err
	}
	if in.modifiers != nil {
		err = in.modifiers(in, s.modifiers)
	}
	for name, value := range s.modifiers {
		err = errors.Join(err, fmt.Errorf("unknown modifier %s", strings.TrimSuffix(name+":"+value, ":")))
	}
	if in.compute != nil {
		p.prepareVector(in)
	}
	if isDual && err == nil {
		in.run, in.paired = runPair, &instruction{}
		err = p.decode(in.paired, second)
	}
	return err
}

func (p *Program) decodeOperands(in *instruction, s *syntax) error {
	if len(s.operands) != len(in.kinds) {
		return fmt.Errorf("%d operands, want %d", len(s.operands), len(in.kinds))
	}
	mixed := s.modifiers.mixedPrecision(in.name)
	for i, text := range s.operands {
		k, widened := in.kinds[i], i > 0 && i <= len(mixed) && mixed[i-1] == 1
		if widened {
			k = float16Bits
		}
		o, err := parseOperand(text, k, i < in.outputs)
		if err != nil {
			return err
		}
		if o.widened = widened; k.isHalf() {
			o.width = 16
			// GFX11's short encodings name an upper half by the top bit of the register's number.
			if p.generation >= 11 && s.suffix == "_e32" && o.file == vectorFile && o.index >= 128 {
				o.index, o.shift = o.index-128, 16
			}
		}
		if o.file == vectorFile && o.index >= p.binary.VGPRs {
			return fmt.Errorf("%s is not among the wave's %d registers", text, p.binary.VGPRs)
		}
		if in.compute == nil && (o.negated || o.absolute || o.signExtended) {
			return fmt.Errorf("unknown modifier in %s", text)
		}
		in.operands = append(in.operands, o)
	}
	in.preserves = p.generation >= 10 && in.outputs > 0 && in.kinds[0].isHalf()
	return nil
}

// mixedPrecision has a 1 for each source of a mixed multiply-add that is an f16.
func (m modifiers) mixedPrecision(name string) []int {
	if strings.HasSuffix(name, "_mix_f32") {
		return m.numbers("op_sel_hi")
	}
	return nil
}
