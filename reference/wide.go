package reference

import (
	"math"
	"math/big"
)

const widePrecision = 192

// Wide is a real number of 192 bits that neither overflows nor underflows, or
// an infinity, or NaN. It is immutable, and its zero value is 0.
type Wide struct {
	value   *big.Float // nil unless finite and not zero
	special float64    // the number itself where value is nil
}

// NewWide returns x, exactly.
func NewWide(x float64) Wide {
	if x == 0 || !finite(x) {
		return Wide{special: x}
	}
	return Wide{value: newBig().SetFloat64(x)}
}

func newBig() *big.Float { return new(big.Float).SetPrec(widePrecision) }

// class stands in for w where only its sign and its finiteness matter.
func (w Wide) class() float64 {
	if w.value == nil {
		return w.special
	}
	return float64(w.value.Sign())
}

// IsFinite reports whether w is neither infinite nor NaN.
func (w Wide) IsFinite() bool { return finite(w.special) }

// Float64 returns the nearest float64.
func (w Wide) Float64() float64 {
	if w.value == nil {
		return w.special
	}
	x, _ := w.value.Float64()
	return x
}

// Exponent returns floor(log2 |w|), or math.MinInt if w is zero or not finite.
func (w Wide) Exponent() int {
	if w.value == nil {
		return math.MinInt
	}
	return w.value.MantExp(nil) - 1
}

// Add returns w + v.
func (w Wide) Add(v Wide) Wide {
	switch {
	case w.value != nil && v.value != nil:
		if sum := newBig().Add(w.value, v.value); sum.Sign() != 0 {
			return Wide{value: sum}
		}
		return Wide{}
	case w.value != nil && v.special == 0:
		return w
	case v.value != nil && w.special == 0:
		return v
	}
	return Wide{special: w.special + v.special}
}

// Sub returns w - v.
func (w Wide) Sub(v Wide) Wide { return w.Add(v.neg()) }

// Mul returns w * v.
func (w Wide) Mul(v Wide) Wide {
	if w.value == nil || v.value == nil {
		return Wide{special: w.class() * v.class()}
	}
	return Wide{value: newBig().Mul(w.value, v.value)}
}

// Div returns w / v.
func (w Wide) Div(v Wide) Wide {
	if w.value == nil || v.value == nil {
		return Wide{special: w.class() / v.class()}
	}
	return Wide{value: newBig().Quo(w.value, v.value)}
}

// Abs returns |w|.
func (w Wide) Abs() Wide {
	if math.Signbit(w.class()) {
		return w.neg()
	}
	return w
}

// Ldexp returns w * 2^exp.
func (w Wide) Ldexp(exp int) Wide {
	if w.value == nil || exp == 0 {
		return w
	}
	return Wide{value: newBig().SetMantExp(w.value, exp)}
}

func (w Wide) neg() Wide {
	if w.value == nil {
		return Wide{special: -w.special}
	}
	return Wide{value: newBig().Neg(w.value)}
}

// Sqrt returns the square root.
func (w Wide) Sqrt() Wide {
	if w.class() != 1 {
		return Wide{special: math.Sqrt(w.class())}
	}
	return Wide{value: newBig().Sqrt(w.value)}
}

// WideComplex is a complex number with Wide parts.
type WideComplex struct{ Re, Im Wide }

// NewWideComplex returns x, exactly.
func NewWideComplex[T Number](x T) WideComplex {
	re, im := parts(x)
	return WideComplex{NewWide(re), NewWide(im)}
}

// Complex128 returns the nearest complex128.
func (w WideComplex) Complex128() complex128 { return complex(w.Re.Float64(), w.Im.Float64()) }

// Abs returns the modulus.
func (w WideComplex) Abs() Wide {
	if w.Im.class() == 0 {
		return w.Re.Abs()
	}
	return w.Re.Mul(w.Re).Add(w.Im.Mul(w.Im)).Sqrt()
}

func (w WideComplex) add(v WideComplex) WideComplex {
	return WideComplex{w.Re.Add(v.Re), w.Im.Add(v.Im)}
}

func (w WideComplex) scale(s Wide) WideComplex { return WideComplex{w.Re.Mul(s), w.Im.Mul(s)} }

// wideMul is the textbook product a*w, where w is real if T is.
func wideMul[T Number](a T, w WideComplex) WideComplex {
	v := NewWideComplex(a)
	if !isComplex[T]() {
		return WideComplex{Re: v.Re.Mul(w.Re)}
	}
	return WideComplex{v.Re.Mul(w.Re).Sub(v.Im.Mul(w.Im)), v.Re.Mul(w.Im).Add(v.Im.Mul(w.Re))}
}
