package kernel

import (
	"math"

	"github.com/vkblas/vkblas/vk"
)

// defineSolver describes a kernel with a variant for problems that do not fit shared memory, if outside names one.
func defineSolver(name, outside string) *Kernel {
	k := Kernel{Name: name, MayFuse: true, Types: classicTypes, limits: func(Variant) Limits { return Limits{Waves: 2} }} // shared memory allows no more
	if outside != "" {
		k.constants, k.variants = []string{outside}, func(_ *target, v Variant) []Variant { return []Variant{v, v.with(1)} }
	}
	return define(k)
}

// teamBytes is the shared memory of shaders/skeleton/team.glsl.
const teamBytes = 28160

// team is a job of a kernel on that skeleton.
type team struct {
	Solver
	kernel *Kernel
	mode   Flags
}

// teamArguments is the push constant block of shaders/lib/teams.glsl.
type teamArguments struct {
	a, b, list                       start
	info                             uint64
	aSteps, bSteps                   [2]int32
	rows, cols, others, chunk, first int32
	logTeam, logDowns, slot, batches uint32
	flags                            Flags
	workspace                        uint64
	step, _                          int32
}

// arguments leaves out the team's shape.
func (s *Solver) arguments(l *Launcher, mode Flags) teamArguments {
	rows, cols := s.A.sides()
	_, others := s.B.sides()
	return teamArguments{
		a: l.start(new(s.A.origin(s.Type))), b: l.start(new(s.B.origin(s.Type))), list: l.start(&s.List.Operand), info: s.Info.address(l, 0),
		aSteps: s.A.steps(), bSteps: s.B.steps(), rows: int32(rows), cols: int32(cols), others: int32(others), first: int32(s.first), batches: uint32(s.Batch),
		flags: s.flags() | mode | flagHasList.If(s.List.Base != 0) | flagHasInfo.If(s.Info.Base != 0) | flagContinues.If(s.first > 0),
	}
}

// room is how many columns of that many rows fit shared memory.
func (s *Solver) room(rows int) int { return (teamBytes/s.Type.Size() - 1) / (rows | 1) }

// fewColumns of B are enough to repay reading A for them.
const fewColumns = 8

// fits reports whether A fits shared memory, with so many columns of B if it has them.
func (s *Solver) fits(columns int) bool {
	rows, cols := s.A.sides()
	_, others := s.B.sides()
	return cols+min(others, columns) <= s.room(rows)
}

// panelWidth is how many columns of that many rows one dispatch takes.
func (s *Solver) panelWidth(rows int) int {
	if room := s.room(rows); room >= 2*fewColumns {
		return min(room-fewColumns, 32)
	}
	// In place, an invocation makes a few passes over its share of a column for each pair of columns.
	const mostIterations, passes = 1 << 15, 4
	return min(max(int(math.Sqrt(float64(mostIterations/passes/ceilDiv(rows, vk.GroupSize)))), 1), 16)
}

// smallestTeam has the most problems share a workgroup.
func smallestTeam(slot, capacity int) int { return powerOfTwo(ceilDiv(vk.GroupSize, capacity/slot)) }

// teamShape depends on the sizes and the type alone, since it decides the order of a sum.
type teamShape struct {
	variant                         Variant
	group, size, downs, chunk, slot int
}

func (t *team) shape(l *Launcher) teamShape {
	s := teamShape{variant: l.blank(t.kernel, t.Type.String()), group: vk.GroupSize}
	rows, cols := t.A.sides()
	_, others := t.B.sides()
	if own, gets := t.getsOwn(l); gets {
		return own
	}
	switch {
	case t.fits(fewColumns):
		const widest = 64
		if s.chunk = others; t.mode&(flagFactors|flagIdentity) == 0 {
			s.chunk = min(others, t.room(rows)-cols, widest)
		}
		s.slot = (rows|1)*(cols+s.chunk) | 1
		s.size = smallestTeam(s.slot, teamBytes/t.Type.Size())
		// A column's sum is cheapest in few hands. Other work has none, and is cheapest by rows.
		if s.downs = min(s.size, powerOfTwo(rows)); t.kernel == qrKernel {
			s.downs = max(s.size/powerOfTwo(cols+s.chunk), 1)
		}
		if t.kernel == qrKernel && t.hasOwnShape() {
			s.downs = 1
		}
	default:
		s.variant, s.size, s.downs = s.variant.with(1), vk.GroupSize, min(max(powerOfTwo(rows)/8, 32), vk.GroupSize)
		s.chunk = s.size / s.downs
	}
	return s
}

func (*team) Workspace(*Launcher) int { return 0 }

func (t *team) Append(l *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	s := t.shape(l)
	pipeline, err := l.pipeline(s.variant)
	if err != nil {
		return nil, err
	}
	rows, cols := t.A.sides()
	_, others := t.B.sides()
	perGroup, first := s.group/s.size, len(commands)
	// A term costs about as much as loading it.
	cost := perGroup * (min(rows, cols)*rows*(cols+s.chunk)*t.Type.Size() + 64)
	groups := [3]int{max(ceilDiv(others, max(s.chunk, 1)), 1), ceilDiv(t.Batch, perGroup), 1}
	for origin, box := range Boxes(groups, [3]int{vk.MaxGroups, vk.MaxGroups, 1}, l.maxCost/cost) {
		part, column := t.from(origin[1]*perGroup, min(t.Batch-origin[1]*perGroup, box[1]*perGroup)), origin[0]*s.chunk
		part.B = part.B.after(0, column)
		a := part.arguments(l, t.mode)
		a.chunk, a.logTeam, a.logDowns, a.slot = int32(s.chunk), uint32(log2(s.size)), uint32(log2(s.downs)), uint32(s.slot)
		commands = append(commands, dispatch(pipeline, &a, box[0], box[1], l.costOfGroups(box[0]*box[1], cost)))
	}
	return together(commands, first), nil
}

// costOfGroups allows for a few long workgroups taking as long as a device full of them.
func (l *Launcher) costOfGroups(count, each int) int {
	const sideBySide = 32
	return max(count*each, min(sideBySide*each, l.maxCost))
}

// panel is the block of A from (first, first) down, with the list's entries for it, which have so many bytes.
func (s Solver) panel(first, width, entry int, b Matrix) Solver {
	rows, _ := s.A.sides()
	s.A, s.B, s.List.Offset, s.first = s.A.block(first, first, rows-first, width), b, s.List.Offset+first*entry, first
	return s
}
