package suite

import (
	"math"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/reference"
)

// Each function here runs the reference on one batch's packed inputs, and says how close the outputs must be.

func dot[T reference.Number](j *judge) {
	sum := reference.Dot[T]
	if j.Routine == core.Dotc {
		sum = reference.Dotc[T]
	}
	j.sums(2, float64(j.N), sum(j.N, input[T](j, 0), 1, input[T](j, 1), 1))
}

func nrm2[T reference.Number](j *judge) { j.withinUlps(1, reference.Nrm2(j.N, input[T](j, 0), 1)) }

func asum[T reference.Number](j *judge) {
	sum := reference.Asum(j.N, input[T](j, 0), 1)
	j.sums(1, float64(j.N), reference.Sum{WideComplex: reference.WideComplex{Re: sum}, Terms: sum})
}

func iamax[T reference.Number](j *judge) {
	find := reference.Iamax[T]
	if j.Routine == core.Iamin {
		find = reference.Iamin[T]
	}
	j.equal(1, float64(find(j.N, input[T](j, 0), 1)))
}

func amax[T reference.Number](j *judge) { j.equal(1, reference.Amax(j.N, input[T](j, 0), 1)) }

func argmax[T reference.Real](j *judge) {
	index, value := reference.Argmax(j.N, input[T](j, 0), 1)
	j.equal(1, float64(index))
	sameBits(j, 2, value)
}

func gemv[T reference.Number](j *judge) {
	op := map[core.Operation]reference.Operation{core.Trans: reference.Trans, core.ConjTrans: reference.ConjTrans}[j.Trans]
	alpha, beta := scalar[T](j, 0), scalar[T](j, 1)
	// A real product loses up to half a subnormal. Alpha scales those of the sum, and alpha and beta add their own.
	lost := float64(gemvLength(&j.Call))*(math.Abs(real(j.scalar(0)))+math.Abs(imag(j.scalar(0)))) + 2
	if !j.Operands[0].Type.IsComplex() {
		lost /= 2
	}
	j.sums(2, lost, reference.Gemv(op, j.M, j.N, alpha, input[T](j, 0), j.M, input[T](j, 1), 1, beta, input[T](j, 2), 1)...)
}

func axpy[T reference.Number](j *judge) {
	y := input[T](j, 1)
	reference.Axpy(j.N, scalar[T](j, 0), input[T](j, 0), 1, y, 1)
	sameBits(j, 1, y...)
}

func axpby[T reference.Number](j *judge) {
	y := input[T](j, 1)
	reference.Axpby(j.N, scalar[T](j, 0), input[T](j, 0), 1, scalar[T](j, 1), y, 1)
	sameBits(j, 1, y...)
}

func scal[T reference.Number](j *judge) {
	x := input[T](j, 0)
	if j.Scalars[0].Type.IsComplex() {
		reference.Scal(j.N, j.scalar(0), x, 1)
	} else {
		reference.Scal(j.N, real(j.scalar(0)), x, 1)
	}
	sameBits(j, 0, x...)
}

func copyVector[T reference.Number](j *judge) {
	y := make([]T, j.N)
	reference.Copy(j.N, input[T](j, 0), 1, y, 1)
	sameBits(j, 1, y...)
}

// onPair checks a routine that changes its first two operands.
func onPair[T reference.Number](j *judge, change func(x, y []T)) {
	x, y := input[T](j, 0), input[T](j, 1)
	change(x, y)
	sameBits(j, 0, x...)
	sameBits(j, 1, y...)
}

func swap[T reference.Number](j *judge) {
	onPair(j, func(x, y []T) { reference.Swap(j.N, x, 1, y, 1) })
}

func rot[T reference.Number](j *judge) {
	onPair(j, func(x, y []T) {
		if c, s := real(j.scalar(0)), j.scalar(1); j.Scalars[1].Type.IsComplex() {
			reference.Rot(j.N, x, 1, y, 1, c, s)
		} else {
			reference.Rot(j.N, x, 1, y, 1, c, real(s))
		}
	})
}

func rotm[T reference.Real](j *judge) {
	onPair(j, func(x, y []T) { reference.Rotm(j.N, x, 1, y, 1, input[T](j, 2)) })
}

func divOrZero[T reference.Number](j *judge) {
	z := make([]T, j.N)
	reference.DivOrZero(j.N, scalar[T](j, 0), input[T](j, 0), 1, input[T](j, 1), 1, z, 1)
	sameBits(j, 2, z...)
}

func dgmm[T reference.Number](j *judge) {
	side, a := reference.Left, input[T](j, 0)
	if j.Side == core.Right {
		side = reference.Right
	}
	reference.Dgmm(side, j.M, j.N, a, j.M, input[T](j, 1), 1, a, j.M)
	sameBits(j, 2, a...)
}

func ger[T reference.Number](j *judge) {
	update, a := reference.Ger[T], input[T](j, 2)
	if j.Routine == core.Gerc {
		update = reference.Gerc[T]
	}
	update(j.M, j.N, scalar[T](j, 0), input[T](j, 0), 1, input[T](j, 1), 1, a, j.M)
	sameBits(j, 2, a...)
}

func realRotg[T reference.Real](j *judge) {
	a, b := input[T](j, 0)[0], input[T](j, 1)[0]
	r, c, s := reference.Rotg(a, b)
	j.withinUlps(0, r.Re)
	j.withinUlps(2, c)
	j.withinUlps(3, s.Re)
	sameBits(j, 1, reference.RotgZ(a, b, load[T](j, 2, j.after[2])[0], load[T](j, 3, j.after[3])[0]))
}

func complexRotg[T reference.Number](j *judge) {
	b := input[T](j, 1)[0]
	r, c, s := reference.Rotg(input[T](j, 0)[0], b)
	j.withinModulus(0, r)
	j.withinModulus(2, reference.WideComplex{Re: c})
	j.withinModulus(3, s)
	sameBits(j, 1, b)
}

func rotmg[T reference.Real](j *judge) {
	param := input[T](j, 4)
	d1, d2, x1 := reference.Rotmg(input[T](j, 0)[0], input[T](j, 1)[0], input[T](j, 2)[0], input[T](j, 3)[0], param)
	sameBits(j, 0, d1)
	sameBits(j, 1, d2)
	sameBits(j, 2, x1)
	sameBits(j, 4, param...)
}
