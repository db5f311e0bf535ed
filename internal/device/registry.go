package device

import (
	"os"
	"sync"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// Private holds what tests and vkblas-check vary about a device.
type Private struct {
	kernel.Options
	Intercept vk.Interceptor
	// MaxSubmission bounds the cost of one submission, and so makes small calls split.
	MaxSubmission              int
	HideFloat64, HideStorage16 bool
}

// registry lets all handles on one GPU share one open device.
var registry struct {
	sync.Mutex
	shared *connection
}

// connection is a Vulkan instance and the devices open on it.
type connection struct {
	instance *vk.Instance
	adapters []*vk.Adapter
	// current holds the device that a new handle joins, by adapter.
	current map[int]*Device
	// open also counts lost devices that still have handles.
	open int
}

func envValidation() (vk.Validation, error) {
	switch text := os.Getenv("VKBLAS_VALIDATION"); text {
	case "":
		return vk.NoValidation, nil
	case "core":
		return vk.CoreValidation, nil
	case "gpu":
		return vk.GPUValidation, nil
	default:
		return 0, status.Because(status.InvalidValue, "VKBLAS_VALIDATION=%q is neither core nor gpu", text)
	}
}

func connect(intercept vk.Interceptor) (*connection, error) {
	validation, err := envValidation()
	if err != nil {
		return nil, err
	}
	instance, err := vk.NewInstance(vk.Options{Validation: validation, Intercept: intercept})
	if err != nil {
		return nil, err
	}
	adapters, err := instance.Adapters()
	if err != nil {
		instance.Close()
		return nil, err
	}
	return &connection{instance: instance, adapters: adapters, current: map[int]*Device{}}, nil
}

// InterceptShared lets a test put an interceptor before the devices that ordinary handles share.
func InterceptShared(intercept vk.Interceptor) (restore func(), err error) {
	swap := func(c *connection) (old *connection) {
		registry.Lock()
		defer registry.Unlock()
		old, registry.shared = registry.shared, c
		return old
	}
	intercepted, err := connect(intercept)
	usual := swap(intercepted)
	return func() { swap(usual) }, err
}

func (c *connection) infos() []vk.Info {
	infos := make([]vk.Info, len(c.adapters))
	for i, adapter := range c.adapters {
		infos[i] = adapter.Info
	}
	return infos
}

func (c *connection) closeIfIdle() {
	if c.open > 0 {
		return
	}
	c.instance.Close()
	if registry.shared == c {
		registry.shared = nil
	}
}

// List lists every device, usable or not.
func List() ([]vk.Info, error) {
	registry.Lock()
	defer registry.Unlock()
	c, err := connectionFor(nil)
	if err != nil {
		return nil, status.Failed("devices", err)
	}
	defer c.closeIfIdle()
	return c.infos(), nil
}

func connectionFor(private *Private) (c *connection, err error) {
	if private != nil {
		return connect(private.Intercept)
	}
	if registry.shared == nil {
		registry.shared, err = connect(nil)
	}
	return registry.shared, err
}

// Open returns a share of the best device among those that wanted, or else VKBLAS_DEVICE, names.
func Open(wanted string, private *Private) (*Device, error) {
	registry.Lock()
	defer registry.Unlock()
	c, err := connectionFor(private)
	if err != nil {
		return nil, err
	}
	defer c.closeIfIdle()
	index, err := choose(c.infos(), wanted)
	if err != nil {
		return nil, err
	}
	d := c.current[index]
	if d == nil || d.Err() != nil {
		if d, err = c.openDevice(index, private); err != nil {
			return nil, err
		}
	}
	d.handles++
	return d, nil
}

func (c *connection) openDevice(index int, options *Private) (*Device, error) {
	if options == nil {
		options = &Private{}
	}
	opened, err := c.adapters[index].Open(options.MaxSubmission)
	if err != nil {
		return nil, err
	}
	launcher, err := kernel.New(opened, options.Options)
	if err != nil {
		opened.Close()
		return nil, err
	}
	d := &Device{gpu: opened, connection: c, Info: opened.Info(), Launcher: launcher}
	d.Info.Float64 = d.Info.Float64 && !options.HideFloat64
	d.Info.Storage16 = d.Info.Storage16 && !options.HideStorage16
	c.current[index] = d
	c.open++
	return d, nil
}

// Release gives up one handle's share. The last one closes the device and frees all its memory.
func (d *Device) Release() {
	registry.Lock()
	defer registry.Unlock()
	if d.handles--; d.handles > 0 {
		return
	}
	d.gpu.Close()
	c := d.connection
	if c.current[d.Info.Index] == d {
		delete(c.current, d.Info.Index)
	}
	c.open--
	c.closeIfIdle()
}
