// Package dtype holds the facts about element types: rocBLAS's numbers and
// names, sizes, and conversion to and from bytes.
package dtype

import (
	"fmt"
	"strings"
)

// Type is a rocblas_datatype. Any number can arrive from a C caller.
type Type int

// The types that vkblas stores. rocBLAS has no number for I64.
const (
	F16     Type = 150
	F32     Type = 151
	F64     Type = 152
	C64     Type = 154
	C128    Type = 155
	I8      Type = 160
	U8      Type = 161
	I32     Type = 162
	BF16    Type = 168
	Invalid Type = 255
	I64     Type = 256
)

// Elements lists the types that routines compute on.
var Elements = []Type{F16, BF16, F32, F64, C64, C128}

type facts struct {
	size          int
	name          string
	short, letter string
}

var table = [...]facts{
	F16: {2, "f16_r", "f16", "h"}, BF16: {2, "bf16_r", "bf16", "bf"},
	F32: {4, "f32_r", "f32", "s"}, F64: {8, "f64_r", "f64", "d"},
	C64: {8, "f32_c", "c64", "c"}, C128: {16, "f64_c", "c128", "z"},
	I8: {1, "i8_r", "i8", ""}, U8: {1, "u8_r", "u8", ""}, I32: {4, "i32_r", "i32", ""}, I64: {8, "i64_r", "i64", ""},

	// No routine takes these, but a quick return clears results of their size.
	153: {size: 4, name: "f16_c"}, 163: {size: 4, name: "u32_r"},
	164: {size: 2, name: "i8_c"}, 165: {size: 2, name: "u8_c"}, 166: {size: 8, name: "i32_c"},
	167: {size: 8, name: "u32_c"}, 169: {size: 4, name: "bf16_c"}, 170: {size: 1, name: "f8_r"},
	171: {size: 1, name: "bf8_r"}, Invalid: {size: 4, name: "invalid"},
}

func (t Type) facts() *facts {
	if t < 0 || int(t) >= len(table) {
		t = 0
	}
	return &table[t]
}

// Size is the bytes in one element, or 0 for a number that is no type.
func (t Type) Size() int { return t.facts().size }

// Name is rocBLAS's name, such as "f32_c".
func (t Type) Name() string {
	if name := t.facts().name; name != "" {
		return name
	}
	return Invalid.Name()
}

// Letter is the precision letter in rocBLAS's function names, such as "c".
func (t Type) Letter() string { return t.facts().letter }

// String is our short name, such as "c64".
func (t Type) String() string {
	if short := t.facts().short; short != "" {
		return short
	}
	return t.Name()
}

// Parse reads a short name, a rocBLAS name or a precision letter.
func Parse(text string) (Type, error) {
	name := strings.ToLower(text)
	for t, f := range table {
		if name != "" && (name == f.name || name == f.short || name == f.letter) {
			return Type(t), nil
		}
	}
	return Invalid, fmt.Errorf("unknown type %q: want f16, bf16, f32, f64, c64, c128, or a rocBLAS name such as f32_r", text)
}

// IsComplex reports whether t is C64 or C128.
func (t Type) IsComplex() bool { return t == C64 || t == C128 }

// Is16Bit reports whether t is F16 or BF16.
func (t Type) Is16Bit() bool { return t == F16 || t == BF16 }

// Real is the type of one part of a complex type, and otherwise t.
func (t Type) Real() Type {
	switch t {
	case C64:
		return F32
	case C128:
		return F64
	default:
		return t
	}
}

// Compute is the type that arithmetic on t is done in.
func (t Type) Compute() Type {
	switch t {
	case F16, BF16:
		return F32
	case I8:
		return I32
	default:
		return t
	}
}
