package kernel

import (
	"context"
	"encoding/binary"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

var probe = define(Kernel{Name: "probe", Types: realTypes, variants: onlyAtStart})

// onlyAtStart is the variants of a kernel that New runs, and no job.
func onlyAtStart(*target, Variant) []Variant { return nil }

// flushes finds out whether arithmetic in t needs the guard. Many devices keep
// subnormals without promising to, so where there is no promise we try it.
func (l *Launcher) flushes(t dtype.Type, promised vk.FloatModes) (bool, error) {
	if l.options.ForceGuard || promised.KeepsSubnormals {
		return l.options.ForceGuard, nil
	}
	pipeline, err := l.pipeline(Variant{Kernel: probe, Type: t.String()})
	if err != nil {
		return false, err
	}
	ctx := context.Background()
	lease, err := l.device.Lease(ctx, 16)
	if err != nil {
		return false, err
	}
	var ticket vk.Ticket
	defer func() { lease.Release(ticket) }()

	// The shader replaces these by their product and the sum of the first with itself.
	const subnormal = 3
	memory := lease.Bytes()
	clear(memory)
	memory[0] = subnormal
	t.Put(memory[8:], 3)
	var arguments [vk.PushBytes]byte
	binary.LittleEndian.PutUint64(arguments[:], lease.Address())
	if ticket, err = l.device.Enqueue(vk.Dispatch(pipeline, &arguments, 1, 1, 0)); err != nil {
		return false, err
	}
	if err := l.device.Wait(ctx, ticket); err != nil {
		return false, err
	}
	return memory[0] != 3*subnormal || memory[8] != 2*subnormal, nil
}
