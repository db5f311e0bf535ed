package radeon

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"unsafe"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/radeon/machine"
	"github.com/vkblas/vkblas/internal/radeon/shader"
	"github.com/vkblas/vkblas/spirv"
	"github.com/vkblas/vkblas/vk"
)

type pipeline struct {
	source
	program    *machine.Program
	dispatches int
}

// fault is an error in decoding or running a pipeline.
type fault struct {
	source
	err error
}

func init() {
	adjusted["vkCreateShaderModule"], adjusted["vkCreateComputePipelines"] = (*Card).createModule, (*Card).createPipeline
}

func (c *Card) createModule(a arguments, forward func() uintptr) uintptr {
	result, info := forward(), pointee[shaderModuleCreateInfo](a, 1)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.modules[*pointee[uintptr](a, 3)] = slices.Clone(unsafe.Slice(info.code, info.bytes/4))
	return result
}

func (c *Card) createPipeline(a arguments, forward func() uintptr) uintptr {
	info := pointee[pipelineCreateInfo](a, 3)
	var constants []uint32
	if s := info.specialization; s != nil {
		constants = unsafe.Slice(s.data, s.bytes/4)
	}
	c.mu.Lock()
	module := c.modules[info.module]
	c.mu.Unlock()

	p := &pipeline{source: sourceOf(module, constants)}
	cache, err := compileIntoCache(a, forward)
	if err == nil {
		p.program, err = c.decode(cache, groupSize(module, constants))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil {
		c.faults = append(c.faults, fault{p.source, err})
		return status(vk.ErrorUnknown)
	}
	c.pipelines[*pointee[uintptr](a, 5)] = p
	return status(vk.Success)
}

func (c *Card) decode(cache []uint32, groupSize int) (*machine.Program, error) {
	binary, err := shader.Find(cache)
	if err != nil {
		return nil, err
	}
	lines, err := binary.Disassemble(c.family.Processor)
	if err != nil {
		return nil, err
	}
	return machine.Decode(binary, lines, c.family.Generation, groupSize)
}

// cacheCalls are the entry points of pipeline caches, which the library itself does not use.
type cacheCalls struct {
	create  func(device uintptr, info *pipelineCacheCreateInfo, allocator uintptr, cache *uintptr) vk.Result
	data    func(device, cache uintptr, bytes *int, data *uint32) vk.Result
	destroy func(device, cache, allocator uintptr)
}

var loadCacheCalls = sync.OnceValues(func() (calls cacheCalls, err error) {
	err = shader.Bind("libvulkan.so.1", map[string]any{
		"vkCreatePipelineCache": &calls.create, "vkGetPipelineCacheData": &calls.data, "vkDestroyPipelineCache": &calls.destroy,
	})
	return calls, err
})

// compileIntoCache gives a call of vkCreateComputePipelines a cache of its own, and returns that cache's data.
func compileIntoCache(a arguments, forward func() uintptr) ([]uint32, error) {
	const structureType = 17
	calls, err := loadCacheCalls()
	if err != nil {
		return nil, err
	}
	device, cache, bytes := a[0], &a[1], new(int)
	if calls.create(device, &pipelineCacheCreateInfo{chained: chained{kind: structureType}}, 0, cache) != vk.Success {
		return nil, errors.New("RADV made no pipeline cache")
	}
	defer calls.destroy(device, *cache, 0)
	if result := vk.Result(int32(forward())); result != vk.Success {
		return nil, &vk.CallError{Call: "vkCreateComputePipelines", Result: result}
	}
	calls.data(device, *cache, bytes, nil)
	data := make([]uint32, *bytes/4+1)
	calls.data(device, *cache, bytes, &data[0])
	return data, nil
}

func (c *Card) dispatch(p *pipeline, d *machine.Dispatch) {
	if c.idle {
		return
	}
	p.dispatches++
	if err := c.machine.Run(p.program, d); err != nil {
		c.faults = append(c.faults, fault{p.source, err})
	}
}

// Executed sums up the pipelines that have run.
type Executed struct {
	Variants []kernel.Variant
	// ByLanes counts the pipelines by the size of their waves, and DualIssuing those with instructions in pairs.
	ByLanes     map[int]int
	DualIssuing int
	// Opcodes are those in their code, sorted.
	Opcodes []string
}

// Executed tells what has run so far.
func (c *Card) Executed() Executed {
	e, ran, opcodes := Executed{ByLanes: map[int]int{}}, map[source]bool{}, map[string]bool{}
	c.mu.Lock()
	for _, p := range c.pipelines {
		if p.dispatches > 0 {
			ran[p.source] = true
			if e.ByLanes[p.program.Lanes()]++; p.program.DualIssues() {
				e.DualIssuing++
			}
			for _, name := range p.program.Opcodes() {
				opcodes[name] = true
			}
		}
	}
	c.mu.Unlock()
	for s, variants := range c.variants() {
		if ran[s] {
			e.Variants = append(e.Variants, variants...)
		}
	}
	e.Opcodes = slices.Sorted(maps.Keys(opcodes))
	return e
}

// variants lists those that the library can ask for, by their source, which two may share.
func (c *Card) variants() map[source][]kernel.Variant {
	all := map[source][]kernel.Variant{}
	for _, l := range c.launchers {
		for _, v := range append(l.Built(), l.Variants()...) {
			shader, _ := v.Shader(l.Info) // its code is embedded
			s := sourceOf(spirv.Words(shader.Code), shader.Constants)
			if !slices.Contains(all[s], v) {
				all[s] = append(all[s], v)
			}
		}
	}
	return all
}
