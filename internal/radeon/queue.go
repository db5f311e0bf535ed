package radeon

import (
	"maps"
	"slices"
	"unsafe"

	"github.com/vkblas/vkblas/internal/radeon/machine"
	"github.com/vkblas/vkblas/vk"
)

// commandBuffer holds steps, which barriers part. The commands of one step run in any order.
type commandBuffer struct {
	steps [][]func()
	bound *pipeline
	push  []byte
}

type (
	commandPool struct{ _ byte }
	timeline    struct{ value uint64 }
	event       struct{ isSet bool }
)

// The results of vkGetEventStatus.
const eventSet, eventReset vk.Result = 3, 4

func (b *commandBuffer) add(command func()) {
	last := &b.steps[len(b.steps)-1]
	*last = append(*last, command)
}

// recording makes a call of what a vkCmd function does to its buffer.
func recording(record func(*Card, *commandBuffer, arguments)) func(*Card, arguments) uintptr {
	return func(c *Card, a arguments) uintptr {
		record(c, object[commandBuffer](c, a[0]), a)
		return status(vk.Success)
	}
}

func init() {
	maps.Copy(simulated, map[string]func(*Card, arguments) uintptr{
		"vkCreateCommandPool": creating[commandPool], "vkDestroyCommandPool": destroying,
		"vkCreateSemaphore": creating[timeline], "vkDestroySemaphore": destroying,
		"vkCreateEvent": creating[event], "vkDestroyEvent": destroying,
		"vkAllocateCommandBuffers": func(c *Card, a arguments) uintptr { return c.create(a, 2, &commandBuffer{}) },
		"vkFreeCommandBuffers": func(c *Card, a arguments) uintptr {
			delete(c.objects, *pointee[uintptr](a, 3))
			return 0
		},
		"vkEndCommandBuffer": doNothing,
		"vkQueueSubmit":      (*Card).submit,
		// A submission is over when it returns.
		"vkWaitSemaphores": doNothing, "vkDeviceWaitIdle": doNothing,
		"vkGetSemaphoreCounterValue": func(c *Card, a arguments) uintptr {
			*pointee[uint64](a, 2) = object[timeline](c, a[1]).value
			return status(vk.Success)
		},
		"vkResetEvent": func(c *Card, a arguments) uintptr {
			object[event](c, a[1]).isSet = false
			return status(vk.Success)
		},
		"vkGetEventStatus": func(c *Card, a arguments) uintptr {
			return status(map[bool]vk.Result{true: eventSet, false: eventReset}[object[event](c, a[1]).isSet])
		},
	})
	for call, record := range map[string]func(*Card, *commandBuffer, arguments){
		"vkBeginCommandBuffer": func(_ *Card, b *commandBuffer, _ arguments) { *b = commandBuffer{steps: make([][]func(), 1)} },
		"vkCmdPipelineBarrier": func(_ *Card, b *commandBuffer, _ arguments) { b.steps = append(b.steps, nil) },
		"vkCmdBindPipeline":    func(c *Card, b *commandBuffer, a arguments) { b.bound = c.pipelines[a[2]] },
		"vkCmdPushConstants": func(_ *Card, b *commandBuffer, a arguments) {
			b.push = slices.Clone(unsafe.Slice(pointee[byte](a, 5), a[4]))
		},
		"vkCmdDispatch": func(c *Card, b *commandBuffer, a arguments) {
			p, d := b.bound, &machine.Dispatch{Push: b.push, Groups: [3]uint32{uint32(a[1]), uint32(a[2]), uint32(a[3])}}
			b.add(func() { c.dispatch(p, d) })
		},
		"vkCmdCopyBuffer": func(c *Card, b *commandBuffer, a arguments) {
			r := *pointee[bufferCopy](a, 4)
			b.add(func() { copy(c.bytes(a[2], r.to, r.size), c.bytes(a[1], r.from, r.size)) })
		},
		// Only HIP's memset fills with other than zeros, and it never runs here.
		"vkCmdFillBuffer": func(c *Card, b *commandBuffer, a arguments) {
			b.add(func() { clear(c.bytes(a[1], int(a[2]), int(a[3]))) })
		},
		"vkCmdSetEvent": func(c *Card, b *commandBuffer, a arguments) {
			b.add(func() { object[event](c, a[1]).isSet = true })
		},
		"vkCmdExecuteCommands": func(c *Card, b *commandBuffer, a arguments) {
			secondary := *pointee[uintptr](a, 2)
			b.add(func() { c.execute(secondary) })
		},
	} {
		simulated[call] = recording(record)
	}
}

// bytes panics unless they lie within a live buffer.
func (c *Card) bytes(handle uintptr, offset, size int) []byte {
	return slices.Clip(object[buffer](c, handle).live.Bytes)[offset : offset+size]
}

func (c *Card) execute(handle uintptr) {
	for _, step := range object[commandBuffer](c, handle).steps {
		for _, i := range c.machine.Random.Perm(len(step)) {
			step[i]()
		}
	}
}

func (c *Card) submit(a arguments) uintptr {
	info := pointee[submitInfo](a, 2)
	for _, handle := range unsafe.Slice(info.buffers, info.bufferCount) {
		c.execute(handle)
	}
	if info.signalCount > 0 {
		object[timeline](c, *info.signals).value = *(*timelineSubmitInfo)(info.next).values
	}
	return status(vk.Success)
}
