package kernel

import (
	"github.com/vkblas/vkblas/vk"
)

// This file lays out shaders/matvec_staged.comp for one shape. As with small products, only a large job gets such a pipeline.

var stagedKernel = define(Kernel{
	Name: "matvec_staged", Types: classicTypes,
	constants: []string{"group", "span", "passes", "below", "above", "columns", "mode", "lanes", "slots", "margin", "x_slots"},
	variants: func(t *target, v Variant) (all []Variant) {
		if !t.survey {
			return nil
		}
		triangle, band := Shape{Rows: 32, Cols: 32, Below: 31, Mirrored: true}, Shape{Rows: 1 << 20, Cols: 1 << 20, Below: 3, Above: 3, Leading: 6}
		for i, shape := range []Shape{triangle, band, {Rows: 24, Cols: 24, Above: 23}} {
			all = append(all, (&Matvec{A: Matrix{Shape: shape}}).stage(v, i == 2).variant)
		}
		return all
	},
	// Shared memory is the limit, and a workgroup has all of its loads in flight at once.
	limits: func(Variant) Limits { return Limits{Waves: 1} },
})

// staged is the job of a Matvec, or of the solve that undoes one. Each workgroup takes perGroup pieces of span rows.
type staged struct {
	*Matvec
	variant        Variant
	span, perGroup int
}

// staged reports whether m gets a pipeline for its shape.
func (l *Launcher) staged(m *Matvec, solves bool) (s staged, ok bool) {
	blank := l.blank(stagedKernel, m.Type.String())
	if blank.Guard || m.A.Base == 0 || m.untiled || (m.A.Count()+2*float64(m.A.Rows))*float64(m.Batch*m.Type.Size()) < float64(l.ownPipelineBytes) {
		return s, false
	}
	s = m.stage(blank, solves)
	return s, s.perGroup > 0 && l.admits(s.variant)
}

// stage has a perGroup of 0 if the shader cannot take the shape.
func (m *Matvec) stage(blank Variant, solves bool) staged {
	const mostPasses, mostPackets, mostRows, shortestStretch, longestSolve = 4, 17, 8, 32, 64
	a, t := &m.A, blank.input()
	_, _, before, after := a.size()
	height, span := a.Below+a.Above+1, max(a.Rows, a.Cols)
	triangle, stretches, pitch := a.isTriangle(), span > vk.GroupSize, height|1
	// A single column has no leading dimension to go by.
	if solves && span > longestSolve || !triangle && (a.UsedCols() == 1 || height > longestRow) {
		return staged{}
	}
	for span = min(span, vk.GroupSize); span >= height; span /= 2 {
		columns, xSlots := a.UsedCols(), span
		if stretches {
			columns, xSlots = span+(height-1)*oneIf(!a.Transposed), span+before+after
		}
		// Terms outside a band's matrix are read too, and not used.
		elements, slots, margin, tight := columns*height, max(columns, span)*pitch, height*pitch*oneIf(!stretches), a.Leading == height-1
		if triangle {
			elements, slots, margin, tight = int(a.Count()), int(a.Count()), 0, a.Curve != 0
		}
		// Those who solve are few for each problem, so neighbouring problems must start in different banks.
		slots, xSlots = slots|oneIf(solves), xSlots|oneIf(solves)
		rounds, room := ceilDiv(elements, span), (mostOwnSharedBytes/t.Size()-2*margin-2*height)/(slots+xSlots<<oneIf(solves))
		if room <= 0 || rounds > mostPackets*perPacket(t) {
			if stretches && span > shortestStretch {
				continue
			}
			break
		}
		// An invocation takes further pieces while its loads stay within so many packets. These did best on an H200.
		packets := 2 + 3*oneIf(triangle)
		if solves {
			packets = 9
		}
		teams := min(room, max(smallGroup/span, 1))
		passes := max(min(room/teams, mostPasses, packets*perPacket(t)/rounds, span), 1)
		lanes := max(ceilDiv(span, mostRows), min(banks<<oneIf(t.IsComplex())/(teams*passes), span/passes))
		mode := int(a.flags()/flagGrows) | oneIf(a.Conjugated)<<6 | int(scalarFlags(&m.Scalars)/flagDeviceAlpha)<<7
		for i, on := range []bool{solves, stretches, triangle, tight, a.Table, m.Y.Table} {
			mode |= oneIf(on) << (9 + i)
		}
		return staged{m, blank.with(teams*span, span, passes, a.Below, a.Above, columns, mode, max(lanes*oneIf(solves), 1), slots, margin, xSlots), span, teams * passes}
	}
	return staged{}
}

func (staged) Workspace(*Launcher) int { return 0 }

func (s staged) Append(l *Launcher, commands []vk.Command, _ uint64) ([]vk.Command, error) {
	pipeline, err := l.pipeline(s.variant)
	if err != nil {
		return nil, err
	}
	rows, _, _, _ := s.A.size()
	pieces, first := ceilDiv(rows, s.span), len(commands)
	cost := s.span * (s.A.Below + s.A.Above + 4) * s.Type.Size()
	for origin, size := range Boxes([3]int{pieces, s.Batch, 1}, whole, min(max(l.maxCost/cost/s.perGroup, 1), vk.MaxGroups)*s.perGroup) {
		count := size[0] * size[1]
		a := s.arguments(l, origin[0], pieces, origin[1], origin[0]+count)
		commands = append(commands, dispatch(pipeline, &a, ceilDiv(count, s.perGroup), 1, count*cost))
	}
	return together(commands, first), nil
}
