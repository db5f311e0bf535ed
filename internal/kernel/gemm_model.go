package kernel

import (
	"math"
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
)

// Product is a model of the bits of a Gemm that does not run on matrix units. For i8 it holds there too.
// It keeps subnormals, as only the portable class promises to on every device.
type Product struct {
	Input, Output dtype.Type
	M, N, K       int
	// Fused says that a multiply-add is rounded once: see [Launcher.Fuses]. It is false for the portable class.
	Fused bool
}

// Element returns one element of D, given its row of op(A), its column of op(B), both conjugated already, and its element of C.
func (p Product) Element(alpha complex128, row, column []complex128, beta, c complex128) complex128 {
	if p.Input == dtype.I8 {
		var sum int32
		for l := range p.K * oneIf(alpha != 0) {
			sum += int32(real(row[l])) * int32(real(column[l]))
		}
		return complex(float64(int32(real(alpha))*sum+int32(real(beta))*int32(real(c))), 0)
	}
	if p.K == 0 || alpha == 0 {
		if beta == 0 {
			return 0
		}
		return p.Output.Round(p.times(beta, c))
	}
	order := orderOf(p.Input, p.M, p.N, p.K)
	for first := 0; first < p.K; first += order.pass {
		var sums []complex128
		for at := first; at < min(first+order.pass, p.K); at += order.chunk {
			sums = append(sums, p.chain(row[at:min(at+order.chunk, p.K)], column[at:]))
		}
		d := p.times(alpha, p.folded(sums))
		if beta != 0 {
			d = p.plus(d, p.times(beta, c))
		}
		beta, c = 1, d
	}
	return p.Output.Round(c)
}

func (p Product) chain(row, column []complex128) complex128 {
	var re, im float64
	for l, a := range row {
		b := column[l]
		if re = p.multiplyAdd(real(a), real(b), re); p.Input.IsComplex() {
			re = p.multiplyAdd(-imag(a), imag(b), re)
			im = p.multiplyAdd(real(a), imag(b), p.multiplyAdd(imag(a), real(b), im))
		}
	}
	return complex(re, im)
}

func (p Product) folded(sums []complex128) complex128 {
	if len(sums) == 1 {
		return sums[0]
	}
	var next []complex128
	for group := range slices.Chunk(sums, foldWidth) {
		total := group[0]
		for _, sum := range group[1:] {
			total = p.plus(total, sum)
		}
		next = append(next, total)
	}
	return p.folded(next)
}

// round is right for a sum or a product of two f32 too, though that has been rounded to f64 first.
func (p Product) round(x float64) float64 {
	if p.Input.Real() == dtype.F64 {
		return x
	}
	return float64(float32(x))
}

// The conversion keeps Go from fusing the product with a sum.
func (p Product) mul(a, b float64) float64 { return p.round(float64(a * b)) }

func (p Product) plus(a, b complex128) complex128 {
	return complex(p.round(real(a)+real(b)), p.round(imag(a)+imag(b)))
}

func (p Product) times(scalar, x complex128) complex128 {
	product := complex(p.mul(real(scalar), real(x)), p.mul(real(scalar), imag(x)))
	if scalar == 1 || !p.Input.IsComplex() {
		return product
	}
	return p.plus(product, complex(-p.mul(imag(scalar), imag(x)), p.mul(imag(scalar), real(x))))
}

func (p Product) multiplyAdd(a, b, c float64) float64 {
	switch {
	case !p.Fused:
		return p.round(p.mul(a, b) + c)
	case p.Input.Real() == dtype.F64:
		return math.FMA(a, b, c)
	}
	// The product is exact in f64. An inexact sum is made odd, so that rounding it again gives what one rounding would.
	product := a * b
	sum := product + c
	fromC := sum - product
	if lost := (product - (sum - fromC)) + (c - fromC); math.Abs(lost) > 0 && math.Float64bits(sum)&1 == 0 {
		sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return p.round(sum)
}
