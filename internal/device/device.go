// Package device is an open GPU as the library shares it: its memory with the
// checks on it, transfers, and the one queue that all handles feed.
package device

import (
	"context"
	"sync"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// Device is an open GPU, shared by its handles.
type Device struct {
	Info     vk.Info
	Launcher *kernel.Launcher

	gpu        *vk.Device
	connection *connection
	handles    int // under the registry's lock

	// mu makes one step of checking that memory is alive and queuing work on it, and guards all below.
	mu sync.Mutex
	// scratch is the managed workspace. The stream is in order, so one serves all handles.
	scratch vk.Region
	turn    *turn
}

// Err is nil while the device works.
func (d *Device) Err() error { return d.gpu.Err() }

// Flush starts the queued work.
func (d *Device) Flush() (vk.Ticket, error) { return d.gpu.Flush() }

// Wait waits for the work up to a ticket.
func (d *Device) Wait(ctx context.Context, ticket vk.Ticket) error { return d.gpu.Wait(ctx, ticket) }

// Garbage from each call would cost more than the rest of a small one.
var commandLists = sync.Pool{New: func() any { return new([]vk.Command) }}

// Queue adds a task to the stream: whole or not at all, unless it is long and ctx ends. A workspace of 0 means the managed one.
// The commands are made with no lock held, since that may compile a pipeline.
func (d *Device) Queue(ctx context.Context, t Task, workspace uint64) (ticket vk.Ticket, err error) {
	if err := d.gpu.Throttle(ctx); err != nil {
		return 0, err
	}
	list := commandLists.Get().(*[]vk.Command)
	defer commandLists.Put(list)
	for stale := true; stale && err == nil; {
		var managed vk.Region
		address := workspace
		if need := t.Job.Workspace(d.Launcher); workspace == 0 && need > 0 {
			if managed, err = d.managedWorkspace(ctx, need); err != nil {
				return 0, err
			}
			address = managed.Address()
		}
		var commands []vk.Command
		if commands, err = t.Job.Append(d.Launcher, (*list)[:0], address); err != nil {
			return 0, err
		}
		if keptCommands := 1024; cap(commands) <= keptCommands {
			*list = commands
		}
		var pieces [][]vk.Command
		if len(commands) > longTask && ctx.Done() != nil {
			pieces = d.pieces(commands)
		}
		if len(pieces) > longTask {
			ticket, stale, err = d.feed(ctx, pieces, t.Uses, managed)
		} else {
			ticket, stale, err = d.enqueue(ctx, commands, t.Uses, managed)
		}
	}
	return ticket, err
}

// enqueue reports commands as stale if the managed workspace that they use has been replaced.
func (d *Device) enqueue(ctx context.Context, commands []vk.Command, uses []Use, managed vk.Region) (_ vk.Ticket, stale bool, err error) {
	if err := d.lockInTurn(ctx); err != nil {
		return 0, false, err
	}
	defer d.mu.Unlock()
	if managed.Size() > 0 && managed != d.scratch {
		return 0, true, nil
	}
	if err := d.CheckAlive(uses); err != nil {
		return 0, false, err
	}
	ticket, err := d.gpu.Enqueue(commands...)
	return ticket, false, err
}

// Workspace is the size of the managed workspace.
func (d *Device) Workspace() int { return d.currentScratch().Size() }

func (d *Device) currentScratch() vk.Region {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.scratch
}

func (d *Device) managedWorkspace(ctx context.Context, need int) (vk.Region, error) {
	if scratch := d.currentScratch(); scratch.Size() >= need {
		return scratch, nil
	}
	const least = 64 << 10
	other, err := d.allocRegion(ctx, max(need, least))
	if err != nil {
		return vk.Region{}, status.Because(err, "workspace")
	}
	// A task that is being fed must keep its workspace to the end.
	if err := d.lockInTurn(ctx); err != nil {
		d.gpu.Free(other)
		return vk.Region{}, err
	}
	defer d.mu.Unlock()
	if other.Size() > d.scratch.Size() {
		d.scratch, other = other, d.scratch
	}
	if other.Size() > 0 {
		d.gpu.Free(other)
	}
	return d.scratch, nil
}
