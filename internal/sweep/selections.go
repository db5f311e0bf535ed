package sweep

import (
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
)

// expressions has a target for the first formula, a sigmoid, in f32.
func (pl *plan) expressions() {
	for _, p := range variants(pl.set) {
		var target Target
		if p.Formula == routine.Formula.Default && p.typ == dtype.F32 {
			target.Share = 0.90
		}
		pl.add(pl.whole(p), target)
	}
}

func (pl *plan) selections() {
	for _, p := range variants(pl.set) {
		if p.routine.Has(routine.Winners) {
			pl.searches(p)
		} else {
			pl.gathers(p)
		}
	}
}

func (pl *plan) searches(p problem) {
	for _, n := range []int{1 << 12, 1 << 16, 1 << 20} {
		for _, p.K = range []int{1, 10, 64, routine.Winners.Most} {
			var target Target
			if p.K <= 64 {
				target.Share = 0.70
			}
			pl.add(pl.batched(p, routine.StridedBatched, n), target)
		}
	}
}

// gathers take about as many columns as tiled indices have values, so that each is read once, and not from a cache.
func (pl *plan) gathers(p problem) {
	const columns = 1024
	longest := pl.size / p.typ.Size() / columns
	for _, p.M = range []int{longest, min(768, longest/2), min(64, longest/4)} {
		p.form, p.N, p.K, p.Batch = routine.StridedBatched, columns, columns, longest/max(p.M, 1)
		pl.add(p, Target{Share: 0.90})
	}
}
