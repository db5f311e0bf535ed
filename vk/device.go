package vk

import (
	"errors"
	"fmt"
	"sync"
)

// Device is an open GPU with its memory, its pipelines and one in-order stream.
type Device struct {
	*logicalDevice

	// mu guards all below, and is the external synchronisation of the queue
	// and the command pool. It is not held while waiting for the GPU.
	mu sync.Mutex
	// failure is ErrClosed or a device loss; every later call returns it.
	failure error
	closing sync.Once
	// users counts the waits and leases that Close must let finish.
	users      sync.WaitGroup
	pipelines  []uint64
	queryPools map[uint64]struct{}
	stream     stream
	heap       heap
	staging    staging
	arguments  argumentPool
}

// Open opens the device. maxSubmission bounds the summed Cost of the commands
// in one submission; 0 picks a bound that suits the device.
func (a *Adapter) Open(maxSubmission int) (*Device, error) {
	if a.Unusable != "" {
		return nil, fmt.Errorf("%s %s", a.Name, a.Unusable)
	}
	logical, err := a.openLogical(false)
	if err != nil {
		return nil, err
	}
	if maxSubmission == 0 {
		maxSubmission = a.defaultMaxSubmission()
	}
	d := &Device{logicalDevice: logical, queryPools: map[uint64]struct{}{}, heap: newHeap(), staging: newStaging(), arguments: argumentPool{free: newFreeList()}}
	if err := d.openStream(maxSubmission); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// defaultMaxSubmission keeps a submission far below amdgpu's 2 s time-out. A
// card's memory size stands in for its speed: any card reads a quarter of its
// memory in well under 0.1 s, and a 10 GB/s APU reads 256 MiB in 27 ms.
func (a *Adapter) defaultMaxSubmission() int {
	const floor = 256 << 20
	switch {
	case a.Kind != Discrete:
		return floor
	case a.VendorID == vendorAMD:
		// amdgpu may move buffers to system memory, and four PCIe 3 lanes carry 1 GiB in 0.3 s.
		return min(max(a.Memory/4, floor), 1<<30)
	default:
		return min(max(a.Memory/4, floor), 16<<30)
	}
}

// Info describes the device.
func (d *Device) Info() Info { return d.adapter.Info }

// MaxSubmission is the most Cost that one submission holds. No command should exceed it.
func (d *Device) MaxSubmission() int { return d.stream.maxCost }

// Err returns nil while the device works, and otherwise ErrClosed or an error that wraps ErrDeviceLost.
func (d *Device) Err() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.failure
}

// note remembers a device loss, and returns err.
func (d *Device) note(err error) error {
	if d.failure == nil && errors.Is(err, ErrDeviceLost) {
		d.fail(err)
	}
	return err
}

func (d *Device) fail(err error) {
	d.failure = err
	d.stream.pending = nil
	d.staging.wake()
}

// Close drops the work that has not started, waits for the rest, and releases
// the device with all its memory. Waits in other goroutines return ErrClosed.
// Every call, a concurrent one too, returns only once the device is released.
func (d *Device) Close() { d.closing.Do(d.release) }

func (d *Device) release() {
	d.mu.Lock()
	d.fail(ErrClosed)
	d.mu.Unlock()
	d.users.Wait()

	d.mu.Lock()
	defer d.mu.Unlock()
	d.closeStream()
	for _, pipeline := range d.pipelines {
		d.destroy(&d.fn.DestroyPipeline, pipeline)
	}
	for pool := range d.queryPools {
		d.destroy(&d.fn.DestroyQueryPool, pool)
	}
	for b := range d.heap.blocks {
		d.destroyBlock(b)
	}
	d.close()
}
