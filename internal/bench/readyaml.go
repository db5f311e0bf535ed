package bench

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	// A profile comes amid a program's output, so a file with one profileLine is read line by line.
	profileLine  = regexp.MustCompile(`- \{ rocblas_function: ".*, call_count: \d+ \}`)
	meantAsEntry = regexp.MustCompile(`(?i)^-\s*\{|\{ rocblas_|(^|[-{,])\s*["']?(rocblas_)?function["']?\s*:`)
)

// entry is an element of a list of calls.
type entry struct {
	line int
	choices
}

// ReadYAML reads a profile log or a list of calls in YAML. The overrides apply to every call.
func ReadYAML(r io.Reader, overrides Arguments) (*Workload, error) {
	reader := yamlReader{Workload: newWorkload(overrides)}
	// All entries are counted before one is expanded, so that too many are refused at once.
	err := reader.read(r)
	for i := 0; err == nil && i < len(reader.entries); i++ {
		e := reader.entries[i]
		for k := 0; err == nil && k < e.count; k++ {
			given := Arguments{}
			e.set(k, given)
			err = atLine(e.line, reader.addCall(given, e.line))
		}
	}
	return reader.finish(err, "a profile (ROCBLAS_LAYER=4) has lines like - { rocblas_function: ... }; a bench log is read with --replay")
}

type yamlReader struct {
	*Workload
	entries []entry
	calls   int
}

func (r *yamlReader) read(file io.Reader) error {
	var whole strings.Builder
	var calls []line
	isProfile := false
	err := eachLine(file, func(l line) error {
		if whole.Len() <= maxYAML {
			whole.WriteString(l.text + "\n")
		}
		switch l.text = strings.TrimSpace(l.text); {
		case strings.HasPrefix(l.text, "#") || !meantAsEntry.MatchString(l.text):
			return nil
		case strings.HasPrefix(l.text, "-{"):
			return errors.New(`an entry needs a space after its "-"`)
		case len(calls) == maxCalls:
			return errTooManyCalls
		}
		calls, isProfile = append(calls, l), isProfile || profileLine.MatchString(l.text)
		return nil
	})
	switch {
	case err != nil:
		return err
	case isProfile:
		return r.readProfile(calls)
	case whole.Len() > maxYAML:
		return fmt.Errorf("the file is no profile, and is longer than the limit of %d bytes", maxYAML)
	}
	for documents := yaml.NewDecoder(strings.NewReader(whole.String())); err == nil; {
		var document yaml.Node
		if err = documents.Decode(&document); err == nil {
			err = r.readDocument(document.Content[0])
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (r *yamlReader) readProfile(calls []line) error {
	for _, l := range calls {
		var list []yaml.Node
		_, flow, isFlow := strings.Cut(l.text, "- {")
		if !isFlow || yaml.Unmarshal([]byte("- {"+flow), &list) != nil {
			return atLine(l.number, fmt.Errorf("%s is not a whole call: in a profile each is one line of YAML, - { ... }", quoted(l.text)))
		}
		if err := r.addEntry(&list[0], l.number); err != nil {
			return err
		}
	}
	return nil
}

// readDocument takes a list of calls, or rocBLAS's test format, which has that list under Tests.
func (r *yamlReader) readDocument(node *yaml.Node) (err error) {
	if node.Kind == yaml.ScalarNode && node.Value != "" {
		return atLine(node.Line, errors.New("this is not a list of calls; a bench log is read with --replay"))
	}
	for i := 0; err == nil && i < len(node.Content); i++ {
		item := node.Content[i]
		if node.Kind == yaml.SequenceNode {
			err = r.addEntry(item, item.Line)
			continue
		}
		switch i++; item.Value {
		case "Tests":
			err = r.readDocument(resolved(node.Content[i]))
		case "include":
			r.note(item.Line, "included files are not read")
		case "Definitions":
		default:
			err = atLine(item.Line, fmt.Errorf(`%s is not Tests, Definitions or include; a call starts with "- "`, quoted(item.Value)))
		}
	}
	return err
}

func (r *yamlReader) addEntry(node *yaml.Node, line int) error {
	// Decoding refuses repeated keys, and aliases that contain themselves or multiply.
	if err := node.Decode(new(any)); err != nil {
		return atLine(line, err)
	}
	all, err := expand("", node)
	if r.calls += all.count; r.calls > maxCalls {
		err = errTooManyCalls
	}
	r.entries = append(r.entries, entry{line, all})
	return atLine(line, err)
}

// fileKeys are the known keys that no flag has. The last four matter only to rocBLAS.
var fileKeys = []string{"rocblas_function", "atomics_mode", "call_count", "stride_scale", "name", "category", "timing", "device"}

func (r *yamlReader) addCall(given Arguments, line int) error {
	if len(given) > maxKeys {
		return fmt.Errorf("the call has more than the limit of %d keys", maxKeys)
	}
	a, unknown := Arguments{}, []string{}
	// Backwards, so that N wins over n.
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(given))) {
		if o := lookUp(key); o != nil {
			a[o.key] = given[key]
		} else if a[key] = given[key]; !slices.Contains(fileKeys, key) {
			unknown = append(unknown, key)
		}
	}
	if name := a["rocblas_function"]; name != "" {
		a["function"] = name
	}
	j, err := r.add(&yamlFile, a, line)
	if j == nil {
		return err
	}
	for _, key := range unknown {
		r.note(line, "the key "+quoted(key)+" is unknown, and ignored")
	}
	for _, key := range j.defaulted {
		if strings.HasPrefix(key, "inc") {
			r.note(line, key+" is not given, and in YAML its default is 0")
		}
	}
	return err
}
