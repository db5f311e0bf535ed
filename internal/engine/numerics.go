package engine

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// Numerics is a set of rocBLAS's check-numerics bits.
type Numerics int

// The bits.
const (
	NumericsInfo Numerics = 1 << iota
	NumericsWarn
	NumericsFail
	NumericsOnlyNaNInf

	allNumerics = NumericsOnlyNaNInf<<1 - 1
)

// The kinds of value that shaders/scan.comp looks for.
const (
	foundNaN = iota
	foundZero
	foundInf
	foundSubnormal
	kindsFound
)

// findings holds, for each kind, the complement of the first batch that has one, or 0.
type findings [kindsFound]uint32

// scan looks at the operands that are read, before the call, or at those that
// are written, after it. It moves ticket up to the work that it queues.
func (h *Handle) scan(p *placement, access routine.Access, ticket *vk.Ticket) error {
	// A solver has its info, and operands of which only a part means anything.
	if h.numerics == 0 || p.Routine.Solver {
		return nil
	}
	for i := range p.Routine.Operands {
		spec := &p.Routine.Operands[i]
		if p.Access(i)&access == 0 || spec.Kind == routine.Result || spec.IsPartial() || !slices.Contains(dtype.Elements, p.Operands[i].Type) {
			continue
		}
		g, role := spec.ReadIf, "Input"
		if access == routine.Write {
			g, role = spec.WriteIf, "Output"
		}
		found, err := scanOperand(h, p, i, g, ticket)
		if err != nil {
			return err
		}
		if err := h.report(p.Name(), role, spec.Name, &found); err != nil {
			return err
		}
	}
	return nil
}

func scanOperand(h *Handle, p *placement, i int, g routine.Gate, ticket *vk.Ticket) (found findings, err error) {
	// Device memory, since atomics across PCIe may not work.
	report, err := h.device.Alloc(h.ctx, kindsFound, 4)
	if err != nil {
		return found, err
	}
	defer report.Discard()
	stored := p.At[i]
	if p.Routine.Operands[i].IsTransposed(&p.Ints) {
		stored = stored.Across()
	}
	job := &kernel.Elementwise{
		Kernel: kernel.Scan, Type: p.Operands[i].Type, Dims: p.layouts[i].Dims,
		Operands: [3]kernel.Operand{stored, {Base: report.Address()}},
		Scalars:  [2]kernel.Scalar{{Value: 1}},
	}
	if g != 0 && p.Scalars[g-1].OnDevice {
		job.Scalars[0] = p.ScalarsAt[g-1]
	}
	task := device.Task{Job: job, Uses: p.uses}
	if p.Routine.Operands[i].Stored != 0 {
		task.Job = kernel.OverRuns(*job, p.Stored(i))
	}
	queued, err := h.device.Queue(h.ctx, task, 0)
	if err != nil {
		return found, err
	}
	*ticket = queued
	bytes := make([]byte, report.Size())
	if err = h.device.Read(h.ctx, "the numerics report", device.Contiguous(report, bytes)); err == nil {
		_, err = binary.Decode(bytes, binary.LittleEndian, &found)
	}
	return found, err
}

func (h *Handle) report(function, role, operand string, found *findings) error {
	names := map[int]string{foundNaN: "a NaN", foundInf: "an Inf"}
	if h.numerics&NumericsOnlyNaNInf == 0 {
		names[foundSubnormal] = "a subnormal"
	}
	var first uint32
	var abnormal string
	for kind, batch := range found {
		if name, ok := names[kind]; ok && batch > first {
			first, abnormal = batch, name
		}
	}
	if h.numerics&NumericsInfo != 0 || h.numerics&NumericsWarn != 0 && abnormal != "" {
		has := func(kind int) uint32 { return min(found[kind], 1) }
		h.log.Numerics(fmt.Sprintf("Function name:\t%s :- %s :\t has_NaN %d has_zero %d has_Inf %d has_denorm %d",
			function, role, has(foundNaN), has(foundZero), has(foundInf), has(foundSubnormal)))
	}
	if h.numerics&NumericsFail != 0 && abnormal != "" {
		return status.Because(status.CheckNumericsFail, "%s %s has %s in batch %d", strings.ToLower(role), operand, abnormal, ^first)
	}
	return nil
}
