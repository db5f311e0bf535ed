package dtype

import (
	"encoding/binary"
	"math"

	"github.com/x448/float16"
)

// Put stores v in dst, each part rounded once to nearest even. A real or
// integer type takes the real part. Types outside Elements, I8, I32 and I64 store nothing.
func (t Type) Put(dst []byte, v complex128) {
	order := binary.LittleEndian
	switch x := real(v); t {
	case F16:
		order.PutUint16(dst, float16.Fromfloat32(roundToOdd(x)).Bits())
	case BF16:
		order.PutUint16(dst, toBF16(roundToOdd(x)))
	case F32:
		order.PutUint32(dst, math.Float32bits(float32(x)))
	case F64:
		order.PutUint64(dst, math.Float64bits(x))
	case C64, C128:
		t.Real().Put(dst, v)
		t.Real().Put(dst[t.Size()/2:], complex(imag(v), 0))
	case I8:
		dst[0] = byte(int32(x))
	case I32:
		order.PutUint32(dst, uint32(int32(x)))
	case I64:
		order.PutUint64(dst, uint64(int64(x)))
	default:
	}
}

// Get loads the element at the start of src. Types that Put does not store give 0.
func (t Type) Get(src []byte) complex128 {
	order := binary.LittleEndian
	var x float64
	switch t {
	case F16:
		x = float64(float16.Frombits(order.Uint16(src)).Float32())
	case BF16:
		x = float64(math.Float32frombits(uint32(order.Uint16(src)) << 16))
	case F32:
		x = float64(math.Float32frombits(order.Uint32(src)))
	case F64:
		x = math.Float64frombits(order.Uint64(src))
	case C64, C128:
		return complex(real(t.Real().Get(src)), real(t.Real().Get(src[t.Size()/2:])))
	case I8:
		x = float64(int8(src[0]))
	case I32:
		x = float64(int32(order.Uint32(src)))
	case I64:
		x = float64(int64(order.Uint64(src)))
	default:
	}
	return complex(x, 0)
}

// Round returns v as t would store it.
func (t Type) Round(v complex128) complex128 {
	var stored [16]byte
	t.Put(stored[:], v)
	return t.Get(stored[:])
}

// roundToOdd narrows x so that a second rounding, to 16 bits, gives what one rounding would.
func roundToOdd(x float64) float32 {
	near := float32(x)
	if float64(near) == x || math.IsNaN(x) {
		return near
	}
	bits := math.Float32bits(near)
	if math.Abs(float64(near)) > math.Abs(x) {
		bits--
	}
	return math.Float32frombits(bits | 1)
}

func toBF16(x float32) uint16 {
	bits := math.Float32bits(x)
	if math.IsNaN(float64(x)) {
		return uint16(bits>>16) | 0x40
	}
	return uint16((bits + 0x7fff + bits>>16&1) >> 16)
}
