package machine

// The shapes of vector ALU opcodes. Each takes what one lane does, and learns the operands' kinds from its types.

// half and short are an f16 and 16 other bits, in the low half of a word.
type (
	half  uint32
	short uint32
)

type number interface {
	uint32 | int32 | float32 | half | short | uint64 | int64 | float64
}

func kindOf[T number]() kind {
	switch any(T(0)).(type) {
	case float32:
		return float32Bits
	case half:
		return float16Bits
	case short:
		return bits16
	case uint64:
		return bits64
	case int64:
		return signed64
	case float64:
		return float64Bits
	default:
		return bits32
	}
}

// shape is a vector opcode's operands and work.
type shape struct {
	kinds   func() (outputs int, kinds []kind)
	compute func(*scratch)
}

func defineVector(names string, r rate, s shape) {
	outputs, kinds := s.kinds()
	define(names, opcode{run: runVector, kinds: kinds, outputs: outputs, compute: s.compute, rate: r, modifiers: vectorModifiers})
}

func kinds1[R, A number]() (int, []kind) { return 1, []kind{kindOf[R](), kindOf[A]()} }
func kinds2[R, A, B number]() (int, []kind) {
	return 1, []kind{kindOf[R](), kindOf[A](), kindOf[B]()}
}

func kinds3[T number]() (int, []kind) {
	return 1, []kind{kindOf[T](), kindOf[T](), kindOf[T](), kindOf[T]()}
}
func comparing[T number]() (int, []kind) { return 1, []kind{laneMask, kindOf[T](), kindOf[T]()} }
func carryingOut() (int, []kind)         { return 2, []kind{bits32, laneMask, bits32, bits32} }
func carryingThrough() (int, []kind)     { return 2, []kind{bits32, laneMask, bits32, bits32, laneMask} }
func selecting() (int, []kind)           { return 1, []kind{bits32, bits32, bits32, laneMask} }

func unary[R, A number](f func(A) R) shape {
	return shape{kinds1[R, A], func(x *scratch) {
		r := (*[mostLanes]R)(x.result)
		for i, a := range (*[mostLanes]A)(x.sources[0]) {
			r[i] = f(a)
		}
	}}
}

func dyadic[R, A, B number](f func(A, B) R) shape {
	return shape{kinds2[R, A, B], func(x *scratch) {
		r, b := (*[mostLanes]R)(x.result), (*[mostLanes]B)(x.sources[1])
		for i, a := range (*[mostLanes]A)(x.sources[0]) {
			r[i] = f(a, b[i])
		}
	}}
}

func ternary[T number](f func(a, b, c T) T) shape {
	return shape{kinds3[T], func(x *scratch) {
		r, b, c := (*[mostLanes]T)(x.result), (*[mostLanes]T)(x.sources[1]), (*[mostLanes]T)(x.sources[2])
		for i, a := range (*[mostLanes]T)(x.sources[0]) {
			r[i] = f(a, b[i], c[i])
		}
	}}
}

func comparison[T number](f func(a, b T) bool) shape {
	return shape{comparing[T], func(x *scratch) {
		b, flags := (*[mostLanes]T)(x.sources[1]), uint64(0)
		for i, a := range (*[mostLanes]T)(x.sources[0]) {
			flags |= oneIf(f(a, b[i])) << i
		}
		x.flagsOut = flags
	}}
}

// carrying takes a sum or a difference in 64 bits, whose bit 32 is then the carry or the borrow.
func carrying(kinds func() (int, []kind), f func(a, b, carry uint64) uint64) shape {
	return shape{kinds, func(x *scratch) {
		r, b, in, out := (*lanes)(x.result), (*lanes)(x.sources[1]), x.flagsIn, uint64(0)
		for i, a := range (*lanes)(x.sources[0]) {
			wide := f(uint64(a), uint64(b[i]), in>>i&1)
			r[i] = uint32(wide)
			out |= wide >> 32 & 1 << i
		}
		x.flagsOut = out
	}}
}

func oneIf(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
