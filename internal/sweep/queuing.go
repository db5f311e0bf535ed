package sweep

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vkblas/vkblas/internal/harness"
)

// These time only what the host takes to queue a call: through Go, and through the C library in a process of its own.
const (
	queuing    method = "host"
	queuingInC method = "host-c"
)

// A burst is too short to be submitted, so the device stays out of its time.
const burstCalls, bursts = 60, 200

func (pl *plan) hostCosts() {
	pl.add(smallDot.by(queuing), Target{})
	pl.add(smallDot.by(queuingInC), Target{OverGoUS: 1})
}

// timeQueuing is the median over the bursts of the time of one call.
func timeQueuing(ctx context.Context, l harness.Library, b *harness.Bound) (us float64, err error) {
	times := make([]time.Duration, bursts)
	for i := 0; i < bursts && err == nil; i++ {
		if err = l.Wait(); err == nil {
			err = ctx.Err()
		}
		start := time.Now()
		for k := 0; k < burstCalls && err == nil; k++ {
			err = b.Run()
		}
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return times[bursts/2].Seconds() * 1e6 / burstCalls, err
}

// timeQueuingInC runs the same loop in the program that is built with the C library. Two Go runtimes cannot share a process.
func timeQueuingInC(ctx context.Context, device int, p problem) (t timing) {
	self, err := os.Executable()
	if err != nil {
		return timing{err: err}
	}
	const timer = "time-c-calls"
	for _, dir := range []string{"../lib/vkblas", "."} {
		program := filepath.Join(filepath.Dir(self), dir, timer)
		if _, err := os.Stat(program); err != nil {
			continue
		}
		command := exec.CommandContext(ctx, program, strconv.Itoa(p.N), strconv.Itoa(burstCalls), strconv.Itoa(bursts))
		var complaint bytes.Buffer
		command.Env, command.Stderr = append(withoutRocBLASVariables(), "VKBLAS_DEVICE="+strconv.Itoa(device)), &complaint
		output, err := command.Output()
		if err != nil {
			return timing{err: fmt.Errorf("%s: %w: %s", timer, err, bytes.TrimSpace(complaint.Bytes()))}
		}
		_, t.err = fmt.Sscan(string(output), &t.us)
		return t
	}
	return timing{err: errNoCLibrary}
}

var errNoCLibrary = errors.New("the C library is not built: make lib")

// withoutRocBLASVariables keeps logs and scans out of the time.
func withoutRocBLASVariables() []string {
	return slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "ROCBLAS_") })
}
