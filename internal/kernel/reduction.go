package kernel

import (
	"encoding/binary"
	"math"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// Reduction folds the first dimension of a block of length, rows and batches.
// Only gemv has more than one row, or a length of 0.
type Reduction struct {
	Kernel *ReductionKernel
	Type   dtype.Type
	// Widen sums f32 in f64.
	Widen bool
	Dims  [3]int
	// X and Y are the inputs, both tables or neither. Argmax has its second result in Y.
	X, Y, Out Operand
	Scalars   [2]Scalar
	Flags     Flags
}

// reductionArguments is the push constant block of shaders/skeleton/leaf.glsl.
type reductionArguments struct {
	scalars               [2][16]byte
	x, y, out             steppedOperand
	count, problems, rows uint32
	rowsMagic             uint32
	// The base-2 logarithms of lanes, leaves and abreast; then tiles.
	shape [4]uint8
	flags Flags
}

const flagSharedLeaves Flags = 1 << 15

// Workspace implements Job.
func (r *Reduction) Workspace(l *Launcher) int {
	plan := r.plan(l)
	if plan.scratch == 0 {
		return 0
	}
	return plan.slab*plan.scratch + packetBytes // room to align the start
}

// Append implements Job.
func (r *Reduction) Append(l *Launcher, commands []vk.Command, workspace uint64) ([]vk.Command, error) {
	build := r.Type.String()
	if r.Widen {
		build = widenedF32
	}
	plan := r.plan(l)
	oneLeaf := plan.first.leaves == 1 && plan.first.groups == 1
	pipeline, err := l.pipeline(r.Kernel.variant(&l.target, l.blank(r.Kernel.Kernel, build), r.packable(), oneLeaf))
	if err != nil {
		return nil, err
	}
	flags := r.Flags | flagPackedOutput.If(r.packsOutput())
	workspace += -workspace % packetBytes
	first := len(commands)
	problems := [3]int{1, ceilDiv(r.Dims[1], plan.rowsPerProblem), r.Dims[2]}
	for origin, size := range Boxes(problems, problems, plan.slab) {
		origin[1] *= plan.rowsPerProblem
		s := slab{Reduction: r, plan: &plan, launcher: l, pipeline: pipeline, flags: flags, origin: origin, batch: size[2], perBatch: size[1]}
		commands = s.append(commands, workspace)
	}
	if plan.scratch == 0 {
		together(commands, first)
	}
	return commands, nil
}

func (r *Reduction) packable() bool {
	size, along := r.Type.Size(), oneIf(r.Kernel.leaves == ofRows)
	packed := func(o *Operand) bool {
		return (o.Steps[along] == size || r.Dims[along] == 1) && o.alignedAlong(along)
	}
	return r.Dims[along]*size%packetBytes == 0 && packed(&r.X) && (!r.Kernel.readsY || packed(&r.Y))
}

// packsOutput reports whether gemv can store the results of a packet of rows at once.
func (r *Reduction) packsOutput() bool {
	return r.Out.Steps[1] == r.Type.Size() && r.Out.alignedAlong(1)
}

// slab is the problems that share one round of passes, and so the workspace.
type slab struct {
	*Reduction
	plan     *reductionPlan
	launcher *Launcher
	pipeline vk.Pipeline
	flags    Flags
	origin   [3]int
	// There are perBatch problems in each of batch batches.
	perBatch, batch int
}

func (s *slab) append(commands []vk.Command, workspace uint64) []vk.Command {
	x, y := s.X.at(s.origin), s.Y.at(s.origin)
	for p := s.plan.first; ; p = s.plan.foldPass(p.groups) {
		if p.groups == 1 {
			return s.appendPass(commands, &p, x, y, s.Out.at(s.origin))
		}
		// Partial results lie problem by problem, as if each problem were a batch.
		pitch := p.groups * s.plan.partialBytes
		partials := Operand{Base: workspace, Steps: [3]int{s.plan.partialBytes, 0, pitch}}
		if p.abreast > 1 {
			// Problems that are read side by side are written so too.
			partials.Steps[0], partials.Steps[2] = s.perBatch*s.batch*s.plan.partialBytes, s.plan.partialBytes
		}
		commands = s.appendPass(commands, &p, x, y, partials)
		x, workspace = partials, workspace+uint64(pitch*s.perBatch*s.batch)
	}
}

// appendPass adds one level of the tree, cut along the length where that is too much for one dispatch.
func (s *slab) appendPass(commands []vk.Command, p *pass, x, y, out Operand) []vk.Command {
	l, problems := s.launcher, s.perBatch*s.batch
	a := reductionArguments{
		problems:  uint32(problems),
		rows:      uint32(min(s.perBatch*s.plan.rowsPerProblem, s.Dims[1]-s.origin[1])),
		rowsMagic: magic(s.perBatch),
		shape:     [4]uint8{uint8(log2(p.lanes)), uint8(log2(p.leaves)), uint8(log2(p.abreast)), uint8(p.tiles)},
		flags: s.flags | scalarFlags(&s.Scalars) | flagTables.If(x.Table) | flagOutputTable.If(out.Table) |
			flagFold.If(p.fold) | flagFinal.If(p.groups == 1) | flagSwappedGrid.If(p.abreast > 1) | flagSharedLeaves.If(p.shared),
	}
	for i := range s.Scalars {
		a.scalars[i] = s.Scalars[i].words(s.Type, 0, s.origin[2])
	}
	// gemv's matrix is contiguous down a column; its one step is the leading dimension.
	xStep, outStep := x.Steps[0], out.Steps[0]
	if s.Kernel.leaves == ofColumns && !p.fold {
		xStep = x.Steps[1]
	}
	if p.groups == 1 {
		outStep = out.Steps[1]
	}

	// A piece is whole workgroups and whole segments, and its byte offsets fit 32 bits.
	unit := max(p.lanes/p.leaves, 1)
	perGroup := p.leaves * p.perLeaf
	piece := min(l.maxCost/(problems*perGroup*p.itemCost), vk.MaxGroups, math.MaxInt32/packetBytes/perGroup)
	piece = max(piece/unit, 1) * unit
	first := len(commands)
	for group := 0; group < p.groups; group += piece {
		at := group * perGroup
		groups, length := min(piece, p.groups-group), min(piece*perGroup, p.length-at)
		xAt, yAt, outAt := x.at([3]int{at}), y.at([3]int{at}), out.at([3]int{group})
		a.x = steppedOperand{l.start(&xAt), int64(xStep)}
		a.y = steppedOperand{l.start(&yAt), int64(y.Steps[0])}
		a.out = steppedOperand{l.start(&outAt), int64(outStep)}
		a.count = uint32(length)
		if s.Kernel.indexed {
			binary.LittleEndian.PutUint64(a.scalars[0][:], uint64(at))
		}
		gridX, gridY := groups, ceilDiv(problems, p.problemsPerGroup())
		if p.abreast > 1 {
			gridX, gridY = gridY, gridX
		}
		commands = append(commands, dispatch(s.pipeline, &a, gridX, gridY, problems*s.plan.cost(length, p.itemCost)))
	}
	return together(commands, first)
}
