package bench

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

const logPrefix = "./rocblas-bench"

var (
	// benchName may stand anywhere, since the program's own output need not end its lines.
	benchName = regexp.MustCompile(`rocblas-bench(\.exe)?|vkblas-check\s+bench`)
	// meantAsCommand tells a call, however mistyped, from prose that names the program.
	meantAsCommand = regexp.MustCompile(`(^|\./)rocblas-bench|bench.*([\p{Pd}−](f|function)\b|\\$)`)
	errCut         = errors.New("the file ends in the middle of this call")
)

// ReadLog reads a bench log. The overrides apply to every call.
func ReadLog(r io.Reader, overrides Arguments) (*Workload, error) {
	w := newWorkload(overrides)
	// seen holds the first spelling of each job, so that its repeats need no parsing.
	seen := map[string]*Job{}
	err := eachLine(r, func(l line) error {
		text := strings.TrimSpace(l.text)
		if l.unended && len(text) > len("./") && strings.HasPrefix(logPrefix, text) {
			return errCut
		}
		if j := seen[text]; j != nil {
			j.Count++
			return nil
		}
		if !strings.Contains(text, "bench") || text[0] == '#' || !benchName.MatchString(text) || !meantAsCommand.MatchString(text) {
			return nil
		}
		command, _, _ := strings.Cut(text[benchName.FindStringIndex(text)[1]:], " #")
		if benchName.MatchString(command) {
			return errors.New("two calls share the line")
		}
		j, err := w.addCommand(strings.Fields(command), l)
		if longestKept := 1024; j != nil && j.Line == l.number && len(text) <= longestKept {
			seen[text] = j
		}
		return err
	})
	return w.finish(err, "a bench log (ROCBLAS_LAYER=2) has lines like ./rocblas-bench -f dot ...; a profile is read with --yaml")
}

func (w *Workload) addCommand(words []string, l line) (*Job, error) {
	if l.unended {
		w.note(l.number, "the last line has no line end: check that it is whole")
	}
	// The routines that we lack have options that we do not know.
	if at := slices.Index(words, "-f") + 1; at > 0 && at < len(words) && functions[functionName(unquote(words[at]))] == nil {
		if l.unended && at == len(words)-1 {
			return nil, errCut
		}
		words = words[at-1 : at+1]
	}
	a, err := parseOptions(words)
	if err != nil {
		return nil, err
	}
	return w.add(&commandLine, a, l.number)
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
