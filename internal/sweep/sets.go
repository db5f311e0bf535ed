package sweep

import (
	"math/bits"
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
)

// Sets names the groups of rows, in the order in which they run. The roof always runs.
var Sets = []string{
	"roof", "large", "batch", "awkward", "stream", "gemv", "transpose", "gemm", "gemm-awkward", "gemm-skinny", "gemm-batch", randomSet,
	"level2", "level2-batch", "level3", "level3-batch", "level23-random", "solvers", "solvers-batch", "solvers-large",
	"expression", "selection", "rotations", "zeros", "ladder", "latency", "transfer", "startup", HeadlineSet,
}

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
	// size is the bytes in a large operand, a power of two. The first may be widest.
	size, widest int
	seed         uint64
	set          string
	trials       []trial
}

// variants lists a problem for every side or operation, and type, of each routine in a set. Conjugation costs nothing.
func variants(set string) (problems []problem) {
	for _, r := range routine.All {
		if r.Trial.Set != set {
			continue
		}
		for _, turned := range harness.NewCase(r.Signatures[0], routine.Plain, routine.Ints{}).Orientations() {
			for _, t := range dtype.Elements {
				if signature(r, t) != nil && (max(turned.TransA, turned.TransB) != routine.ConjTrans || !r.Takes(routine.TransA, routine.Trans, t)) {
					problems = append(problems, problem{routine: r, typ: t, Ints: turned.Ints})
				}
			}
		}
	}
	return problems
}

var (
	headline   = variants("large")
	batchForms = []routine.Form{routine.StridedBatched, routine.Batched}

	streamTarget = Target{Share: 0.92, Peer: 0.95}
	gemvTarget   = Target{Share: 0.88, Peer: 1}
	noSlower     = Target{Peer: 1}
)

func largeTarget(p problem) Target {
	if p.typ.Is16Bit() {
		return Target{Share: 0.90, Peer: 0.98}
	}
	return Target{Share: 0.95, Peer: 0.98}
}

// everyTrial lists the trials that fit.
func everyTrial(size, widest int, seed uint64) []trial {
	pl := &plan{size: size, widest: widest, seed: seed}
	for i, add := range []func(){
		pl.roof, pl.large, pl.batches, pl.awkward, pl.stream, pl.gemv, pl.transpose,
		pl.products, pl.awkwardProducts, pl.skinnyProducts, pl.productBatches, pl.randomProducts,
		pl.level2, pl.level2Batches, pl.level3, pl.level3Batches, pl.randomStructured, pl.solvers, pl.solverBatches, pl.largeSolvers,
		pl.expressions, pl.selections, pl.rotations, pl.zeros, pl.ladder, pl.latency, pl.transfer, pl.startup, pl.headlines,
	} {
		pl.set = Sets[i]
		add()
	}
	return pl.trials
}

func (pl *plan) add(p problem, target Target) {
	c := p.toCase()
	if _, largest := c.Footprint(); !c.Shape().IsEmpty() && largest <= float64(pl.widest) {
		pl.trials = append(pl.trials, trial{p, pl.set, target})
	}
}

// of gives p that many elements: one vector, or the matrix nearest to a square.
func (p problem) of(elements int) problem {
	p.N = elements
	if p.routine.Has(routine.M) {
		for m := 1; m*m <= elements; m++ {
			if elements%m == 0 {
				p.M, p.N = m, elements/m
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

func (pl *plan) batched(p problem, form routine.Form, elements int) problem {
	p.form, p.Batch = form, pl.size/p.typ.Size()/elements
	return p.of(elements)
}

func (pl *plan) floatCopy() problem {
	return pl.whole(problem{routine: routine.Copy, typ: dtype.F32, Ints: routine.Ints{Batch: 1}})
}

func (pl *plan) roof() {
	pl.add(pl.floatCopy().by(memcpy), Target{})
	for _, p := range variants("roof") {
		pl.add(pl.whole(p), streamTarget)
	}
	pl.computeRoofs()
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
			pl.add(pl.batched(p, routine.StridedBatched, n), target)
		}
		pl.add(pl.whole(p).laid(shifted), target)
		if !p.routine.Has(routine.M) {
			pl.add(pl.batched(p, routine.StridedBatched, 256).laid(interleaved), target)
			continue
		}
		for _, shape := range [][2]int{{3, long}, {long, 3}} {
			p.M, p.N = shape[0], shape[1]
			pl.add(p, target)
		}
	}
}

func (pl *plan) stream() {
	for _, p := range slices.Concat(variants("roof"), variants("stream")) {
		if p.routine.Trial.Set == pl.set {
			pl.add(pl.whole(p), streamTarget)
		}
		for _, form := range batchForms {
			pl.add(pl.batched(p, form, 256), Target{Share: 0.85, Peer: 0.95})
		}
	}
}

// square is 16384² at full size in every type, where there is room.
func (pl *plan) square(p problem) problem {
	side := 1 << ((bits.Len(uint(pl.size/dtype.F32.Size())) - 1) / 2)
	for side*side*p.typ.Size() > pl.widest {
		side /= 2
	}
	return p.of(side * side)
}

func (pl *plan) gemv() {
	for _, p := range variants("gemv") {
		pl.add(pl.square(p), gemvTarget)
		for _, side := range []int{32, 256} {
			for _, form := range batchForms {
				pl.add(pl.batched(p, form, side*side), Target{Share: 0.75, Peer: 1})
			}
		}
	}
}

func (pl *plan) transpose() {
	for _, p := range variants(pl.set) {
		if p.TransB == routine.NoTrans {
			bare := p
			bare.bare = true
			pl.add(pl.whole(bare), Target{Share: 0.85, Peer: 1})
		}
		pl.add(pl.whole(p), Target{Share: 0.85, Peer: 1})
		if p.TransA == routine.NoTrans || p.TransB != routine.NoTrans {
			continue
		}
		p.bare = true
		for _, side := range []int{8, 100} {
			pl.add(pl.batched(p, routine.StridedBatched, side*side), Target{Share: 0.65})
		}
		// Odd sizes leave no column aligned.
		odd := pl.whole(p)
		odd.M, odd.N = odd.M-1, odd.N-3
		pl.add(odd, Target{Share: 0.65, Peer: 1})
		odd.M, odd.N = 3, pl.size/p.typ.Size()/4
		pl.add(odd, Target{Share: 0.65, Peer: 1})
	}
}

func (pl *plan) rotations() {
	for _, p := range variants("rotations") {
		p.N = 1
		pl.add(p, Target{})
		for _, p.form = range batchForms {
			p.Batch = pl.size / 1024
			pl.add(p, Target{})
		}
	}
}

// zeros repeats rows on zeros, which must not be taken for the subnormals that some devices need a slow path for.
func (pl *plan) zeros() {
	add := func(problems []problem, sized func(problem) problem, target func(problem) Target) {
		for _, p := range problems {
			if p.zeros = true; p.routine.Flops != nil || p.routine.Trial.Summed != nil || p.routine.Scalars != nil {
				pl.add(sized(p), target(p))
			}
		}
	}
	add(headline, pl.whole, largeTarget)
	add(variants("stream"), pl.whole, func(problem) Target { return streamTarget })
	add(variants("gemv"), pl.square, func(problem) Target { return gemvTarget })
}

// rotating gives p more operands than any cache holds, or else as many as can be judged in a moment.
func (pl *plan) rotating(p problem) problem {
	const mostTurns = 1 << 14
	p.method, p.turns = rotated, min(max(pl.size/4/p.bytes(), 2), mostTurns, pl.size/max(p.M, 1)/p.N/p.typ.Size())
	return p
}

func (pl *plan) ladder() {
	for _, p := range headline {
		for n := 1 << 10; n <= min(1<<24, pl.size/p.typ.Size()); n *= 2 {
			pl.add(pl.rotating(p.of(n)), noSlower)
		}
	}
	for _, p := range variants("gemv") {
		for _, side := range []int{256, 1000, 3000} {
			pl.add(p.of(pl.side(side)*pl.side(side)), noSlower)
		}
	}
}

var smallDot = problem{routine: routine.Dot, typ: dtype.F32, Ints: routine.Ints{N: 1024, Batch: 1}}

var (
	firstProduct  = cube(dtype.F32, 512)
	smallProducts = problem{routine: routine.Gemm, typ: dtype.F32, Ints: routine.Ints{M: 64, N: 64, K: 64, Batch: 1000, TransA: routine.NoTrans, TransB: routine.NoTrans}, method: manyShapes}
)

func (pl *plan) latency() {
	pl.add(smallDot.by(blocking), noSlower)
	pl.add(smallDot, Target{Peer: 1 / 0.6})
	for _, r := range []*routine.Routine{routine.Dot, routine.Nrm2, routine.Axpy, routine.Scal, routine.Gemv} {
		p := problem{routine: r, typ: dtype.F32, Ints: routine.Ints{M: 64, N: smallDot.N, Batch: 1}}.withOwnSizes()
		if !r.HasMatrix {
			pl.add(pl.rotating(p), Target{Peer: 5})
		}
		pl.add(p.by(replayed), noSlower)
	}
	pl.hostCosts()
}

func (pl *plan) transfer() {
	pl.add(pl.floatCopy().by(upload), noSlower)
	pl.add(pl.floatCopy().by(download), noSlower)
}

func (pl *plan) startup() {
	pl.add(smallDot.by(coldStart), noSlower)
	pl.add(smallDot.by(warmStart), Target{})
	pl.add(firstProduct.by(coldStart), Target{US: 0.5e6})
	pl.add(firstProduct.by(warmStart), Target{})
	pl.add(smallProducts, Target{US: 10e6})
	pl.add(firstSolve.by(coldStart), Target{US: 1e6})
}
