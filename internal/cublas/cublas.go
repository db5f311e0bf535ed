// Package cublas loads NVIDIA's cuBLAS at run time, so that the sweep can time
// it beside vkblas. The library proper never uses it.
package cublas

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/routine"
)

// The major versions of CUDA that are tried, in order.
var versions = []int{13, 12}

// Library is a cuBLAS handle on CUDA's first device. It belongs to the goroutine that opened it.
type Library struct {
	cudart, cublas uintptr
	handle         uintptr
}

// Open loads the libraries and creates a handle.
func Open() (*Library, error) {
	l := &Library{}
	var cudartErr, cublasErr error
	l.cudart, cudartErr = load("cudart", versions...)
	l.cublas, cublasErr = load("cublas", versions...)
	if err := errors.Join(cublasErr, cudartErr); err != nil {
		return nil, fmt.Errorf("cuBLAS needs an NVIDIA card and the CUDA toolkit, 12 or 13, on the library path:\n%w", err)
	}
	// CUDA keeps its current context by thread.
	runtime.LockOSThread()
	// Freeing nothing starts CUDA, whose error says more than cuBLAS's would.
	err := l.free(0)
	if err == nil {
		err = l.call(l.cublas, "cublasCreate_v2", uintptr(unsafe.Pointer(&l.handle)))
	}
	if err != nil {
		runtime.UnlockOSThread()
		return nil, err
	}
	return l, nil
}

func load(name string, versions ...int) (library uintptr, first error) {
	for _, version := range versions {
		for _, format := range fileFormats {
			file := fmt.Sprintf(format, name, version)
			library, err := openFile(file)
			if err == nil {
				return library, nil
			}
			if first == nil {
				first = fmt.Errorf("cannot load %s: %w", file, err)
			}
		}
	}
	return 0, first
}

// Close destroys the handle.
func (l *Library) Close() error {
	defer runtime.UnlockOSThread()
	return l.call(l.cublas, "cublasDestroy_v2", l.handle)
}

// Describe names the version and the device.
func (l *Library) Describe() (string, error) {
	var version int32
	// A cudaDeviceProp starts with the name, and is about 1 KiB in every version.
	var properties [4096]byte
	err := errors.Join(
		l.call(l.cublas, "cublasGetVersion_v2", l.handle, uintptr(unsafe.Pointer(&version))),
		l.call(l.cudart, "cudaGetDeviceProperties", uintptr(unsafe.Pointer(&properties)), 0),
	)
	device, _, _ := bytes.Cut(properties[:], []byte{0})
	return fmt.Sprintf("cuBLAS %d.%d.%d on %s", version/10000, version/100%100, version%100, device), err
}

//go:uintptrescapes
func (l *Library) call(library uintptr, name string, args ...uintptr) error {
	function, err := lookUp(library, name)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	status, _, _ := purego.SyscallN(function, args...)
	return l.failure(library, name, status)
}

// failure names a status. Both libraries return a C enum, which leaves the register's upper half undefined.
func (l *Library) failure(library uintptr, name string, status uintptr) error {
	if int32(status) == 0 {
		return nil
	}
	// cuSOLVER has no such function.
	function, err := lookUp(library, map[uintptr]string{l.cublas: "cublasGetStatusName", l.cudart: "cudaGetErrorName"}[library])
	if err != nil {
		return fmt.Errorf("%s: status %d", name, int32(status))
	}
	var statusName func(int32) string
	purego.RegisterFunc(&statusName, function)
	return fmt.Errorf("%s: %s", name, statusName(int32(status)))
}

// find returns cuBLAS's function for a call, or 0. Without its _v2, a name may be that of the handle-less API.
func (l *Library) find(c *routine.Call) (function uintptr, name string) {
	for _, name = range []string{functionName(c) + "_v2", functionName(c)} {
		if function, err := lookUp(l.cublas, name); err == nil {
			return function, name
		}
	}
	return 0, name
}

// Has reports whether cuBLAS has the call's entry point, or with cuSOLVER can do a solver's work.
func (l *Library) Has(c *routine.Call) bool {
	if c.Routine.Solver {
		return solverCalls[c.Function()] != nil && !c.Type().IsComplex()
	}
	function, _ := l.find(c)
	return function != 0
}

// bind returns a function that makes the call. With onHost, its scalars and results
// are host memory, which the caller keeps pinned. That choice holds until the next bind.
func (l *Library) bind(c *routine.Call, turns *harness.Turns, at Addresses, onHost bool) (func() error, error) {
	if turns != nil {
		c = turns.Call
	}
	function, name := l.find(c)
	if function == 0 {
		return nil, fmt.Errorf("there is no %s", name)
	}
	args := append([]uintptr{l.handle}, arguments(c, at)...)
	advance := func() {}
	if turns != nil {
		for i, step := range turns.Steps {
			at.Operands[i] += uintptr(step)
		}
		first, second := slices.Clone(args[1:]), arguments(c, at)
		advance = func() {
			member := uintptr(turns.Next())
			for i := range first {
				args[1+i] = first[i] + member*(second[i]-first[i])
			}
		}
	}
	return func() error {
		advance()
		status, _, _ := purego.SyscallN(function, args...)
		return l.failure(l.cublas, name, status)
	}, l.setPointerMode(onHost)
}

func (l *Library) setPointerMode(onHost bool) error {
	const pointerModeHost, pointerModeDevice = 0, 1
	mode := uintptr(pointerModeDevice)
	if onHost {
		mode = pointerModeHost
	}
	return l.call(l.cublas, "cublasSetPointerMode_v2", l.handle, mode)
}

func (l *Library) alloc(size int) (uintptr, error) {
	var address uintptr
	err := l.call(l.cudart, "cudaMalloc", uintptr(unsafe.Pointer(&address)), uintptr(size))
	return address, err
}

func (l *Library) free(address uintptr) error { return l.call(l.cudart, "cudaFree", address) }

// The values of cudaMemcpyKind.
const (
	hostToDevice   = 1
	deviceToHost   = 2
	deviceToDevice = 3
)

func (l *Library) write(dst uintptr, data []byte) error {
	return l.call(l.cudart, "cudaMemcpy", dst, uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)), hostToDevice)
}

func (l *Library) read(src uintptr, data []byte) error {
	return l.call(l.cudart, "cudaMemcpy", uintptr(unsafe.Pointer(unsafe.SliceData(data))), src, uintptr(len(data)), deviceToHost)
}

func (l *Library) copy(dst, src uintptr, size int) error {
	const defaultStream = 0
	return l.call(l.cudart, "cudaMemcpyAsync", dst, src, uintptr(size), deviceToDevice, defaultStream)
}

// Wait waits for all queued work.
func (l *Library) Wait() error { return l.call(l.cudart, "cudaDeviceSynchronize") }
