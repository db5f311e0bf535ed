package sweep

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/vk"
)

// method says how a problem is run.
type method string

const (
	queued   method = ""
	blocking method = "blocking"
	replayed method = "replay"
	// rotated calls each take the next of several sets of operands.
	rotated method = "rotated"
	// The next three move the x of a copy problem to y, or to the host.
	memcpy   method = "memcpy"
	upload   method = "upload"
	download method = "download"
	// The next two time a new process, without and with the driver's cache of compiled code.
	coldStart method = "cold"
	warmStart method = "warm"
	// manyShapes is a cold start that makes Batch products, each of its own shape, up to M by N by K.
	manyShapes method = "many-shapes"
	// multiplyAdds runs the shader of the compute roof in a problem's place.
	multiplyAdds method = "multiply-adds"
)

// layout says how a problem's data lies in memory. Empty means packed.
type layout string

const (
	// shifted operands start one element past an aligned address.
	shifted     layout = "offset"
	interleaved layout = "interleaved"
	// padded matrices have one element between their columns.
	padded layout = "odd-ld"
)

// problem is one piece of work, apart from the library that it runs in.
type problem struct {
	routine *routine.Routine
	typ     dtype.Type
	form    routine.Form
	routine.Ints
	layout layout
	zeros  bool
	method method
	// bare makes alpha 1 and beta 0.
	bare     bool
	portable bool
	// turns is how many sets of operands a rotated problem has.
	turns int
}

// signature picks the routine's types for elements of type t, or nil. 16-bit
// vectors go through the Ex forms, which cuBLAS has too.
func signature(r *routine.Routine, t dtype.Type) *routine.Signature {
	wantsEx := t.Is16Bit() && len(r.Ex) > 0 || len(r.Typed) == 0
	candidates := slices.DeleteFunc(slices.Clone(r.Signatures), func(s *routine.Signature) bool { return (s.Exec != 0) != wantsEx })
	isAlias := func(s routine.Signature) bool { return s.Alias && s.Operands[0] == t }
	i := slices.IndexFunc(candidates, func(s *routine.Signature) bool {
		realScalars := len(r.Scalars) > 0 && !s.Scalars[len(r.Scalars)-1].IsComplex()
		return s.Operands[0] == t && (r.Product && !r.Fast || !s.Exec.Is16Bit()) && (!t.IsComplex() || !realScalars || r.Product || r.Solver)
	})
	if i < 0 || slices.ContainsFunc(r.Typed, isAlias) {
		return nil
	}
	return candidates[i]
}

// scalars are chosen so that repeating a call in place neither shrinks its data nor makes it grow fast.
func (p problem) scalars() [2]complex128 {
	scalars := [2]complex128{0.75, 0.5}
	if p.typ.IsComplex() {
		scalars[0] = 0.6 + 0.8i
	}
	for i, value := range p.routine.Trial.Scalars {
		scalars[i] = complex(value, 0)
	}
	if p.bare && !p.routine.Solver {
		return [2]complex128{1, 0}
	}
	return scalars
}

func (p problem) toCase() harness.Case {
	c := harness.NewCase(signature(p.routine, p.typ), p.form, p.Ints)
	if c.Tiled, c.Data, c.Portable = true, harness.Steady, p.portable; p.zeros {
		c.Data = harness.Zeros
	}
	for i := range p.routine.Scalars {
		c.SetScalar(i, p.scalars()[i], harness.Host)
	}
	for i, spec := range p.routine.Operands {
		o := &c.Operands[i]
		if rows, cols := c.Extent(i); p.form == routine.Batched {
			o.Stride = rows * cols
		}
		switch {
		case p.layout == interleaved && spec.IsArray():
			o.Inc, o.Stride = p.Batch, 1
		case p.layout == padded:
			o.Inc++
		case p.layout == shifted:
			o.Offset = c.Signature.Operands[i].Size() / c.Signature.Operands[i].Real().Size()
		}
		o.OnHost = p.method == blocking && spec.Kind == routine.Result
	}
	if c.IsEx() && p.bare {
		c.InPlace = strings.Join(p.routine.Operands[len(p.routine.Operands)-1].Over, "") // which saves the memory of a C that is not read
	}
	return c
}

// timedCase has all the sets of operands.
func (p problem) timedCase() harness.Case {
	if p.method == rotated {
		p.form, p.Batch = routine.StridedBatched, p.turns
	}
	c := p.toCase()
	c.InTurns = p.method == rotated
	return c
}

// bytes counts each element once for being read and once for being written.
func (p problem) bytes() int {
	arrays, others := new(p.toCase()).Shape().Bytes()
	switch p.method {
	case upload, download:
		return int(arrays / 2)
	case multiplyAdds:
		return 0
	default:
		return int(arrays + others)
	}
}

// flops counts a product's operations. No other routine is bound by them.
func (p problem) flops(size int) float64 {
	switch {
	case p.method == multiplyAdds:
		return float64(p.roofJob(size).Flops())
	case (p.routine.Fast || p.routine.ScalarsOfExec) && p.method == queued:
		return p.routine.Flops(new(p.toCase()).Shape())
	}
	return 0
}

// roofJob lasts some milliseconds on a large GPU, where size is full.
func (p problem) roofJob(size int) *kernel.MultiplyAdds {
	return &kernel.MultiplyAdds{Type: p.typ, AtLeast: 1024 * size / p.typ.Size()}
}

// slack is the room for a shifted operand.
const slack = 256

// fit shrinks the size of an operand until that many libraries can hold a row's operands and tables.
// One operand may be wider, where there is room, for gemv's wider types.
func fit(size int, device vk.Info, libraries int) (each, widest int) {
	room := device.Memory / 4 * 3 / libraries
	size = 1 << (bits.Len(uint(size)) - 1)
	for size > MinSize && (5*size > room || size+slack > device.MaxAllocation) {
		size /= 2
	}
	widest = size
	for wide := 2 * size; wide <= 4*size && wide+4*size <= room && wide <= device.MaxAllocation; wide *= 2 {
		widest = wide
	}
	return size, widest
}
