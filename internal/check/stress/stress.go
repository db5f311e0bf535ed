// Package stress runs a random mix of work from many goroutines at once, and checks every result.
package stress

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/vkblas/vkblas/internal/check"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
)

// Workers is the number of goroutines. Half share a handle, and half keep opening their own.
const Workers = 16

// Tally counts the outcomes of one kind of work.
type Tally struct {
	Name string `json:"name"`
	check.Counts
}

var activities = []struct {
	name string
	do   func(*engine.Handle, harness.Chooser) error
}{
	{"random cases", randomCase},
	{"replayed cases", replayedCase},
	{"allocation rounds", churn},
	{"dependent chains", queuedChain},
	{"replayed chains", replayedChain},
}

// Run works for about that long, or until the first failure, which it returns.
// Each goroutine does every activity at least once. The seed fixes what each does, but not how they interleave.
func Run(ctx context.Context, shared *engine.Handle, open func() (*engine.Handle, error), seed uint64, duration time.Duration) ([]Tally, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	m := &mix{ctx: ctx, fail: cancel}
	for _, activity := range activities {
		m.tallies = append(m.tallies, Tally{Name: activity.name})
	}
	end := time.Now().Add(duration)
	var workers sync.WaitGroup
	for worker := range uint64(Workers) {
		choose := rand.New(rand.NewPCG(seed, worker)).IntN
		workers.Go(func() {
			for more := true; more; more = ctx.Err() == nil && time.Now().Before(end) {
				if worker%2 == 0 {
					m.round(shared, choose)
				} else if err := m.roundOnOwnHandle(open, choose); err != nil {
					cancel(err)
				}
			}
		})
	}
	workers.Wait()
	return m.tallies, context.Cause(ctx)
}

type mix struct {
	ctx  context.Context
	fail context.CancelCauseFunc

	mu      sync.Mutex
	tallies []Tally
}

// round does each activity once, from a random one on.
func (m *mix) round(h *engine.Handle, choose harness.Chooser) {
	first := choose(len(activities))
	for turn := range activities {
		i := (first + turn) % len(activities)
		err := activities[i].do(h.WithContext(m.ctx), choose)
		if m.ctx.Err() != nil && !errors.Is(err, harness.ErrWrong) {
			return
		}
		m.mu.Lock()
		m.tallies[i].Add(err == nil, harness.IsSkip(err))
		m.mu.Unlock()
		if err != nil && !harness.IsSkip(err) {
			m.fail(fmt.Errorf("%s: %w", activities[i].name, err))
		}
	}
}

func (m *mix) roundOnOwnHandle(open func() (*engine.Handle, error), choose harness.Chooser) error {
	h, err := open()
	if err != nil {
		return err
	}
	m.round(h, choose)
	return h.Close()
}

const caseElements = 1 << 16

func randomCase(h *engine.Handle, choose harness.Chooser) error {
	return runCase(h, harness.Random(choose, caseElements), h.Run)
}

func replayedCase(h *engine.Handle, choose harness.Chooser) error {
	return runCase(h, harness.Random(choose, caseElements).OnDevice(), harness.Replayed(h))
}

func runCase(h *engine.Handle, c harness.Case, run func(*routine.Call) error) error {
	if _, err := harness.RunWith(h, c, run); err != nil {
		return fmt.Errorf("%w\n  to run it alone: %s", err, check.RepeatCommand(h.Device(), c))
	}
	return nil
}
