// Libvkblas is the C library, which `make lib` builds. Generated forwards
// reach internal/capi through bridge.c and the functions here.
package main

// #cgo CFLAGS: -O2 -ftls-model=initial-exec
// #cgo LDFLAGS: -lm -ldl
// #cgo nocallback borrow_fault_handlers
// #cgo nocallback is_surely_readable
// #include "readable.h"
// #include "signals.h"
// struct reply { char *message; bool has_device; };
// extern char **environ;
import "C"

import (
	"fmt"
	"os"
	"unsafe"

	"github.com/vkblas/vkblas/internal/capi"
	"github.com/vkblas/vkblas/internal/kernel"
)

var library = capi.Library{Process: process{}}

type process struct{}

func (process) CatchFaults() { C.borrow_fault_handlers() }

func (process) IsSurelyReadable(pointer, size int) bool {
	return bool(C.is_surely_readable(C.uintptr_t(pointer), C.size_t(size)))
}

func (process) Environ() (pairs []string) {
	for p := C.environ; p != nil && *p != nil; p = (**C.char)(unsafe.Add(unsafe.Pointer(p), unsafe.Sizeof(*p))) {
		pairs = append(pairs, C.GoString(*p))
	}
	return pairs
}

// goCall leaves a failure's message, from malloc, in the reply.
//
//export goCall
func goCall(entry C.int, args *C.intptr_t, count C.int, reply *C.struct_reply) C.int {
	status, text := library.Call(int(entry), unsafe.Slice((*int)(unsafe.Pointer(args)), count))
	if text != "" {
		reply.message = C.CString(text)
	}
	reply.has_device = C.bool(library.HasDevice())
	return C.int(status)
}

//export goDrain
func goDrain() { reportAtExit(library.Drain()) }

//export goNoteExit
func goNoteExit() { kernel.NoteExit() }

//export goLeave
func goLeave() { library.Leave() }

//export goWriteProfiles
func goWriteProfiles() { reportAtExit(library.WriteProfiles()) }

func reportAtExit(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "vkblas: at exit:", err)
	}
}

func main() {}
