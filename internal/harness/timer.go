package harness

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/vkblas/vkblas/internal/routine"
)

// Time is the wall time of that many calls between two waits. A solver's work depends on the data that
// it overwrites, so each of its calls gets that afresh, and is timed alone.
func (b *Bound) Time(ctx context.Context, calls int) (took time.Duration, err error) {
	if !b.Call.Routine.Solver {
		return b.timeQueued(ctx, calls)
	}
	for i := 0; i < calls && err == nil; i++ {
		var one time.Duration
		if err = b.Refill(); err == nil {
			one, err = b.timeQueued(ctx, 1)
		}
		took += one
	}
	return took, err
}

func (b *Bound) timeQueued(ctx context.Context, calls int) (time.Duration, error) {
	if err := b.library.Wait(); err != nil {
		return 0, err
	}
	start := time.Now()
	for range calls {
		if err := cmp.Or(ctx.Err(), b.Run()); err != nil {
			return 0, err
		}
	}
	err := b.library.Wait()
	return time.Since(start), err
}

// Timed does the case once and judges it, and then has measure make more calls on the same memory.
// Unless they feed on their own output, what those leave is judged too. Where a result is wrong, measure has still run.
func (b *Bound) Timed(measure func() error) (Deviation, error) {
	calls := 1
	if b.data.Case.InTurns {
		calls = b.Call.Batch
	}
	for range calls {
		if err := b.Run(); err != nil {
			return Deviation{}, err
		}
	}
	worst, wrong := b.Verify()
	if wrong != nil && !errors.Is(wrong, ErrWrong) {
		return worst, wrong
	}
	if err := measure(); err != nil || wrong != nil || b.feedsItself() {
		return worst, cmp.Or(err, wrong)
	}
	return b.Verify()
}

func (b *Bound) feedsItself() bool {
	for i := range b.Call.Routine.Operands {
		if b.Call.Access(i) == routine.Read|routine.Write {
			return true
		}
	}
	source := b.Call.Routine.OperandNamed(b.data.Case.InPlace)
	return source >= 0 && b.Call.Access(source) != 0
}

// Median is the median time of one call, over samples of about that length. Calls that outlast a sample get fewer.
func (b *Bound) Median(ctx context.Context, length time.Duration) (microseconds float64, err error) {
	most, sample := 1<<16, b.Time
	if b.Call.Routine.Solver {
		most = 2
	} else if !b.Call.Routine.Has(routine.N) {
		// A few values that are worked on again and again soon degenerate.
		most, sample = 8, func(ctx context.Context, calls int) (time.Duration, error) {
			if err := b.Refill(); err != nil {
				return 0, err
			}
			return b.Time(ctx, calls)
		}
	}
	calls, took := 1, time.Duration(0)
	for warm := false; !warm; {
		if took, err = sample(ctx, calls); err != nil {
			return 0, err
		}
		warm = took >= length/2 || calls == most
		calls = max(calls, min(most, int(float64(calls)*float64(length)/float64(max(took, 1)))+1))
	}
	times := make([]time.Duration, 5)
	switch {
	case took > 8*length:
		times = times[:1]
	case took > 2*length:
		times = times[:3]
	}
	for i := 0; i < len(times) && err == nil; i++ {
		times[i], err = sample(ctx, calls)
	}
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1e6 / float64(calls), err
}
