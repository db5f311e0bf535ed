package kernel

import (
	"slices"
	"unsafe"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/spirv"
	"github.com/vkblas/vkblas/vk"
)

// The places of two of the constants.
const twiceAt, operandsAt = 3, 4

var mapKernel = define(Kernel{
	Name: "map", Types: []string{"f16", "bf16", "f32", widenedF32, "f64"},
	constants: []string{"packed", "broadcast", "wide", "twice", "operands"}, switches: []int{packedAt, twiceAt},
	variants: func(t *target, v Variant) (all []Variant) {
		for i := range Samples {
			m := Map{Program: &Samples[i], Types: [...]dtype.Type{dtype.F32, dtype.F64, dtype.F32, dtype.F32, dtype.F32}}
			for o := range m.Types {
				if v.Type != widenedF32 {
					m.Types[o] = v.input()
				}
			}
			all = append(all, m.variant(t, v.Kernel, false, 0), m.variant(t, v.Kernel, m.gainsByPackets(), 0))
		}
		return slices.Compact(all)
	},
	limits: func(v Variant) Limits {
		loads := int(v.values[packedAt] * (1 + v.values[twiceAt]) * (v.values[operandsAt] - 1))
		// A long program has work enough to hide its loads behind.
		if (&Program{Code: v.program}).longOps() > 1 {
			return Limits{Waves: 2, LoadsInFlight: loads}
		}
		return Limits{Waves: streamingWaves, LoadsInFlight: loads}
	},
})

// Map evaluates a program at every point of a block of rows, columns and batches.
type Map struct {
	Program *Program
	Dims    [3]int
	// The output comes first. Those in use are all tables or none. They have one real type, or f32 and one other.
	Operands [1 + MaxInputs]Operand
	Types    [1 + MaxInputs]dtype.Type
}

// mapArguments is the push constant block of shaders/map.comp, and the argument block that continues it.
type mapArguments struct {
	pushed struct {
		blockAddress uint64
		points
		words [pushedWords]uint32
	}
	overflow [(1+MaxInputs)*operandWords + 2*MaxOps]uint32
}

const pushedWords, operandWords = 24, 6

// Workspace implements Job.
func (*Map) Workspace(*Launcher) int { return 0 }

func (m *Map) block() block { return block{dims: &m.Dims, operands: m.Operands[:1+m.Program.Inputs]} }

// types are the narrowest among the operands', and the one that the program computes in.
func (m *Map) types() (narrow, compute dtype.Type) {
	narrow, compute = m.Types[0], dtype.F32
	for _, t := range m.Types[:1+m.Program.Inputs] {
		if t.Size() < narrow.Size() {
			narrow = t
		}
		if t == dtype.F64 {
			compute = t
		}
	}
	return narrow, compute
}

func (m *Map) variant(t *target, k *Kernel, packed bool, broadcast int) Variant {
	narrow, compute := m.types()
	v, wide := t.blank(k, narrow.String()), 0
	if narrow.Compute() != compute {
		v = t.blank(k, widenedF32)
		v.Guard = v.Guard || t.flushes64
	}
	for i, of := range m.Types[:1+m.Program.Inputs] {
		wide |= oneIf(of != narrow) << i
	}
	// Every element of an invocation has its own copy of the program, which takes time to compile.
	long := m.Program.longOps()
	once := long > 1 || packed && (wide != 0 || long > 0 && narrow.Is16Bit())
	v.program = m.Program.Code
	return v.with(oneIf(packed), broadcast, wide, oneIf(!once), 1+m.Program.Inputs)
}

// Append implements Job.
func (m *Map) Append(l *Launcher, commands []vk.Command, _ uint64) (_ []vk.Command, err error) {
	job, first := *m, len(commands)
	job.block().arrange()
	narrow, _ := job.types()
	perPacket := packetBytes / narrow.Size()
	broadcast, packable := job.packable()
	packets := job.block().packets(perPacket) * oneIf(packable)
	if packets > 0 {
		commands, err = job.appendRows(l, commands, job.variant(&l.target, mapKernel, true, broadcast), 0, packets, perPacket)
	}
	if done := packets * perPacket; err == nil && done < job.Dims[0] {
		commands, err = job.appendRows(l, commands, job.variant(&l.target, mapKernel, false, 0), done, job.Dims[0]-done, 1)
	}
	return together(commands, first), err
}

func (m *Map) packable() (broadcast int, ok bool) {
	for i := range 1 + m.Program.Inputs {
		if o := &m.Operands[i]; o.Steps[0] == 0 && i > 0 {
			broadcast |= 1 << i
		} else if o.Steps[0] != m.Types[i].Size() || !o.alignedAlong(0) {
			return 0, false
		}
	}
	return broadcast, m.gainsByPackets()
}

// gainsByPackets is false for a long program, which is bound by its arithmetic, unless it is all in f32.
// In f64 its constants would fill the registers, and the eight copies for a 16-bit type take a second to compile.
func (m *Map) gainsByPackets() bool {
	narrow, compute := m.types()
	return narrow == dtype.F32 && compute == dtype.F32 || m.Program.longOps() <= 2
}

// appendRows covers, in every row, count units of perUnit elements from element first on.
func (m *Map) appendRows(l *Launcher, commands []vk.Command, v Variant, first, count, perUnit int) ([]vk.Command, error) {
	pipeline, err := l.pipeline(v)
	if err != nil {
		return nil, err
	}
	_, compute := m.types()
	b, perGroup, bytes := m.block(), smallGroup<<v.values[twiceAt], 0
	for i := range b.operands {
		bytes += traffic(m.Types[i].Size(), b.operands[i].Steps[0])
	}
	// A multiply-add counts as two operations, and these are not fused.
	unitCost := 2 * perUnit * max(bytes, l.flopCost(m.Program.operations(), compute, Portable))

	var a mapArguments
	words := unsafe.Slice(&a.pushed.words[0], pushedWords+len(a.overflow))
	used := len(b.operands) * operandWords
	for _, constant := range m.Program.Constants {
		compute.Put(spirv.Bytes(words[used:]), complex(constant, 0))
		used += compute.Size() / 4
	}
	for origin, size := range Boxes([3]int{count, m.Dims[1], m.Dims[2]}, b.longest(), l.unitsAtOnce(unitCost, perGroup)) {
		origin[0] = first + origin[0]*perUnit
		a.pushed.points = pointsOf(size, flagTables.If(m.Operands[0].Table))
		for i := range b.operands {
			*(*blockOperand)(unsafe.Pointer(&words[i*operandWords])) = l.blockOperand(&b.operands[i], origin, perUnit)
		}
		units := int(a.pushed.units)
		command := dispatch(pipeline, &a.pushed, ceilDiv(units, perGroup), 1, units*unitCost)
		if used > pushedWords {
			overflow := slices.Clone(spirv.Bytes(words[pushedWords:used]))
			command = vk.DispatchWithBlock(pipeline, (*[vk.PushBytes]byte)(unsafe.Pointer(&a.pushed)), overflow, ceilDiv(units, perGroup), 1, units*unitCost)
		}
		commands = append(commands, command)
	}
	return commands, nil
}
