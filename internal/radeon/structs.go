package radeon

import "unsafe"

// The driver's side of Vulkan's structs, as far as the card reads or writes them.

type chained struct {
	kind uint32
	next unsafe.Pointer
}

type instanceCreateInfo struct {
	chained
	_              [2]uintptr
	layerCount     uint32
	_              uintptr
	extensionCount uint32
}

type memoryProperties struct {
	typeCount uint32
	types     [32]struct{ flags, heap uint32 }
	heapCount uint32
	heaps     [16]struct{ size, flags uint64 }
}

type memoryBudget struct {
	_             chained
	budget, usage [16]uint64
}

type bufferCreateInfo struct {
	_    chained
	_    uint32
	size int
}

type memoryRequirements struct {
	size, alignment int
	types           uint32
}

type memoryAllocateInfo struct {
	_          chained
	size       int
	memoryType uint32
}

type bufferAddressInfo struct {
	_      chained
	buffer uintptr
}

type bufferCopy struct{ from, to, size int }

type shaderModuleCreateInfo struct {
	_     chained
	_     uint32
	bytes int
	code  *uint32
}

type pipelineCreateInfo struct {
	_              chained
	_              uint32
	_              chained
	_              [2]uint32
	module         uintptr
	_              uintptr
	specialization *struct {
		_     [2]uintptr
		bytes int
		data  *uint32
	}
}

type pipelineCacheCreateInfo struct {
	chained
	_ [3]uintptr
}

type submitInfo struct {
	chained
	_           [3]uintptr
	bufferCount uint32
	buffers     *uintptr
	signalCount uint32
	signals     *uintptr
}

type timelineSubmitInfo struct {
	_      chained
	_      [3]uintptr
	values *uint64
}
