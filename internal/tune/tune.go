// Package tune times a device's candidate tiles for large products, and keeps the winners.
package tune

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/routine"
)

// Timing is one tile's speed.
type Timing struct {
	Tile   kernel.Tile
	GFLOPS float64
}

// Result is the outcome of one trial.
type Result struct {
	kernel.Trial
	// N is the side of the matrices that were timed.
	N       int
	Timings []Timing
	Best    Timing
}

// Options says how long to measure.
type Options struct {
	// Sample is how long each timed run of calls lasts. The matrices grow until one call takes about that, or to a side of 4096.
	Sample time.Duration
	// Timed is called after each tile.
	Timed func()
}

// Steps is how often Run calls Timed.
func Steps(h *engine.Handle) (steps int) {
	for _, trial := range h.Launcher().Trials() {
		steps += len(trial.Tiles)
	}
	return steps
}

// Run times every candidate, judges what it wrote, and saves the winners. After an error it has saved nothing.
func Run(ctx context.Context, h *engine.Handle, options Options) (results []Result, err error) {
	if h.Portable() {
		return nil, errors.New("tuning times the device's own arithmetic: unset VKBLAS_PORTABLE")
	}
	library, tuning := harness.NewOurs(h), kernel.Tuning{}
	defer func() { err = errors.Join(err, library.Close()) }()
	for _, trial := range h.Launcher().Trials() {
		r := Result{Trial: trial}
		if err := r.run(ctx, library, &options); harness.IsSkip(err) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", trial.Name, err)
		}
		results, tuning[trial.Name] = append(results, r), r.Best.Tile
	}
	return results, h.Launcher().SaveTuning(tuning)
}

func (r *Result) run(ctx context.Context, library harness.Library, options *Options) error {
	const least, most = 128, 4096
	for r.N = least; r.N < most; r.N *= 2 {
		// Eight times the work is to come.
		if timing, err := r.time(ctx, library, r.InUse, options.Sample/16); err != nil {
			return err
		} else if r.flops()/timing.GFLOPS > float64(options.Sample.Nanoseconds())/4 {
			break
		}
	}
	for _, tile := range r.Tiles {
		timing, err := r.time(ctx, library, tile, options.Sample)
		if err != nil {
			return fmt.Errorf("tile %v: %w", tile, err)
		}
		r.Timings = append(r.Timings, timing)
		options.Timed()
	}
	r.Best = winner(r.Timings, r.InUse)
	return nil
}

// winner keeps the tile in use unless another is clearly faster, so that noise changes nothing.
func winner(timings []Timing, inUse kernel.Tile) (best Timing) {
	const margin = 1.02
	score := func(t Timing) float64 {
		if t.Tile == inUse {
			return margin * t.GFLOPS
		}
		return t.GFLOPS
	}
	for _, t := range timings {
		if score(t) > score(best) {
			best = t
		}
	}
	return best
}

func (r *Result) toCase() harness.Case {
	signatures := routine.GemmEx.Signatures
	s := signatures[slices.IndexFunc(signatures, func(s *routine.Signature) bool { return s.Operands[0] == r.Input && s.Operands[3] == r.Output })]
	c := harness.NewCase(s, routine.Plain, routine.Ints{M: r.N, N: r.N, K: r.N})
	c.Tiled, c.Data, c.InPlace = true, harness.Steady, "C"
	c.SetScalar(1, 0, harness.Host)
	return c
}

func (r *Result) flops() float64 { return routine.GemmEx.Flops(new(r.toCase()).Shape()) }

func (r *Result) time(ctx context.Context, library harness.Library, tile kernel.Tile, sample time.Duration) (Timing, error) {
	b, err := harness.Generate(r.toCase()).Bind(library)
	if err != nil {
		return Timing{}, err
	}
	var microseconds float64
	b.Call.Tile = &tile
	_, err = b.Timed(func() (err error) {
		microseconds, err = b.Median(ctx, sample)
		return err
	})
	return Timing{tile, r.flops() / microseconds / 1e3}, err
}
