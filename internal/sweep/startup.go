package sweep

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"github.com/vkblas/vkblas/internal/core"
)

// The libraries' names.
const (
	ourName  = "vkblas"
	peerName = "cublas"
)

// FirstResult is the program whose start is timed: it opens the named library,
// makes one blocking dot, checks it, and only then prints.
func FirstResult(name string, config core.Config, out io.Writer) (err error) {
	slots := slotSizes{MinSize, MinSize, MinSize, MinSize, MinSize}
	var l library
	if name == peerName {
		l, err = newPeer(slots)
	} else {
		var h *core.Handle
		if h, err = core.New(config); err != nil {
			return err
		}
		defer h.Close()
		l, err = newOurs(h, slots)
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.close()) }()
	if _, err = verified(l, smallDot.by(blocking), ourTolerance); err == nil {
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
	return timing{us: microseconds(output.stopped.Sub(start))}
}
