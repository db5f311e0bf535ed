package harness

import (
	"fmt"
	"math"
	"math/cmplx"

	"github.com/vkblas/vkblas/internal/routine"
)

// The reference would take minutes and tens of gigabytes over the sweep's largest factorizations. So those are judged by some elements of their product.
const largestJudgedWhole = 1024

// factorsAt gives element (row, col) of the matrix that was factored, and the k-th term of the sum that stands for it.
type factorsAt func(j *judge, row, col int) (given complex128, term func(k int) complex128)

var largeFactors = map[*routine.Routine]factorsAt{routine.Getrf: luAt, routine.Potrf: choleskyAt}

// reader returns the elements of an operand.
func (j *judge) reader(i int, memory []byte) func(row, col int) complex128 {
	shape, t := j.Stored(i), j.Operands[i].Type
	return func(row, col int) complex128 { return t.Get(memory[shape.Offset(row, col)*t.Size():]) }
}

func luAt(j *judge, row, col int) (complex128, func(int) complex128) {
	factors, pivots, from := j.reader(0, j.after[0]), j.reader(1, j.after[1]), row
	// Complex pivots are chosen by |Re| + |Im|.
	most := map[bool]float64{false: 1, true: 1.001 * math.Sqrt2}[j.Type().IsComplex()]
	for k := j.N - 1; k >= 0; k-- {
		switch other := int(real(pivots(k, 0))) - 1; {
		case other < k || other >= j.N:
			j.fail(1, k, "is out of range")
		case from == k || from == other:
			from = k + other - from
		}
	}
	return j.reader(0, j.before[0])(from, col), func(k int) complex128 {
		if k == row {
			return factors(k, col)
		}
		if cmplx.Abs(factors(row, k)) > most {
			j.fail(1, k, "is not the largest of its column")
		}
		return factors(row, k) * factors(k, col)
	}
}

func choleskyAt(j *judge, row, col int) (complex128, func(int) complex128) {
	factor, given := j.reader(0, j.after[0]), j.reader(0, j.before[0])(row, col)
	if row == col {
		given = complex(real(given), 0)
	}
	if j.Uplo == routine.Upper {
		return given, func(k int) complex128 { return cmplx.Conj(factor(k, row)) * factor(k, col) }
	}
	return given, func(k int) complex128 { return factor(row, k) * cmplx.Conj(factor(col, k)) }
}

// judgeElements allows for LAPACK's threshold of roundings of the terms' size, without its factor of n, which would let a wrong term pass.
func (j *judge) judgeElements(at factorsAt) (Deviation, error) {
	const samples = 64
	if info := len(j.Routine.Operands) - 1; j.reader(info, j.after[info])(0, 0) != 0 {
		j.fail(info, 0, "is not 0")
	}
	for row, col := range elementsOf(new(j.Stored(0)), samples) {
		miss, term := at(j, row, col)
		size := 0.0
		for k := range min(row, col) + 1 {
			x := term(k)
			miss, size = miss-x, size+cmplx.Abs(x)
		}
		ratio := cmplx.Abs(miss) / math.Ldexp(size, -1-j.formatFor(0).fraction)
		if !(ratio < lapackThreshold) {
			return j.worst, fmt.Errorf("%w: the factors miss element (%d, %d) by %.3g roundings of its terms", ErrWrong, row, col, ratio)
		}
		j.worst = j.worst.Max(Deviation{Share: ratio / lapackThreshold, Units: ratio, Unit: "eps"})
	}
	return j.worst, j.err
}
