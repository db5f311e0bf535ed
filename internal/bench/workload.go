package bench

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on a file.
const (
	// maxLine has room for a progress bar that never ends its line.
	maxLine = 64 << 20
	// maxYAML bounds a file that is parsed whole.
	maxYAML = 8 << 20
	// maxCalls bounds the different calls in a log, and all the calls in YAML.
	maxCalls = 100_000
	maxKeys  = 200
)

// Workload is what a file asks for.
type Workload struct {
	// Jobs are the different calls, in the order of their first lines.
	Jobs []*Job
	// Lacking counts the calls of each routine that vkblas does not have.
	Lacking map[string]int
	// Notes tell what was skipped or assumed.
	Notes []string

	overrides Arguments
	known     map[string]*Job
	noted     map[string]bool
}

func newWorkload(overrides Arguments) *Workload {
	return &Workload{Lacking: map[string]int{}, overrides: overrides, known: map[string]*Job{}, noted: map[string]bool{}}
}

// checkOverrides keeps a fault on the command line from being blamed on a line of the file.
func checkOverrides(overrides Arguments) error {
	for _, o := range options {
		if _, given := overrides[o.key]; given && o.role == ofCall {
			return fmt.Errorf("%s describes one call, and the file gives the calls", o.spelling())
		}
	}
	trial := Arguments{"function": "dot"}
	maps.Copy(trial, overrides)
	_, err := commandLine.job(trial)
	return err
}

var routineName = regexp.MustCompile(`^\w*$`)

// add returns the job that now counts the call, or nil for a routine that we lack.
func (w *Workload) add(d *dialect, a Arguments, line int) (*Job, error) {
	if !routineName.MatchString(a["function"]) {
		return nil, fmt.Errorf("%s is not the name of a routine", quoted(a["function"]))
	}
	maps.Copy(a, w.overrides)
	j, err := d.job(a)
	if name, ok := errors.AsType[lacking](err); ok {
		v := values{Arguments: a, name: d.name}
		w.Lacking[string(name)] = sum(w.Lacking[string(name)], max(v.atLeast(0, "call_count", 1), 0))
		return nil, cmp.Or(v.err, w.checkSize())
	} else if err != nil {
		return nil, err
	}
	identity := j.identity()
	if first := w.known[identity]; first != nil {
		first.Count = sum(first.Count, j.Count)
		return first, nil
	}
	j.Line, w.known[identity], w.Jobs = line, j, append(w.Jobs, j)
	return j, w.checkSize()
}

func sum(a, b int) int { return a + min(b, math.MaxInt-a) }

func (w *Workload) checkSize() error {
	if len(w.Jobs)+len(w.Lacking) > maxCalls {
		return fmt.Errorf("the limit is %d different calls; a profile log leaves out the scalars, and so has fewer", maxCalls)
	}
	return nil
}

// note says a thing once, for the first line that it is true of.
func (w *Workload) note(line int, text string) {
	const most = 100
	if !w.noted[text] && len(w.Notes) < most {
		w.noted[text] = true
		w.Notes = append(w.Notes, fmt.Sprintf("line %d: %s", line, text))
	}
}

func (w *Workload) finish(err error, hint string) (*Workload, error) {
	if err == nil && len(w.Jobs)+len(w.Lacking) == 0 {
		err = errors.New(strings.Join(append(w.Notes, "no calls found: "+hint), "; "))
	}
	if err != nil {
		return nil, err
	}
	return w, nil
}

type line struct {
	number int
	text   string
	// unended marks a last line without a line end.
	unended bool
}

func atLine(number int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", number, err)
}

// eachLine streams a file, and adds the line's number to an error.
func eachLine(r io.Reader, visit func(line) error) error {
	limited := &io.LimitedReader{R: transform.NewReader(r, unicode.BOMOverride(transform.Nop))}
	for lines, number := bufio.NewReader(limited), 1; ; number++ {
		limited.N = maxLine
		text, err := lines.ReadString('\n')
		switch {
		case limited.N == 0:
			return atLine(number, fmt.Errorf("longer than the limit of %d bytes", maxLine))
		case err != nil && !errors.Is(err, io.EOF):
			return err
		case text == "":
			return nil
		}
		// What a carriage return parts, as in a progress bar, comes as lines of one number.
		parts := strings.Split(strings.TrimRight(text, "\r\n"), "\r")
		for i, part := range parts {
			if err := visit(line{number, part, i == len(parts)-1 && err != nil}); err != nil {
				return atLine(number, err)
			}
		}
	}
}
