package suite

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/vk"
)

// Plan is the cases of one check.
type Plan struct {
	Cases []Case
	// Digested cases are verified like the others, and their bits make the digests.
	Digested []Case
}

// Len is the number of cases.
func (p Plan) Len() int { return len(p.Cases) + len(p.Digested) }

type result struct {
	Case
	worst  Deviation
	digest string
	err    error
}

// Run runs the cases on a few goroutines, calling progress from each after each
// case. Wrong results go into the report; an error means that it could not finish.
func (p Plan) Run(ctx context.Context, h *core.Handle, progress func()) (*Report, error) {
	results, err := p.results(ctx, h, progress)
	if err != nil {
		return nil, err
	}
	return newReport(h.Device(), results, familyDigests(results[:len(p.Digested)])), nil
}

func (p Plan) results(ctx context.Context, h *core.Handle, progress func()) ([]result, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	h = h.WithContext(ctx)
	room := newRoom(h.Device())
	results := make([]result, p.Len())
	var running sync.WaitGroup
	for i, c := range slices.Concat(p.Digested, p.Cases) {
		if ctx.Err() != nil {
			break
		}
		leave := room.enter(c.Bytes())
		running.Go(func() {
			defer leave()
			results[i] = runCase(h, c, i < len(p.Digested))
			if err := results[i].err; errors.Is(err, vk.ErrDeviceLost) {
				cancel(fmt.Errorf("%v: %w", c, err))
			}
			progress()
		})
	}
	running.Wait()
	return results, context.Cause(ctx)
}

func runCase(h *core.Handle, c Case, digested bool) result {
	r := result{Case: c}
	var output *Output
	if output, r.err = Execute(h, c, h.Run); r.err != nil {
		return r
	}
	r.worst, r.err = output.Verify()
	if digested {
		r.digest = output.digest()
	}
	return r
}

// room limits the cases that run at once, by number and by size. Only one goroutine may enter.
type room struct {
	places     chan struct{}
	placeBytes int
}

func newRoom(device vk.Info) room {
	// The host holds up to three copies of what the device does.
	const mostBytes = 2 << 30
	places := runtime.GOMAXPROCS(0) + 1
	return room{make(chan struct{}, places), max(min(device.Memory/4, mostBytes)/places, 1)}
}

func (r room) enter(bytes int) (leave func()) {
	places := min(1+bytes/r.placeBytes, cap(r.places))
	for range places {
		r.places <- struct{}{}
	}
	return func() {
		for range places {
			<-r.places
		}
	}
}
