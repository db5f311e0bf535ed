package device

import (
	"cmp"
	"context"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// One core copies memory more slowly than PCIe carries it, so chunks are staged
// by several workers. Each holds one lease at a time.
const (
	chunkBytes      = 4 << 20
	transferWorkers = 8
)

// Runs is count runs of width bytes, on the device and on the host.
type Runs struct {
	Span                   Span
	Host                   []byte
	Width, Count           int
	DevicePitch, HostPitch int
}

// Contiguous is one run, as long as host.
func Contiguous(s Span, host []byte) Runs {
	return Runs{Span: s, Host: host, Width: len(host), Count: 1}
}

func (r Runs) onDevice() kernel.Runs {
	return kernel.Runs{Region: r.Span.region(), Pitch: r.DevicePitch}
}

// mostRuns bounds the runs in a chunk. Those that no kernel can move take a command each, and so host memory.
func (r Runs) mostRuns() int {
	unit := 4
	if r.Span.buffer.device.Info.Storage16 {
		unit = 2
	}
	if (r.Span.offset|r.Width|r.DevicePitch)%unit != 0 {
		return 1024
	}
	return chunkBytes
}

// inChunks calls move for each part of r that fits a lease.
func (r Runs) inChunks(ctx context.Context, move func(Runs) error) error {
	if r.DevicePitch == r.Width && r.HostPitch == r.Width {
		r.Width, r.Count = r.Width*r.Count, 1
	}
	if r.Width*r.Count == 0 {
		return nil
	}
	longest := [3]int{r.Width, r.mostRuns(), 1}
	if r.Width*r.Count <= chunkBytes && r.Count <= longest[1] {
		return move(r)
	}
	var workers sync.WaitGroup
	places := make(chan error, transferWorkers)
	for range cap(places) {
		places <- nil
	}
	var err error
	for at, size := range kernel.Boxes([3]int{r.Width, r.Count, 1}, longest, chunkBytes) {
		if err = cmp.Or(<-places, ctx.Err()); err != nil {
			break
		}
		part := r
		part.Span = r.Span.Slice(at[0]+at[1]*r.DevicePitch, r.Span.size, 1)
		part.Host, part.Width, part.Count = r.Host[at[0]+at[1]*r.HostPitch:], size[0], size[1]
		workers.Go(func() { places <- move(part) })
	}
	workers.Wait()
	for err == nil && len(places) > 0 {
		err = <-places
	}
	return err
}

// Pack copies the host's runs to the start of packed.
func (r Runs) Pack(packed []byte) error {
	return touchHost(func() {
		for i := range r.Count {
			copy(packed[i*r.Width:][:r.Width], r.Host[i*r.HostPitch:])
		}
	})
}

// Unpack is the reverse of Pack.
func (r Runs) Unpack(packed []byte) error {
	return touchHost(func() {
		for i := range r.Count {
			copy(r.Host[i*r.HostPitch:], packed[i*r.Width:][:r.Width])
		}
	})
}

// touchHost turns a fault into an error: a C caller's memory, or a mapped file, may have holes or be read-only.
func touchHost(touch func()) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch p := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = status.Because(status.InvalidPointer, "host memory at %#x cannot be accessed", p.Addr())
		default:
			panic(p)
		}
	}()
	touch()
	return nil
}

// Write returns once the host's bytes have been read, without waiting for the device.
func (d *Device) Write(ctx context.Context, name string, all Runs) error {
	uses := []Use{{Name: name, buffer: all.Span.buffer}}
	return all.inChunks(ctx, func(r Runs) error {
		lease, err := d.Lease(ctx, r.Width*r.Count)
		if err != nil {
			return err
		}
		if err := r.Pack(lease.Bytes()); err != nil {
			lease.Release(0)
			return err
		}
		job := copyJob(r.onDevice(), kernel.Runs{Region: lease.Region, Pitch: r.Width}, r.Width, r.Count)
		ticket, err := d.Queue(ctx, Task{Job: job, Uses: uses}, 0)
		lease.Release(ticket)
		if err == nil && lease.Size() > chunkBytes/4 {
			// The next Flush or Wait reports what goes wrong here.
			_, _ = d.Flush()
		}
		return err
	})
}

// Read waits for the queued work, and fills the host's bytes.
func (d *Device) Read(ctx context.Context, name string, all Runs) error {
	uses := []Use{{Name: name, buffer: all.Span.buffer}}
	defer runtime.KeepAlive(all.Span.buffer)
	return all.inChunks(ctx, func(r Runs) error {
		var lease vk.Lease
		var ticket vk.Ticket
		var err error
		if t, alone := ctx.Value(turnKey{}).(*turn); alone {
			lease = t.staging
		} else if lease, err = d.Lease(ctx, r.Width*r.Count); err != nil {
			return err
		} else {
			defer func() { lease.Release(ticket) }()
		}
		job := copyJob(kernel.Runs{Region: lease.Region, Pitch: r.Width}, r.onDevice(), r.Width, r.Count)
		if ticket, err = d.Queue(ctx, Task{Job: job, Uses: uses}, 0); err != nil {
			return err
		}
		if err = d.Wait(ctx, ticket); err != nil {
			return err
		}
		return r.Unpack(lease.Bytes())
	})
}

// Lease borrows staging memory.
func (d *Device) Lease(ctx context.Context, size int) (vk.Lease, error) {
	return d.gpu.Lease(ctx, size)
}

// Write replaces the contents of s by data, which is as long.
func (s Span) Write(ctx context.Context, data []byte, elementSize int) error {
	return status.Failed("upload", s.transfer(ctx, data, elementSize, (*Device).Write))
}

// Read waits for the device's queued work and fills data, which is as long as s.
func (s Span) Read(ctx context.Context, data []byte, elementSize int) error {
	return status.Failed("download", s.transfer(ctx, data, elementSize, (*Device).Read))
}

func (s Span) transfer(ctx context.Context, data []byte, elementSize int, move func(*Device, context.Context, string, Runs) error) error {
	const name = "the slice"
	if err := s.valid(name); err != nil {
		return err
	}
	d := s.buffer.device
	if _, err := s.Claim(name, d); cmp.Or(d.Err(), err) != nil {
		return cmp.Or(d.Err(), err)
	}
	if len(data) != s.size {
		return status.Because(status.InvalidSize, "the device slice has %d elements and the host slice %d", s.size/elementSize, len(data)/elementSize)
	}
	return move(d, ctx, name, Contiguous(s, data))
}
