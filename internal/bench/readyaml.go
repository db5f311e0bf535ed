package bench

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A file as a whole need not be YAML, since a profile comes amid a program's
// output. So it is cut into list entries, and each is parsed alone.
var (
	entryStart   = regexp.MustCompile(`^\s*-(\s|$)`)
	profileStart = regexp.MustCompile(`- \{ *rocblas_function:`)
	flowStart    = regexp.MustCompile(`^\s*-\s+(&\S+\s+)?\{`)
	callKey      = keyPattern(`(rocblas_)?function|<<`)
	argumentKey  = keyPattern(`m|n|incx`)
	anchor       = regexp.MustCompile(`(^|[\s\[{,])&[\w-]+`)
	yamlPrefix   = regexp.MustCompile(`^yaml: (line \d+: )?`)
)

func keyPattern(keys string) *regexp.Regexp {
	return regexp.MustCompile(`(?mi)(^|[{,]|- )\s*["']?(` + keys + `)["']?\s*:`)
}

// maxDefinitions bounds the entries with anchors, which are parsed again with each entry that has an alias.
const maxDefinitions = 64 << 10

type yamlReader struct {
	*Workload
	// entry is what has been gathered since line start, without the indent of its dash.
	entry         strings.Builder
	start, indent int
	isFlow        bool
	openBraces    int
	definitions   string
}

// ReadYAML reads a profile log or a list of calls in YAML. The overrides apply to every call.
func ReadYAML(r io.Reader, overrides Arguments) (*Workload, error) {
	w := newWorkload(overrides)
	reader := yamlReader{Workload: w}
	err := eachLine(r, reader.read)
	if err == nil {
		err = reader.endEntry()
	}
	return w.finish(err, "a profile (ROCBLAS_LAYER=4) has lines like - { rocblas_function: ... }; a bench log is read with --replay")
}

func (r *yamlReader) read(l line) error {
	text := strings.TrimLeft(l.text, " \t")
	// A tab counts as the width of a dash and its space.
	indent := len(strings.ReplaceAll(l.text[:len(l.text)-len(text)], "\t", "  "))
	if text == "" || text[0] == '#' {
		return nil
	}
	// A profile line starts an entry wherever it stands, unless it is the value of a key.
	if at := profileStart.FindStringIndex(text); at != nil && (indent <= r.indent || !strings.Contains(r.entry.String(), ":\n")) {
		text, indent = text[at[0]:], 0
	}
	starts := entryStart.MatchString(text)
	if continues := r.entry.Len() > 0 && (indent > r.indent || r.isFlow && !starts); !continues {
		if err := r.endEntry(); err != nil {
			return err
		}
		if !starts {
			return atLine(l.number, r.skip(l, text))
		}
		r.start, r.indent, r.isFlow, r.openBraces = l.number, indent, flowStart.MatchString(text), 0
	} else if indent <= r.indent {
		indent = r.indent + 1
	}
	return r.gather(strings.Repeat(" ", indent-r.indent)+text+"\n", l.unended)
}

// skip passes over a line outside every entry, but not in silence if it seems meant for one.
func (r *yamlReader) skip(l line, text string) error {
	switch key, _, isPair := strings.Cut(text, ": "); {
	case strings.Contains(text, "rocblas_function") && !l.unended:
		return errors.New(`a call must be an entry of a list, which starts with "- "`)
	case key == "include":
		r.note(l.number, "included files are not read")
	case isPair && lookUp(key) != nil && lookUp(key).key == key:
		r.note(l.number, key+" is not indented under a call, and ignored")
	}
	return nil
}

func (r *yamlReader) gather(text string, unended bool) error {
	if r.entry.Len()+len(text) > maxLine {
		return atLine(r.start, fmt.Errorf("the entry is longer than the limit of %d bytes", maxLine))
	}
	r.entry.WriteString(text)
	code, _, _ := strings.Cut(text, " #")
	r.openBraces += strings.Count(code, "{") - strings.Count(code, "}")
	switch {
	case r.isFlow && r.openBraces <= 0:
		return r.endEntry()
	case r.isFlow && unended:
		r.entry.Reset()
		r.note(r.start, cutNote)
	case unended:
		if err := r.endEntry(); err != nil {
			r.noteCut(r.start, errors.Unwrap(err))
		}
	}
	return nil
}

func (r *yamlReader) endEntry() error {
	text := r.entry.String()
	r.entry.Reset()
	isDefinition := anchor.MatchString(text)
	if !isDefinition && !callKey.MatchString(text) {
		if argumentKey.MatchString(text) {
			r.note(r.start, "an entry without a function is skipped")
		}
		return nil
	}
	node, err := r.parseEntry(text)
	switch {
	case err != nil && !callKey.MatchString(text):
		return nil
	case err != nil:
		return atLine(r.start, errors.New(yamlPrefix.ReplaceAllString(err.Error(), "")))
	case isDefinition:
		if r.definitions += text; len(r.definitions) > maxDefinitions {
			return atLine(r.start, fmt.Errorf("the entries with anchors are longer than the limit of %d bytes", maxDefinitions))
		}
	}
	if node.Kind != yaml.MappingNode {
		return nil
	}
	return atLine(r.start, r.addEntry(node, isDefinition))
}

func (r *yamlReader) parseEntry(text string) (*yaml.Node, error) {
	if strings.Contains(text, "*") {
		text = r.definitions + text
	}
	var list []yaml.Node
	if err := yaml.Unmarshal([]byte(text), &list); err != nil || len(list) == 0 {
		return nil, cmp.Or(err, errors.New("the entry is empty"))
	}
	return &list[len(list)-1], nil
}

func (r *yamlReader) addEntry(node *yaml.Node, isDefinition bool) error {
	calls, err := expand(node)
	if err != nil {
		return err
	}
	for given := range calls {
		a := byOption(given)
		if a["function"] == "" && isDefinition {
			return nil
		}
		if err := r.addCall(a); err != nil {
			return err
		}
	}
	return nil
}

// fileKeys are the known keys that no flag has. The last four matter only to rocBLAS.
var fileKeys = []string{"rocblas_function", "atomics_mode", "call_count", "stride_scale", "name", "category", "timing", "device"}

// byOption gives each value its option's key. The others stay as they are, for addCall to note.
func byOption(given map[string]string) Arguments {
	a := Arguments{}
	// Backwards, so that N wins over n.
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(given))) {
		if o := lookUp(key); o != nil {
			a[o.key] = given[key]
		} else {
			a[key] = given[key]
		}
	}
	if name := a["rocblas_function"]; name != "" {
		a["function"] = name
	}
	return a
}

func (r *yamlReader) addCall(a Arguments) error {
	j, name, err := r.parse(&yamlFile, a)
	if err != nil {
		return err
	}
	if j == nil {
		v := values{Arguments: a, name: yamlFile.name}
		count := v.atLeast(0, "call_count", 1)
		return cmp.Or(v.err, r.addLacking(name, max(count, 0)))
	}
	for _, key := range slices.Sorted(maps.Keys(a)) {
		if !slices.Contains(fileKeys, key) && lookUp(key) == nil {
			r.note(r.start, "the key "+quoted(key)+" is unknown, and ignored")
		}
	}
	for _, key := range j.defaulted {
		if strings.HasPrefix(key, "inc") {
			r.note(r.start, key+" is not given, and in YAML its default is 0")
		}
	}
	_, err = r.add(j, r.start)
	return err
}
