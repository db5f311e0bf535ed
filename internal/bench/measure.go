package bench

import (
	"context"
	"errors"
	"time"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/suite"
)

// result is what a job measured.
type result struct {
	// microseconds is the time of one call, and cpuMicroseconds that of checking one.
	microseconds, cpuMicroseconds float64
	// errors holds the error in each pointer mode.
	errors []float64
	// wrong wraps suite.ErrWrong.
	wrong error
}

func microseconds(since time.Time) float64 { return time.Since(since).Seconds() * 1e6 }

func (j *Job) measure(ctx context.Context, h *core.Handle) (r result, err error) {
	if err := j.checkFits(h); err != nil {
		return r, err
	}
	if j.AtomicsNotAllowed {
		h = h.WithAtomics(false)
	}
	if j.Workspace > 0 {
		workspace, allocErr := h.Alloc(core.RoundWorkspace(j.Workspace), 1)
		if allocErr != nil {
			return r, allocErr
		}
		defer func() { err = errors.Join(err, workspace.Free()) }()
		h = h.WithWorkspace(workspace)
	}
	if r.microseconds, err = j.time(ctx, h); err != nil || !j.NormCheck && !j.UnitCheck {
		return r, err
	}
	return r, j.verify(h, &r)
}

// time is the wall time of the hot calls between two waits, divided by their count.
func (j *Job) time(ctx context.Context, h *core.Handle) (_ float64, err error) {
	t := timed{Call: j.Call, h: h}
	defer func() { err = errors.Join(err, t.free()) }()
	repeat := func(count int) error {
		for range count {
			if err := errors.Join(ctx.Err(), h.Run(&t.Call)); err != nil {
				return err
			}
		}
		return h.Synchronize()
	}
	if err := t.bind(j); err != nil {
		return 0, err
	}
	if err := repeat(j.ColdIters); err != nil {
		return 0, err
	}
	start := time.Now()
	err = repeat(j.Iters)
	return microseconds(start) / float64(j.Iters), err
}

func (j *Job) data() suite.Kind {
	return map[string]suite.Kind{"hpl": suite.HPL, "rand_int": suite.RandInt, "trig_float": suite.TrigFloat}[j.Initialization]
}
