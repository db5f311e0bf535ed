package engine_test

import (
	"maps"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/vk"
)

// exactBuffers is whether every allocation gets a Vulkan buffer of its own.
var exactBuffers = os.Getenv("VKBLAS_VALIDATION") == "gpu"

// driver stands before the real one. It counts calls and live objects, and lets a test meddle.
type driver struct {
	meddle atomic.Pointer[vk.Interceptor]

	mu    sync.Mutex
	calls map[string]int
	// live counts objects by kind. A command buffer may also end with its pool.
	live map[string]int
}

// newDriver fails the test if an object outlives it.
func newDriver(t testing.TB) *driver {
	d := &driver{calls: map[string]int{}, live: map[string]int{}}
	t.Cleanup(func() { assert.Empty(t, d.objects(), "leaked") })
	return d
}

func (d *driver) config() engine.Config {
	return engine.Config{Private: &device.Private{Intercept: d.intercept}}
}

// openWatched returns a handle on a device of its own.
func openWatched(t testing.TB) (*engine.Handle, *driver) {
	t.Helper()
	d := newDriver(t)
	return openHandle(t, d.config()), d
}

func (d *driver) intercept(call string, args []uintptr, forward func() uintptr) uintptr {
	counted := func() uintptr {
		result := forward()
		d.note(call, vk.Result(result))
		return result
	}
	if meddle := d.meddle.Load(); meddle != nil {
		return (*meddle)(call, args, counted)
	}
	return counted()
}

func (d *driver) note(call string, result vk.Result) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.calls[call]++
	for verb, change := range verbs {
		if kind, ok := strings.CutPrefix(call, verb); ok && (change < 0 || result == vk.Success) {
			d.live[strings.TrimSuffix(strings.TrimPrefix(kind, "Compute"), "s")] += change
		}
	}
	if call == "vkDestroyCommandPool" && d.live["CommandPool"] == 0 {
		delete(d.live, "CommandBuffer")
	}
}

var verbs = map[string]int{"vkCreate": 1, "vkAllocate": 1, "vkDestroy": -1, "vkFree": -1}

func (d *driver) objects() map[string]int {
	d.mu.Lock()
	defer d.mu.Unlock()
	live := maps.Clone(d.live)
	maps.DeleteFunc(live, func(_ string, count int) bool { return count == 0 })
	return live
}

// reached counts the calls that got to the real driver.
func (d *driver) reached() map[string]int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return maps.Clone(d.calls)
}

func (d *driver) set(meddle vk.Interceptor) { d.meddle.Store(&meddle) }

func (d *driver) heal() { d.meddle.Store(nil) }

// failFrom makes a call fail after it has worked that many times, and counts the failures.
func (d *driver) failFrom(name string, spared int, result vk.Result) (failures func() int) {
	var seen atomic.Int64
	d.set(func(call string, _ []uintptr, forward func() uintptr) uintptr {
		if call == name && int(seen.Add(1)) > spared {
			return uintptr(uint32(result))
		}
		return forward()
	})
	return func() int { return max(int(seen.Load())-spared, 0) }
}

// memoryProperties is VkPhysicalDeviceMemoryProperties.
type memoryProperties struct {
	_     [66]uint32
	heaps [16]struct{ size, flags uint64 }
}

// shrinkHeaps sets the size of a device that has yet to be opened.
func (d *driver) shrinkHeaps(size uint64) {
	d.set(func(call string, args []uintptr, forward func() uintptr) uintptr {
		result := forward()
		if call == "vkGetPhysicalDeviceMemoryProperties" {
			for i := range 16 {
				pointee[memoryProperties](args, 1).heaps[i].size = size
			}
		}
		return result
	})
}

// stall makes all work look unfinished until the driver is healed. Each sleep of a waiter is offered on the channel.
func (d *driver) stall() (asleep <-chan struct{}) {
	sleeping := make(chan struct{})
	d.set(func(call string, args []uintptr, forward func() uintptr) uintptr {
		switch call {
		case "vkWaitSemaphores":
			select {
			case sleeping <- struct{}{}:
			case <-time.After(time.Millisecond):
			}
			return uintptr(vk.Timeout)
		case "vkGetSemaphoreCounterValue":
			*pointee[uint64](args, 2) = 0
			return uintptr(vk.Success)
		}
		return forward()
	})
	return sleeping
}

// pointee reads an argument as a pointer.
func pointee[T any](args []uintptr, i int) *T { return *(**T)(unsafe.Pointer(&args[i])) }

func inBackground(call func() error) <-chan error {
	done := make(chan error, 1)
	go func() { done <- call() }()
	return done
}
