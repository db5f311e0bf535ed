// Package radeon is a simulated Radeon, for tests: RADV's null device reports its features and compiles its
// pipelines, and package machine runs their machine code. It stands in for the driver's memory and queue, so the
// library above it cannot tell. The process must be on the null device: see package nulldevice.
package radeon

import (
	"fmt"
	"math/rand/v2"
	"os"
	"sync"
	"unsafe"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/nulldevice"
	"github.com/vkblas/vkblas/internal/radeon/machine"
	"github.com/vkblas/vkblas/vk"
)

// Card is a simulated Radeon.
type Card struct {
	family nulldevice.Family
	// launchers are those of the devices that were opened.
	launchers []*kernel.Launcher

	// mu guards all below. It is not held while a pipeline compiles.
	mu      sync.Mutex
	machine machine.Machine
	// objects holds what the simulated driver's handles stand for.
	objects    map[uintptr]any
	lastHandle uintptr
	modules    map[uintptr][]uint32
	pipelines  map[uintptr]*pipeline
	faults     []fault
	idle       bool
}

// New returns a card of the family that the process's null device has.
func New(family nulldevice.Family) (*Card, error) {
	c := &Card{family: family, objects: map[uintptr]any{}, modules: map[uintptr][]uint32{}, pipelines: map[uintptr]*pipeline{}}
	c.machine.Memory = machine.NewMemory(family.Generation)
	c.Prepare(0, false)
	// Under GPU-assisted validation every allocation has a buffer of its own size. The card takes the layer's place.
	return c, os.Setenv("VKBLAS_VALIDATION", "gpu")
}

const deviceName = "Null hardware"

// Handle opens a handle on the card, with a device of its own.
func (c *Card) Handle(options kernel.Options) (*engine.Handle, error) {
	h, err := engine.New(engine.Config{Device: deviceName, Private: &device.Private{Options: options, Intercept: c.intercept}})
	if err == nil {
		c.launchers = append(c.launchers, h.Launcher())
	}
	return h, err
}

// Device opens the card for jobs that no routine makes.
func (c *Card) Device() (*device.Device, error) {
	d, err := device.Open(deviceName, &device.Private{Intercept: c.intercept})
	if err == nil {
		c.launchers = append(c.launchers, d.Launcher)
	}
	return d, err
}

// Prepare zeroes the counts, seeds the order of the work, and says to which side approximate instructions err.
func (c *Card) Prepare(seed uint64, estimatesHigh bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.machine.Random, c.machine.EstimatesHigh = rand.New(rand.NewPCG(seed, 0)), estimatesHigh
	c.machine.Counts.Reset()
}

// Idle has the card drop every dispatch while work runs. That tells cheaply which pipelines it asks for.
func (c *Card) Idle(work func()) {
	set := func(idle bool) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.idle = idle
	}
	set(true)
	defer set(false)
	work()
}

// CountTraffic turns the slower counts on or off.
func (c *Card) CountTraffic(on bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.machine.Counts.Traffic = on
}

// Counts is what has run since Prepare.
func (c *Card) Counts() machine.Counts {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.machine.Counts
}

// Fault returns the first thing that has gone wrong since the last call. A fault ends its dispatch, but leaves the card usable.
func (c *Card) Fault() error {
	c.mu.Lock()
	faults := c.faults
	c.faults = nil
	c.mu.Unlock()
	if faults == nil {
		return nil
	}
	// Later faults mostly follow from the first.
	name := "an unlisted kernel"
	if v, found := c.variants()[faults[0].source]; found {
		name = v[0].String()
	}
	return fmt.Errorf("%s: %w", name, faults[0].err)
}

// arguments are those of a Vulkan call.
type arguments []uintptr

// pointee is what an argument points to.
func pointee[T any](a arguments, i int) *T { return *(**T)(unsafe.Pointer(&a[i])) }

// status is a VkResult as a call returns it.
func status(r vk.Result) uintptr { return uintptr(uint32(r)) }

func (c *Card) intercept(call string, args []uintptr, forward func() uintptr) uintptr {
	if adjust := adjusted[call]; adjust != nil {
		return adjust(c, args, forward)
	}
	simulate := simulated[call]
	if simulate == nil {
		return forward()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return simulate(c, args)
}

// The calls that the null device answers in part, and those that it never sees. It crashes on a command that is in neither.
var (
	adjusted  = map[string]func(*Card, arguments, func() uintptr) uintptr{"vkCreateInstance": withoutLayers}
	simulated = map[string]func(*Card, arguments) uintptr{"vkCreateDebugUtilsMessengerEXT": doNothing}
)

func doNothing(*Card, arguments) uintptr { return status(vk.Success) }

func withoutLayers(_ *Card, a arguments, forward func() uintptr) uintptr {
	info := pointee[instanceCreateInfo](a, 0)
	info.next, info.layerCount, info.extensionCount = nil, 0, 0
	return forward()
}

// create makes a handle for an object, and stores it where an argument points.
func (c *Card) create(a arguments, out int, object any) uintptr {
	c.lastHandle++
	c.objects[c.lastHandle], *pointee[uintptr](a, out) = object, c.lastHandle
	return status(vk.Success)
}

// object panics if the handle is dead, or of another type.
func object[T any](c *Card, handle uintptr) *T { return c.objects[handle].(*T) }

func creating[T any](c *Card, a arguments) uintptr { return c.create(a, 3, new(T)) }

func destroying(c *Card, a arguments) uintptr {
	delete(c.objects, a[1])
	return 0
}
