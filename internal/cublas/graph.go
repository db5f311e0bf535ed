package cublas

import (
	"cmp"
	"errors"
	"unsafe"

	"github.com/ebitengine/purego"
)

// Record implements harness.Library with a CUDA graph.
func (l *Library) Record(calls func() error) (replay, free func() error, err error) {
	// Without a workspace of its own, cuBLAS would put allocations in the graph.
	const workspaceBytes, captureThisThread, launchName = 32 << 20, 1, "cudaGraphLaunch"
	var stream, graph, ready uintptr
	workspace, err := l.alloc(workspaceBytes)
	launch, lookUpErr := lookUp(l.cudart, launchName)
	err = cmp.Or(err, lookUpErr,
		l.call(l.cudart, "cudaStreamCreate", uintptr(unsafe.Pointer(&stream))),
		l.call(l.cublas, "cublasSetStream_v2", l.handle, stream),
		l.call(l.cublas, "cublasSetWorkspace_v2", l.handle, workspace, workspaceBytes),
		l.call(l.cudart, "cudaStreamBeginCapture", stream, captureThisThread),
		calls(),
		l.call(l.cudart, "cudaStreamEndCapture", stream, uintptr(unsafe.Pointer(&graph))),
		l.call(l.cublas, "cublasSetStream_v2", l.handle, 0),
		l.call(l.cudart, "cudaGraphInstantiateWithFlags", uintptr(unsafe.Pointer(&ready)), graph, 0),
		l.call(l.cudart, "cudaGraphDestroy", graph),
	)
	replay = func() error {
		status, _, _ := purego.SyscallN(launch, ready, stream)
		return l.failure(l.cudart, launchName, status)
	}
	free = func() error {
		return errors.Join(l.call(l.cudart, "cudaGraphExecDestroy", ready), l.call(l.cudart, "cudaStreamDestroy", stream), l.free(workspace))
	}
	return replay, free, err
}
