package radeon

import (
	"maps"
	"unsafe"

	"github.com/vkblas/vkblas/internal/radeon/machine"
	"github.com/vkblas/vkblas/vk"
)

// The null device has no memory. This is what RADV reports for a card of 8 GiB without resizable BAR.
const (
	local, visible, coherent, cached = 1, 2, 4, 8
	window                           = 256 << 20
	// The second type has addresses of 32 bits, and is not for buffers.
	typesForBuffers = 0b11101
)

var cardMemory = memoryProperties{
	typeCount: 5, heapCount: 3,
	types: [32]struct{ flags, heap uint32 }{
		{local, 0}, {local, 0}, {visible | coherent, 1}, {local | visible | coherent, 2}, {visible | coherent | cached, 1},
	},
	heaps: [16]struct{ size, flags uint64 }{{8<<30 - window, local}, {8 << 30, 0}, {window, local}},
}

// mostPoisoned lets a larger allocation stay untouched, so that it costs the host only the pages that are used.
const mostPoisoned = 1 << 30

type allocation struct {
	bytes []byte
	heap  uint32
}

type buffer struct {
	size int
	// live is nil until the buffer has memory.
	live *machine.Buffer
}

func init() {
	maps.Copy(simulated, map[string]func(*Card, arguments) uintptr{
		"vkGetPhysicalDeviceMemoryProperties": func(_ *Card, a arguments) uintptr {
			*pointee[memoryProperties](a, 1) = cardMemory
			return 0
		},
		"vkGetPhysicalDeviceMemoryProperties2": (*Card).reportBudget,
		"vkCreateBuffer": func(c *Card, a arguments) uintptr {
			return c.create(a, 3, &buffer{size: pointee[bufferCreateInfo](a, 1).size})
		},
		"vkGetBufferMemoryRequirements": func(c *Card, a arguments) uintptr {
			*pointee[memoryRequirements](a, 2) = memoryRequirements{object[buffer](c, a[1]).size, 16, typesForBuffers}
			return 0
		},
		"vkAllocateMemory":   (*Card).allocate,
		"vkBindBufferMemory": (*Card).bind,
		"vkGetBufferDeviceAddress": func(c *Card, a arguments) uintptr {
			return uintptr(object[buffer](c, pointee[bufferAddressInfo](a, 1).buffer).live.Address)
		},
		"vkMapMemory": func(c *Card, a arguments) uintptr {
			*pointee[unsafe.Pointer](a, 5) = unsafe.Pointer(&object[allocation](c, a[1]).bytes[a[2]])
			return status(vk.Success)
		},
		"vkDestroyBuffer": func(c *Card, a arguments) uintptr {
			if b := object[buffer](c, a[1]); b.live != nil {
				c.machine.Memory.Unmap(b.live)
			}
			return destroying(c, a)
		},
		"vkFreeMemory": destroying,
	})
}

func (c *Card) reportBudget(a arguments) uintptr {
	b := (*memoryBudget)(pointee[chained](a, 1).next)
	for i, heap := range cardMemory.heaps {
		b.budget[i], b.usage[i] = heap.size, 0
	}
	for _, o := range c.objects {
		if m, ok := o.(*allocation); ok {
			b.usage[m.heap] += uint64(len(m.bytes))
		}
	}
	return 0
}

func (c *Card) allocate(a arguments) uintptr {
	info := pointee[memoryAllocateInfo](a, 1)
	bytes := make([]byte, info.size)
	if info.size <= mostPoisoned {
		bytes = machine.Poisoned(bytes, info.size)
	}
	return c.create(a, 3, &allocation{bytes, cardMemory.types[info.memoryType].heap})
}

func (c *Card) bind(a arguments) uintptr {
	b := object[buffer](c, a[1])
	var err error
	if b.live, err = c.machine.Memory.Map(object[allocation](c, a[2]).bytes[a[3]:][:b.size]); err != nil {
		return status(vk.ErrorOutOfDeviceMemory)
	}
	return status(vk.Success)
}
