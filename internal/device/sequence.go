package device

import (
	"context"
	"runtime"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/vk"
)

// Sequence is tasks that were encoded once, with a workspace of their own.
type Sequence struct {
	// Task runs them all.
	Task Task
	// Workspace is freed with the sequence, and so marks it as freed.
	Workspace Span

	encoded *vk.Sequence
	cleanup runtime.Cleanup
}

// NewSequence encodes tasks.
func (d *Device) NewSequence(ctx context.Context, tasks []Task) (*Sequence, error) {
	need, seen := 0, map[Use]bool{}
	var uses []Use
	for _, t := range tasks {
		need = max(need, t.Job.Workspace(d.Launcher))
		for _, u := range t.Uses {
			if !seen[u] {
				seen[u] = true
				u.Name = "an operand of the recording (" + u.Name + ")"
				uses = append(uses, u)
			}
		}
	}
	workspace, err := d.Allocate(ctx, need)
	if err != nil {
		return nil, err
	}
	encoded, err := d.encode(tasks, uses, workspace.Address())
	if err != nil {
		workspace.Discard()
		return nil, err
	}
	commands := encoded.Commands()
	s := &Sequence{Workspace: workspace, encoded: encoded, Task: Task{
		Job: plainJob(func(_ *kernel.Launcher, queued []vk.Command) ([]vk.Command, error) {
			return append(queued, commands...), nil
		}),
		Uses: append(uses, Use{Name: "the recording", buffer: workspace.buffer}),
	}}
	s.cleanup = runtime.AddCleanup(s, (*vk.Sequence).Free, encoded)
	return s, nil
}

func (d *Device) encode(tasks []Task, uses []Use, workspace uint64) (_ *vk.Sequence, err error) {
	var commands []vk.Command
	var w window
	for _, t := range tasks {
		first := len(commands)
		if commands, err = t.Job.Append(d.Launcher, commands, workspace); err != nil {
			return nil, err
		}
		w.admit(commands[first:], t.Touches, extentAt(workspace, t.Job.Workspace(d.Launcher), true))
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.CheckAlive(uses); err != nil {
		return nil, err
	}
	return d.gpu.NewSequence(commands)
}

// Free releases the sequence. Runs that are already queued still happen.
func (s *Sequence) Free() error {
	if err := s.Workspace.Free(); err != nil {
		return err
	}
	s.cleanup.Stop()
	s.encoded.Free()
	return nil
}
