// Package kernel turns a checked job into Vulkan commands: it picks the kernel
// variant, lays the work out over workgroups, and splits long jobs. It decides
// who does each operation, never which operations are done; see order.go.
package kernel

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// smallGroup is the workgroup size of shaders/elementwise.glsl and gemv.glsl. A workgroup holds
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
	// ReplaceModule may return other SPIR-V for a build of a shader.
	ReplaceModule func(shader, typeName string, module []byte) []byte
}

// Launcher holds a device's pipelines. It is not safe for concurrent use.
type Launcher struct {
	device    *vk.Device
	options   Options
	maxCost   int
	subgroup  int
	pipelines map[Variant]vk.Pipeline
	// flushes says whether the device flushes subnormals of a real type.
	flushes32, flushes64 bool
	// zeros is never written. Unused operands point at it, since some drivers
	// execute loads in branches that are not taken.
	zeros vk.Region
	// backwards is the direction of the last large job.
	backwards bool
}

// New prepares a device for launching.
func New(device *vk.Device, options Options) (*Launcher, error) {
	info := device.Info()
	l := &Launcher{
		device: device, options: options, maxCost: device.MaxSubmission(), subgroup: info.SubgroupSize,
		pipelines: map[Variant]vk.Pipeline{},
	}
	var err error
	if l.zeros, err = device.Alloc(context.Background(), vk.Alignment); err != nil {
		return nil, err
	}
	if _, err = device.Enqueue(vk.Zero(l.zeros)); err != nil {
		return nil, err
	}
	if l.flushes32, err = l.flushes(dtype.F32, info.Modes32); err != nil {
		return nil, err
	}
	if info.Float64 {
		l.flushes64, err = l.flushes(dtype.F64, info.Modes64)
	}
	return l, err
}

// Guards reports whether kernels guard arithmetic in t against flushed subnormals.
func (l *Launcher) Guards(t dtype.Type) bool {
	if t.Real() == dtype.F64 {
		return l.flushes64
	}
	return l.flushes32
}

var exiting atomic.Bool

// NoteExit tells every launcher that the process's exit handlers are running. They may have destroyed the driver's compiler.
func NoteExit() { exiting.Store(true) }

func (l *Launcher) pipeline(v Variant) (vk.Pipeline, error) {
	if pipeline, ok := l.pipelines[v]; ok {
		return pipeline, nil
	}
	if exiting.Load() {
		return vk.Pipeline{}, fmt.Errorf("kernel %s cannot be compiled while the process exits: make this call before main returns", v)
	}
	module, err := v.Shader.Module(v.Type)
	if err != nil {
		return vk.Pipeline{}, err
	}
	if l.options.ReplaceModule != nil {
		module = l.options.ReplaceModule(v.Shader.Name, v.Type, module)
	}
	pipeline, err := l.device.NewPipeline(module, v.Constants(l.subgroup)...)
	if err != nil {
		return vk.Pipeline{}, fmt.Errorf("kernel %s: %w", v, err)
	}
	l.pipelines[v] = pipeline
	return pipeline, nil
}
