package kernel

import (
	"cmp"
	"math"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

var jacobiKernel = defineSolver("jacobi", "in_workspace")

const (
	// MaxJacobiOrder bounds the commands that this takes.
	MaxJacobiOrder = 4096
	// jacobiBytes is the shader's shared memory.
	jacobiBytes = 32256
	// jacobiState is the elements at the start of a problem's slot.
	jacobiState = 8
)

// mostSweeps bounds those of any call. The slowest matrices that we know, whose eigenvalues fall geometrically, take half as many.
// A large problem's are all queued, and end early. A small one's stay just within the iterations that lavapipe allows a dispatch.
func mostSweeps(t dtype.Type) int { return 30 * t.Real().Size() / 4 }

// Jacobi puts in the list the eigenvalues of the Hermitian matrix whose lower triangle A is read as.
type Jacobi struct {
	Solver
	// With Vectors, those replace A.
	Vectors, Sorts bool
	// It ends once the norm off the diagonal is at most Tolerance times the whole. One that is not positive stands for ε.
	Tolerance  float64
	MostSweeps int
	// Both or neither have a Base.
	Residuals, Sweeps Numbers

	// workspace holds the problems, if they do not fit shared memory.
	workspace uint64
	// own is the pipeline for this order, if it has a group.
	own teamShape
}

// jacobiArguments is the push constant block of shaders/jacobi.comp.
type jacobiArguments struct {
	a, values                          start
	workspace, info, residuals, sweeps uint64
	tolerance                          [8]byte
	steps, vectorSteps                 [2]int32
	n, mostSweeps, turn                int32
	phase, logTeam, slot, batches      uint32
	flags                              Flags
	_                                  [2]uint32
}

// The shader's phases.
const (
	phaseMeasure = iota
	phaseStart
	phaseNorms
	phaseJudge
	phaseSweepPairs
	phaseMultiply
	phaseOrder
	phaseFinish
)

// even is the order with its padding.
func (j *Jacobi) even() int { return j.A.Rows + j.A.Rows%2 }

// elements counts a problem's state, a note for each index, the matrix and the vectors.
func (j *Jacobi) elements() int {
	return (jacobiState + j.even() + (1+oneIf(j.Vectors))*j.even()*(j.even()+1)) | 1
}

func (j *Jacobi) isSmall() bool { return j.elements()*j.Type.Size() <= jacobiBytes }

// blockPairs gives the number of those in a problem that is not small, and the indices of each.
func (j *Jacobi) blockPairs() (count, side int) {
	side = 32 >> (j.Type.Size() / 16)
	return ceilDiv(j.A.Rows, side), side
}

// slot is the elements that a problem takes, with the vectors of its pairs of blocks.
func (j *Jacobi) slot() int {
	count, side := j.blockPairs()
	return j.elements() + count*side*side*oneIf(!j.isSmall())
}

// Job returns the work.
func (j Jacobi) Job() Job {
	if j.MostSweeps = min(j.MostSweeps, mostSweeps(j.Type)); !(j.Tolerance > 0) {
		j.Tolerance = math.Ldexp(1, map[dtype.Type]int{dtype.F32: -23, dtype.F64: -52}[j.Type.Real()])
	}
	// Any matrix meets a tolerance of 1, and a larger one could overflow.
	j.Tolerance = min(j.Tolerance, 2)
	return chosen(func(l *Launcher) Job {
		if own, gets := j.getsOwn(l); gets {
			j.own = own
		}
		if j.own.group > 0 || j.isSmall() {
			return &j
		}
		return j.inWorkspace()
	})
}

func (j Jacobi) inWorkspace() Job {
	return j.inSlabs(j.slot()*j.Type.Size(), func(slab Solver, first int, workspace uint64) Job {
		part := j
		part.Solver, part.workspace = slab, workspace
		part.Residuals.Offset, part.Sweeps.Offset = j.Residuals.Offset+first*j.Residuals.size(), j.Sweeps.Offset+first*j.Sweeps.size()
		return &part
	})
}

// Workspace implements Job.
func (*Jacobi) Workspace(*Launcher) int { return 0 }

// Append implements Job.
func (j *Jacobi) Append(l *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	s := cmp.Or(j.own, teamShape{variant: l.blank(jacobiKernel, j.Type.String()).with(oneIf(!j.isSmall())), group: vk.GroupSize})
	pipeline, err := l.pipeline(s.variant)
	if err != nil {
		return nil, err
	}
	n, size := j.even(), j.Type.Size()
	// add runs a phase on so many workgroups for each team, which cost so much each.
	add := func(phase, turn, team, groups, cost int) {
		perGroup, first := s.group/team, len(commands)
		for origin, box := range Boxes([3]int{ceilDiv(j.Batch, perGroup), 1, 1}, [3]int{vk.MaxGroups, 1, 1}, l.maxCost/(groups*cost)) {
			a := j.arguments(l, origin[0]*perGroup, box[0]*perGroup)
			a.phase, a.turn, a.logTeam = uint32(phase), int32(turn), uint32(log2(team))
			commands = append(commands, dispatch(pipeline, &a, groups, box[0], l.costOfGroups(groups*box[0], cost)))
		}
		together(commands, first)
	}
	if s.size > 0 || j.isSmall() {
		const usualSweeps = 10
		if s.size == 0 {
			s.size = smallestTeam(j.slot(), jacobiBytes/size)
		}
		add(phaseMeasure, 0, s.size, 1, min(j.MostSweeps, usualSweeps)*n*2*s.group/s.size*j.slot()*size)
		return commands, nil
	}
	lines := func(phase, turn, each int) {
		team := min(powerOfTwo(n), vk.GroupSize)
		add(phase, turn, team, ceilDiv(n, team), vk.GroupSize*each*size)
	}
	block := func(phase, turn int) {
		const perInvocation = 16
		add(phase, turn, vk.GroupSize, ceilDiv(n*n, perInvocation*vk.GroupSize), 4*perInvocation*vk.GroupSize*size)
	}
	pairs, side := j.blockPairs()
	squares := pairs*(pairs-1)/2 + pairs*pairs*oneIf(j.Vectors)
	lines(phaseMeasure, 0, n)
	block(phaseStart, 0)
	for sweep := 0; ; sweep++ {
		lines(phaseNorms, 0, n)
		if lines(phaseJudge, 0, n); sweep == j.MostSweeps {
			break
		}
		for turn := range 2*pairs - 1 {
			add(phaseSweepPairs, turn, vk.GroupSize, pairs, 4*side*side*side*size)
			add(phaseMultiply, turn, vk.GroupSize, min(squares, vk.MaxGroups), ceilDiv(squares, vk.MaxGroups)*side*side*side*size/2)
		}
	}
	lines(phaseOrder, 0, n)
	block(phaseFinish, 0)
	return commands, nil
}

// arguments are those of up to count problems from first on.
func (j *Jacobi) arguments(l *Launcher, first, count int) jacobiArguments {
	const flagVectors, flagSorts, flagReports, flagWideSweeps = flagFactors, flagFactors << 1, flagFactors << 2, flagFactors << 3
	a := jacobiArguments{
		a: l.startOfBatch(j.A.origin(j.Type), first), values: l.startOfBatch(j.List.Operand, first), workspace: j.workspace + uint64(first*j.slot()*j.Type.Size()),
		info: j.Info.address(l, first), residuals: j.Residuals.address(l, first), sweeps: j.Sweeps.address(l, first),
		steps: j.A.steps(), vectorSteps: [2]int32{1, int32(j.A.Leading)}, n: int32(j.A.Rows), mostSweeps: int32(j.MostSweeps),
		slot: uint32(j.slot()), batches: uint32(min(count, j.Batch-first)),
		flags: j.flags() | flagVectors.If(j.Vectors) | flagSorts.If(j.Sorts) | flagReports.If(j.Sweeps.Base != 0) | flagWideSweeps.If(j.Sweeps.Wide),
	}
	j.Type.Real().Put(a.tolerance[:], complex(j.Tolerance, 0))
	return a
}
