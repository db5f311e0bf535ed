package kernel

import (
	"math"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/spirv"
	"github.com/vkblas/vkblas/vk"
)

// MaxTopK is the most elements that TopK finds in a vector.
const MaxTopK = 1024

// The rooms for candidates. The smaller sorts faster, and serves a k of up to half its size.
const smallRoom, largeRoom = 2 * vk.GroupSize, 2 * MaxTopK

// A vector of up to longestRanked needs noRoom: comparing all its pairs is less work than a workgroup's sort.
const longestRanked, noRoom = 128, 1

// topK compares bits, so its f16 build serves bf16 too.
var topK = define(Kernel{
	Name: "top_k", Types: []string{"f16", "f32", "f64"}, constants: []string{"packed", "room"},
	variants: func(_ *target, v Variant) []Variant {
		return []Variant{v.with(0, noRoom), v.with(0, smallRoom), v.with(1, smallRoom), v.with(0, largeRoom), v.with(1, largeRoom)}
	},
	limits: func(v Variant) Limits {
		limits := Limits{Waves: streamingWaves, LoadsInFlight: min(v.input().Size(), 4) * int(v.values[packedAt])}
		if v.values[packedAt] == 0 || v.values[1] == largeRoom {
			limits.Waves = 2
		}
		return limits
	},
})

// TopK finds the K best of the N elements of each vector, in order. K is from 1 to N, and N is below 2^31.
type TopK struct {
	Type        dtype.Type
	N, K, Batch int
	// The operands are all tables or none. The indices count from 1.
	X, Values, Indices Operand
	// Flags may have Smallest and WideOutput.
	Flags Flags

	// leastChunk lets a test have the long chunks that otherwise take hundreds of megabytes.
	leastChunk int
}

// topKArguments is the shader's push constant block.
type topKArguments struct {
	x, values, indices                    steppedOperand
	origins                               start
	count, chunk, firstChunk, k, infinity uint32
	flags                                 Flags
	elements, countMagic                  uint32
	_                                     [2]uint32
}

// A long chunk spreads the cost of its first sorts, and short ones fill the device.
// In the longest, a vector in ascending order stays within lavapipe's limit on loops.
const shortestTopKChunk, longestTopKChunk = 1 << 14, 1 << 17

// chunk is how many of count elements one workgroup takes.
func (t *TopK) chunk(count int) int {
	const enoughGroups = 512
	return min(max(powerOfTwo(count/ceilDiv(enoughGroups, t.Batch)), shortestTopKChunk, t.leastChunk), longestTopKChunk)
}

// winners is how many of count elements are left after a pass.
func (t *TopK) winners(count int) int {
	chunk := t.chunk(count)
	return count/chunk*t.K + min(count%chunk, t.K)
}

// pitch is the room for the winners of one vector, in whole packets.
func pitch(winners int) int { return ceilDiv(winners, packetBytes) * packetBytes }

// scratch is the workspace for each vector, and slab how many go through the passes together.
func (t *TopK) scratch() (bytes, slab int) {
	for count := t.N; count > t.chunk(count); {
		count = t.winners(count)
		bytes += pitch(count) * (t.Type.Size() + dtype.I32.Size())
	}
	return bytes, min(t.Batch, max(maxScratch/max(bytes, 1), 1))
}

// Workspace implements Job.
func (t *TopK) Workspace(*Launcher) int {
	bytes, slab := t.scratch()
	return bytes*slab + packetBytes*oneIf(bytes > 0) // room to align the start
}

// Append implements Job.
func (t *TopK) Append(l *Launcher, commands []vk.Command, workspace uint64) (_ []vk.Command, err error) {
	_, slab := t.scratch()
	for first := 0; first < t.Batch; first += slab {
		origin, free := [3]int{2: first}, workspace+-workspace%packetBytes
		p := topKPass{count: t.N, batch: min(slab, t.Batch-first), x: t.X.at(origin), flags: t.Flags &^ WideOutput}
		take := func(size int) Operand {
			o := Operand{Base: free, Steps: [3]int{size, 0, pitch(t.winners(p.count)) * size}}
			free += uint64(o.Steps[2] * p.batch)
			return o
		}
		for last := false; !last; p.count, p.x, p.origins = t.winners(p.count), p.values, p.indices {
			if last = p.count <= t.chunk(p.count); last {
				p.values, p.indices, p.flags = t.Values.at(origin), t.Indices.at(origin), t.Flags
			} else {
				p.values, p.indices = take(t.Type.Size()), take(dtype.I32.Size())
			}
			if commands, err = t.appendPass(l, commands, &p); err != nil {
				return nil, err
			}
		}
	}
	return commands, nil
}

// topKPass picks the winners of each chunk of x. After the first pass, origins has the indices of x.
type topKPass struct {
	count, batch                int
	x, origins, values, indices Operand
	flags                       Flags
}

func (t *TopK) variant(l *Launcher, p *topKPass) Variant {
	v, size := l.blank(topK, Moved(t.Type).String()), t.Type.Size()
	packed := oneIf(p.x.Steps[0] == size && p.x.alignedAlong(0) && p.count*size%packetBytes == 0)
	switch {
	case p.count <= longestRanked:
		return v.with(0, noRoom)
	case 2*t.K <= smallRoom:
		return v.with(packed, smallRoom)
	}
	return v.with(packed, largeRoom)
}

func (t *TopK) appendPass(l *Launcher, commands []vk.Command, p *topKPass) ([]vk.Command, error) {
	pipeline, err := l.pipeline(t.variant(l, p))
	if err != nil {
		return nil, err
	}
	chunk, first := t.chunk(p.count), len(commands)
	a := topKArguments{
		count: uint32(p.count), countMagic: magic(p.count), chunk: uint32(chunk), k: uint32(t.K), infinity: topWordOfInfinity(t.Type),
		flags: p.flags | flagTables.If(p.x.Table) | flagOutputTable.If(p.values.Table) | flagFold.If(p.origins.Base != 0),
	}
	// A vector in ascending order is sorted piece by piece, which takes about this many operations for each element. So does ranking.
	const sorting = 1024
	chunkCost := min(chunk, p.count) * max(traffic(t.Type.Size(), p.x.Steps[0]), l.flopCost(sorting, dtype.F32, Portable))
	for origin, box := range Boxes([3]int{ceilDiv(p.count, chunk), 1, p.batch}, [3]int{vk.MaxGroups, 1, vk.MaxGroups}, l.maxCost/chunkCost) {
		batch := [3]int{2: origin[2]}
		stepped := func(o Operand) steppedOperand { return steppedOperand{l.start(new(o.at(batch))), int64(o.Steps[0])} }
		a.x, a.values, a.indices, a.origins = stepped(p.x), stepped(p.values), stepped(p.indices), stepped(p.origins).start
		a.firstChunk = uint32(origin[0])
		x, y := box[0], box[2]
		if p.count <= longestRanked {
			a.elements, x, y = uint32(y*p.count), ceilDiv(y*p.count, vk.GroupSize), 1
		}
		commands = append(commands, dispatch(pipeline, &a, x, y, box[0]*box[2]*chunkCost))
	}
	return together(commands, first), nil
}

func topWordOfInfinity(t dtype.Type) uint32 {
	var words [2]uint32
	t.Put(spirv.Bytes(words[:]), complex(math.Inf(1), 0))
	return words[0] | words[1]
}
