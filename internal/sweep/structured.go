package sweep

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
)

// This file holds the sets of the routines on symmetric, triangular, banded and packed matrices.

// structured lists a set's variants. The two kinds of diagonal take turns, and Level 3 is bare.
func structured(set string) (problems []problem) {
	for _, p := range variants(set) {
		if p.Diag == routine.Unit {
			continue
		}
		if p.bare = p.routine.Fast; p.Diag != 0 && len(problems)%5 == 4 {
			p.Diag = routine.Unit
		}
		problems = append(problems, p)
	}
	return problems
}

func (p problem) isBanded() bool {
	return p.routine.Trial.Set == "level2" && (p.routine.Has(routine.K) || p.routine.Has(routine.KL))
}

// ofOrder makes every size n, and a band so many diagonals wide.
func (p problem) ofOrder(n, diagonals int) problem {
	p.M, p.N, p.K, p.KL, p.KU = n, n, n, diagonals/2, diagonals/2
	if p.isBanded() {
		p.K = diagonals - 1
	}
	return p.withOwnSizes()
}

// withOwnSizes drops those that the routine lacks.
func (p problem) withOwnSizes() problem {
	p.Ints = p.toCase().Ints
	return p
}

// filling makes p a batch that moves about as many bytes as a large operand has. The forms take turns.
func (pl *plan) filling(p problem, turn int) problem {
	p.form, p.Batch = batchForms[turn%2], pl.size/p.bytes()
	return p
}

func (pl *plan) level2() {
	for _, p := range structured(pl.set) {
		elements := pl.size / p.typ.Size()
		switch {
		case p.routine.Solves:
			// Only full storage has a target.
			if p.isBanded() || p.routine.HasKind(routine.Packed) {
				pl.add(p.ofOrder(pl.side(4096), 127), Target{})
				continue
			}
			for _, n := range []int{1024, 4096, 16384} {
				pl.add(p.ofOrder(pl.side(n), 0), noSlower)
			}
		case p.isBanded():
			pl.add(p.ofOrder(elements/7, 7), Target{Share: 0.70})
			pl.add(p.ofOrder(elements/511, 511), Target{Share: 0.85})
		default:
			pl.add(p.ofOrder(int(math.Sqrt(float64(2*elements))), 0), Target{Share: 0.85})
		}
	}
}

// level2Batches gives each variant one of the sizes in turn.
func (pl *plan) level2Batches() {
	for turn, p := range structured("level2") {
		n, target := []int{8, 16, 32, 100, 256}[turn%5], Target{Share: 0.70}
		if p.routine.Solves {
			n, target = []int{8, 32, 64}[turn%3], Target{Share: 0.60}
		}
		pl.add(pl.filling(p.ofOrder(n, 5), turn), target)
	}
}

func (pl *plan) level3() {
	sides := []int{pl.side(2048), pl.side(4096)}
	for _, t := range []dtype.Type{dtype.F32, dtype.F64, dtype.C64, dtype.C128} {
		pl.add(cube(t, sides[0]), Target{})
		pl.add(cube(t, sides[1]), Target{})
	}
	for turn, p := range structured(pl.set) {
		target, single := Target{Default: 0.9}, map[bool]float64{true: 1}[p.typ == dtype.F32]
		if target.Peer = single; p.routine.Solves {
			target = Target{Peer: 1.2 * single}
		}
		pl.add(p.ofOrder(sides[(turn+turn/4)%2], 0), target)
	}
	for _, p := range variants("min-plus") {
		if p.bare = true; p.TransA == routine.NoTrans && p.TransB == routine.NoTrans {
			pl.add(p.ofOrder(sides[0], 0), Target{})
		}
	}
}

func (pl *plan) level3Batches() {
	for turn, p := range structured("level3") {
		n, target := []int{4, 16, 32}[turn%3], Target{Share: 0.70}
		if p.routine.Solves && p.routine.Has(routine.Side) {
			n, target = []int{4, 8, 16, 32, 64}[turn%5], Target{Peer: 2}
		}
		pl.add(pl.filling(p.ofOrder(n, 0), turn), target)
	}
}

// randomStructured has a few problems of each routine, in single precision.
func (pl *plan) randomStructured() {
	random := rand.New(rand.NewPCG(pl.seed, 1))
	for _, r := range routine.All {
		if !slices.Contains([]string{"level2", "level3"}, r.Trial.Set) {
			continue
		}
		longest := pl.side(map[bool]int{false: 16384, true: 4096}[r.Fast])
		for range 3 {
			turned := harness.NewCase(r.Signatures[0], routine.Plain, routine.Ints{}).Orientations()
			p := problem{routine: r, typ: r.Signatures[0].All, Ints: turned[random.IntN(len(turned))].Ints, bare: r.Fast}
			if p.M, p.N, p.K = 1+random.IntN(longest), 1+random.IntN(longest), 1+random.IntN(longest); p.isBanded() {
				p.K, p.KL, p.KU = random.IntN(256), random.IntN(128), random.IntN(128)
			}
			pl.add(p.withOwnSizes(), Target{Peer: 0.6})
		}
	}
}
