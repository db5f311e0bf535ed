package sweep

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os/exec"
	"strings"
	"time"

	"github.com/vkblas/vkblas/internal/cublas"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/harness"
)

// The libraries' names.
const (
	ourName  = "vkblas"
	peerName = "cublas"
)

// firstWork lists the problems of a process whose start is timed.
func firstWork(name string) []problem {
	if name != string(manyShapes) {
		return map[string][]problem{smallDot.routine.Name: {smallDot.by(blocking)}, firstProduct.routine.Name: {firstProduct}, firstSolve.routine.Name: {firstSolve}}[name]
	}
	p, random := smallProducts, rand.New(rand.NewPCG(0, 0))
	problems := make([]problem, p.Batch)
	for i, shape := range random.Perm(p.M * p.N * p.K)[:p.Batch] {
		problems[i] = product(p.typ, 1+shape%p.M, 1+shape/p.M%p.N, 1+shape/p.M/p.N).turned(random.IntN(4))
	}
	return problems
}

// FirstResult is the program whose start is timed. Its task names a library and some work,
// which it runs and checks. Only then does it print.
func FirstResult(task string, config engine.Config, out io.Writer) (err error) {
	name, work, _ := strings.Cut(task, "/")
	problems := firstWork(work)
	if problems == nil {
		return fmt.Errorf("unknown task %q", task)
	}
	var l harness.Library
	if name == peerName {
		l, err = cublas.NewPeer()
	} else {
		var h *engine.Handle
		if h, err = engine.New(config); err == nil {
			defer h.Close()
			l = harness.NewOurs(h)
		}
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.Close()) }()
	for _, p := range problems {
		if err := runOnce(l, p); err != nil {
			return err
		}
	}
	_, err = fmt.Fprintln(out, "ok")
	return err
}

var withoutCaches = []string{"MESA_SHADER_CACHE_DISABLE=true", "__GL_SHADER_DISK_CACHE=0", "CUDA_CACHE_DISABLE=1"}

// timeStart starts a process once. The warm start follows one that fills the caches.
func (o *Options) timeStart(ctx context.Context, library string, p problem) timing {
	task := library + "/" + p.routine.Name
	if p.method == manyShapes {
		task = library + "/" + string(manyShapes)
	}
	command := o.FirstResult(ctx, task)
	if p.method != warmStart {
		command.Env = append(command.Environ(), withoutCaches...)
	} else if first := timeToOutput(o.FirstResult(ctx, task)); first.err != nil {
		return first
	}
	return timeToOutput(command)
}

// stopwatch notes when it is first written to.
type stopwatch struct{ stopped time.Time }

func (s *stopwatch) Write(data []byte) (int, error) {
	if s.stopped.IsZero() {
		s.stopped = time.Now()
	}
	return len(data), nil
}

func timeToOutput(command *exec.Cmd) timing {
	var output stopwatch
	var complaint bytes.Buffer
	command.Stdout, command.Stderr = &output, &complaint
	start := time.Now()
	if err := command.Run(); err != nil {
		return timing{err: fmt.Errorf("%w: %s", err, bytes.TrimSpace(complaint.Bytes()))}
	}
	return timing{us: output.stopped.Sub(start).Seconds() * 1e6}
}
