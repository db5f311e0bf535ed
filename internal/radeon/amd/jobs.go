package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/vk"
)

// This file runs the kernels that no routine launches: those of the numerics check and of the benchmark's roof.

type jobRunner struct{ *device.Device }

func (s *session) runJobs() error {
	d, err := s.card.Device()
	if err != nil {
		return err
	}
	defer d.Release()
	r := jobRunner{d}
	for _, t := range typesOf(kernel.Scan.Kernel) {
		err = errors.Join(err, r.scan(t))
	}
	for _, t := range []dtype.Type{dtype.F32, dtype.F64} {
		err = errors.Join(err, r.multiplyAdds(t))
	}
	return errors.Join(err, s.card.Fault())
}

func typesOf(k *kernel.Kernel) (types []dtype.Type) {
	for _, name := range k.Types {
		t, _ := dtype.Parse(name) // the kernels here are built for element types
		types = append(types, t)
	}
	return types
}

// run uploads an input, and returns the size bytes that a job leaves in its output, which is also its workspace.
func (r jobRunner) run(input []byte, size int, job func(in, out uint64) kernel.Job) ([]byte, error) {
	ctx, output := context.Background(), make([]byte, size)
	in, inErr := r.Upload(ctx, input)
	out, outErr := r.Upload(ctx, output)
	defer in.Discard()
	defer out.Discard()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if _, err := r.Queue(ctx, device.Task{Job: job(in.Address(), out.Address())}, out.Address()); err != nil {
		return nil, err
	}
	return output, out.Read(ctx, output, 1)
}

// scan has to find the first batch with a NaN, a zero, an Inf and a subnormal. Each is in two.
func (r jobRunner) scan(t dtype.Type) error {
	const n, kinds = 300, 4
	input := make([]byte, (2*kinds+1)*n*t.Size())
	for at := 0; at < len(input); at += t.Size() {
		t.Put(input[at:], 1)
	}
	var want []byte
	for i := range 2 * kinds {
		element := input[((1+i)*n+37*i)*t.Size():]
		if t.Put(element, complex([kinds]float64{math.NaN(), 0, math.Inf(-1), 0}[i%kinds], 0)); i%kinds == kinds-1 {
			element[0] = 1
		}
		want = binary.LittleEndian.AppendUint32(want, ^uint32(1+i))
	}
	got, err := r.run(input, 4*kinds, func(in, out uint64) kernel.Job {
		return &kernel.Elementwise{
			Kernel: kernel.Scan, Type: t, Dims: [3]int{n, 1, 2*kinds + 1}, Scalars: [2]kernel.Scalar{{Value: 1}},
			Operands: [3]kernel.Operand{{Base: in, Steps: [3]int{t.Size(), 0, n * t.Size()}}, {Base: out}},
		}
	})
	return expect("scan/"+t.String(), got, want[:4*kinds], err)
}

// multiplyAdds has the same chains in each invocation, started one higher than in the one before. So its totals must rise evenly.
func (r jobRunner) multiplyAdds(t dtype.Type) error {
	job := &kernel.MultiplyAdds{Type: t}
	got, err := r.run([]byte{0}, job.Workspace(r.Launcher), func(_, _ uint64) kernel.Job { return job })
	if err != nil {
		return err
	}
	total := func(i int) float64 { return real(t.Get(got[i*t.Size():])) }
	rise := (total(vk.GroupSize-1) - total(0)) / (vk.GroupSize - 1)
	for i := range vk.GroupSize {
		if !(math.Abs(total(i)-total(0)-float64(i)*rise) < rise/100) {
			return fmt.Errorf("multiply_adds/%v: total %d is %v, which is not between %v and %v as it should be", t, i, total(i), total(0), total(vk.GroupSize-1))
		}
	}
	return nil
}

func expect(name string, got, want []byte, err error) error {
	if err != nil || bytes.Equal(got, want) {
		return err
	}
	at := 0
	for got[at] == want[at] {
		at++
	}
	return fmt.Errorf("%s: byte %d of the result is %#x, want %#x", name, at, got[at], want[at])
}
