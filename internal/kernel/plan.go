package kernel

import (
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// maxScratch is the workspace above which a batch is worked through in slabs.
const maxScratch = 32 << 20

// reductionPlan lays a reduction out over workgroups. A problem is what one
// tree reduces: a vector, a column, or for gemv N a packet of rows.
type reductionPlan struct {
	first          pass
	rowsPerProblem int
	partialBytes   int
	// slab is how many problems go through the passes together, with scratch bytes each.
	slab, scratch int
}

// pass is one level of dispatches. Its items are elements, or partial results for a fold.
type pass struct {
	order
	fold     bool
	length   int
	perLeaf  int
	itemCost int
	// A workgroup of groupSize merges leaves leaves of each of its problems, and a problem takes groups workgroups.
	groupSize, leaves, groups int
	// abreast neighbouring invocations work on neighbouring problems, for data that lies that way.
	abreast int
	// With shared, each leaf has sharers invocations, which count among those abreast.
	shared bool
}

const sharers = 4

func (p *pass) problemsPerGroup() int {
	return p.groupSize / p.leaves / max(sharers*oneIf(p.shared), 1)
}

func (p *pass) spread(maxLeaves int) {
	total := max(ceilDiv(p.length, p.lanes*p.perLeaf), 1) * p.lanes
	p.leaves = min(powerOfTwo(total), maxLeaves)
	p.groups = ceilDiv(total, p.leaves)
}

// foldPass gives an invocation a tile of partial results, or two where that may save a dispatch. Rows take a pair.
func (plan *reductionPlan) foldPass(partials int) pass {
	p := pass{order: order{lanes: 1, tiles: 1}, fold: true, length: partials, itemCost: plan.partialBytes, groupSize: plan.first.groupSize, abreast: 1}
	if partials > p.groupSize*tilePackets {
		p.tiles = 2
	}
	if p.perLeaf = p.tiles * tilePackets; plan.rowsPerProblem > 1 {
		p.perLeaf = 2
	}
	p.spread(p.groupSize)
	return p
}

func (r *Reduction) plan(l *Launcher) reductionPlan {
	plan := reductionPlan{first: r.firstPass(l), rowsPerProblem: 1}
	if r.Kernel.leaves == ofRows {
		plan.rowsPerProblem = packetBytes / r.Type.Size()
	}
	compute := r.Type.Compute()
	if r.Widen {
		compute = dtype.F64
	}
	plan.partialBytes = plan.rowsPerProblem * r.Kernel.partialBytes(compute)
	for p := plan.first; p.groups > 1; p = plan.foldPass(p.groups) {
		plan.scratch += p.groups * plan.partialBytes
	}

	perGroup := plan.first.problemsPerGroup()
	slab := min(l.maxCost/plan.cost(plan.first.length, plan.first.itemCost), vk.MaxGroups*perGroup)
	if plan.scratch > 0 {
		slab = min(slab, maxScratch/plan.scratch, vk.MaxGroups)
	}
	plan.slab = min(max(slab/perGroup, 1)*perGroup, ceilDiv(r.Dims[1], plan.rowsPerProblem)*r.Dims[2])
	return plan
}

// cost estimates one problem's share of a dispatch. Each result counts as a cache line, which also covers a short problem's set-up.
func (plan *reductionPlan) cost(length, itemCost int) int {
	return length*itemCost + 64*plan.rowsPerProblem
}

func (r *Reduction) firstPass(l *Launcher) pass {
	size := r.Type.Size()
	perPacket := packetBytes / size
	packets := ceilDiv(r.Dims[0], perPacket)
	p := pass{length: r.Dims[0], itemCost: traffic(size, r.X.Steps[0]), groupSize: vk.GroupSize, abreast: 1}
	if r.Kernel.leaves != ofVectors {
		p.groupSize = smallGroup
	}
	maxLeaves := p.groupSize
	switch r.Kernel.leaves {
	case ofRows:
		p.order, p.itemCost = rowOrder(r.Dims[0]), packetBytes
		p.abreast = min(powerOfTwo(ceilDiv(r.Dims[1], perPacket)), 16)
		if r.Dims[0]*r.Dims[1]*r.Dims[2]*size < 2*l.ownPipelineBytes {
			r.hurry(l, &p)
		}
		perPacket = 1
	case ofColumns:
		p.order = columnOrder(packets)
		// Columns that share a workgroup share their loads of x, but that is not worth a fold.
		if packets > maxLeaves*p.tiles*tilePackets {
			maxLeaves /= min(powerOfTwo(r.Dims[1]), 4)
		}
	case ofVectors:
		p.order = vectorOrder(packets, 1+oneIf(r.Kernel.readsY))
		if r.Kernel.readsY {
			p.itemCost += traffic(size, r.Y.Steps[0])
		}
		if interleaved(&r.X) || interleaved(&r.Y) {
			p.abreast = min(powerOfTwo(r.Dims[2]), 32)
		}
	}
	p.perLeaf = p.tiles * tilePackets * perPacket
	p.spread(maxLeaves / p.abreast)
	return p
}

// hurry shortens the chain of steps along a small matrix's rows, which is all that its time depends on.
func (r *Reduction) hurry(l *Launcher, p *pass) {
	const packetsInLine, packetsInSector, busyUnit = 4, 2, 512
	leaves := powerOfTwo(ceilDiv(r.Dims[0], p.tiles*tilePackets))
	all := leaves * ceilDiv(r.Dims[1]*r.Type.Size(), packetBytes) * r.Dims[2]
	// A lone leaf may get the solo variant.
	shares := leaves > 1 && all*sharers <= busyUnit*l.computeUnits() && !l.blank(r.Kernel.Kernel, r.Type.String()).Guard
	// Shorter runs of rows leave room for all the leaves, and so save the fold.
	switch room := p.groupSize / leaves; {
	case shares && room >= packetsInSector*sharers:
		p.shared, p.abreast = true, min(p.abreast, packetsInLine, room/sharers)*sharers
	case room >= packetsInLine:
		p.abreast = min(p.abreast, room)
	case shares:
		p.shared, p.abreast = true, min(p.abreast, packetsInLine)*sharers
	}
}

// interleaved reports whether the next batch is nearer in memory than the next element.
func interleaved(o *Operand) bool {
	return o.Steps[2] != 0 && abs(o.Steps[2]) < abs(o.Steps[0])
}
