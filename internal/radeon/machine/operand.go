package machine

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/x448/float16"
)

type file uint8

const (
	constant file = iota
	scalarFile
	vectorFile
)

// kind is how an instruction takes an operand.
type kind uint8

const (
	bits32 kind = iota
	float32Bits
	// bits16 and float16Bits are half of a register.
	bits16
	float16Bits
	// laneMask is a scalar with a bit for each lane.
	laneMask
	bits64
	signed64
	float64Bits
)

func (k kind) isWide() bool { return k >= bits64 }
func (k kind) isHalf() bool { return k == bits16 || k == float16Bits }

type operand struct {
	file         file
	kind         kind
	index, words int
	value        uint64
	// broadcast is a constant in every lane, with its modifiers applied.
	broadcast *lanes64

	// part is the bits of the register that are meant. A width of 0 means all.
	part
	negated, absolute, signExtended bool
	// widened marks an f16 that is read as an f32.
	widened bool
	// flushed marks an f32 whose subnormals count as zeros.
	flushed bool
}

type part struct{ shift, width uint8 }

func (p part) mask() uint32 { return 1<<p.width - 1 }

var namedRegisters = map[string]operand{
	"vcc": {index: vcc, words: 2}, "vcc_lo": {index: vcc, words: 1}, "vcc_hi": {index: vcc + 1, words: 1},
	"exec": {index: exec, words: 2}, "exec_lo": {index: exec, words: 1}, "exec_hi": {index: exec + 1, words: 1},
	"m0": {index: m0, words: 1}, "src_scc": {index: scc, words: 1},
}

func unwrap(text *string, before, after string) bool {
	inner, found := strings.CutPrefix(*text, before)
	if inner, closed := strings.CutSuffix(inner, after); found && closed {
		*text = inner
		return true
	}
	return false
}

func parseOperand(text string, k kind, written bool) (o operand, err error) {
	isNumber := func() bool { return strings.IndexAny(strings.TrimPrefix(text, "-"), "0123456789") == 0 }
	negated := !isNumber() && (unwrap(&text, "-", "") || unwrap(&text, "neg(", ")"))
	absolute, signExtended := unwrap(&text, "|", "|"), unwrap(&text, "sext(", ")")
	named, isNamed := namedRegisters[text]
	switch {
	case isNumber():
		o.value, err = parseConstant(text, k)
	case isNamed:
		o, o.file = named, scalarFile
	case text == "null" && written:
		o = operand{file: scalarFile, index: discarded, words: 2}
	case text == "null" || text == "off":
	default:
		o, err = parseRegisters(text)
	}
	o.kind, o.negated, o.absolute, o.signExtended = k, negated, absolute, signExtended
	return o, err
}

// parseRegisters reads "v3" or "s[4:7]".
func parseRegisters(text string) (operand, error) {
	numbers := text[1:]
	unwrap(&numbers, "[", "]")
	from, to, isRange := strings.Cut(numbers, ":")
	if !isRange {
		to = from
	}
	first, firstErr := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(to)
	o := operand{file: map[byte]file{'s': scalarFile, 'v': vectorFile}[text[0]], index: first, words: last - first + 1}
	if o.file == constant || firstErr != nil || lastErr != nil {
		return o, fmt.Errorf("unknown operand %q", text)
	}
	return o, nil
}

// parseConstant widens a constant as the hardware does. LLVM prints a literal of 32 bits in hex, and an inline constant in decimal.
func parseConstant(text string, k kind) (uint64, error) {
	if strings.Contains(text, ".") {
		x, err := strconv.ParseFloat(text, 64)
		switch {
		case k.isWide():
			return math.Float64bits(x), err
		case k == float16Bits:
			return uint64(float16.Fromfloat32(float32(x)).Bits()), err
		default:
			return uint64(math.Float32bits(float32(x))), err
		}
	}
	n, err := strconv.ParseInt(text, 0, 64)
	switch isLiteral := strings.HasPrefix(text, "0x"); {
	case isLiteral && k == float64Bits:
		n <<= 32
	case isLiteral && k == signed64:
		n = int64(int32(n))
	case !k.isWide() && k != laneMask:
		n = int64(uint32(n))
	}
	return uint64(n), err
}
