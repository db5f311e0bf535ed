package sweep

import (
	"math/bits"
	"slices"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/dtype"
)

// Sets names the groups of rows, in the order in which they run. The roof always runs.
var Sets = []string{"roof", "large", "batch", "awkward", "stream", "gemv", "rotations", "zeros", "ladder", "latency", "transfer", "startup"}

// FullSize is the bytes in each operand for which the targets are set.
const FullSize = 1 << 30

// trial is a row before it has run.
type trial struct {
	problem
	set    string
	target Target
}

// plan builds the list of trials.
type plan struct {
	// size is the bytes in a large operand, a power of two.
	size   int
	slots  slotSizes
	set    string
	trials []trial
}

// variants lists a problem for every side or operation, and type, of each routine.
func variants(routines ...*core.Routine) (problems []problem) {
	for _, r := range routines {
		shapes := []problem{{}}
		switch r {
		case core.Dgmm:
			shapes = []problem{{side: core.Left}, {side: core.Right}}
		case core.Gemv:
			shapes = []problem{{trans: core.NoTrans}, {trans: core.Trans}}
		}
		for _, p := range shapes {
			for _, t := range dtype.Elements {
				if signature(r, t) != nil {
					p.routine, p.typ, p.batch = r, t, 1
					problems = append(problems, p)
				}
			}
		}
	}
	return problems
}

var (
	headline  = variants(core.Dot, core.Dotc, core.Nrm2, core.Iamax, core.Dgmm)
	streaming = variants(core.Asum, core.Iamin, core.Amax, core.Argmax, core.Axpy, core.Axpby, core.Scal,
		core.Copy, core.Swap, core.Rot, core.Rotm, core.DivOrZero, core.Ger, core.Gerc)
	batchForms = []core.Form{core.StridedBatched, core.Batched}

	streamTarget = Target{Share: 0.92, Peer: 0.95}
	gemvTarget   = Target{Share: 0.88, Peer: 0.95}
	noSlower     = Target{Peer: 1}
)

func largeTarget(p problem) Target {
	if p.typ.Is16Bit() {
		return Target{Share: 0.90, Peer: 0.98}
	}
	return Target{Share: 0.95, Peer: 0.98}
}

// everyTrial lists the trials that fit the slots.
func everyTrial(size int, slots slotSizes) []trial {
	pl := &plan{size: size, slots: slots}
	for i, add := range []func(){
		pl.roof, pl.large, pl.batches, pl.awkward, pl.stream, pl.gemv, pl.rotations, pl.zeros, pl.ladder, pl.latency, pl.transfer, pl.startup,
	} {
		pl.set = Sets[i]
		add()
	}
	return pl.trials
}

func (pl *plan) add(p problem, target Target) {
	if p.form == core.Plain && signature(p.routine, p.typ).BatchedOnly {
		return
	}
	if p.job().fits(pl.slots) {
		pl.trials = append(pl.trials, trial{p, pl.set, target})
	}
}

func (p problem) hasMatrix() bool {
	return slices.ContainsFunc(p.routine.Operands, func(s core.OperandSpec) bool { return s.Kind == core.Matrix })
}

// of gives p that many elements: one vector, or the matrix nearest to a square.
func (p problem) of(elements int) problem {
	p.n = elements
	if p.hasMatrix() {
		for m := 1; m*m <= elements; m++ {
			if elements%m == 0 {
				p.m, p.n = m, elements/m
			}
		}
	}
	return p
}

func (p problem) by(m method) problem {
	p.method = m
	return p
}

func (p problem) laid(l layout) problem {
	p.layout = l
	return p
}

func (pl *plan) whole(p problem) problem { return p.of(pl.size / p.typ.Size()) }

func (pl *plan) batched(p problem, form core.Form, elements int) problem {
	p.form, p.batch = form, pl.size/p.typ.Size()/elements
	return p.of(elements)
}

func (pl *plan) floatCopy() problem {
	return pl.whole(problem{routine: core.Copy, typ: dtype.F32, batch: 1})
}

func (pl *plan) roof() {
	pl.add(pl.floatCopy().by(memcpy), Target{})
	for _, p := range variants(core.Copy) {
		pl.add(pl.whole(p), streamTarget)
	}
}

func (pl *plan) large() {
	for _, p := range headline {
		pl.add(pl.whole(p), largeTarget(p))
	}
}

// batches goes by size first, so that few tables are alive at once.
func (pl *plan) batches() {
	shares := map[int]float64{16: 0.65, 64: 0.80, 256: 0.90, 4096: 0.90, 65536: 0.90}
	for _, n := range []int{16, 64, 256, 4096, 65536} {
		for _, form := range batchForms {
			for _, p := range headline {
				length := n
				if p.typ.Is16Bit() && n <= 64 {
					length *= 2
				}
				pl.add(pl.batched(p, form, length), Target{Share: shares[n]})
			}
		}
	}
}

func (pl *plan) awkward() {
	target, long := Target{Share: 0.65}, int(1e7*float64(pl.size)/FullSize)
	for _, p := range headline {
		for _, n := range []int{100, 1000, 1025} {
			pl.add(pl.batched(p, core.StridedBatched, n), target)
		}
		pl.add(pl.whole(p).laid(shifted), target)
		if !p.hasMatrix() {
			pl.add(pl.batched(p, core.StridedBatched, 256).laid(interleaved), target)
			continue
		}
		for _, shape := range [][2]int{{3, long}, {long, 3}} {
			p.m, p.n = shape[0], shape[1]
			pl.add(p, target)
		}
	}
}

func (pl *plan) stream() {
	for _, p := range streaming {
		if p.routine != core.Copy {
			pl.add(pl.whole(p), streamTarget)
		}
		for _, form := range batchForms {
			pl.add(pl.batched(p, form, 256), Target{Share: 0.85, Peer: 0.95})
		}
	}
}

// square is 16384² at full size in every type, where the first slot holds that.
func (pl *plan) square(p problem) problem {
	side := 1 << ((bits.Len(uint(pl.size/dtype.F32.Size())) - 1) / 2)
	for side*side*p.typ.Size() > pl.slots[0] {
		side /= 2
	}
	return p.of(side * side)
}

func (pl *plan) gemv() {
	for _, p := range variants(core.Gemv) {
		pl.add(pl.square(p), gemvTarget)
		for _, side := range []int{32, 256} {
			for _, form := range batchForms {
				pl.add(pl.batched(p, form, side*side), Target{Share: 0.75, Peer: 0.95})
			}
		}
	}
}

func (pl *plan) rotations() {
	for _, p := range variants(core.Rotg, core.Rotmg) {
		p.n = 1
		pl.add(p, Target{})
		for _, p.form = range batchForms {
			p.batch = pl.size / 1024
			pl.add(p, Target{})
		}
	}
}

// zeros repeats rows on zeros, which must not be taken for the subnormals that some devices need a slow path for.
func (pl *plan) zeros() {
	add := func(problems []problem, sized func(problem) problem, target func(problem) Target) {
		for _, p := range problems {
			if p.zeros = true; p.routine != core.Copy && p.routine != core.Swap {
				pl.add(sized(p), target(p))
			}
		}
	}
	add(headline, pl.whole, largeTarget)
	add(streaming, pl.whole, func(problem) Target { return streamTarget })
	add(variants(core.Gemv), pl.square, func(problem) Target { return gemvTarget })
}

func (pl *plan) ladder() {
	for _, p := range headline {
		for n := 1 << 10; n <= min(1<<24, pl.size/p.typ.Size()); n *= 2 {
			pl.add(p.of(n), noSlower)
		}
	}
}

var smallDot = problem{routine: core.Dot, typ: dtype.F32, n: 1024, batch: 1}

func (pl *plan) latency() {
	pl.add(smallDot.by(blocking), noSlower)
	pl.add(smallDot, Target{Peer: 1 / 0.6})
	pl.add(smallDot.by(replayed), Target{Peer: 1 / 0.35})
}

func (pl *plan) transfer() {
	pl.add(pl.floatCopy().by(upload), noSlower)
	pl.add(pl.floatCopy().by(download), noSlower)
}

func (pl *plan) startup() {
	pl.add(smallDot.by(coldStart), Target{})
	pl.add(smallDot.by(warmStart), Target{})
}
