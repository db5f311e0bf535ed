package sweep

import (
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
)

// HeadlineSet has a row for each kind of work, and no targets. It is what an owner's report shows.
const HeadlineSet = "headline"

// UsualSets are about a hundred rows, of the thousands that there are. ChartSets are those that the chart shows.
var (
	UsualSets = []string{HeadlineSet, "large", "gemv"}
	ChartSets = []string{"gemm", "gemm-batch", "large", "batch", "ladder"}
)

func (pl *plan) headlines() {
	single := func(r *routine.Routine, ints routine.Ints) problem {
		ints.Batch = 1
		return problem{routine: r, typ: dtype.F32, Ints: ints}.withOwnSizes()
	}
	transpose := single(routine.Geam, routine.Ints{TransA: routine.Trans})
	transpose.bare = true
	rows := []problem{
		cube(dtype.F32, pl.side(1024)), cube(dtype.F32, pl.side(4096)), cube(dtype.F16, pl.side(4096)), cube(dtype.F64, pl.side(2048)),
		pl.filling(cube(dtype.F32, 4), 0), pl.filling(cube(dtype.F32, 32), 0),
		pl.square(single(routine.Gemv, routine.Ints{})), pl.square(single(routine.Gemv, routine.Ints{TransA: routine.Trans})), pl.whole(transpose),
		pl.whole(single(routine.Dot, routine.Ints{})), pl.whole(single(routine.Nrm2, routine.Ints{})), pl.whole(single(routine.Axpy, routine.Ints{})),
		single(routine.Trsv, routine.Ints{N: pl.side(4096)}), pl.solving(routine.Gesv, dtype.F32, 6, 0), pl.solving(routine.Gesv, dtype.F32, 32, 0),
		smallDot, smallDot.by(blocking), pl.floatCopy().by(upload), pl.floatCopy().by(download),
	}
	for _, p := range rows {
		pl.add(p, Target{})
	}
}
