package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/radeon/machine"
	"github.com/vkblas/vkblas/internal/routine"
)

// mostMoved is the bytes that a memory-bound call may move in whole lines, for each that it needs.
const mostMoved = 1.05

// slotsPerByte is the instructions of the full rate that a card has for each byte at its memory's speed:
// its lanes times its boost clock in GHz, over its GB/s. These are the RX 580 and the RX 6600.
var slotsPerByte = map[string]float64{"polaris10": 2304 * 1.340 / 256, "navi21": 1792 * 2.491 / 224}

// overBudget lists the signatures that are known to need more. docs/radeon.md says why.
var overBudget = map[string][]string{
	"polaris10": slices.Concat(overEveryBudget, []string{"div_or_zero/c128", "gemm_ex/c128", "map/f16-f16-f16-f16-f16", "map/bf16", "top_k/f16", "top_k/bf16"}),
	"navi21":    overEveryBudget,
}

var overEveryBudget = []string{"map/f64-f64-f64-f64-f64", "map/f64-f32-f32-f32-f32"}

// overLimits lists the routines that are known to miss one limit or both: Level 2 on triangles and bands. They are counted only on request.
var overLimits = strings.Fields("gbmv symv hemv sbmv hbmv spmv hpmv trmv tbmv tpmv trsv tbsv tpsv syr her spr hpr syr2 her2 spr2 hpr2")

// measurement is what one call did.
type measurement struct {
	probe
	machine.Counts
	bytes, multiplyAdds float64
}

func (s *session) measure(p probe) (m measurement, err error) {
	m.probe = p
	s.card.Prepare(s.seed, false)
	_, err = harness.RunWith(s.own, p.Case, func(call *routine.Call) error {
		arrays, others := call.Bytes()
		if m.bytes = arrays + others; p.Routine.Fast {
			m.multiplyAdds = p.Routine.Flops(call) / 2
		}
		// The harness has probed the device's arithmetic.
		s.card.Prepare(s.seed, false)
		return s.own.Run(call)
	})
	m.Counts = s.card.Counts()
	return m, errors.Join(err, s.card.Fault())
}

func (m *measurement) perByte(count int) float64 { return float64(count) / m.bytes }

// faults holds a measurement to the limits of a family.
func (m *measurement) faults(family string) (faults []error) {
	fail := func(failed bool, format string, args ...any) {
		if failed {
			faults = append(faults, fmt.Errorf("%v: %s", m.Case, fmt.Sprintf(format, args...)))
		}
	}
	if !m.memoryBound {
		fail(m.MainLoop.Least == 0, "no loop uses shared memory")
		fail(m.MainLoop.Conflicts > 0, "bank conflicts add %d cycles to the main loop's %d", m.MainLoop.Conflicts, m.MainLoop.Least)
		return faults
	}
	budget, limited := slotsPerByte[family]
	fail(m.perByte(m.Moved) > mostMoved, "moves %.3f times its bytes, more than %.2f", m.perByte(m.Moved), mostMoved)
	fail(limited && m.perByte(m.Slots) > budget && !slices.Contains(overBudget[family], m.Family()),
		"takes %.1f instruction slots for a byte, and the card has %.1f", m.perByte(m.Slots), budget)
	return faults
}

func (m *measurement) row() string {
	perMultiplyAdd, mainLoop := "", ""
	if m.multiplyAdds > 0 {
		perMultiplyAdd = fmt.Sprintf("%.3f", float64(m.Vector)/m.multiplyAdds)
	}
	if !m.memoryBound {
		mainLoop = m.MainLoop.String()
	}
	return fmt.Sprintf("%s\t%.3f\t%.2f\t%.1f\t%.1f\t%s\t%v\t%s", m.Case, m.perByte(m.Moved), m.perByte(m.Requested),
		m.perByte(m.Vector), m.perByte(m.Slots), perMultiplyAdd, m.Shared, mainLoop)
}

// count holds the probes to the limits. With -only counts it prints them all.
func (s *session) count() error {
	plans, err := s.plans()
	if err != nil {
		return err
	}
	s.card.CountTraffic(true)
	defer s.card.CountTraffic(false)
	rows := []string{"call\tmoved\trequested\tinstructions a byte\tslots a byte\ta multiply-add\tconflicts\tin the main loop"}
	var faults []error
	var moved, slots float64
	for _, p := range s.probes(plans[0].Digested) {
		excused := slices.Contains(overLimits, p.Routine.Name) || p.Routine.Solver
		if excused && s.only != "counts" {
			continue
		}
		m, err := s.measure(p)
		if err != nil {
			return fmt.Errorf("%v: %w", p.Case, err)
		}
		if rows = append(rows, m.row()); excused {
			continue
		}
		if faults = append(faults, m.faults(s.family.String())...); p.memoryBound {
			moved, slots = max(moved, m.perByte(m.Moved)), max(slots, m.perByte(m.Slots))
		}
	}
	if s.only == "counts" {
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, strings.Join(rows, "\n"))
		_ = table.Flush() // as with all printing
	}
	fmt.Printf("Counted %d calls, with %d faults. Where the limits hold, the memory-bound ones move up to %.3f of their bytes, and take up to %.1f slots for a byte.\n",
		len(rows)-1, len(faults), moved, slots)
	return errors.Join(faults...)
}
