package vk

import (
	"runtime"
	"unsafe"
)

// Inspector compiles shaders to look at the driver's output. It never runs
// them, so it works on RADV's null device, which has no memory and no queue.
type Inspector struct{ device *logicalDevice }

// Compiled is what a driver reports of one pipeline, under the driver's own names.
type Compiled struct {
	Statistics map[string]int
	// Listings holds intermediate and final code as text.
	Listings map[string]string
}

// NewInspector needs the VK_KHR_pipeline_executable_properties extension.
func (a *Adapter) NewInspector() (*Inspector, error) {
	device, err := a.openLogical(true)
	if err != nil {
		return nil, err
	}
	return &Inspector{device}, nil
}

// Close releases the inspector.
func (in *Inspector) Close() { in.device.close() }

// Compile builds the pipeline that Device.Compile would, and reports on it.
func (in *Inspector) Compile(shader Shader) (Compiled, error) {
	const capture = pipelineCreateCaptureStatisticsBitKhr | pipelineCreateCaptureInternalRepresentationsBitKhr
	pipeline, err := in.device.compile(shader, capture)
	if err != nil {
		return Compiled{}, err
	}
	defer in.device.destroy(&in.device.fn.DestroyPipeline, pipeline)

	executable := &pipelineExecutableInfoKHR{sType: structureTypePipelineExecutableInfoKhr, pipeline: pipeline}
	var compiled Compiled
	if compiled.Statistics, err = in.statistics(executable); err != nil {
		return Compiled{}, err
	}
	compiled.Listings, err = in.listings(executable)
	return compiled, err
}

// list runs Vulkan's count-then-fill protocol.
func list[T any](in *Inspector, p *proc, executable *pipelineExecutableInfoKHR, blank T) ([]T, error) {
	var count uint32
	err := p.try(in.device.handle, uintptr(unsafe.Pointer(executable)), uintptr(unsafe.Pointer(&count)), 0)
	if err != nil || count == 0 {
		return nil, err
	}
	items := make([]T, count)
	for i := range items {
		items[i] = blank
	}
	return items, fill(in, p, executable, items)
}

func fill[T any](in *Inspector, p *proc, executable *pipelineExecutableInfoKHR, items []T) error {
	count := uint32(len(items))
	return p.try(in.device.handle, uintptr(unsafe.Pointer(executable)), uintptr(unsafe.Pointer(&count)), uintptr(unsafe.Pointer(&items[0])))
}

func (in *Inspector) statistics(executable *pipelineExecutableInfoKHR) (map[string]int, error) {
	items, err := list(in, &in.device.fn.GetPipelineExecutableStatisticsKHR, executable,
		pipelineExecutableStatisticKHR{sType: structureTypePipelineExecutableStatisticKhr})
	statistics := map[string]int{}
	for _, item := range items {
		if item.format == pipelineExecutableStatisticFormatUint64Khr {
			statistics[goString(item.name[:])] = int(item.value)
		}
	}
	return statistics, err
}

func (in *Inspector) listings(executable *pipelineExecutableInfoKHR) (map[string]string, error) {
	query := &in.device.fn.GetPipelineExecutableInternalRepresentationsKHR
	items, err := list(in, query, executable,
		pipelineExecutableInternalRepresentationKHR{sType: structureTypePipelineExecutableInternalRepresentationKhr})
	if err != nil || len(items) == 0 {
		return nil, err
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	for i := range items {
		items[i].pData = pin(&pins, &make([]byte, items[i].dataSize+1)[0])
	}
	if err := fill(in, query, executable, items); err != nil {
		return nil, err
	}
	listings := map[string]string{}
	for _, item := range items {
		listings[goString(item.name[:])] = goString(unsafe.Slice(item.pData, item.dataSize))
	}
	return listings, nil
}
