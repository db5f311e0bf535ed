package bench

import (
	"bufio"
	"bytes"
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
	// maxLine also bounds one YAML entry.
	maxLine = 1 << 20
	// maxDistinct counts the different calls and the routines that we lack.
	maxDistinct = 100_000
	// maxExpansion bounds both the values in one YAML entry and the calls that it stands for.
	maxExpansion = 10_000
)

var errTooLong = fmt.Errorf("longer than the limit of %d bytes", maxLine)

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

// parse returns no job for a routine that we lack, but its name.
func (w *Workload) parse(d *dialect, a Arguments) (*Job, lacking, error) {
	maps.Copy(a, w.overrides)
	j, err := d.job(a)
	if name, ok := errors.AsType[lacking](err); ok {
		return nil, name, nil
	}
	return j, "", err
}

// add returns the job that now counts the call.
func (w *Workload) add(j *Job, line int) (*Job, error) {
	identity := j.identity()
	if first := w.known[identity]; first != nil {
		first.Count = sum(first.Count, j.Count)
		return first, nil
	}
	j.Line, w.known[identity], w.Jobs = line, j, append(w.Jobs, j)
	return j, w.checkSize()
}

func (w *Workload) addLacking(name lacking, count int) error {
	w.Lacking[string(name)] = sum(w.Lacking[string(name)], count)
	return w.checkSize()
}

func sum(a, b int) int { return a + min(b, math.MaxInt-a) }

func (w *Workload) checkSize() error {
	if len(w.Jobs)+len(w.Lacking) > maxDistinct {
		return fmt.Errorf("the limit is %d different calls; a profile log leaves out the scalars, and so has fewer", maxDistinct)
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

const cutNote = "the file ends in the middle of this call, so it is skipped"

func (w *Workload) noteCut(line int, cause error) {
	if cause != nil {
		w.note(line, fmt.Sprintf("%s (%v)", cutNote, cause))
		return
	}
	w.note(line, cutNote)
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

// invisible matches a terminal's colour codes, and the byte order marks of files that were joined.
var invisible = regexp.MustCompile("\x1b\\[[0-9;]*[A-Za-z]|\ufeff")

// eachLine streams a file. What a carriage return parts, as in a progress bar, comes as lines of one number.
func eachLine(r io.Reader, visit func(line) error) error {
	scanner := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(nil, maxLine)
	var ending string
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if end := bytes.IndexAny(data, "\r\n"); end >= 0 {
			ending = string(data[end])
			return end + 1, data[:end], nil
		}
		ending = ""
		return bufio.ScanLines(data, atEOF)
	})
	number := 1
	for scanner.Scan() {
		text := scanner.Text()
		if strings.ContainsAny(text, "\x1b\ufeff") {
			text = invisible.ReplaceAllString(text, "")
		}
		// Text that is pasted from a web page has no-break spaces.
		if err := visit(line{number, strings.ReplaceAll(text, "\u00a0", " "), ending == ""}); err != nil {
			return err
		}
		if ending == "\n" {
			number++
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return atLine(number, errTooLong)
	}
	return scanner.Err()
}
