package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/status"
)

// Run measures the job and prints its CSV.
func (j *Job) Run(ctx context.Context, h *engine.Handle, csv io.Writer) error {
	r, err := j.measure(ctx, h)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(csv, j.table(&r))
	return errors.Join(err, r.wrong)
}

// ReadFile reads a file with ReadLog or ReadYAML. The path - stands for stdin.
func ReadFile(path string, stdin io.Reader, read func(io.Reader, Arguments) (*Workload, error), overrides Arguments) (*Workload, error) {
	if err := checkOverrides(overrides); err != nil {
		return nil, err
	}
	source := stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	w, err := read(source, overrides)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return w, nil
}

// Run measures each job once. A job that fails is reported, and the others still run.
func (w *Workload) Run(ctx context.Context, h *engine.Handle, csv, remarks io.Writer) error {
	for _, note := range w.Notes {
		fmt.Fprintln(remarks, note)
	}
	var total tally
	lacking := maps.Clone(w.Lacking)
	for _, j := range w.Jobs {
		r, err := j.measure(ctx, h)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, status.ErrUnsupported):
			name := strconv.Quote(j.Call.Function()) + " for " + j.Call.Operands[0].Type.Name() + " on this device"
			lacking[name] = sum(lacking[name], j.Count)
			continue
		case err == nil:
			if _, err := fmt.Fprint(csv, j.replayTable(&r)); err != nil {
				return err
			}
		}
		if fault := total.count(j, &r, err); fault != nil {
			fmt.Fprintln(remarks, atLine(j.Line, fault))
		}
	}
	fmt.Fprintf(remarks, "Timed %d different calls, which stand for %d calls and %s ms.\n", total.timed, total.calls, figure(total.microseconds/1e3))
	fmt.Fprint(remarks, listLacking(lacking))
	return total.verdict(len(w.Jobs))
}

// replayTable always says which call a row is, since a file has many.
func (j *Job) replayTable(r *result) *table {
	named := *j
	named.LogFunction, named.LogType = true, true
	t := named.table(r)
	t.add("call_count", strconv.Itoa(j.Count))
	return t
}

type tally struct {
	timed, calls, failed, wrong int
	microseconds                float64
}

func (t *tally) count(j *Job, r *result, err error) (fault error) {
	if err != nil {
		t.failed++
		return err
	}
	t.timed, t.calls, t.microseconds = t.timed+1, sum(t.calls, j.Count), t.microseconds+r.microseconds*float64(j.Count)
	if r.wrong != nil {
		t.wrong++
	}
	return r.wrong
}

func (t *tally) verdict(jobs int) (err error) {
	if t.wrong > 0 {
		err = fmt.Errorf("%d of %d different calls gave a %w", t.wrong, jobs, harness.ErrWrong)
	}
	if t.failed > 0 {
		err = errors.Join(err, fmt.Errorf("%d of %d different calls failed", t.failed, jobs))
	}
	return err
}

func listLacking(counts map[string]int) string {
	if len(counts) == 0 {
		return ""
	}
	lines := []string{"Skipped, since vkblas lacks them:"}
	mostFirst := func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(counts), mostFirst) {
		lines = append(lines, fmt.Sprintf("%10d %s", counts[name], name))
	}
	return strings.Join(lines, "\n") + "\n"
}
