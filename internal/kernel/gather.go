package kernel

import (
	"math"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// gatherUnits is the units for each invocation of shaders/gather.comp.
const gatherUnits = 4

// gather moves words, whatever the type, except that 16-bit columns may not be whole words.
var gather = define(Kernel{
	Name: "gather", Types: []string{"f16", "f32"}, constants: []string{"packed"},
	variants: func(_ *target, v Variant) []Variant {
		if v.is16Bit() {
			return []Variant{v}
		}
		return []Variant{v, v.with(1)}
	},
	limits: func(v Variant) Limits {
		return Limits{Waves: streamingWaves, LoadsInFlight: gatherUnits * int(v.values[packedAt])}
	},
})

// Gather sets each column of B to the column of A that its index names, counting from 1, or to NaNs if there is none.
type Gather struct {
	Type dtype.Type
	// Dims are B's. A has Columns, fewer than 2^31.
	Dims    [3]int
	Columns int
	// The operands are all tables or none. The indices run along the second dimension. They are int32, or if Wide int64.
	A, Indices, B Operand
	Wide          bool
}

// gatherArguments is the shader's push constant block.
type gatherArguments struct {
	starts [3]start
	steps  [3]int64
	points
	columns uint32
	_       [7]uint32
}

// Workspace implements Job.
func (*Gather) Workspace(*Launcher) int { return 0 }

// Append implements Job.
func (g *Gather) Append(l *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	a, b, size := g.A, g.B, g.Type.Size()
	if g.Columns == 0 {
		// The shader loads before it looks at an index.
		a = b
		a.Steps[1] = 0
	}
	v, unit := l.blank(gather, dtype.F32.String()), dtype.F32.Size()
	if g.Dims[0]*size%packetBytes == 0 && a.alignedAlong(0) && b.alignedAlong(0) {
		v, unit = v.with(1), packetBytes
	} else if g.Type.Is16Bit() {
		v, unit = l.blank(gather, dtype.F16.String()), size
	}
	pipeline, err := l.pipeline(v)
	if err != nil {
		return nil, err
	}
	first := len(commands)
	a.Steps[0], b.Steps[0] = unit, unit
	const perGroup = smallGroup * gatherUnits
	dims := [3]int{g.Dims[0] * size / unit, g.Dims[1], g.Dims[2]}
	// Each column may cost a cache line, however short it is.
	unitCost := 2 * (unit + 64/dims[0])
	for origin, box := range Boxes(dims, [3]int{math.MaxInt, math.MaxInt, math.MaxInt}, l.unitsAtOnce(unitCost, perGroup)) {
		arguments := gatherArguments{points: pointsOf(box, flagTables.If(b.Table)|WideOutput.If(g.Wide)), columns: uint32(g.Columns)}
		for i, o := range [...]Operand{a.at([3]int{origin[0], 0, origin[2]}), g.Indices.at(origin), b.at(origin)} {
			arguments.starts[i], arguments.steps[i] = l.start(&o), int64(o.Steps[1])
		}
		units := int(arguments.units)
		commands = append(commands, dispatch(pipeline, &arguments, ceilDiv(units, perGroup), 1, units*unitCost))
	}
	return together(commands, first), nil
}
