// Package calllog writes rocBLAS's logs: trace, bench, profile and the reports of numerics checks.
package calllog

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/vkblas/vkblas/internal/status"
)

// layer is a kind of log. Of the first three, layer i is bit i of ROCBLAS_LAYER.
type layer int

const (
	traceLayer layer = iota
	benchLayer
	profileLayer
	numericsLayer
	layers
)

func (l layer) String() string { return [...]string{"trace", "bench", "profile", "numerics"}[l] }

// pathVariable is the variable that decides where the layer goes.
func (l layer) pathVariable() string {
	if own := "ROCBLAS_LOG_" + strings.ToUpper(l.String()) + "_PATH"; os.Getenv(own) != "" {
		return own
	}
	return "ROCBLAS_LOG_PATH"
}

// Config says what to log. A writer turns its layer on.
type Config struct {
	// Layers holds the bits of ROCBLAS_LAYER.
	Layers                          int
	Trace, Bench, Profile, Numerics io.Writer
}

// AllLayers is the most that Config.Layers can be.
const AllLayers = 1<<numericsLayer - 1

// Logger is safe for concurrent use. A nil Logger logs nothing.
type Logger struct {
	*destination
	// held, if set, takes the lines in place of their writers.
	held *[]func()
}

type destination struct {
	// to is nil for a layer that is off.
	to [layers]io.Writer

	mu sync.Mutex
	// counts holds the profile: how often each argument set came.
	counts map[string]int
	// failure is the first write that failed.
	failure error
}

// New returns nil if every layer is off.
func New(config Config) (*Logger, error) {
	d := &destination{to: [...]io.Writer{config.Trace, config.Bench, config.Profile, config.Numerics}, counts: map[string]int{}}
	var files []logFile
	for layer := range layers {
		if d.to[layer] != nil || config.Layers&(1<<layer) == 0 {
			continue
		}
		d.to[layer] = os.Stderr
		if variable := layer.pathVariable(); os.Getenv(variable) != "" {
			files = append(files, logFile{variable, &d.to[layer]})
		}
	}
	if err := openLogFiles(files); err != nil || !slices.ContainsFunc(d.to[:], func(w io.Writer) bool { return w != nil }) {
		return nil, err
	}
	return &Logger{destination: d}, nil
}

// Hold returns a logger, for one goroutine, that writes nothing until release is called.
func (l *Logger) Hold() (holding *Logger, release func()) {
	holding = &Logger{l.destination, new([]func())}
	return holding, func() {
		for _, write := range *holding.held {
			write()
		}
	}
}

// WantsValues reports whether a layer shows the values of scalars.
func (l *Logger) WantsValues() bool { return l.to[traceLayer] != nil || l.to[benchLayer] != nil }

// Call logs a routine's call.
func (l *Logger) Call(e *Entry) {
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
func (l *Logger) Trace(name string, arguments ...any) {
	if l == nil || l.to[traceLayer] == nil {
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
	l.write(traceLayer, strings.Join(words, ","))
}

// Numerics logs the report of a scan.
func (l *Logger) Numerics(line string) { l.write(numericsLayer, line) }

// WriteProfile writes the calls that were counted since the last time, and reports the first write to any log that has failed.
func (l *Logger) WriteProfile() error {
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

func (l *Logger) write(layer layer, line string) {
	if l.held != nil {
		*l.held = append(*l.held, func() { (&Logger{destination: l.destination}).write(layer, line) })
	} else if err := writeLine(l.to[layer], line); err != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.failure = cmp.Or(l.failure, status.Because(err, "the %v log", layer))
	}
}

// writing holds, for each writer that is in use, a channel that is closed when its line is done.
var writing sync.Map

// writeLine lets one line at a time into a writer, whichever loggers share it. Other writers do not wait for it.
func writeLine(w io.Writer, line string) error {
	key, done := any(w), make(chan struct{})
	if !reflect.ValueOf(w).Comparable() {
		key = reflect.TypeOf(w)
	}
	for other, busy := writing.LoadOrStore(key, done); busy; other, busy = writing.LoadOrStore(key, done) {
		<-other.(chan struct{})
	}
	defer close(done)
	defer writing.Delete(key)
	_, err := io.WriteString(w, line+"\n")
	return err
}
