package blas

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/x448/float16"

	"github.com/vkblas/vkblas/internal/dtype"
)

// Float16 is an IEEE 754 half-precision number: 11 significant bits, and at most 65504. Its zero value is 0.
type Float16 struct{ bits uint16 }

// NewFloat16 rounds x to the nearest Float16, ties to even. Too large an x gives an infinity.
func NewFloat16(x float32) Float16 { return Float16{float16.Fromfloat32(x).Bits()} }

// Float16FromBits returns the number with that encoding.
func Float16FromBits(bits uint16) Float16 { return Float16{bits} }

// Float32 returns f exactly.
func (f Float16) Float32() float32 { return float16.Frombits(f.bits).Float32() }

// Bits returns the encoding of f.
func (f Float16) Bits() uint16 { return f.bits }

// String formats f as a float32.
func (f Float16) String() string { return fmt.Sprint(f.Float32()) }

// Format prints f as a number, with any verb that a float32 takes.
func (f Float16) Format(state fmt.State, verb rune) { formatNumber(state, verb, f.Float32()) }

func formatNumber(state fmt.State, verb rune, x float32) {
	if verb == 's' {
		fmt.Fprintf(state, fmt.FormatString(state, verb), fmt.Sprint(x))
		return
	}
	fmt.Fprintf(state, fmt.FormatString(state, verb), x)
}

// BFloat16 is the upper half of a float32: 8 significant bits, with float32's range. Its zero value is 0.
type BFloat16 struct{ bits uint16 }

// NewBFloat16 rounds x to the nearest BFloat16, ties to even. Too large an x gives an infinity.
func NewBFloat16(x float32) BFloat16 {
	var encoded [2]byte
	dtype.BF16.Put(encoded[:], complex(float64(x), 0))
	return BFloat16{binary.LittleEndian.Uint16(encoded[:])}
}

// BFloat16FromBits returns the number with that encoding.
func BFloat16FromBits(bits uint16) BFloat16 { return BFloat16{bits} }

// Float32 returns f exactly.
func (f BFloat16) Float32() float32 { return math.Float32frombits(uint32(f.bits) << 16) }

// Bits returns the encoding of f.
func (f BFloat16) Bits() uint16 { return f.bits }

// String formats f as a float32.
func (f BFloat16) String() string { return fmt.Sprint(f.Float32()) }

// Format prints f as a number, with any verb that a float32 takes.
func (f BFloat16) Format(state fmt.State, verb rune) { formatNumber(state, verb, f.Float32()) }
