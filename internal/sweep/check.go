package sweep

import (
	"fmt"
	"math"
	"math/cmplx"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/suite"
	"github.com/vkblas/vkblas/reference"
)

// The check proves that a timed call did its work. Holding it to the last bit is the validation's job.
// The tolerances are in units of ε times the sum of the terms' magnitudes. cuBLAS promises no bound.
const (
	ourTolerance  = 16
	peerTolerance = 1024
)

var epsilon = map[dtype.Type]float64{dtype.F16: 0x1p-10, dtype.BF16: 0x1p-7, dtype.F32: 0x1p-23, dtype.F64: 0x1p-52}

// estimate is an expected value, with the magnitude that its error scales with.
type estimate struct {
	value complex128
	scale float64
}

func total(terms ...complex128) (e estimate) {
	var lost complex128
	for _, term := range terms {
		sum := e.value + (term - lost)
		lost = (sum - e.value) - (term - lost)
		e = estimate{sum, e.scale + cmplx.Abs(term)}
	}
	return e
}

// periodicSum adds n terms that repeat as the data does.
func periodicSum(n int, term func(k int) complex128) estimate {
	terms := make([]complex128, min(n, period))
	for k := range terms {
		terms[k] = term(k) * complex(float64((n-k+period-1)/period), 0)
	}
	return total(terms...)
}

// check compares samples of each output, which read fetches, with what one call should leave.
func (d *data) check(read func(place, []byte) error, tolerance float64) error {
	for i, o := range d.operands {
		if d.Access(i)&core.Write == 0 {
			continue
		}
		stored := make([]byte, o.typ.Size())
		for _, at := range samples(o.Dims) {
			if err := read(o.place(o.index(at)), stored); err != nil {
				return err
			}
			got, want := o.typ.Get(stored), d.expect(i, at)
			if !cmplx.IsNaN(want.value) && !want.admits(got, o.typ, tolerance) {
				return fmt.Errorf("%w: %s[%d, %d] of batch %d is %v, not %v",
					suite.ErrWrong, d.routine.Operands[i].Name, at.row, at.column, at.batch, got, want.value)
			}
		}
	}
	return nil
}

func (e estimate) admits(got complex128, t dtype.Type, tolerance float64) bool {
	bound := tolerance * epsilon[t.Compute().Real()] * e.scale
	if t.Is16Bit() {
		const smallestF16 = 0x1p-24
		bound += epsilon[t]*cmplx.Abs(e.value) + smallestF16
	}
	return cmplx.Abs(got-e.value) <= bound
}

// expect gives an element of output i, or NaN for one that the call need not write.
func (d *data) expect(i int, at position) estimate {
	switch {
	case d.routine.Operands[i].Kind == core.Result:
		return d.expectReduction(d.operands[i].typ, at.batch)
	case d.routine == core.Rotg:
		return d.expectRotg(i, at)
	case d.routine == core.Rotmg && d.typ == dtype.F32:
		return expectRotmg[float32](d, i, at)
	case d.routine == core.Rotmg:
		return expectRotmg[float64](d, i, at)
	case d.hasMatrix():
		return d.expectMatrix(at)
	default:
		return d.expectElementwise(i, at)
	}
}

// entry is element k of a vector.
func (d *data) entry(i, k, batch int) complex128 { return d.at(i, position{row: k, batch: batch}) }

func conjugateIf(conjugate bool, v complex128) complex128 {
	if conjugate {
		return cmplx.Conj(v)
	}
	return v
}

func (d *data) expectReduction(result dtype.Type, batch int) estimate {
	if at, value, isSearch := d.winner(batch); isSearch {
		if result == dtype.I32 {
			return total(complex(float64(at.row+1), 0))
		}
		return total(value)
	}
	sum := periodicSum(d.n, func(k int) complex128 {
		switch x := d.entry(0, k, batch); d.routine {
		case core.Nrm2:
			return x * cmplx.Conj(x)
		case core.Asum:
			return complex(math.Abs(real(x))+math.Abs(imag(x)), 0)
		default:
			return conjugateIf(d.routine == core.Dotc, x) * d.entry(1, k, batch)
		}
	})
	if d.routine == core.Nrm2 {
		return total(cmplx.Sqrt(sum.value))
	}
	return sum
}

func (d *data) expectElementwise(i int, at position) estimate {
	alpha, beta, x := d.Scalars[0].Value, d.Scalars[1].Value, d.at(0, at)
	if d.routine == core.Scal {
		return total(alpha * x)
	}
	// mix is the output of a 2 by 2 matrix, given by columns.
	y := d.at(1, at)
	mix := func(h ...complex128) estimate { return total(h[i]*x, h[i+2]*y) }
	switch d.routine {
	case core.Axpy:
		return total(alpha*x, y)
	case core.Axpby:
		return total(alpha*x, beta*y)
	case core.Swap:
		return mix(0, 1, 1, 0)
	case core.Rot:
		return mix(alpha, -cmplx.Conj(beta), beta, alpha)
	case core.Rotm:
		return mix(d.patterns[2][1:]...)
	case core.DivOrZero:
		if y == 0 {
			return estimate{}
		}
		return total(alpha * x / y)
	default:
		return total(x)
	}
}

func (d *data) expectMatrix(at position) estimate {
	alpha, beta, b := d.Scalars[0].Value, d.Scalars[1].Value, at.batch
	switch {
	case d.side == core.Left:
		return total(d.at(0, at) * d.entry(1, at.row, b))
	case d.side == core.Right:
		return total(d.at(0, at) * d.entry(1, at.column, b))
	case d.routine != core.Gemv:
		return total(alpha*d.entry(0, at.row, b)*conjugateIf(d.routine == core.Gerc, d.entry(1, at.column, b)), d.at(2, at))
	}
	sum := periodicSum(d.operands[1].Dims[0], func(k int) complex128 {
		inA := position{k, at.row, b}
		if d.trans == core.NoTrans {
			inA = position{at.row, k, b}
		}
		return alpha * conjugateIf(d.trans == core.ConjTrans, d.at(0, inA)) * d.entry(1, k, b)
	})
	if beta == 0 {
		return sum
	}
	kept := total(beta * d.at(2, at))
	return estimate{sum.value + kept.value, sum.scale + kept.scale}
}

func (d *data) expectRotg(i int, at position) estimate {
	a, b := d.at(0, at), d.at(1, at)
	r, c, s := reference.Rotg(a, b)
	if !d.typ.IsComplex() {
		r, c, s = reference.Rotg(real(a), real(b))
		b = complex(reference.RotgZ(real(a), real(b), c.Float64(), s.Re.Float64()), 0)
	}
	return total([]complex128{r.Complex128(), b, complex(c.Float64(), 0), s.Complex128()}[i])
}

func expectRotmg[T reference.Real](d *data, i int, at position) estimate {
	input := func(i int) T { return T(real(d.entry(i, 0, at.batch))) }
	unwritten := T(math.NaN())
	param := []T{unwritten, unwritten, unwritten, unwritten, unwritten}
	d1, d2, x1 := reference.Rotmg(input(0), input(1), input(2), input(3), param)
	return total(complex(float64([]T{d1, d2, x1, input(3), param[at.row]}[i]), 0))
}
