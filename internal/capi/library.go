// Package capi is the C library without cgo: the table of its entry points, and
// what each does with its arguments, which all arrive as 64-bit words.
package capi

import (
	"errors"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/status"
)

// Process is the C program around the library. Its methods are called on the thread that is making a call.
type Process interface {
	// Environ returns its environment, in the form of os.Environ.
	Environ() []string
	// CatchFaults lets Go see memory faults until the call ends, whatever handlers the program has. It is slow.
	CatchFaults()
	// IsSurelyReadable reports memory that can be read without that.
	IsSurelyReadable(pointer, size int) bool
}

// Library is the state of one process. It is safe for concurrent use.
type Library struct {
	Process Process

	opening, adopting sync.Mutex
	// memory owns the allocations, and is never closed.
	memory      atomic.Pointer[engine.Handle]
	allocations allocations
	// Pinned memory is known by the host's address, and by the device's.
	pinned, pinnedOnDevice allocations
	byteWords              atomic.Pointer[device.Span]
	deviceFlags            atomic.Uint32

	handles     tokens[handle]
	streams     tokens[stream]
	events      tokens[event]
	graphs      tokens[graph]
	executables tokens[executable]
	left        atomic.Bool
}

// Call runs one of Entries, and returns a status of its API. The message is empty unless the call failed.
func (l *Library) Call(number int, args []int) (code int, message string) {
	e := numbered(number)
	err := l.run(e, args)
	if err == nil {
		return 0, ""
	}
	if _, bare := err.(status.Status); bare || err == hipNotReady { //nolint:errorlint // a bare status is an answer, not a failure
		return e.API.code(err), ""
	}
	return e.API.code(err), e.Name + ": " + causeOf(err)
}

// causeOf leaves out the name that an operation has in Go.
func causeOf(err error) string {
	cause := err.Error()
	if named, ok := strings.CutPrefix(cause, "blas: "); ok {
		_, cause, _ = strings.Cut(named, ": ")
	}
	return cause
}

// HasDevice reports whether a call has loaded the driver.
func (l *Library) HasDevice() bool { return l.memory.Load() != nil }

// catch is deferred, and turns a panic into an error.
func catch(err *error) {
	switch p := recover().(type) {
	case nil:
	case interface{ Addr() uintptr }:
		*err = fail(status.InvalidPointer, "host memory at %#x cannot be accessed", p.Addr())
	default:
		*err = fail(status.InternalError, "%v", p)
	}
}

func (l *Library) run(e *Entry, args []int) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer catch(&err)
	switch {
	case !l.left.Load():
		if e.Call == nil {
			l.Process.CatchFaults() // a routine asks only if it comes to need it
		}
		return e.run(l, args)
	case e.releases:
		return nil
	default:
		return fail(status.InternalError, "the driver may be unloaded while the process exits: make this call before main returns")
	}
}

// fail gives the status of any API its cause.
func fail(refusal error, format string, args ...any) error {
	return status.Because(refusal, format, args...)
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
	go func() { opened <- l.open() }()
	err := <-opened
	return l.memory.Load(), err
}

func (l *Library) open() (err error) {
	defer catch(&err)
	memory, err := engine.NewBare()
	l.memory.Store(memory)
	return err
}

// deviceBody is given the handle that owns the memory.
type deviceBody = func(l *Library, memory *engine.Handle, args []int) error

// onDevice makes the body of an entry that takes no handle.
func onDevice(run deviceBody) body {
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
	for _, token := range l.handles.list() {
		if h := l.handles.find(token); h != nil {
			err = errors.Join(err, h.current().WriteProfile())
		}
	}
	return err
}
