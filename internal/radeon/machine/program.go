// Package machine interprets AMD's GPU instructions, GFX8 to GFX11, a whole wave at a time. It has
// only the opcodes and modifiers that vkblas's kernels use; any other is an error that names it.
package machine

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/radeon/shader"
)

// Program is a decoded shader.
type Program struct {
	binary     *shader.Binary
	generation int
	groupSize  int
	code       []instruction
	// flushes says that the pipeline takes f32 subnormals for zeros.
	flushes bool
	// constants holds each constant that a vector instruction reads, once for every lane.
	constants map[uint64]*lanes64
}

// The values of a MODE register that are simulated: rounding to nearest even, and subnormals kept or, for f32, flushed.
const modeKeeps, modeFlushes32 = 0xf0, 0xc0

// Decode prepares a shader, given its instructions, the GFX generation that it is for, and the invocations of a workgroup.
func Decode(binary *shader.Binary, lines []shader.Line, generation, groupSize int) (*Program, error) {
	if mode := binary.FloatMode; mode != modeKeeps && mode != modeFlushes32 {
		return nil, fmt.Errorf("unknown float mode %#02x: only rounding to nearest even, and flushing of f32, are simulated", mode)
	}
	p := &Program{
		binary: binary, generation: generation, groupSize: groupSize, code: make([]instruction, len(lines)),
		flushes: binary.FloatMode == modeFlushes32, constants: map[uint64]*lanes64{},
	}
	indices := map[int]int{}
	for i, line := range lines {
		indices[line.At] = i
	}
	// Each kind of instruction that is not known is named once.
	var unknown []error
	failed := map[string]bool{}
	for i, line := range lines {
		in := &p.code[i]
		if err := p.decode(in, line.Text); err != nil {
			if !failed[err.Error()] {
				unknown = append(unknown, fmt.Errorf("%s: %w", line.Text, err))
			}
			failed[err.Error()] = true
		} else if strings.Contains(in.name, "branch") {
			var found bool
			if in.target, found = indices[line.At+line.Words+int(int16(in.operands[0].value))]; !found {
				return nil, fmt.Errorf("%s: no instruction starts at the target", line.Text)
			}
		}
	}
	return p, errors.Join(unknown...)
}

// Lanes is the size of the program's waves.
func (p *Program) Lanes() int { return p.binary.Lanes }

// Opcodes lists the names of the program's instructions, with repeats.
func (p *Program) Opcodes() (names []string) {
	for i := range p.code {
		for in := &p.code[i]; in != nil; in = in.paired {
			names = append(names, in.name)
		}
	}
	return names
}

// DualIssues reports whether the program has a pair of instructions that issue together.
func (p *Program) DualIssues() bool {
	return slices.ContainsFunc(p.code, func(in instruction) bool { return in.paired != nil })
}

// Machine runs programs, one at a time.
type Machine struct {
	Memory *Memory
	// Random orders the workgroups of a dispatch, and the waves of a workgroup between barriers.
	Random *rand.Rand
	// EstimatesHigh makes approximate instructions err upwards in magnitude, and not downwards.
	EstimatesHigh bool
	// Counts gathers what the programs do.
	Counts Counts

	waves   []*wave
	shared  []byte
	scratch scratch
}

// Dispatch is the arguments of a launch.
type Dispatch struct {
	Push   []byte
	Groups [3]uint32
}

// fault is what an instruction panics with to stop a dispatch.
type fault struct{ error }

func failf(format string, args ...any) { panic(fault{fmt.Errorf(format, args...)}) }

// Run runs a dispatch to its end, or to its first fault.
func (m *Machine) Run(p *Program, d *Dispatch) error {
	m.Memory.setArguments(d)
	m.Counts.startDispatch(p)
	defer m.Counts.endDispatch(p)
	x, y := int(d.Groups[0]), int(d.Groups[1])
	for _, i := range m.Random.Perm(x * y * int(d.Groups[2])) {
		id := [3]uint32{uint32(i % x), uint32(i / x % y), uint32(i / x / y)}
		if err := m.runGroup(p, d, id); err != nil {
			return fmt.Errorf("workgroup %v: %w", id, err)
		}
	}
	return nil
}

func (m *Machine) runGroup(p *Program, d *Dispatch, id [3]uint32) error {
	m.shared = Poisoned(m.shared, p.binary.SharedBytes)
	m.Counts.startGroup()
	count := (p.groupSize + p.Lanes() - 1) / p.Lanes()
	for len(m.waves) < count {
		m.waves = append(m.waves, &wave{Machine: m})
	}
	waves := m.waves[:count]
	for i, w := range waves {
		w.start(p, d, id, i, count)
	}
	for waiting := true; waiting; {
		waiting = false
		m.Random.Shuffle(count, func(i, j int) { waves[i], waves[j] = waves[j], waves[i] })
		for _, w := range waves {
			if err := w.runToBarrier(); err != nil {
				return err
			}
			waiting = waiting || !w.ended
		}
	}
	return nil
}
