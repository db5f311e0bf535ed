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
//
// An open device builds one pipeline at a time, and that is most of a first
// run. So several handles, each with a private device, share out the types.
func (p Plan) Run(ctx context.Context, progress func(), handles ...*core.Handle) (*Report, error) {
	results, err := p.results(ctx, progress, handles...)
	if err != nil {
		return nil, err
	}
	return newReport(handles[0].Device(), results, familyDigests(results[:len(p.Digested)])), nil
}

func (p Plan) results(ctx context.Context, progress func(), handles ...*core.Handle) ([]result, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	cases, results := slices.Concat(p.Digested, p.Cases), make([]result, p.Len())
	room := newRoom(handles[0].Device())
	var workers sync.WaitGroup
	for shard, queue := range shareOut(cases, len(handles)) {
		h := handles[shard].WithContext(ctx)
		for range runtime.GOMAXPROCS(0) {
			workers.Go(func() {
				for i := range queue {
					if ctx.Err() != nil {
						return
					}
					leave := room.enter(cases[i].Bytes())
					results[i] = runCase(h, cases[i], i < len(p.Digested))
					leave()
					if err := results[i].err; errors.Is(err, vk.ErrDeviceLost) {
						cancel(fmt.Errorf("%v: %w", cases[i], err))
					}
					progress()
				}
			})
		}
	}
	workers.Wait()
	return results, context.Cause(ctx)
}

// shareOut queues the cases' indices, with all cases of a type in one queue.
func shareOut(cases []Case, count int) []chan int {
	queues := make([]chan int, count)
	for shard := range queues {
		queues[shard] = make(chan int, len(cases))
		defer close(queues[shard])
	}
	for i, c := range cases {
		queues[typeRank(c)%count] <- i
	}
	return queues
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

// room limits the memory of the cases that run at once, with a place for each MiB.
type room struct {
	door   sync.Mutex
	places chan struct{}
}

func newRoom(device vk.Info) *room {
	// The host holds up to three copies of what the device does.
	const mostBytes = 2 << 30
	return &room{places: make(chan struct{}, min(device.Memory/4, mostBytes)>>20)}
}

func (r *room) enter(bytes int) (leave func()) {
	r.door.Lock()
	defer r.door.Unlock()
	places := min(bytes>>20, cap(r.places))
	for range places {
		r.places <- struct{}{}
	}
	return func() {
		for range places {
			<-r.places
		}
	}
}
