package harness

import (
	"bytes"
	"iter"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"reflect"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/reference"
)

// longestChain is where the bound of a product stops growing with its terms.
const longestChain = 4096

// productJudge holds the last operand of one batch to a reference.Product, element by element.
type productJudge struct {
	*judge
	// stored returns the bytes of an operand's element, before the call or after it. Its offset counts from the batch's lowest.
	stored func(i, offset int, after bool) []byte
	// most bounds the elements that are judged.
	most int

	out, terms int
	want       reference.Product
}

func (j *judge) judgeProduct() {
	p := productJudge{judge: j, most: math.MaxInt, stored: func(i, offset int, after bool) []byte {
		memory, size := j.before[i], j.Operands[i].Type.Size()
		if after {
			memory = j.after[i]
		}
		return memory[offset*size:][:size]
	}}
	p.run()
}

func (p *productJudge) run() {
	p.Form, p.out = routine.Plain, len(p.Routine.Operands)-1
	p.want = p.product()
	shape, layout := p.Stored(p.out), p.Layout(p.out)
	for _, at := range [][2]int{{0, 0}, {shape.Rows / 2, shape.Cols / 2}, {shape.Rows - 1, shape.Cols - 1}} {
		left, _ := p.want.Factors(at[0], at[1])
		p.terms = max(p.terms, len(left))
	}
	// The CPU takes as long over an element as over some hundred of its terms.
	const mostTerms, perElement = 1 << 23, 100
	for i, j := range elementsOf(&shape, min(p.most, 1+mostTerms/(p.terms+perElement))) {
		offset := shape.Offset(i, j)
		if p.Routine.Operands[p.out].Kind == routine.Vector {
			offset = layout.First + i*layout.Steps[0]
		}
		if p.element(i, j, offset); p.err != nil {
			return
		}
	}
}

// elementsOf yields all that a shape stores, or if those are too many the last, the first and some others.
func elementsOf(s *kernel.Shape, most int) iter.Seq2[int, int] {
	return func(yield func(i, j int) bool) {
		if s.Count() <= float64(most) {
			for j := range s.Cols {
				for i, end := s.Column(j); i < end; i++ {
					if !yield(i, j) {
						return
					}
				}
			}
			return
		}
		random := rand.New(rand.NewPCG(0, 0))
		for n := range most {
			// The first four are corners.
			pick := func(count, bit int) int {
				if n < 4 {
					return (count - 1) * (1 - bit)
				}
				return random.IntN(count)
			}
			j := pick(s.Cols, n%2)
			first, end := s.Column(j)
			if !yield(first+pick(end-first, (n+1)/2%2), j) {
				return
			}
		}
	}
}

// product calls the reference, which for a solve also takes the solution.
func (p *productJudge) product() reference.Product {
	array := func(i int, after bool, of reflect.Type) reflect.Value {
		t := p.Operands[i].Type
		get := func(offset int) complex128 { return t.Get(p.stored(i, offset, after)) }
		return reflect.ValueOf(map[reflect.Kind]any{
			reflect.Float32: func(offset int) float32 { return float32(real(get(offset))) }, reflect.Float64: func(offset int) float64 { return real(get(offset)) },
			reflect.Complex64: func(offset int) complex64 { return complex64(get(offset)) }, reflect.Complex128: get,
		}[of.Out(0).Kind()]).Convert(of)
	}
	function, args := p.arguments(p.Ints, func(param routine.Param, of reflect.Type) reflect.Value {
		if param.Kind == routine.IncParam {
			return reflect.ValueOf(param.Get(&p.Call))
		}
		return array(param.Index, false, of)
	})
	if p.Routine.Solves {
		args = append(args, array(p.out, true, function.Type().In(len(args))))
	}
	return function.Call(args)[0].Interface().(reference.Product)
}

func (p *productJudge) element(i, j, offset int) {
	t, stored, want := p.Operands[p.out].Type, p.stored(p.out, offset, true), p.want.At(i, j)
	same := func(other []byte) bool {
		return bytes.Equal(canonical(bytes.Clone(stored), t), canonical(bytes.Clone(other), t))
	}
	allowed := p.epsilons(p.out, want.Terms, p.lost())
	allowed.count = min(p.terms, longestChain) + 16
	switch got, finite := t.Get(stored), want.Re.IsFinite() && want.Im.IsFinite(); {
	case t == dtype.I32:
		if exact := want.Re.Float64(); math.Abs(exact) < 1<<31 && real(got) != exact {
			p.fail(p.out, offset, "is %v, want exactly %v", real(got), exact)
		}
	case p.Stored(p.out).Hermitian && p.Routine.NoOp(&p.Call):
		if !same(p.stored(p.out, offset, false)) {
			p.fail(p.out, offset, "changed, though the call has nothing to add")
		}
	case p.Routine.Solves && !finite:
		p.fail(p.out, offset, "is %v, or solves an equation with an unknown that is not finite", got)
	case p.mayFlush && p.nearsSubnormals(i, j, offset):
		return
	case !finite && t.IsComplex():
		// Which part is an Inf and which a NaN depends on how the scalars are multiplied in.
		if !cmplx.IsInf(got) && !cmplx.IsNaN(got) {
			p.fail(p.out, offset, "is %v, want %v", got, want.Complex128())
		}
	case p.Routine.Solves:
		p.near(p.out, offset, make([]byte, t.Size()), want.WideComplex, allowed) // the residual
	case want.Terms.Exponent() <= p.formatFor(p.out).highest:
		p.near(p.out, offset, stored, want.WideComplex, allowed)
	}
	if p.Stored(p.out).Hermitian && i == j && imag(t.Get(stored)) != 0 && !p.Routine.NoOp(&p.Call) {
		p.fail(p.out, offset, "is on the diagonal, and is not real")
	}
	if p.model != nil {
		row, column := p.want.Factors(i, j)
		modelled := make([]byte, t.Size())
		if t.Put(modelled, p.model.Element(p.scalar(0), row, column, p.scalar(1), p.addend(i, j))); !same(modelled) {
			p.fail(p.out, offset, "is %v, and its order of operations gives %v", t.Get(stored), t.Get(modelled))
		}
	}
}

// lost counts the smallest subnormals that underflow may take: half of one for each real product. Alpha scales those of the sum.
func (p *productJudge) lost() float64 {
	lost := float64(p.terms)*max(math.Abs(real(p.scalar(0)))+math.Abs(imag(p.scalar(0))), 1) + 4
	if !p.Type().IsComplex() {
		lost /= 2
	}
	return lost
}

// addend is the element that beta multiplies, or 0 if none is read.
func (p *productJudge) addend(i, j int) complex128 {
	c := p.Routine.OperandNamed("C")
	if c < 0 || p.Access(c)&routine.Read == 0 {
		return 0
	}
	return p.Operands[c].Type.Get(p.stored(c, new(p.Stored(c)).Offset(i, j), false))
}

// nearsSubnormals reports whether an element has a subnormal input, or terms so small that their sum could be one.
func (p *productJudge) nearsSubnormals(i, j, offset int) bool {
	least := func(values ...complex128) float64 {
		least := math.Inf(1)
		for _, v := range values {
			for _, part := range [...]float64{math.Abs(real(v)), math.Abs(imag(v))} {
				if part > 0 && part < least {
					least = part
				}
			}
		}
		return least
	}
	row, column := p.want.Factors(i, j)
	f, a, b, c := p.formatFor(0), least(row...), least(column...), p.addend(i, j)
	if p.Routine.Solves && p.Access(p.out)&routine.Read != 0 {
		c = p.Type().Get(p.stored(p.out, offset, false))
	}
	scalars := min(least(p.scalar(0), p.scalar(1)), 1)
	return min(a, b) < math.Ldexp(1, formatOf(p.Type()).lowest) || min(a*b, least(c), 1)*scalars < math.Ldexp(1, f.lowest+2*f.fraction)
}
