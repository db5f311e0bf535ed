package vk

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// Interceptor stands between this package and the driver, to observe calls or
// make them fail. It gets the call's name and raw arguments, and returns the
// call's result: usually what forward, the real call, returns.
type Interceptor func(call string, args []uintptr, forward func() uintptr) uintptr

// proc is one Vulkan entry point.
type proc struct {
	name      string
	address   uintptr
	intercept Interceptor
	// lock, unless nil, is held during the call.
	lock sync.Locker
}

// call invokes the entry point. A Go pointer must be converted to uintptr in
// the call expression itself, and what it points to in turn must be pinned.
//
//go:uintptrescapes
func (p *proc) call(args ...uintptr) uintptr {
	if p.intercept != nil {
		args = slices.Clone(args) // the interceptor may outlast a frame's contents
		return p.intercept(p.name, args, func() uintptr { return p.forward(args) })
	}
	return p.forward(args)
}

func (p *proc) forward(args []uintptr) uintptr {
	if p.lock != nil {
		p.lock.Lock()
		defer p.lock.Unlock()
	}
	result, _, _ := purego.SyscallN(p.address, args...)
	return result
}

// try is call for an entry point that returns a VkResult.
//
//go:uintptrescapes
func (p *proc) try(args ...uintptr) error {
	if result := Result(int32(p.call(args...))); result != Success {
		return &CallError{Call: p.name, Result: result}
	}
	return nil
}

// frame holds the arguments of frequent calls, which call and try would allocate each time.
type frame [10]uintptr

// of does not keep Go pointers alive or off the stack, so they must point into a global, or into the frame's owner.
func (f *frame) of(args ...uintptr) []uintptr { return f[:copy(f[:], args)] }

// bind fills a struct of proc fields, each named as its entry point without
// "vk". Only an extension's entry point may be missing.
func bind(table any, lookup *proc, owner uintptr, options Options) error {
	var missing []string
	fields := reflect.ValueOf(table).Elem()
	for i := range fields.NumField() {
		name := "vk" + fields.Type().Field(i).Name
		address := lookup.call(owner, uintptr(unsafe.Pointer(cString(name))))
		if address == 0 && !strings.HasSuffix(name, "EXT") && !strings.HasSuffix(name, "KHR") {
			missing = append(missing, name)
		}
		fields.Field(i).Set(reflect.ValueOf(proc{name, address, options.Intercept, options.Validation.lockFor(name)}))
	}
	if missing != nil {
		return fmt.Errorf("the Vulkan loader or driver is too old: it lacks %s", strings.Join(missing, ", "))
	}
	return nil
}

func cString(s string) *byte { return &append([]byte(s), 0)[0] }

func goString(terminated []byte) string {
	if end := slices.Index(terminated, 0); end >= 0 {
		terminated = terminated[:end]
	}
	return string(terminated)
}

// pin keeps what p points to in place until pins is released, and returns p.
func pin[T any](pins *runtime.Pinner, p *T) *T {
	pins.Pin(p)
	return p
}

// pinStrings returns an array of C strings.
func pinStrings(pins *runtime.Pinner, texts ...string) **byte {
	array := make([]*byte, len(texts)+1)
	for i, text := range texts {
		array[i] = pin(pins, cString(text))
	}
	return pin(pins, &array[0])
}

// create calls an entry point of the shape (owner, info, allocator, &object).
// The object is 0 on failure, when Vulkan leaves it undefined.
func create[Info any](p *proc, owner uintptr, info *Info) (uint64, error) {
	var object uint64
	if err := p.try(owner, uintptr(unsafe.Pointer(info)), 0, uintptr(unsafe.Pointer(&object))); err != nil {
		return 0, err
	}
	return object, nil
}
