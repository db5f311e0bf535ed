package sweep

import (
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
)

// HeadlineSet has a row for each kind of work, and no targets. It is what an owner's report shows.
const HeadlineSet = "headline"

// UsualSets are about a hundred rows, of the thousands that there are. ChartSets are those that the chart shows.
var (
	UsualSets  = []string{HeadlineSet, "large", "gemv"}
	ChartSets  = append([]string{"gemm", "gemm-batch"}, vectorSets...)
	vectorSets = []string{"large", "batch", "ladder"}
)

func (pl *plan) headlines() {
	single := func(r *routine.Routine, ints routine.Ints) problem {
		ints.Batch = 1
		return problem{routine: r, typ: dtype.F32, Ints: ints}.withOwnSizes()
	}
	transpose := single(routine.Geam, routine.Ints{TransA: routine.Trans})
	transpose.bare = true
	level3 := func(r *routine.Routine) problem {
		p := single(r, routine.Ints{M: pl.side(4096), N: pl.side(4096), K: pl.side(4096)})
		p.bare = true
		return p
	}
	rows := []problem{
		cube(dtype.F32, pl.side(1024)), cube(dtype.F32, pl.side(4096)), cube(dtype.F16, pl.side(4096)), cube(dtype.F64, pl.side(2048)),
		pl.filling(cube(dtype.F32, 4), 0), pl.filling(cube(dtype.F32, 32), 0),
		pl.square(single(routine.Gemv, routine.Ints{})), pl.square(single(routine.Gemv, routine.Ints{TransA: routine.Trans})), pl.whole(transpose),
		pl.whole(single(routine.Dot, routine.Ints{})), pl.whole(single(routine.Nrm2, routine.Ints{})), pl.whole(single(routine.Axpy, routine.Ints{})),
		single(routine.Symv, routine.Ints{N: pl.side(16384)}), single(routine.Trsv, routine.Ints{N: pl.side(4096)}), level3(routine.Syrk), level3(routine.Trsm),
		pl.solving(routine.Gesv, dtype.F32, 6, 0), pl.solving(routine.Gesv, dtype.F32, 32, 0), pl.solving(routine.Posv, dtype.F32, 16, 0), pl.solving(routine.Gels, dtype.F32, 16, 0),
		smallDot, pl.rotating(smallDot), smallDot.by(replayed), smallDot.by(blocking), pl.floatCopy().by(upload), pl.floatCopy().by(download),
	}
	for _, p := range rows {
		pl.add(p, Target{})
	}
}
