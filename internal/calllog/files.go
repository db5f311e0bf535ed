package calllog

import (
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/vkblas/vkblas/internal/status"
)

// logFile asks for the file that a variable names.
type logFile struct {
	variable string
	writer   *io.Writer
}

// openLogs holds every log file of the process. They stay open, as in rocBLAS,
// which also keeps a new file from taking on the identity of a deleted one.
var openLogs struct {
	sync.Mutex
	files []*os.File
}

// openLogFiles empties the files that the process has not logged to yet, but only once all are known to open.
func openLogFiles(wanted []logFile) error {
	openLogs.Lock()
	defer openLogs.Unlock()
	for _, w := range wanted {
		if w.known() != nil {
			continue
		}
		trial, err := w.open(0)
		if err != nil {
			return err
		}
		// Not before the end, or the reader of a pipe would see it end.
		defer func() { _ = trial.Close() }()
	}
	for _, w := range wanted {
		f := w.known()
		if f == nil {
			var err error
			if f, err = w.open(os.O_TRUNC); err != nil {
				return err
			}
			openLogs.files = append(openLogs.files, f)
		}
		*w.writer = f
	}
	return nil
}

func (w logFile) open(flag int) (*os.File, error) {
	f, err := os.OpenFile(os.Getenv(w.variable), os.O_WRONLY|os.O_CREATE|os.O_APPEND|flag, 0o666)
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %w", w.variable, err, status.InvalidValue)
	}
	return f, nil
}

// known returns the open file that the path leads to, or nil.
func (w logFile) known() *os.File {
	for _, f := range slices.Concat([]*os.File{os.Stderr, os.Stdout}, openLogs.files) {
		if leadsTo(w.variable, f) {
			return f
		}
	}
	return nil
}

// leadsTo reports whether the path in a variable is that of f, however it is spelled.
func leadsTo(variable string, f *os.File) bool {
	named, namedErr := os.Stat(os.Getenv(variable))
	open, openErr := f.Stat()
	return namedErr == nil && openErr == nil && os.SameFile(named, open)
}
