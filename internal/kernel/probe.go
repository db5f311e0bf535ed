package kernel

import (
	"context"
	"encoding/binary"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

var (
	probe      = define(Kernel{Name: "probe", Types: realTypes, variants: noJob})
	fusedProbe = define(Kernel{Name: "probe_fused", Source: "probe.comp", Defines: []string{"FUSED"}, Class: Fused, Types: realTypes, variants: noJob})
)

// noJob is the variants of a kernel that only the launcher itself runs.
func noJob(*target, Variant) []Variant { return nil }

// flushes finds out whether arithmetic in t needs the guard. Many devices keep
// subnormals without promising to, so where there is no promise we try it.
func (l *Launcher) flushes(t dtype.Type, promised vk.FloatModes) (bool, error) {
	if l.options.ForceGuard || promised.KeepsSubnormals {
		return l.options.ForceGuard, nil
	}
	// The shader replaces these by their product and the sum of the first with itself.
	const subnormal = 3
	pair := [16]byte{subnormal}
	t.Put(pair[8:], 3)
	err := l.runProbe(probe, t, &pair)
	return pair[0] != 3*subnormal || pair[8] != 2*subnormal, err
}

// Fuses reports whether the fast class's multiply-add in t's arithmetic is rounded once. It asks the device, and waits.
func (l *Launcher) Fuses(t dtype.Type) (bool, error) {
	precision, a := dtype.F32, complex(1+0x1p-12, 0)
	if t.Real() == dtype.F64 {
		precision, a = dtype.F64, 1+0x1p-27
	}
	// Only what rounding takes from a·a is left.
	var pair [16]byte
	precision.Put(pair[:], a)
	precision.Put(pair[8:], 1-2*a)
	err := l.runProbe(fusedProbe, precision, &pair)
	return precision.Get(pair[:]) != 0, err
}

// MayFlush reports whether the fast class may take subnormals for zero in t's arithmetic.
func (l *Launcher) MayFlush(t dtype.Type) bool {
	precision := dtype.F32
	if t.Real() == dtype.F64 {
		precision = dtype.F64
	}
	// Ordinary arithmetic does not tell: NVIDIA flushes f32 in a multiply-add alone.
	pair := [16]byte{8: 3}
	err := l.runProbe(fusedProbe, precision, &pair)
	return err != nil || pair[0] != 3 || l.Guards(precision) || precision == dtype.F32 && l.Family == vk.Polaris
}

// runProbe lets a kernel work on two numbers, 8 bytes apart.
func (l *Launcher) runProbe(k *Kernel, t dtype.Type, pair *[16]byte) error {
	pipeline, err := l.pipeline(Variant{Kernel: k, Type: t.String()})
	if err != nil {
		return err
	}
	ctx := context.Background()
	lease, err := l.device.Lease(ctx, 16)
	if err != nil {
		return err
	}
	var ticket vk.Ticket
	defer func() { lease.Release(ticket) }()

	copy(lease.Bytes(), pair[:])
	var arguments [vk.PushBytes]byte
	binary.LittleEndian.PutUint64(arguments[:], lease.Address())
	if ticket, err = l.device.Enqueue(vk.Dispatch(pipeline, &arguments, 1, 1, 0)); err != nil {
		return err
	}
	if err := l.device.Wait(ctx, ticket); err != nil {
		return err
	}
	copy(pair[:], lease.Bytes())
	return nil
}
