package core

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
)

// layer is a kind of log. Layer i is bit i of ROCBLAS_LAYER.
type layer int

const (
	traceLayer layer = iota
	benchLayer
	profileLayer
	layers
)

func (l layer) String() string { return [...]string{"trace", "bench", "profile"}[l] }

// pathVariable is the variable that decides where the layer goes.
func (l layer) pathVariable() string {
	if own := "ROCBLAS_LOG_" + strings.ToUpper(l.String()) + "_PATH"; os.Getenv(own) != "" {
		return own
	}
	return "ROCBLAS_LOG_PATH"
}

func envLayers() (bits int, err error) { return envNumber("ROCBLAS_LAYER", 1<<layers-1) }

type logger struct {
	// to is nil for a layer that is off.
	to [layers]io.Writer

	mu sync.Mutex
	// counts holds the profile: how often each argument set came.
	counts map[string]int
	// failure is the first write that failed.
	failure error
}

// newLogger returns nil if every layer is off.
func newLogger(config *Config) (*logger, error) {
	bits, err := envLayers()
	if err != nil {
		return nil, err
	}
	l := &logger{to: [...]io.Writer{config.Trace, config.Bench, config.Profile}, counts: map[string]int{}}
	var files []logFile
	for layer := range layers {
		if l.to[layer] != nil || bits&(1<<layer) == 0 {
			continue
		}
		l.to[layer] = os.Stderr
		if variable := layer.pathVariable(); os.Getenv(variable) != "" {
			files = append(files, logFile{variable, &l.to[layer]})
		}
	}
	if err := openLogFiles(files); err != nil || !slices.ContainsFunc(l.to[:], func(w io.Writer) bool { return w != nil }) {
		return nil, err
	}
	return l, nil
}

func envAtomicsAllowed() (bool, error) {
	const variable = "ROCBLAS_DEFAULT_ATOMICS_MODE"
	mode, err := envNumber(variable, 1)
	return mode == 1 || strings.TrimSpace(os.Getenv(variable)) == "", err
}

func (l *logger) call(h *Handle, c *Call) {
	e := entry{Call: *c, atomicsAllowed: h.atomicsAllowed}
	e.inspectScalars(h, l.to[traceLayer] != nil || l.to[benchLayer] != nil)
	if l.to[traceLayer] != nil {
		l.write(traceLayer, e.traceLine())
	}
	if l.to[benchLayer] != nil {
		l.write(benchLayer, e.benchLine())
	}
	if l.to[profileLayer] != nil {
		arguments := e.profileArguments()
		l.mu.Lock()
		defer l.mu.Unlock()
		l.counts[arguments]++
	}
}

// Trace logs a call that is not a routine. A uintptr is written as a pointer, and a bool as an atomics mode.
func (h *Handle) Trace(name string, arguments ...any) {
	if h == nil || h.log == nil || h.log.to[traceLayer] == nil {
		return
	}
	words := []string{name}
	for _, argument := range arguments {
		switch value := argument.(type) {
		case uintptr:
			argument = pointerText(uint64(value))
		case bool:
			argument = atomicsText(value)
		}
		words = append(words, fmt.Sprint(argument))
	}
	h.log.write(traceLayer, strings.Join(append(words, atomicsText(h.atomicsAllowed)), ","))
}

// WriteProfile writes the calls that were counted since the last time, and
// reports the first write to any log that has failed. Close does the same.
func (h *Handle) WriteProfile() error {
	if h == nil {
		return failed("write profile", h.usable())
	}
	return failed("write profile", h.log.close())
}

// close writes the profile. The logger stays usable, since its writers are not its own to close.
func (l *logger) close() error {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	counts := l.counts
	l.counts = map[string]int{}
	l.mu.Unlock()
	for _, arguments := range slices.Sorted(maps.Keys(counts)) {
		l.write(profileLayer, fmt.Sprintf("- { %s, call_count: %d }", arguments, counts[arguments]))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.failure
}

func (l *logger) write(layer layer, line string) {
	if err := tryWriteLine(l.to[layer], line); err != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.failure = cmp.Or(l.failure, because(err, "the %v log", layer))
	}
}

// writing is one lock for all writers, since two of them may end in the same place.
var writing sync.Mutex

func tryWriteLine(w io.Writer, line string) error {
	writing.Lock()
	defer writing.Unlock()
	_, err := io.WriteString(w, line+"\n")
	return err
}

// writeLine writes a whole line at once.
func writeLine(w io.Writer, line string) { _ = tryWriteLine(w, line) }
