package core

import (
	"context"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/vk"
)

// One core copies memory more slowly than PCIe carries it, so chunks are staged
// by several workers. Each holds one lease at a time.
const (
	chunkBytes      = 4 << 20
	transferWorkers = 8
)

// runs is count runs of width bytes, on the device and on the host.
type runs struct {
	span                   Span
	host                   []byte
	width, count           int
	devicePitch, hostPitch int
}

func contiguous(s Span, host []byte) runs {
	return runs{span: s, host: host, width: len(host), count: 1}
}

func (r runs) onDevice() kernel.Runs {
	return kernel.Runs{Region: r.span.region(), Pitch: r.devicePitch}
}

// mostRuns bounds the runs in a chunk. Those that no kernel can move take a command each, and so host memory.
func (r runs) mostRuns() int {
	unit := 4
	if r.span.buffer.device.info.Storage16 {
		unit = 2
	}
	if (r.span.offset|r.width|r.devicePitch)%unit != 0 {
		return 1024
	}
	return chunkBytes
}

// inChunks calls move for each part of r that fits a lease.
func (r runs) inChunks(move func(runs) error) error {
	if r.devicePitch == r.width && r.hostPitch == r.width {
		r.width, r.count = r.width*r.count, 1
	}
	if r.width*r.count == 0 {
		return nil
	}
	longest := [3]int{r.width, r.mostRuns(), 1}
	if r.width*r.count <= chunkBytes && r.count <= longest[1] {
		return move(r)
	}
	var workers sync.WaitGroup
	places := make(chan error, transferWorkers)
	for range cap(places) {
		places <- nil
	}
	var err error
	for at, size := range kernel.Boxes([3]int{r.width, r.count, 1}, longest, chunkBytes) {
		if err = <-places; err != nil {
			break
		}
		part := r
		part.span = r.span.Slice(at[0]+at[1]*r.devicePitch, r.span.size, 1)
		part.host, part.width, part.count = r.host[at[0]+at[1]*r.hostPitch:], size[0], size[1]
		workers.Go(func() { places <- move(part) })
	}
	workers.Wait()
	for err == nil && len(places) > 0 {
		err = <-places
	}
	return err
}

// pack copies the host's runs to the start of packed.
func (r runs) pack(packed []byte) error {
	return touchHost(func() {
		for i := range r.count {
			copy(packed[i*r.width:][:r.width], r.host[i*r.hostPitch:])
		}
	})
}

func (r runs) unpack(packed []byte) error {
	return touchHost(func() {
		for i := range r.count {
			copy(r.host[i*r.hostPitch:], packed[i*r.width:][:r.width])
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
			err = because(InvalidPointer, "host memory at %#x cannot be accessed", p.Addr())
		default:
			panic(p)
		}
	}()
	touch()
	return nil
}

// upload returns once the host's bytes have been read, without waiting for the device.
func (d *device) upload(ctx context.Context, name string, all runs) error {
	uses := []use{{name: name, buffer: all.span.buffer}}
	return all.inChunks(func(r runs) error {
		lease, err := d.Lease(ctx, r.width*r.count)
		if err != nil {
			return err
		}
		if err := r.pack(lease.Bytes()); err != nil {
			lease.Release(0)
			return err
		}
		job := copyJob(r.onDevice(), kernel.Runs{Region: lease.Region, Pitch: r.width}, r.width, r.count)
		ticket, err := d.queue(ctx, task{job, uses}, 0)
		lease.Release(ticket)
		if err == nil && lease.Size() > chunkBytes/4 {
			// The next Flush or Wait reports what goes wrong here.
			_, _ = d.Flush()
		}
		return err
	})
}

func (d *device) download(ctx context.Context, name string, all runs) error {
	uses := []use{{name: name, buffer: all.span.buffer}}
	defer runtime.KeepAlive(all.span.buffer)
	return all.inChunks(func(r runs) error {
		lease, err := d.Lease(ctx, r.width*r.count)
		if err != nil {
			return err
		}
		var ticket vk.Ticket
		defer func() { lease.Release(ticket) }()
		job := copyJob(kernel.Runs{Region: lease.Region, Pitch: r.width}, r.onDevice(), r.width, r.count)
		if ticket, err = d.queue(ctx, task{job, uses}, 0); err != nil {
			return err
		}
		if err = d.Wait(ctx, ticket); err != nil {
			return err
		}
		return r.unpack(lease.Bytes())
	})
}

// Write replaces the contents of s by data, which is as long.
func (s Span) Write(data []byte, elementSize int) error {
	return failed("upload", s.transfer(data, elementSize, (*device).upload))
}

// Read waits for the device's queued work and fills data, which is as long as s.
func (s Span) Read(data []byte, elementSize int) error {
	return failed("download", s.transfer(data, elementSize, (*device).download))
}

type mover func(d *device, ctx context.Context, name string, all runs) error

func (s Span) transfer(data []byte, elementSize int, move mover) error {
	const name = "the slice"
	if err := s.valid(name); err != nil {
		return err
	}
	d := s.buffer.device
	if err := d.Err(); err != nil {
		return err
	}
	if _, err := s.claim(name, d); err != nil {
		return err
	}
	if len(data) != s.size {
		return because(InvalidSize, "the device slice has %d elements and the host slice %d", s.size/elementSize, len(data)/elementSize)
	}
	return move(d, context.Background(), name, contiguous(s, data))
}
