// Package device is an open GPU as the library shares it: its memory with the
// checks on it, transfers, and the one queue that all handles feed.
package device

import (
	"context"
	"sync"
	"sync/atomic"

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
	// parts counts the tasks that took half of the managed workspace.
	parts atomic.Uint64

	// mu makes one step of checking that memory is alive and queuing work on it, and guards all below.
	mu sync.Mutex
	// managed is the library's workspace. The stream is in order, so one serves all handles.
	managed vk.Region
	window  window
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
		s := scratch{address: workspace, size: t.Job.Workspace(d.Launcher)}
		if workspace == 0 && s.size > 0 {
			if s.managed, err = d.managedWorkspace(ctx, s.size); err != nil {
				return 0, err
			}
			s.address = d.nextPart(s.managed, s.size)
		}
		var commands []vk.Command
		if commands, err = t.Job.Append(d.Launcher, (*list)[:0], s.address); err != nil {
			return 0, err
		}
		if keptCommands := 4096; cap(commands) <= keptCommands {
			*list = commands
		}
		var pieces [][]vk.Command
		if len(commands) > longTask && ctx.Done() != nil {
			pieces = d.pieces(commands)
		}
		if len(pieces) > longTask {
			ticket, stale, err = d.feed(ctx, pieces, t.Uses, s)
		} else {
			ticket, stale, err = d.enqueue(ctx, commands, &t, s)
		}
	}
	return ticket, err
}

// scratch is a task's workspace, and the managed one if it lies in that.
type scratch struct {
	address uint64
	size    int
	managed vk.Region
}

// nextPart gives tasks the halves of the workspace in turn, so that one can start while the last still folds its sums.
func (d *Device) nextPart(managed vk.Region, need int) uint64 {
	half := managed.Size() / 2 &^ (vk.Alignment - 1)
	if need > half {
		return managed.Address()
	}
	return managed.Address() + d.parts.Add(1)%2*uint64(half)
}

// enqueue reports commands as stale if the managed workspace that they use has been replaced.
func (d *Device) enqueue(ctx context.Context, commands []vk.Command, t *Task, s scratch) (_ vk.Ticket, stale bool, err error) {
	if err := d.lockInTurn(ctx); err != nil {
		return 0, false, err
	}
	defer d.mu.Unlock()
	if s.managed.Size() > 0 && s.managed != d.managed {
		return 0, true, nil
	}
	if err := d.CheckAlive(t.Uses); err != nil {
		return 0, false, err
	}
	d.window.admit(commands, t.Touches, extentAt(s.address, s.size, true))
	ticket, err := d.gpu.Enqueue(commands...)
	return ticket, false, err
}

// Workspace is the size of the managed workspace.
func (d *Device) Workspace() int { return d.currentManaged().Size() }

func (d *Device) currentManaged() vk.Region {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.managed
}

func (d *Device) managedWorkspace(ctx context.Context, need int) (vk.Region, error) {
	if current := d.currentManaged(); current.Size() >= need {
		return current, nil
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
	if other.Size() > d.managed.Size() {
		d.managed, other = other, d.managed
	}
	if other.Size() > 0 {
		d.gpu.Free(other)
	}
	return d.managed, nil
}
