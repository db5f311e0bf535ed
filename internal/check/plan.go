package check

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/vk"
)

// Plan is the cases of one check.
type Plan struct {
	Level Level
	Cases []harness.Case
	// Digested cases are verified like the others, and their bits make the digests.
	Digested []harness.Case
}

// Len is the number of cases.
func (p Plan) Len() int { return len(p.Cases) + len(p.Digested) }

// Event says that a case has started, or with an Outcome that it has ended. It can cross a pipe as JSON.
type Event struct {
	// Index counts the digested cases first.
	Index   int
	Outcome *Outcome
}

// Outcome is how a case ended.
type Outcome struct {
	Worst   harness.Deviation
	Digest  string
	Error   string
	Skipped bool
}

// oneAtATime makes tell safe for several goroutines.
func oneAtATime(tell func(Event)) func(Event) {
	var telling sync.Mutex
	return func(e Event) {
		telling.Lock()
		defer telling.Unlock()
		tell(e)
	}
}

// Run runs the cases on a few goroutines, and tells of each, one event at a time. An error means that it could not finish.
func (p Plan) Run(ctx context.Context, h *engine.Handle, tell func(Event)) error {
	return p.runSome(ctx, h, oneAtATime(tell), func(harness.Case) bool { return true })
}

// typesAtOnce is two because lavapipe compiles on one thread for each device.
const typesAtOnce = 2

// RunByType is Run with the device opened afresh for each type. Types share no pipelines, and a driver keeps
// megabytes for each until the device is closed.
func (p Plan) RunByType(ctx context.Context, config engine.Config, tell func(Event)) error {
	config.Private, tell = cmp.Or(config.Private, &device.Private{}), oneAtATime(tell)
	types, ctx := errgroup.WithContext(ctx)
	types.SetLimit(typesAtOnce)
	seen := map[dtype.Type]bool{}
	for _, c := range slices.Concat(p.Digested, p.Cases) {
		if t := c.Type(); !seen[t] {
			seen[t] = true
			types.Go(func() error {
				h, err := engine.New(config)
				if err != nil {
					return err
				}
				return cmp.Or(p.runSome(ctx, h, tell, func(c harness.Case) bool { return c.Type() == t }), h.Close())
			})
		}
	}
	return types.Wait()
}

func (p Plan) runSome(ctx context.Context, h *engine.Handle, send func(Event), chosen func(harness.Case) bool) error {
	// The host holds several copies of what the device does.
	room := int64(min(h.Device().Memory/4, 128<<20)) / typesAtOnce
	memory := semaphore.NewWeighted(room)
	workers, ctx := errgroup.WithContext(ctx)
	// Each may be compiling a pipeline, which takes memory too.
	workers.SetLimit(min(runtime.GOMAXPROCS(0), 8/typesAtOnce))
	h = h.WithContext(ctx)
	for i, c := range slices.Concat(p.Digested, p.Cases) {
		if !chosen(c) {
			continue
		}
		bytes := min(int64(c.Bytes()), room)
		if err := memory.Acquire(ctx, bytes); err != nil {
			return cmp.Or(workers.Wait(), err)
		}
		workers.Go(func() error {
			defer memory.Release(bytes)
			send(Event{Index: i})
			outcome, err := runCase(h, c, i < len(p.Digested))
			if ctx.Err() != nil || errors.Is(err, vk.ErrDeviceLost) {
				return cmp.Or(ctx.Err(), err)
			}
			send(Event{i, outcome})
			return nil
		})
	}
	return workers.Wait()
}

func runCase(h *engine.Handle, c harness.Case, digested bool) (*Outcome, error) {
	o := &Outcome{}
	output, err := harness.Execute(h, c, h.Run)
	if err == nil {
		if o.Worst, err = output.Verify(); digested {
			o.Digest = output.Digest()
		}
	}
	if err != nil {
		o.Error, o.Skipped = err.Error(), harness.IsSkip(err)
	}
	return o, err
}

// Progress gathers the events of a run, which need not reach its end.
type Progress struct {
	Plan
	events map[int]*Outcome
}

// Note takes in an event.
func (p *Progress) Note(e Event) {
	if p.events == nil {
		p.events = map[int]*Outcome{}
	}
	p.events[e.Index] = e.Outcome
}

// Report sums up the cases that have ended, and names those that are still running.
func (p *Progress) Report(device vk.Info) *Report {
	var results, digested []result
	var running []Failure
	for i, c := range slices.Concat(p.Digested, p.Cases) {
		outcome, started := p.events[i]
		if outcome != nil {
			results = append(results, result{c, *outcome})
		} else if started {
			running = append(running, Failure{c.String(), "it did not end", RepeatCommand(device, c)})
		}
		if i < len(p.Digested) {
			digested = append(digested, result{c, *cmp.Or(outcome, &Outcome{Skipped: true})})
		}
	}
	report := newReport(device, results, familyDigests(digested), p.Level.carriedDigests())
	report.NotRun, report.Running = p.Len()-len(results), running
	return report
}

type result struct {
	harness.Case
	Outcome
}
