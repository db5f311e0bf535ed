package kernel

import (
	"cmp"
	"iter"
	"runtime"
	"slices"
	"sync"

	"github.com/vkblas/vkblas/vk"
)

// Steps is a job made of others, which run in order.
type Steps struct {
	// Shared is the bytes that they keep from one to the next.
	Shared int
	// Jobs is given the address of those. What it yields must not otherwise depend on that.
	Jobs func(shared uint64) iter.Seq[Job]
}

// InOrder is the job of those that share nothing.
func InOrder(jobs ...Job) Job { return inOrder(jobs) }

type inOrder []Job

func (jobs inOrder) steps() Steps {
	return Steps{Jobs: func(uint64) iter.Seq[Job] { return slices.Values(jobs) }}
}

func (jobs inOrder) Workspace(l *Launcher) int { return jobs.steps().Workspace(l) }

// Append plans a long list on several cores, since the device waits for the whole plan. Its pipelines then compile side by side too.
func (jobs inOrder) Append(l *Launcher, commands []vk.Command, workspace uint64) ([]vk.Command, error) {
	const shortestRun, mostRuns = 32, 4
	count := min(len(jobs)/shortestRun, mostRuns, runtime.GOMAXPROCS(0))
	if count < 2 {
		return jobs.steps().Append(l, commands, workspace)
	}
	runs, errs := make([][]vk.Command, count), make([]error, count)
	var planners sync.WaitGroup
	for i := range runs {
		run := jobs[i*len(jobs)/count : (i+1)*len(jobs)/count]
		planners.Go(func() { runs[i], errs[i] = run.steps().Append(l, make([]vk.Command, 0, 2*len(run)), workspace) })
	}
	planners.Wait()
	for _, run := range runs {
		commands = append(commands, run...)
	}
	return commands, cmp.Or(errs...)
}

// chosen is a job that depends on the device.
type chosen func(*Launcher) Job

func (c chosen) Workspace(l *Launcher) int { return c(l).Workspace(l) }

func (c chosen) Append(l *Launcher, commands []vk.Command, workspace uint64) ([]vk.Command, error) {
	return c(l).Append(l, commands, workspace)
}

// beside is a job that shares no memory with the one before, and so need not wait for that one's last pass. It has one pass itself.
type beside struct{ Job }

func (b beside) Append(l *Launcher, commands []vk.Command, workspace uint64) ([]vk.Command, error) {
	first := len(commands)
	commands, err := b.Job.Append(l, commands, workspace)
	return together(commands, first-1), err
}

// maxShared bounds Shared, in the jobs of this package.
const maxShared = 64 << 20

// Workspace implements Job.
func (s Steps) Workspace(l *Launcher) (most int) {
	for job := range s.Jobs(0) {
		most = max(most, job.Workspace(l))
	}
	if s.Shared > 0 {
		return most + s.Shared + packetBytes // room to align the start
	}
	return most
}

// Append implements Job.
func (s Steps) Append(l *Launcher, commands []vk.Command, workspace uint64) (_ []vk.Command, err error) {
	if s.Shared > 0 {
		workspace += -workspace % packetBytes
	}
	for job := range s.Jobs(workspace) {
		if commands, err = job.Append(l, commands, workspace+uint64(s.Shared)); err != nil {
			return nil, err
		}
	}
	return commands, nil
}

// OverRuns does e's work on those elements of its first operand that a shape has in use.
func OverRuns(e Elementwise, s Shape) Job {
	return Steps{Jobs: func(uint64) iter.Seq[Job] {
		return func(yield func(Job) bool) {
			for run := range s.Runs() {
				job, o := e, e.Operands[0]
				o.Offset, o.Steps[0], o.Steps[1] = o.Offset+run.First*e.Type.Size(), run.Step*e.Type.Size(), 0
				if job.Operands[0], job.Dims[0], job.Dims[1] = o, run.Count, 1; run.Real {
					job.Type = e.Type.Real()
				}
				if !yield(&job) {
					return
				}
			}
		}
	}}
}
