package vk

import (
	_ "embed"
	"encoding/binary"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

//go:generate glslangValidator --quiet -g0 --target-env vulkan1.2 testdata/affine.comp -o testdata/affine.spv
//go:embed testdata/affine.spv
var affineModule []byte

const (
	affineWords  = 64
	affineBytes  = 4 * affineWords
	affineFactor = 3
)

// hook replaces one entry point.
type hook func(args []uintptr, forward func() uintptr) uintptr

// spy is an Interceptor that counts calls and live objects, and lets a test replace any call.
type spy struct {
	mu    sync.Mutex
	calls map[string]int
	live  map[string]int
	hooks map[string]hook
	// all, if set, sees the calls that have no hook.
	all Interceptor
}

// lifetimes maps the calls that make or end an object to its kind. Command buffers end with their pool.
var lifetimes = strings.NewReplacer("vkCreateComputePipelines", "+Pipeline", "vkCreate", "+", "vkDestroy", "-",
	"vkAllocateMemory", "+Memory", "vkFreeMemory", "-Memory")

// newSpy fails the test if an object outlives it.
func newSpy(t *testing.T) *spy {
	s := &spy{calls: map[string]int{}, live: map[string]int{}, hooks: map[string]hook{}}
	t.Cleanup(func() {
		for kind, count := range s.live {
			assert.Zero(t, count, "leaked: %s", kind)
		}
	})
	return s
}

func (s *spy) intercept(call string, args []uintptr, forward func() uintptr) uintptr {
	s.mu.Lock()
	s.calls[call]++
	replace, all := s.hooks[call], s.all
	s.mu.Unlock()
	tracked := func() uintptr {
		result := forward()
		s.mu.Lock()
		defer s.mu.Unlock()
		if change := lifetimes.Replace(call); change[0] == '-' {
			s.live[change[1:]]--
		} else if change[0] == '+' && Result(result) == Success {
			s.live[change[1:]]++
		}
		return result
	}
	switch {
	case replace != nil:
		return replace(args, tracked)
	case all != nil:
		return all(call, args, tracked)
	default:
		return tracked()
	}
}

// hook sets a call's replacement; nil restores the call.
func (s *spy) hook(call string, h hook) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hooks[call] = h
}

func (s *spy) count(call string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls[call]
}

func (s *spy) alive(kind string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.live[kind]
}

func failWith(result Result) hook {
	return func([]uintptr, func() uintptr) uintptr { return uintptr(uint32(result)) }
}

// after lets edit change what a call has reported.
func after(edit func(args []uintptr)) hook {
	return func(args []uintptr, forward func() uintptr) uintptr {
		defer edit(args)
		return forward()
	}
}

// argument reads args[i] as a pointer.
func argument[T any](args []uintptr, i int) *T { return *(**T)(unsafe.Pointer(&args[i])) }

// validating is whether the layer was asked for. These tests count allocations, so they keep to its core mode.
var validating = os.Getenv("VKBLAS_VALIDATION") != ""

func (s *spy) options() Options {
	if validating {
		return Options{Validation: CoreValidation, Intercept: s.intercept}
	}
	return Options{Intercept: s.intercept}
}

// best prefers a GPU to a CPU.
func best(t *testing.T, adapters []*Adapter) *Adapter {
	t.Helper()
	usable := slices.DeleteFunc(adapters, func(a *Adapter) bool { return a.Unusable != "" })
	require.NotEmpty(t, usable, "no usable Vulkan device")
	return usable[max(slices.IndexFunc(usable, func(a *Adapter) bool { return a.Kind != CPU }), 0)]
}

func openAdapter(t *testing.T, options Options) *Adapter {
	t.Helper()
	instance, err := NewInstance(options)
	require.NoError(t, err)
	t.Cleanup(instance.Close)
	adapters, err := instance.Adapters()
	require.NoError(t, err)
	return best(t, adapters)
}

// rig is an open device under a spy. Its helpers fail the test on any error.
type rig struct {
	*Device
	*spy
	t        *testing.T
	pipeline Pipeline
}

func newRig(t *testing.T, maxSubmission int) *rig {
	t.Helper()
	s := newSpy(t)
	return openRig(t, s, s.options(), maxSubmission)
}

// posingAs opens a device that reports to be an AMD card under that version of RADV.
func posingAs(t *testing.T, major, minor uint32) *rig {
	t.Helper()
	s := newSpy(t)
	s.hook("vkGetPhysicalDeviceProperties", after(func(args []uintptr) {
		p := argument[physicalDeviceProperties](args, 1)
		p.vendorID, p.driverVersion = 0x1002, major<<22|minor<<12
	}))
	s.hook("vkGetPhysicalDeviceProperties2", after(func(args []uintptr) { argument[propertyChain](args, 1).v12.driverID = driverIDMesaRadv }))
	return openRig(t, s, s.options(), 0)
}

func openRig(t *testing.T, s *spy, options Options, maxSubmission int) *rig {
	t.Helper()
	device, err := openAdapter(t, options).Open(maxSubmission)
	require.NoError(t, err)
	t.Cleanup(device.Close)
	pipeline, err := device.NewPipeline(affineModule, affineFactor)
	require.NoError(t, err)
	return &rig{device, s, t, pipeline}
}

func (r *rig) alloc(size int) Region {
	r.t.Helper()
	region, err := r.Alloc(r.t.Context(), size)
	require.NoError(r.t, err)
	return region
}

// zeros is memory for one affine workgroup, with its clearing enqueued.
func (r *rig) zeros() Region {
	region := r.alloc(affineBytes)
	r.enqueue(Zero(region))
	return region
}

func (r *rig) borrow(size int) Lease {
	r.t.Helper()
	lease, err := r.Lease(r.t.Context(), size)
	require.NoError(r.t, err)
	return lease
}

func (r *rig) enqueue(commands ...Command) Ticket {
	r.t.Helper()
	ticket, err := r.Enqueue(commands...)
	require.NoError(r.t, err)
	return ticket
}

func (r *rig) run(commands ...Command) {
	r.t.Helper()
	require.NoError(r.t, r.Wait(r.t.Context(), r.enqueue(commands...)))
}

func (r *rig) download(region Region) []byte {
	r.t.Helper()
	lease := r.borrow(region.Size())
	defer lease.Release(0)
	r.run(Copy(lease.Region, region))
	return slices.Clone(lease.Bytes())
}

// lastWord downloads the end of a region.
func (r *rig) lastWord(region Region) uint32 {
	r.t.Helper()
	return binary.LittleEndian.Uint32(r.download(region.Slice(region.Size()-4, 4)))
}

func affine(p Pipeline, region Region, addend uint32, x, y int) Command {
	var arguments [PushBytes]byte
	binary.LittleEndian.PutUint64(arguments[:], region.Address())
	binary.LittleEndian.PutUint32(arguments[8:], addend)
	return Dispatch(p, &arguments, x, y, 2*region.Size())
}

// chain returns count dependent dispatches, and what they make of a word that holds start.
func (r *rig) chain(region Region, start uint32, count int) (commands []Command, result uint32) {
	for i := range uint32(count) {
		commands = append(commands, affine(r.pipeline, region, i+1, 1, 1))
		start = start*affineFactor + i + 1
	}
	return commands, start
}

// stall hides the device's progress, as if its work took forever, until resume.
// sleeping is closed once a wait has gone to sleep.
func (r *rig) stall() (sleeping <-chan struct{}, resume func()) {
	asleep := make(chan struct{})
	signal := sync.OnceFunc(func() { close(asleep) })
	r.hook("vkGetSemaphoreCounterValue", func(args []uintptr, _ func() uintptr) uintptr {
		*argument[uint64](args, 2) = 0
		return uintptr(Success)
	})
	r.hook("vkWaitSemaphores", func([]uintptr, func() uintptr) uintptr {
		signal()
		time.Sleep(time.Millisecond)
		return uintptr(Timeout)
	})
	return asleep, func() {
		r.hook("vkGetSemaphoreCounterValue", nil)
		r.hook("vkWaitSemaphores", nil)
	}
}

// background runs f in a goroutine, and delivers its error.
func background(f func() error) <-chan error {
	result := make(chan error, 1)
	go func() { result <- f() }()
	return result
}
