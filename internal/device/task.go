package device

import (
	"cmp"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// Task is a job with the memory that it uses.
type Task struct {
	Job  kernel.Job
	Uses []Use
	// Touches has all that the job reads or writes, but for its workspace and leases. Without it the job runs beside no other.
	Touches []Extent
}

// Use is an argument's claim on a buffer, or on the first count members of a table.
type Use struct {
	Name   string
	buffer *buffer
	table  *Table
	count  int
}

func (u *Use) check(d *Device) error {
	switch {
	case u.buffer.device != d:
		return status.Because(status.InvalidPointer, "%s belongs to another device, or to one that was closed", u.Name)
	case u.buffer.freed.Load():
		return status.Because(status.InvalidPointer, "%s was freed", u.Name)
	case u.table != nil && int(u.table.firstFreed.Load()) < u.count:
		return status.Because(status.InvalidPointer, "member %d of %s was freed", u.table.firstFreed.Load(), u.Name)
	}
	return nil
}

// CheckAlive refuses memory that was freed, or is not the device's.
func (d *Device) CheckAlive(uses []Use) error {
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

func clearJob(s Span) kernel.Job {
	region := s.region()
	return plainJob(func(l *kernel.Launcher, commands []vk.Command) ([]vk.Command, error) {
		return l.Clear(commands, region), nil
	})
}

func copyJob(dst, src kernel.Runs, width, count int) kernel.Job {
	return plainJob(func(l *kernel.Launcher, commands []vk.Command) ([]vk.Command, error) {
		return l.CopyRuns(commands, dst, src, width, count)
	})
}

// Zero is the task that clears s.
func (d *Device) Zero(name string, s Span) (Task, error) {
	u, err := s.Claim(name, d)
	if err != nil {
		return Task{}, err
	}
	return Task{clearJob(s), []Use{u}, []Extent{extentAt(s.Address(), s.size, true)}}, nil
}

// Copy is the task that copies src to dst, which is as long.
func (d *Device) Copy(dst, src Span) (Task, error) {
	to, toErr := dst.Claim("dst", d)
	from, fromErr := src.Claim("src", d)
	switch err := cmp.Or(toErr, fromErr); {
	case err != nil:
		return Task{}, err
	case dst.size != src.size:
		return Task{}, status.Because(status.InvalidSize, "dst has %d bytes and src %d", dst.size, src.size)
	case dst == src:
		dst.size, src.size = 0, 0
	case dst.buffer == src.buffer && max(dst.offset-src.offset, src.offset-dst.offset) < dst.size:
		return Task{}, status.Because(status.ErrOverlap, "dst and src")
	}
	dstRegion, srcRegion := dst.region(), src.region()
	return Task{plainJob(func(l *kernel.Launcher, commands []vk.Command) ([]vk.Command, error) {
		return l.CopyOnDevice(commands, dstRegion, srcRegion)
	}), []Use{to, from}, []Extent{extentAt(dst.Address(), dst.size, true), extentAt(src.Address(), src.size, false)}}, nil
}
