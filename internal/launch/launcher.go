// Package launch turns a checked job into Vulkan commands: it picks the kernel
// variant, lays the work out over workgroups, and splits long jobs. It decides
// who does each operation, never which operations are done; see order.go.
package launch

import (
	"context"
	"fmt"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/spirv"
	"github.com/vkblas/vkblas/vk"
)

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

// Variant is one pipeline: a build of a shader with its specialization.
type Variant struct {
	Shader *spirv.Shader
	Type   string
	// Packed variants take 16-byte-aligned, unit-stride operands of whole packets only.
	Packed    bool
	Broadcast uint32
	// Guard is for devices that flush subnormals.
	Guard bool
}

// Variants lists every pipeline that a device with or without the guard can launch.
func Variants(guard bool) (variants []Variant) {
	for _, shader := range spirv.All {
		for _, typeName := range shader.Types {
			variants = append(variants, Variant{Shader: shader, Type: typeName, Guard: guard})
			for _, broadcast := range shader.Broadcasts {
				variants = append(variants, Variant{shader, typeName, true, broadcast, guard})
			}
		}
	}
	return variants
}

func (v Variant) String() string {
	name := v.Shader.Name + "/" + v.Type + "/general"
	if v.Packed {
		name = v.Shader.Name + "/" + v.Type + "/packed"
	}
	if v.Broadcast != 0 {
		name += fmt.Sprintf("%03b", v.Broadcast)
	}
	if v.Guard {
		name += "/guard"
	}
	return name
}

// Constants returns the specialization constants, in the order of shaders/common.glsl.
func (v Variant) Constants(subgroupSize int) []uint32 {
	// AMD turns shuffles by a constant below 32 into cheap swizzles. Under the
	// guard each copy of a tree level would carry the slow path with it.
	unrolledLanes := min(subgroupSize, 32)
	if v.Guard {
		unrolledLanes = 1
	}
	return []uint32{bit(v.Guard, uint32(1)), bit(v.Packed, uint32(1)), v.Broadcast, uint32(unrolledLanes)}
}

func (l *Launcher) pipeline(v Variant) (vk.Pipeline, error) {
	if pipeline, ok := l.pipelines[v]; ok {
		return pipeline, nil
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
