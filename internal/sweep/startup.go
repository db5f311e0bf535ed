package sweep

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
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

// FirstResult is the program whose start is timed: it opens the named library,
// makes one blocking dot, checks it, and only then prints.
func FirstResult(name string, config engine.Config, out io.Writer) (err error) {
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
	if err = runOnce(l, smallDot.by(blocking)); err == nil {
		_, err = fmt.Fprintln(out, "ok")
	}
	return err
}

var withoutCaches = []string{"MESA_SHADER_CACHE_DISABLE=true", "__GL_SHADER_DISK_CACHE=0", "CUDA_CACHE_DISABLE=1"}

// timeStart starts a process once. The warm start follows one that fills the caches.
func (o *Options) timeStart(ctx context.Context, name string, m method) timing {
	command := o.FirstResult(ctx, name)
	if m == coldStart {
		command.Env = append(command.Environ(), withoutCaches...)
	} else if first := timeToOutput(o.FirstResult(ctx, name)); first.err != nil {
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
