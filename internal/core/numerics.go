package core

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/vkblas/vkblas/internal/kernel"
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
)

type numericsCheck struct {
	mode Numerics
	log  io.Writer
}

func newNumericsCheck(config *Config) (numericsCheck, error) {
	const all = NumericsInfo | NumericsWarn | NumericsFail | NumericsOnlyNaNInf
	mode, err := setting(config.Numerics, "numerics mode", "ROCBLAS_CHECK_NUMERICS", all)
	return numericsCheck{mode, cmp.Or(config.NumericsLog, io.Writer(os.Stderr))}, err
}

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
func (n *numericsCheck) scan(h *Handle, p *placement, access Access, ticket *vk.Ticket) error {
	if n.mode == 0 {
		return nil
	}
	for i := range p.Routine.Operands {
		spec := &p.Routine.Operands[i]
		if p.Access(i)&access == 0 || spec.Kind == Result || spec.partial {
			continue
		}
		g, role := spec.readIf, "Input"
		if access == Write {
			g, role = spec.writeIf, "Output"
		}
		found, err := scanOperand(h, p, i, g, ticket)
		if err != nil {
			return err
		}
		if err := n.report(p.Name(), role, spec.Name, &found); err != nil {
			return err
		}
	}
	return nil
}

func scanOperand(h *Handle, p *placement, i int, g gate, ticket *vk.Ticket) (found findings, err error) {
	// Device memory, since atomics across PCIe may not work.
	report, err := h.Alloc(kindsFound, 4)
	if err != nil {
		return found, err
	}
	defer report.discard()
	job := &kernel.Elementwise{
		Kernel: kernel.Scan, Type: p.Operands[i].Type, Dims: p.layouts[i].Dims,
		Operands: [3]kernel.Operand{p.operands[i], {Base: report.Address()}},
		Scalars:  [2]kernel.Scalar{{Value: 1}},
	}
	if g != always && p.Scalars[g.scalar()].OnDevice {
		job.Scalars[0] = p.scalars[g.scalar()]
	}
	queued, err := h.device.queue(h.ctx, task{job, p.uses}, 0)
	if err != nil {
		return found, err
	}
	*ticket = queued
	bytes := make([]byte, report.size)
	if err = h.device.download(h.ctx, "the numerics report", contiguous(report, bytes)); err == nil {
		_, err = binary.Decode(bytes, binary.LittleEndian, &found)
	}
	return found, err
}

func (n *numericsCheck) report(function, role, operand string, found *findings) error {
	names := map[int]string{foundNaN: "a NaN", foundInf: "an Inf"}
	if n.mode&NumericsOnlyNaNInf == 0 {
		names[foundSubnormal] = "a subnormal"
	}
	var first uint32
	var abnormal string
	for kind, batch := range found {
		if name, ok := names[kind]; ok && batch > first {
			first, abnormal = batch, name
		}
	}
	if n.mode&NumericsInfo != 0 || n.mode&NumericsWarn != 0 && abnormal != "" {
		has := func(kind int) uint32 { return min(found[kind], 1) }
		writeLine(n.log, fmt.Sprintf("Function name:\t%s :- %s :\t has_NaN %d has_zero %d has_Inf %d has_denorm %d",
			function, role, has(foundNaN), has(foundZero), has(foundInf), has(foundSubnormal)))
	}
	if n.mode&NumericsFail != 0 && abnormal != "" {
		return because(CheckNumericsFail, "%s %s has %s in batch %d", strings.ToLower(role), operand, abnormal, ^first)
	}
	return nil
}
