// Package sweep times the routines over types, forms and sizes, against the
// device's copy and multiply-add rates and, where it exists, cuBLAS. It judges the memory that it timed.
package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/vkblas/vkblas/internal/cublas"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// MinSize is the least Options.Size, and cpuSize the default on a CPU.
const (
	MinSize = 64 << 10
	cpuSize = 4 << 20
)

const nvidia = 0x10de

// Options says what to run. An empty filter keeps everything.
type Options struct {
	Sets, Routines []string
	Types          []dtype.Type
	// Size is the bytes in a large operand, before it shrinks to fit. 0 takes the device's default.
	Size int
	// Sample is how long each timed run of calls lasts.
	Sample time.Duration
	// Peer is empty, or "cublas".
	Peer string
	// Guard notes in the report that the handle was opened with the subnormal guard forced on.
	Guard bool
	// Seed picks the random shapes. 0 takes a fresh one.
	Seed uint64
	// FirstResult returns a command that runs [FirstResult] with that task.
	FirstResult func(ctx context.Context, task string) *exec.Cmd
	// Progress is told of each row when it is ready.
	Progress func(*Report, *Row)
}

func (o *Options) validate() error {
	switch {
	case o.Peer != "" && o.Peer != peerName:
		return fmt.Errorf("unknown peer %q: want %s", o.Peer, peerName)
	case o.Size != 0 && (o.Size < MinSize || o.Size > FullSize):
		return fmt.Errorf("operand size %d is not from %d to %d bytes", o.Size, MinSize, FullSize)
	case o.Sample <= 0 || o.Sample > time.Second:
		return fmt.Errorf("sample length %v is not above 0 and at most 1s", o.Sample)
	}
	var routines []string
	for _, r := range routine.All {
		routines = append(routines, r.Name)
	}
	routines = slices.Compact(routines)
	return cmp.Or(allKnown("set", o.Sets, Sets), allKnown("routine", o.Routines, routines))
}

func allKnown(kind string, names, known []string) error {
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("unknown %s %q: want %s", kind, name, strings.Join(known, ", "))
		}
	}
	return nil
}

func keeps[T comparable](filter []T, value T) bool {
	return len(filter) == 0 || slices.Contains(filter, value)
}

func (o *Options) selects(t trial) bool {
	return keeps(o.Sets, t.set) && keeps(o.Routines, t.routine.Name) && keeps(o.Types, t.typ)
}

// runner holds a sweep under way.
type runner struct {
	*Options
	report *Report
	ours   harness.Library
	peer   *cublas.Peer
	// peerTimes saves timing again what several rows of a set are compared with.
	peerTimes map[trial]timing
}

// Run makes a sweep on the handle's device. A row that fails does not end it: see [Report.Err].
// The end of ctx does, and then the rows that are ready come with its error.
func Run(ctx context.Context, h *engine.Handle, options Options) (*Report, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	device, libraries, size := h.Device(), 1, FullSize
	if options.Peer != "" {
		libraries++
	}
	if device.Kind == vk.CPU {
		size = cpuSize
	}
	size, widest := fit(cmp.Or(options.Size, size), device, libraries)
	seed := cmp.Or(options.Seed, 1+rand.Uint64N(1e9))
	trials := everyTrial(size, widest, seed)
	if !slices.ContainsFunc(trials, options.selects) {
		return nil, errors.New("no row of the sweep passes all the filters")
	}
	trials = slices.DeleteFunc(trials, func(t trial) bool { return t.set != Sets[0] && !options.selects(t) })
	if !slices.ContainsFunc(trials, func(t trial) bool { return t.routine.Fast && options.selects(t) }) {
		trials = slices.DeleteFunc(trials, func(t trial) bool { return t.method == multiplyAdds })
	}
	if !slices.ContainsFunc(trials, func(t trial) bool { return strings.HasSuffix(t.set, "-random") }) {
		seed = 0
	}

	r := &runner{Options: &options, ours: harness.NewOurs(h), peerTimes: map[trial]timing{}, report: &Report{
		Device: device.Name, Kind: device.Kind, Driver: device.Driver, OperandBytes: size, Guard: options.Guard, Seed: seed,
	}}
	// Freeing fails only in a library that is broken, which its rows have already said.
	defer r.ours.Close()
	var err error
	if options.Peer != "" {
		if r.peer, err = cublas.NewPeer(); err != nil {
			return nil, err
		}
		defer r.peer.Close()
		r.report.Peer, err = r.peer.Describe()
	} else if device.VendorID == nvidia {
		if err = cublas.HoldClocks(); err != nil {
			err = fmt.Errorf("an NVIDIA card keeps its clocks only beside a CUDA context, which its driver refused: %w", err)
		}
	}
	if err != nil {
		return nil, err
	}
	return r.report, r.runAll(ctx, trials)
}

func (r *runner) runAll(ctx context.Context, trials []trial) error {
	var ready []*Row
	for i, t := range trials {
		row := r.run(ctx, t)
		if err := ctx.Err(); err != nil {
			r.report.NotRun = len(trials) - len(r.report.Rows)
			return err
		}
		if t.set == Sets[0] {
			r.report.raiseRoof(row)
		}
		if ready = append(ready, row); i+1 < len(trials) && trials[i+1].set == Sets[0] {
			continue // the roof may still rise
		}
		for _, row := range ready {
			r.report.add(row)
			r.Progress(r.report, row)
		}
		ready = nil
	}
	return nil
}

func (r *runner) run(ctx context.Context, t trial) *Row {
	row := newRow(t, r.report.OperandBytes)
	switch ours := r.time(ctx, ourName, t); {
	case errors.Is(ours.err, status.ErrUnsupported) || errors.Is(ours.err, errNoCLibrary):
		row.Skipped = ours.err.Error()
		return row
	case ours.err != nil:
		row.Failure = ours.err.Error()
		row.Wrong = errors.Is(ours.err, harness.ErrWrong)
		return row
	default:
		row.US = ours.us
	}
	if r.Peer != "" && t.method != queuingInC {
		r.compare(ctx, t, row)
	}
	return row
}

func (r *runner) compare(ctx context.Context, t trial, row *Row) {
	var notes []string
	for _, equivalent := range t.equivalents(r.peer.Has) {
		way := trial{problem: equivalent, set: t.set}
		peer, known := r.peerTimes[way]
		if !known {
			peer = r.time(ctx, peerName, way)
			r.peerTimes[way] = peer
		}
		if peer.err != nil {
			notes = append(notes, "cuBLAS: "+peer.err.Error())
		}
		if peer.us > 0 && (row.PeerUS == nil || peer.us < *row.PeerUS) {
			row.PeerUS = &peer.us
		}
	}
	row.Note = strings.Join(notes, "; ")
}

func (r *runner) time(ctx context.Context, name string, t trial) timing {
	length := r.Sample
	switch t.set {
	case "startup":
		return r.timeStart(ctx, name, t.problem)
	case "ladder":
		length /= 2 // it has the most rows, and the shortest calls
	case "roof", "latency":
		length *= 4
	case "transfer":
		length *= 16
	}
	if t.method == queuingInC {
		return timeQueuingInC(ctx, r.ours.(*harness.Ours).Handle.Device().Index, t.problem)
	}
	if t.method == multiplyAdds {
		return measureRoof(ctx, r.ours.(*harness.Ours), t.problem, r.report.OperandBytes, length)
	}
	if name == peerName {
		return measure(ctx, r.peer, t.problem, length)
	}
	return measure(ctx, r.ours, t.problem, length)
}
