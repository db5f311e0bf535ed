package bench

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// command matches the start of a call, wherever in a line the program's own output has left it.
var command = regexp.MustCompile(`(?:rocblas-bench(?:\.exe)?\s*|vkblas-check\s+bench\s+)(-+[a-zA-Z]\w*)`)

// notCalls are options that show a line to be about rocblas-bench, and not a call.
var notCalls = []string{"-h", "--help", "--version", "--yaml", "--data", "--replay"}

type logReader struct {
	*Workload
	// seen holds the first spelling of each job, so that its repeats need no parsing.
	seen map[string]*Job
	// handWritten is set once a line has left out something that a log has.
	handWritten bool
	// continued is a command so far, whose last line ended in a backslash.
	continued strings.Builder
	start     int
}

// ReadLog reads a bench log. The overrides apply to every call.
func ReadLog(r io.Reader, overrides Arguments) (*Workload, error) {
	w := newWorkload(overrides)
	reader := logReader{Workload: w, seen: map[string]*Job{}}
	err := eachLine(r, reader.join)
	if err == nil && reader.continued.Len() > 0 {
		err = reader.read(line{reader.start, reader.continued.String(), true})
	}
	return w.finish(err, "a bench log (ROCBLAS_LAYER=2) has lines like ./rocblas-bench -f dot ...; a profile is read with --yaml")
}

// join reads a command that goes on over several lines, as in a script.
func (r *logReader) join(l line) error {
	text, goesOn := strings.CutSuffix(strings.TrimSpace(l.text), `\`)
	if r.continued.Len() == 0 {
		if r.start = l.number; !goesOn || !strings.Contains(text, "bench") || text[0] == '#' {
			return atLine(l.number, r.read(l))
		}
	}
	if r.continued.WriteString(text + " "); r.continued.Len() > maxLine {
		return atLine(r.start, errTooLong)
	}
	if goesOn || text == "" {
		return nil
	}
	defer r.continued.Reset()
	return atLine(r.start, r.read(line{r.start, r.continued.String(), l.unended}))
}

func (r *logReader) read(l line) error {
	if !strings.Contains(l.text, "bench") || strings.HasPrefix(strings.TrimSpace(l.text), "#") {
		return nil
	}
	at := command.FindStringSubmatchIndex(l.text)
	if at == nil || slices.Contains(notCalls, l.text[at[2]:at[3]]) {
		return nil
	}
	text, _, _ := strings.Cut(l.text[at[2]:], " #")
	if j := r.seen[text]; j != nil {
		j.Count++
		return nil
	}
	words := strings.Fields(text)
	if lookUp(l.text[at[2]:at[3]]) == nil && functionAt(words) == 0 && !l.unended {
		r.note(l.number, "this is no call, and is skipped")
		return nil
	}
	j, name, err := r.parseWords(words)
	if l.unended {
		if err != nil || r.isCut(text, words, j) {
			r.noteCut(l.number, err)
			return nil
		}
		r.note(l.number, "the last line has no line end: check that it is whole")
	}
	switch {
	case err != nil:
		return err
	case j == nil:
		return r.addLacking(name, 1)
	}
	r.handWritten = r.handWritten || j.defaulted != nil
	first, err := r.add(j, l.number)
	if longestKept := 1024; first == j && len(text) <= longestKept {
		r.seen[strings.Clone(text)] = j
	}
	return err
}

// isCut judges a last line that parses, though it has no line end. j is nil for a routine that we lack.
func (r *logReader) isCut(text string, words []string, j *Job) bool {
	if j == nil {
		return functionAt(words) == len(words)-1
	}
	for whole := range r.seen {
		if strings.HasPrefix(whole, text) && !r.handWritten {
			return true
		}
	}
	return j.defaulted != nil && !r.handWritten && len(r.Jobs)+len(r.Lacking) > 0
}

// functionAt is the index of the word after -f, or 0.
func functionAt(words []string) int {
	return slices.IndexFunc(words, func(word string) bool { return word == "-f" || word == "--function" }) + 1
}

func (r *logReader) parseWords(words []string) (*Job, lacking, error) {
	a, err := parseOptions(words)
	if err != nil {
		// The routines that we lack have options that we do not know.
		if at := functionAt(words); at > 0 && at < len(words) && !strings.HasPrefix(words[at], "-") {
			if name := functionName(unquote(words[at])); functions[name] == nil {
				return nil, lacking(quoted(name)), nil
			}
		}
		return nil, "", err
	}
	return r.parse(&commandLine, a)
}

// parseOptions is looser than the command line: rocBLAS logs one option without its dashes.
func parseOptions(words []string) (Arguments, error) {
	a := Arguments{}
	for i := 0; i < len(words); i++ {
		name, value, hasValue := strings.Cut(words[i], "=")
		o := lookUp(name)
		if name == "--device" {
			o = &option{role: unused}
		}
		switch {
		case o == nil || !strings.HasPrefix(name, "-") && name != "stride_x":
			return nil, fmt.Errorf("%s is not an option", quoted(name))
		case hasValue:
		case o.isSwitch:
			value = "true"
		case i+1 == len(words) || strings.HasPrefix(words[i+1], "--"):
			return nil, fmt.Errorf("%s has no value", name)
		default:
			i++
			value = words[i]
		}
		a[o.key] = unquote(value)
	}
	return a, nil
}

func unquote(word string) string { return strings.Trim(word, `"'`) }
