package sweep

import (
	"cmp"
	"slices"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/dtype"
)

// method says how a problem is run.
type method string

const (
	queued   method = ""
	blocking method = "blocking"
	replayed method = "replay"
	// The next three move the x of a copy problem to y, or to the host.
	memcpy   method = "memcpy"
	upload   method = "upload"
	download method = "download"
	// The last two time a new process, without and with the driver's cache of compiled code.
	coldStart method = "cold"
	warmStart method = "warm"
)

// layout says how a problem's data lies in memory. Empty means packed.
type layout string

const (
	// shifted operands start one element past an aligned address.
	shifted     layout = "offset"
	interleaved layout = "interleaved"
)

// problem is one piece of work, apart from the memory and the library that it runs in.
type problem struct {
	routine     *core.Routine
	typ         dtype.Type
	form        core.Form
	side        core.Side
	trans       core.Operation
	m, n, batch int
	layout      layout
	zeros       bool
	method      method
	// bare makes a gemv the product alone: alpha is 1 and beta 0.
	bare bool
}

// signature picks the routine's types for elements of type t, or nil. 16-bit
// vectors go through the Ex forms, which cuBLAS has too.
func signature(r *core.Routine, t dtype.Type) *core.Signature {
	candidates := r.Typed
	if t.Is16Bit() && len(r.Ex) > 0 {
		candidates = r.Ex
	}
	isAlias := func(s core.Signature) bool { return s.Alias && s.Operands[0] == t }
	i := slices.IndexFunc(candidates, func(s core.Signature) bool {
		realScalars := len(r.Scalars) > 0 && !s.Scalars[len(r.Scalars)-1].IsComplex()
		return s.Operands[0] == t && !s.Exec.Is16Bit() && (!t.IsComplex() || !realScalars)
	})
	if i < 0 || slices.ContainsFunc(r.Typed, isAlias) {
		return nil
	}
	return &candidates[i]
}

// scalars are chosen so that repeating a call in place neither shrinks its data nor makes it grow fast.
func (p problem) scalars() [2]complex128 {
	switch {
	case p.bare:
		return [2]complex128{1, 0}
	case p.routine == core.Rot:
		return [2]complex128{0.6, 0.8}
	case p.typ.IsComplex():
		return [2]complex128{0.6 + 0.8i, 0.5}
	case p.routine == core.Scal:
		return [2]complex128{-1}
	default:
		return [2]complex128{0.75, 0.5}
	}
}

// job is a problem as a call without memory, and the place of each operand.
type job struct {
	problem
	*core.Call
	operands []operand
}

// operand is an operand's place in a library's slots.
type operand struct {
	core.Layout
	typ         dtype.Type
	slot, first int
}

func (o *operand) count() int { return o.Dims[0] * o.Dims[1] * o.Dims[2] }

// index is where in the slot an element lies.
func (o *operand) index(at position) int {
	return o.first + at.row*o.Steps[0] + at.column*o.Steps[1] + at.batch*o.Steps[2]
}

func (o *operand) place(index int) place { return place{o.slot, index * o.typ.Size()} }

func (o *operand) table() tableShape {
	return tableShape{slot: o.slot, memberBytes: o.Dims[0] * o.Dims[1] * o.typ.Size(), count: o.Dims[2]}
}

func (p problem) job() *job {
	c := p.routine.NewCall(signature(p.routine, p.typ), core.StridedBatched)
	c.Side, c.Trans, c.M, c.N, c.Batch = p.side, p.trans, p.m, p.n, p.batch
	for i := range p.routine.Scalars {
		c.Scalars[i].Value = c.Scalars[i].Type.Round(p.scalars()[i])
	}
	j := &job{problem: p, Call: c}
	for i, spec := range p.routine.Operands {
		o, dims := &c.Operands[i], c.Layout(i).Dims
		o.Inc, o.Stride = 1, dims[0]*dims[1]
		switch {
		case p.layout == interleaved:
			o.Inc, o.Stride = p.batch, 1
		case spec.Kind == core.Matrix:
			o.Inc = p.m
		}
		placed := operand{Layout: c.Layout(i), typ: o.Type}
		if p.layout == shifted {
			placed.first = 1
		}
		j.operands = append(j.operands, placed)
	}
	c.Form = p.form
	j.assignSlots()
	return j
}

// assignSlots gives the largest operand the first slot, and so on, which also lets routines share tables.
func (j *job) assignSlots() {
	order := []int{0, 1, 2, 3, 4}[:len(j.operands)]
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(j.operands[b].count(), j.operands[a].count()) })
	for slot, i := range order {
		j.operands[i].slot = slot
	}
}

// bytes counts each element once for being read and once for being written.
func (j *job) bytes() (total int) {
	for i, o := range j.operands {
		for _, access := range []core.Access{core.Read, core.Write} {
			if j.Access(i)&access != 0 {
				total += o.count() * o.typ.Size()
			}
		}
	}
	if j.method == upload || j.method == download {
		return total / 2
	}
	return total
}

func (j *job) fits(slots slotSizes) bool {
	return !slices.ContainsFunc(j.operands, func(o operand) bool {
		return o.Length == 0 || o.place(o.first+o.Length).offset > slots[o.slot]
	})
}

func (j *job) tables() (shapes []tableShape) {
	for i, o := range j.operands {
		if j.IsTable(i) {
			shapes = append(shapes, o.table())
		}
	}
	return shapes
}

// makesRotation reports a routine that, repeated on its own output, would soon degenerate.
func (p problem) makesRotation() bool { return p.routine == core.Rotg || p.routine == core.Rotmg }
