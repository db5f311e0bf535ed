// Package capi is the C library without cgo: the table of its entry points, and
// what each does with its arguments, which all arrive as 64-bit words.
package capi

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

// Entry is one exported C function.
type Entry struct {
	Name string
	// Params are C declarations, such as "const float *x".
	Params []string
	// Predicate entries return a bool in place of a status. It comes back through one more argument.
	Predicate bool
	// Call holds a routine's form and types. It is nil for the other entries.
	Call *routine.Call

	run func(l *Library, args []int) error
}

// Entries is the table that the header and the forwards are generated from.
var Entries = slices.Concat(memoryEntries, handleEntries, workspaceEntries, transferEntries(), routineEntries())

func entry(name, params string, run func(*Library, []int) error) Entry {
	return Entry{Name: name, Params: strings.FieldsFunc(params, func(r rune) bool { return r == ',' }), run: run}
}

// Library is the state of one process. It is safe for concurrent use.
type Library struct {
	// Environ returns the C program's environment, in the form of os.Environ.
	Environ func() []string

	opening, adopting sync.Mutex
	// memory owns the allocations, and is never closed.
	memory      atomic.Pointer[engine.Handle]
	allocations allocations
	handles     sync.Map // token to *handle
	created     atomic.Int64
	left        atomic.Bool
}

// Call runs Entries[index]. The message is empty unless the call failed.
func (l *Library) Call(index int, args []int) (_ status.Status, message string) {
	e := &Entries[index]
	err := guarded(func() error { return l.run(e, args) })
	if _, plain := err.(status.Status); plain || err == nil { //nolint:errorlint // a bare status is an answer, not a failure
		return status.Of(err), ""
	}
	cause := err.Error()
	if named, ok := strings.CutPrefix(cause, "blas: "); ok {
		_, cause, _ = strings.Cut(named, ": ")
	}
	return status.Of(err), e.Name + ": " + cause
}

func guarded(body func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch p := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = fail(status.InvalidPointer, "host memory at %#x cannot be accessed", p.Addr())
		default:
			err = fail(status.InternalError, "%v", p)
		}
	}()
	return body()
}

func (l *Library) run(e *Entry, args []int) error {
	switch {
	case !l.left.Load():
		return e.run(l, args)
	case e.Name == "vkblas_free" || e.Name == "rocblas_destroy_handle":
		return nil
	default:
		return fail(status.InternalError, "the driver may be unloaded while the process exits: make this call before main returns")
	}
}

func fail(status status.Status, format string, args ...any) error {
	return fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), status)
}

// device opens the process's device on first use. After a failure it tries again.
func (l *Library) device() (*engine.Handle, error) {
	if memory := l.memory.Load(); memory != nil {
		return memory, nil
	}
	l.opening.Lock()
	defer l.opening.Unlock()
	if memory := l.memory.Load(); memory != nil {
		return memory, nil
	}
	l.adoptEnvironment()
	// The driver's threads inherit the opener's signal mask, and Go's own threads block the program's signals.
	opened := make(chan error)
	go func() {
		opened <- guarded(func() error {
			memory, err := engine.NewBare()
			l.memory.Store(memory)
			return err
		})
	}()
	err := <-opened
	return l.memory.Load(), err
}

// onDevice makes the body of an entry that takes no handle.
func onDevice(run func(l *Library, memory *engine.Handle, args []int) error) func(*Library, []int) error {
	return func(l *Library, args []int) error {
		memory, err := l.device()
		if err != nil {
			return err
		}
		return run(l, memory, args)
	}
}

// Drain lets the device fall idle. A driver may crash if the process ends while it is at work.
func (l *Library) Drain() error {
	if memory := l.memory.Load(); memory != nil && !l.left.Load() {
		return memory.Synchronize()
	}
	return nil
}

// Leave keeps all later calls away from the driver. Those that only release something still succeed.
func (l *Library) Leave() { l.left.Store(true) }

// WriteProfiles writes the profiles of the handles that are still open.
func (l *Library) WriteProfiles() (err error) {
	for _, h := range l.handles.Range {
		err = errors.Join(err, h.(*handle).current().WriteProfile())
	}
	return err
}
