package harness

import (
	"bytes"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/reference"
)

// arithmetic is how a device computes a product. With the zero value, only the bound is held to.
type arithmetic struct {
	// model gives the bits, if it is set.
	model *kernel.Product
	// mayFlush says that subnormals may be taken as zero.
	mayFlush bool
}

// longestChain is where the bound of a product stops growing with k.
const longestChain = 4096

// judgeProduct holds the last operand to its sums' bound, and to the model's bits. arrays are the reference's.
func (j *judge) judgeProduct(want []reference.Sum, arrays [firstScalar][]byte) {
	out := len(j.Routine.Operands) - 1
	t, got := j.Operands[out].Type, gather(&j.Call, out, j.after[out])
	alpha, beta := j.scalar(0), j.scalar(1)
	rows, columns := j.lines(0, arrays[0], j.M, true), j.lines(1, arrays[1], j.N, false)
	for element, sum := range want {
		row, column, stored := rows[element%j.M], columns[element/j.M], got[element*t.Size():][:t.Size()]
		c := carrier(t).Get(arrays[2][element*carrier(t).Size():])
		switch {
		case t == dtype.I32:
			if exact := sum.Re.Float64(); math.Abs(exact) < 1<<31 && real(t.Get(stored)) != exact {
				j.fail(out, element, "is %v, want exactly %v", real(t.Get(stored)), exact)
			}
		case j.mayFlush && j.nearsSubnormals(alpha, row, column, beta, c):
			continue
		case sum.Terms.Exponent() <= j.formatFor(out).highest:
			allowed := j.epsilons(out, sum.Terms, j.lostToUnderflow())
			allowed.count = min(j.K, longestChain) + 16
			j.near(out, element, stored, sum.WideComplex, allowed)
		}
		if j.model != nil {
			modelled := make([]byte, t.Size())
			if t.Put(modelled, j.model.Element(alpha, row, column, beta, c)); !bytes.Equal(canonical(stored, t), canonical(modelled, t)) {
				j.fail(out, element, "is %v, and its order of operations gives %v", t.Get(stored), t.Get(modelled))
			}
		}
	}
}

// lines returns the rows or the columns of op(X), where X is factor i.
func (j *judge) lines(i int, packed []byte, count int, rows bool) [][]complex128 {
	spec, t := &j.Routine.Operands[i], carrier(j.Operands[i].Type)
	lineStep, step := j.K, 1
	if rows != spec.IsTransposed(&j.Ints) {
		lineStep, step = 1, count
	}
	lines := make([][]complex128, count)
	for line := range lines {
		lines[line] = make([]complex128, j.K)
		for l := range j.K {
			value := t.Get(packed[(line*lineStep+l*step)*t.Size():])
			if t.IsComplex() && *spec.Op.In(&j.Ints) == routine.ConjTrans {
				value = cmplx.Conj(value)
			}
			lines[line][l] = value
		}
	}
	return lines
}

// nearsSubnormals reports whether an element has a subnormal input, or terms so small that their sum could be one.
func (j *judge) nearsSubnormals(alpha complex128, row, column []complex128, beta, c complex128) bool {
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
	f := j.formatFor(0)
	a, b := least(row...), least(column...)
	scalars := min(least(alpha, beta), 1)
	return min(a, b) < math.Ldexp(1, formatOf(j.Type()).lowest) || min(a*b, least(c), 1)*scalars < math.Ldexp(1, f.lowest+2*f.fraction)
}

// blocks lists the parts of a product that are judged: all of it, unless that would take the CPU too long.
func (j *judge) blocks() []*judge {
	// An element costs as much as some hundred terms.
	const mostTerms, perElement, side = 1 << 23, 100, 8
	if !j.Routine.Fast || float64(j.M)*float64(j.N)*float64(j.K+perElement) <= mostTerms {
		return []*judge{j}
	}
	size := routine.Ints{M: min(j.M, side), N: min(j.N, side)}
	for size.M*size.N > 1 && size.M*size.N*j.K > mostTerms/4 {
		size.M, size.N = max(size.M/2, 1), max(size.N/2, 1)
	}
	random := rand.New(rand.NewPCG(0, 0))
	blocks := make([]*judge, max(mostTerms/(size.M*size.N*(j.K+perElement))/4, 2))
	for n := range blocks {
		// The first four are the corners.
		corner := j.Ints
		corner.M, corner.N, corner.K = (j.M-size.M)*(1-n%2), (j.N-size.N)*(1-(n+1)/2%2), 0
		if n >= 4 {
			corner.M, corner.N = random.IntN(j.M-size.M+1), random.IntN(j.N-size.N+1)
		}
		block := *j
		block.M, block.N = size.M, size.N
		for i, spec := range j.Routine.Operands {
			o := &j.Operands[i]
			start := (spec.Rows.Of(&corner) + spec.Cols.Of(&corner)*o.Inc) * o.Type.Size()
			for _, memory := range []*[]byte{&block.before[i], &block.after[i]} {
				*memory = (*memory)[min(start, len(*memory)):]
			}
		}
		blocks[n] = &block
	}
	return blocks
}

// prepareProduct finds how the device will compute b's call, and gives it the tile that its case asks for.
func (o *Ours) prepareProduct(b *Bound) (err error) {
	l, placed := o.Handle.Launcher(), routine.Placed{Call: *b.Call}
	placed.Portable = placed.Portable || o.Handle.Portable()
	job := b.Call.Routine.Plan(&placed).(*kernel.Gemm)
	if info := o.Handle.Device(); b.Call.IsEmpty() || b.Call.K < 0 || b.Call.CheckFeatures(&info) != nil {
		return nil // the call itself says what becomes of it
	}
	if choice := b.data.Case.Tile; choice > 0 {
		tiles := l.Tiles(job)
		b.Call.Tile = &tiles[(choice-1)%len(tiles)]
	}
	model := &kernel.Product{Input: job.Input, Output: job.Output, M: job.M, N: job.N, K: job.K}
	switch {
	case job.Portable || job.Input == dtype.I8:
	case l.UsesMatrixUnits(job):
		model, b.data.mayFlush = nil, true
	default:
		b.data.mayFlush = l.MayFlush(job.Input)
		model.Fused, err = l.Fuses(job.Input)
	}
	b.data.model = model
	return err
}

// carrier is the type in which the reference takes values of type t.
func carrier(t dtype.Type) dtype.Type {
	if slices.Contains([]dtype.Type{dtype.I8, dtype.I32}, t) {
		return dtype.F64
	}
	return t.Compute()
}
