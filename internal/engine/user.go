package engine

import (
	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/internal/usershader"
	"github.com/vkblas/vkblas/vk"
)

// Kernel is a user's shader, compiled for one device.
type Kernel struct {
	device    *device.Device
	pipeline  vk.Pipeline
	groupSize int
	params    []usershader.Param
}

// Memory is an argument of a Kernel that is a slice or a batch.
type Memory struct {
	routine.Operand
	Written bool
}

// LoadKernel checks and compiles an entry point of a SPIR-V module.
func (h *Handle) LoadKernel(code []byte, entry string) (*Kernel, error) {
	k, err := h.loadKernel(code, entry)
	return k, status.Failed("load kernel", err)
}

func (h *Handle) loadKernel(code []byte, entry string) (*Kernel, error) {
	if err := h.usable(); err != nil {
		return nil, err
	}
	shader, err := usershader.Read(code, entry, &h.device.Info)
	if err != nil {
		return nil, err
	}
	pipeline, err := h.device.Launcher.CompileUsers(shader.Code)
	if err != nil {
		return nil, err
	}
	return &Kernel{h.device, pipeline, shader.GroupSize, shader.Params}, nil
}

// Launch queues at least that many invocations. Each argument is a Memory or a Go number.
func (h *Handle) Launch(k *Kernel, invocations int, args []any) error {
	return h.operate("launch", nil, func() error { return h.perform(k.task(h.device, invocations, args)) })
}

func (k *Kernel) task(d *device.Device, invocations int, args []any) (t device.Task, err error) {
	const mostInvocations = 1 << 31
	switch {
	case k == nil:
		return t, status.Because(status.InvalidPointer, "the kernel is nil")
	case k.device != d:
		return t, status.Because(status.InvalidPointer, "the kernel belongs to another device, or to one that was closed")
	case invocations < 0 || invocations > mostInvocations:
		return t, status.Because(status.InvalidSize, "%d invocations are not from 0 to 2^31", invocations)
	case len(args) != len(k.params):
		return t, status.Because(status.InvalidValue, "the shader's block has %d members, and %d arguments are given", len(k.params), len(args))
	}
	// What the shader does is unknown. This allows each invocation a few cache lines.
	const invocationCost = 256
	job := &kernel.User{Pipeline: k.pipeline, Groups: (invocations + k.groupSize - 1) / k.groupSize, Cost: invocations * invocationCost}
	for i, arg := range args {
		p := &k.params[i]
		m, isMemory := arg.(Memory)
		if !isMemory {
			if err := p.PutNumber(&job.Push, arg); err != nil {
				return t, err
			}
			continue
		}
		use, err := m.bind(d, p, &job.Push)
		if err != nil {
			return t, err
		}
		for j, earlier := range args[:i] {
			if other, ok := earlier.(Memory); ok && m.races(&other) {
				return t, status.Because(status.ErrOverlap, "%s and %s overlap in part, and one is written", k.params[j].Name, p.Name)
			}
		}
		t.Uses, job.Cost = append(t.Uses, use), job.Cost+m.Span.Size()
	}
	t.Job = job
	return t, nil
}

func (m *Memory) bind(d *device.Device, p *usershader.Param, push *[vk.PushBytes]byte) (device.Use, error) {
	if m.IsNull() {
		return device.Use{}, status.Because(status.InvalidPointer, "%s is null", p.Name)
	}
	kind := usershader.Slice
	if m.Table != nil {
		kind = usershader.Batch
	}
	if err := p.PutMemory(push, kind, m.Type, m.Written, m.Address()); err != nil {
		return device.Use{}, err
	}
	switch {
	case m.Table == nil:
		return m.Span.Claim(p.Name, d)
	case m.Table.Len() == 0:
		return device.Use{}, status.Because(status.InvalidSize, "%s has no members", p.Name)
	}
	return m.Table.Claim(p.Name, d, m.Table.Len(), 0, 1)
}

// races reports two slices that share some memory but not all, if one is written.
func (m *Memory) races(other *Memory) bool {
	a, b := m.Span, other.Span
	shared := min(a.Address()+uint64(a.Size()), b.Address()+uint64(b.Size())) > max(a.Address(), b.Address())
	return shared && a != b && (m.Written || other.Written)
}
