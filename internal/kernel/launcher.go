// Package kernel turns a checked job into Vulkan commands: it picks the kernel
// variant, lays the work out over workgroups, and splits long jobs. It decides
// who does each operation, never which operations are done; see order.go.
package kernel

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// smallGroup is the workgroup size of shaders/skeleton/elementwise.glsl and gemv.glsl. A workgroup holds
// its place until its last store is done, and on an H200 groups of 256 were up to 10% slower.
const smallGroup = 128

// Job is the device work of one call. Its addresses and extents have been checked.
type Job interface {
	// Workspace is the bytes of scratch memory that the job needs. It does not depend on addresses.
	Workspace(l *Launcher) int
	// Append adds the job's commands. workspace is the address of the scratch memory.
	Append(l *Launcher, commands []vk.Command, workspace uint64) ([]vk.Command, error)
}

// Options holds what tests vary. The zero value is right for ordinary use.
type Options struct {
	// ForceGuard runs the subnormal guard even where the device keeps subnormals.
	ForceGuard bool
	// FarLines gives every product the pipeline for lines that lie far apart. OwnPipelines plans every job as if it moved many megabytes.
	FarLines, OwnPipelines bool
	// ReplaceModule may return other SPIR-V for a build of a kernel. Several goroutines may call it at once.
	ReplaceModule func(kernel, typeName string, module []byte) []byte
}

// Launcher holds a device's pipelines. It is safe for concurrent use.
type Launcher struct {
	target
	device  *vk.Device
	options Options
	maxCost int
	// zeros is never written. Unused operands point at it, since some drivers
	// execute loads in branches that are not taken.
	zeros vk.Region

	// mu guards the maps, and is not held while a pipeline compiles.
	mu        sync.RWMutex
	pipelines map[Variant]func() (vk.Pipeline, error)
	// These are for one shape of small problem, which a job gets from ownPipelineBytes on.
	ownPlans         map[smallShape]func() smallPlan
	admitted         map[*Kernel][]Variant
	ownPipelineBytes int
	// users holds the pipelines of users' shaders, by the hash of their code.
	users sync.Map
}

// New prepares a device for launching.
func New(device *vk.Device, options Options) (*Launcher, error) {
	l := &Launcher{
		target: target{Info: device.Info(), panelBytes: panelBytes}, device: device, options: options, maxCost: device.MaxSubmission(),
		pipelines: map[Variant]func() (vk.Pipeline, error){}, ownPlans: map[smallShape]func() smallPlan{}, admitted: map[*Kernel][]Variant{},
		ownPipelineBytes: ownPipelineBytes,
	}
	l.panelBytes *= oneIf(!options.FarLines)
	l.ownPipelineBytes *= oneIf(!options.OwnPipelines)
	l.loadTuning()
	var err error
	if l.zeros, err = device.Alloc(context.Background(), vk.Alignment); err != nil {
		return nil, err
	}
	if _, err = device.Enqueue(vk.Zero(l.zeros)); err != nil {
		return nil, err
	}
	if l.flushes32, err = l.flushes(dtype.F32, l.Modes32); err != nil {
		return nil, err
	}
	if l.Float64 {
		l.flushes64, err = l.flushes(dtype.F64, l.Modes64)
	}
	return l, err
}

// Guards reports whether kernels guard arithmetic in t against flushed subnormals.
func (l *Launcher) Guards(t dtype.Type) bool { return l.blank(probe, t.String()).Guard }

// Variants lists every pipeline that jobs can launch on this device.
func (l *Launcher) Variants() []Variant { return l.variants() }

// Built lists the pipelines that jobs have asked for so far, in no order.
func (l *Launcher) Built() []Variant {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return slices.Collect(maps.Keys(l.pipelines))
}

// admits is false of a new pipeline for one shape once its kernel has too many.
func (l *Launcher) admits(v Variant) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	known := l.admitted[v.Kernel]
	if slices.Contains(known, v) {
		return true
	}
	if len(known) < mostOwnPipelines {
		l.admitted[v.Kernel] = append(known, v)
	}
	return len(known) < mostOwnPipelines
}

// flopCost is the vk.Command cost of flops operations on t: the bytes that would take as long to move. MaxSubmission
// grows with a card's memory. From an RX 550 to a W7900, whose f64 rates are 1/16 and 1/64, these weights fill it in about 0.1 s.
func (l *Launcher) flopCost(flops int, t dtype.Type, class Class) int {
	perByte := [...]int{Portable: 32, Fused: 64, MatrixUnit: 192}[class]
	if t.Real() == dtype.F64 {
		perByte /= 8
	}
	if l.Kind == vk.CPU {
		perByte = 1
	}
	return flops / perByte
}

var exiting atomic.Bool

// NoteExit tells every launcher that the process's exit handlers are running. They may have destroyed the driver's compiler.
func NoteExit() { exiting.Store(true) }

// pipeline compiles v once, however many ask for it at a time. A failure is tried again by the next call.
func (l *Launcher) pipeline(v Variant) (vk.Pipeline, error) {
	l.mu.RLock()
	result := l.pipelines[v]
	l.mu.RUnlock()
	if result == nil {
		result = l.promise(v)
	}
	return result()
}

func (l *Launcher) promise(v Variant) func() (vk.Pipeline, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.pipelines[v] == nil {
		l.pipelines[v] = sync.OnceValues(func() (vk.Pipeline, error) {
			pipeline, err := l.compile(v)
			if err != nil {
				l.mu.Lock()
				defer l.mu.Unlock()
				delete(l.pipelines, v)
			}
			return pipeline, err
		})
	}
	return l.pipelines[v]
}

func (l *Launcher) compile(v Variant) (vk.Pipeline, error) {
	if exiting.Load() {
		return vk.Pipeline{}, fmt.Errorf("kernel %s cannot be compiled while the process exits: make this call before main returns", v)
	}
	shader, err := v.Shader(l.Info)
	if err != nil {
		return vk.Pipeline{}, err
	}
	if l.options.ReplaceModule != nil {
		shader.Code = l.options.ReplaceModule(v.Kernel.Name, v.Type, shader.Code)
	}
	pipeline, err := l.device.Compile(shader)
	if err != nil {
		return vk.Pipeline{}, fmt.Errorf("kernel %s: %w", v, err)
	}
	return pipeline, nil
}
