package core

import (
	"sync"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/vk"
)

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
	current map[int]*device
	// open also counts lost devices that still have handles.
	open int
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
	return &connection{instance: instance, adapters: adapters, current: map[int]*device{}}, nil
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

// Devices lists every device, usable or not.
func Devices() ([]vk.Info, error) {
	registry.Lock()
	defer registry.Unlock()
	c, err := connectionFor(nil)
	if err != nil {
		return nil, failed("devices", err)
	}
	defer c.closeIfIdle()
	return c.infos(), nil
}

func connectionFor(private *PrivateDevice) (c *connection, err error) {
	if private != nil {
		return connect(private.Intercept)
	}
	if registry.shared == nil {
		registry.shared, err = connect(nil)
	}
	return registry.shared, err
}

func acquire(config *Config) (*device, error) {
	registry.Lock()
	defer registry.Unlock()
	c, err := connectionFor(config.Private)
	if err != nil {
		return nil, err
	}
	defer c.closeIfIdle()
	index, err := choose(c.infos(), config.Device)
	if err != nil {
		return nil, err
	}
	d := c.current[index]
	if d == nil || d.Err() != nil {
		if d, err = c.openDevice(index, config.Private); err != nil {
			return nil, err
		}
	}
	d.handles++
	return d, nil
}

func (c *connection) openDevice(index int, options *PrivateDevice) (*device, error) {
	if options == nil {
		options = &PrivateDevice{}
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
	d := &device{Device: opened, connection: c, info: opened.Info(), launcher: launcher}
	d.info.Float64 = d.info.Float64 && !options.HideFloat64
	d.info.Storage16 = d.info.Storage16 && !options.HideStorage16
	c.current[index] = d
	c.open++
	return d, nil
}

// release gives up one handle's share. The last one closes the device and frees all its memory.
func (d *device) release() {
	registry.Lock()
	defer registry.Unlock()
	if d.handles--; d.handles > 0 {
		return
	}
	d.Close()
	c := d.connection
	if c.current[d.info.Index] == d {
		delete(c.current, d.info.Index)
	}
	c.open--
	c.closeIfIdle()
}
