package core

import (
	"context"
	"sync"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/vk"
)

// device is an open GPU, shared by its handles.
type device struct {
	*vk.Device
	info       vk.Info
	connection *connection
	handles    int // under the registry's lock

	// mu makes one step of checking that memory is alive and queuing work on it, and guards all below.
	mu       sync.Mutex
	launcher *kernel.Launcher
	// scratch is the managed workspace. The stream is in order, so one serves all handles.
	scratch  vk.Region
	commands []vk.Command
}

// task is a job with the memory that it uses.
type task struct {
	job  kernel.Job
	uses []use
}

// use is an argument's claim on a buffer, or on the first count members of a table.
type use struct {
	name   string
	buffer *Buffer
	table  *Table
	count  int
}

func (u *use) check(d *device) error {
	switch {
	case u.buffer.device != d:
		return because(InvalidPointer, "%s belongs to another device, or to one that was closed", u.name)
	case u.buffer.freed.Load():
		return because(InvalidPointer, "%s was freed", u.name)
	case u.table != nil && int(u.table.firstFreed.Load()) < u.count:
		return because(InvalidPointer, "member %d of %s was freed", u.table.firstFreed.Load(), u.name)
	}
	return nil
}

func (d *device) checkAlive(uses []use) error {
	for i := range uses {
		if err := uses[i].check(d); err != nil {
			return err
		}
	}
	return nil
}

// plainJob is a job that needs no workspace.
type plainJob func(l *kernel.Launcher, commands []vk.Command) ([]vk.Command, error)

func (plainJob) Workspace(*kernel.Launcher) int { return 0 }

func (j plainJob) Append(l *kernel.Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	return j(l, commands)
}

// queue adds a task to the stream, whole or not at all. A workspace of 0 means the managed one.
func (d *device) queue(ctx context.Context, t task, workspace uint64) (vk.Ticket, error) {
	if err := d.Throttle(ctx); err != nil {
		return 0, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if workspace == 0 {
		var err error
		if workspace, err = d.managedWorkspace(ctx, t.job.Workspace(d.launcher)); err != nil {
			return 0, err
		}
	}
	if err := d.checkAlive(t.uses); err != nil {
		return 0, err
	}
	commands, err := t.job.Append(d.launcher, d.commands[:0], workspace)
	if err != nil {
		return 0, err
	}
	const keptCommands = 1024
	if cap(commands) <= keptCommands {
		d.commands = commands
	}
	return d.Enqueue(commands...)
}

// managedWorkspace lets go of d.mu while it allocates, which may wait for the device.
func (d *device) managedWorkspace(ctx context.Context, need int) (uint64, error) {
	if need == 0 {
		return 0, nil
	}
	if need > d.scratch.Size() {
		const least = 64 << 10
		d.mu.Unlock()
		other, err := d.Alloc(ctx, max(need, least))
		d.mu.Lock()
		if err != nil {
			return 0, because(err, "workspace")
		}
		if other.Size() > d.scratch.Size() {
			d.scratch, other = other, d.scratch
		}
		if other.Size() > 0 {
			d.Free(other)
		}
	}
	return d.scratch.Address(), nil
}
