package kernel

import (
	"math"
	"slices"
)

// This file lays out shaders/skeleton/staged.glsl for one shape.

const (
	// Shared memory has so many banks of 4 bytes, on AMD as on NVIDIA, and serves as many invocations at a time.
	banks = 32
	// These bound an invocation's part of D, and the packets' worth of an operand that it has in flight.
	longestSmallPart, mostSmallSums, mostSmallSumBytes, mostSmallPackets = 8, 32, 144, 16
	// Beside its matrices, a problem keeps their addresses in shared memory.
	mostOwnSharedBytes, loneSharedBytes, addressBytes = 24 << 10, 36 << 10, 4 * 8
)

// smallLayout is one way to share a shape's work out.
type smallLayout struct {
	smallShape
	// Each of a problem's lanes makes a part of D: so many rows by so many columns.
	part, lanes     [2]int
	group, perGroup int
	// byProblem keeps each round of loads or stores to one problem, whose address is then looked up once.
	byProblem bool
	// matrices are A, B and D in shared memory, which has capacity elements.
	matrices [3]padded
	capacity int
}

type padded struct {
	// The elements after each line and after the matrix, and all that it takes.
	linePad, matrixPad, elements int
	// passes is how many the banks need to serve as many invocations with one element each.
	passes float64
}

// plan tries every part and workgroup size.
func (s smallShape) plan(blank Variant) (best smallPlan) {
	least := math.Inf(1)
	for _, part := range s.parts() {
		for group := 2 * banks; group <= 8*banks; group *= 2 {
			if l := s.laidOut(part, group); l.perGroup > 0 && l.time() < least {
				best, least = l.plan(blank), l.time()
			}
		}
	}
	return best
}

// parts are what an invocation may work out: in a solve, a whole line of D.
func (s smallShape) parts() (parts [][2]int) {
	switch {
	case s.solves && s.structure&flagPartialA != 0:
		return [][2]int{{s.m, 1}}
	case s.solves:
		return [][2]int{{1, s.n}}
	}
	for _, rows := range s.partSides(s.m) {
		for _, columns := range s.partSides(s.n) {
			if rows*columns <= min(mostSmallSums, mostSmallSumBytes/s.sumSize()) {
				parts = append(parts, [2]int{rows, columns})
			}
		}
	}
	return parts
}

// partSides leaves out those that need as many lanes as a shorter one.
func (s smallShape) partSides(length int) (sides []int) {
	for side := 1; side <= min(length, longestSmallPart, 4*perPacket(s.input)); side++ {
		if ceilDiv(length, ceilDiv(length, side)) == side {
			sides = append(sides, side)
		}
	}
	return sides
}

func (s smallShape) sumSize() int { return s.input.Compute().Size() }

func (s smallShape) unit() int {
	if s.packed {
		return perPacket(s.input)
	}
	return 1
}

// laidOut has a perGroup of 0 if not even one problem fits.
func (s smallShape) laidOut(part [2]int, group int) *smallLayout {
	l := &smallLayout{smallShape: s, part: part, lanes: [2]int{ceilDiv(s.m, part[0]), ceilDiv(s.n, part[1])}, group: group, byProblem: !s.tightBatch}
	if l.perGroup = group / (l.lanes[0] * l.lanes[1]); l.perGroup == 0 {
		return l
	}
	// The rounds of one problem must be well filled.
	const leastFill = 0.6
	spans, round := false, group*s.unit()
	for i, dims := range [...][2]int{{s.m, s.k}, {s.k, s.n}, {s.m, s.n}} {
		elements := dims[0] * dims[1]
		l.matrices[i], spans = l.padded(i, dims), spans || elements%s.unit() != 0
		l.byProblem = l.byProblem && float64(elements) >= leastFill*float64(ceilDiv(elements, round)*round)
		l.perGroup = min(l.perGroup, int(leastFill*float64(mostSmallPackets*perPacket(s.input)*group))/elements)
	}
	each := max(l.matrices[0].elements+l.matrices[1].elements*oneIf(!s.identity), l.matrices[2].elements)
	bytes := each*s.sumSize() + addressBytes + (s.k|1)*s.input.Real().Size()*oneIf(s.solves)
	l.perGroup = min(l.perGroup, max(mostOwnSharedBytes/bytes, oneIf(s.roomy && bytes <= loneSharedBytes)))
	// Where units span problems, a workgroup takes whole units. They are not worth leaving many invocations idle.
	if rest := l.perGroup % s.unit(); spans && 8*rest > l.perGroup {
		s.packed = false
		return s.laidOut(part, group)
	} else if spans {
		l.perGroup -= rest
	}
	l.capacity = l.perGroup*each + max(l.overhang(opA), l.overhang(opB))
	return l
}

// overhang is how far an input's rows, or columns, past the last one reach. They are read too.
func (l *smallLayout) overhang(input int) int {
	lines := l.lanes[input]*l.part[input] - [...]int{l.m, l.n}[input]
	if l.turned[input] == input {
		return lines
	}
	return lines * (l.k + l.matrices[input].linePad)
}

// time estimates one problem's, in no unit. Its weights were fitted to batches of square matrices on an H200.
func (l *smallLayout) time() float64 {
	sums, size := float64(l.part[0]*l.part[1]), float64(l.sumSize())
	perTerm := sums * float64(productFlops(l.input)*l.input.Real().Compute().Size()) / 16
	for input := range 2 {
		reads := float64(l.part[input]) * l.matrices[input].passes
		if size > 4 && l.lanes[1-input]%2 == 0 {
			reads /= 2 // neighbours share them
		}
		perTerm += reads
	}
	waves := float64(ceilDiv(l.perGroup*l.lanes[0]*l.lanes[1], banks))
	time := (waves*(float64(l.k)*perTerm+sums*l.matrices[2].passes) + float64(l.group+38)) / float64(l.perGroup)
	// A load that looks up its own problem's address takes two more registers.
	if !l.tightBatch && !l.byProblem {
		time *= 1 + float64(l.perGroup*l.m*l.k)/float64(45*l.group*l.unit())
	}
	// Complex sums meet in the banks of the registers.
	if l.input.IsComplex() {
		time *= 1 + sums/100
	}
	// More shared memory leaves room for fewer workgroups, which hide each other's loads.
	return time * (1 + float64(l.capacity)*size/(48<<10))
}

func (l *smallLayout) plan(blank Variant) smallPlan {
	layouts := l.turned[opA] | l.turned[opB]<<1 | oneIf(l.tightLines)<<2 | oneIf(l.tightBatch)<<3 | oneIf(l.packed)<<4 | oneIf(l.byProblem)<<5 | oneIf(l.identity)<<11
	layouts |= int(l.structure&^flagSpecialDiagonal<<6 | l.structure&flagSpecialDiagonal)
	pads := func(i int) int { return l.matrices[i].linePad | l.matrices[i].matrixPad<<8 }
	return smallPlan{blank.with(l.group, l.part[0], l.part[1], l.m, l.n, l.k, l.perGroup, layouts, pads(0), pads(1), pads(2), l.capacity), l.perGroup, true}
}

// padded finds the padding of A, B or D with which the invocations meet least in the banks.
func (l *smallLayout) padded(matrix int, dims [2]int) (best padded) {
	along, unit, perPass := 0, l.unit(), 4*banks/l.sumSize()
	if matrix < 2 {
		along = l.turned[matrix]
	}
	// A unit is never split.
	mostPad := func(length int) int { return (perPass - 1) * oneIf(length%unit == 0) }
	least := math.Inf(1)
	for linePad := 0; linePad <= min(mostPad(dims[along]), unit); linePad += unit {
		for matrixPad := 0; matrixPad <= mostPad(dims[0]*dims[1]); matrixPad += unit {
			var steps [3]int
			steps[along], steps[1-along] = 1, dims[along]+linePad
			steps[2] = steps[1-along]*dims[1-along] + matrixPad
			if matrix < 2 {
				steps[1-matrix] = 0 // all invocations are at the same k
			}
			passes := l.passes(steps, perPass)
			if cost := passes * float64(steps[2]+dims[0]*dims[1]); cost < 0.95*least {
				best, least = padded{linePad, matrixPad, steps[2], passes}, cost
			}
			if passes <= float64(banks/perPass) {
				return best
			}
		}
	}
	return best
}

// passes averages those of an access with the given steps from row to row, column to column and problem to problem.
func (l *smallLayout) passes(steps [3]int, perPass int) float64 {
	perProblem, total := l.lanes[0]*l.lanes[1], 0
	active := l.group / perProblem * perProblem
	for first := 0; first < active; first += perPass {
		places := make([]int, 0, banks)
		for i := first; i < min(first+perPass, active); i++ {
			row, column := laneAt(i%perProblem, l.lanes)
			places = append(places, row*steps[0]+column*steps[1]+i/perProblem*steps[2])
		}
		slices.Sort(places)
		var inBank [banks]int
		for _, place := range slices.Compact(places) {
			inBank[place%perPass]++
		}
		total += slices.Max(inBank[:])
	}
	return float64(total) / float64(ceilDiv(active, banks))
}

// laneAt is that of shaders/skeleton/part.glsl.
func laneAt(index int, lanes [2]int) (row, column int) {
	abreast := 2 - lanes[1]%2
	return index / abreast % lanes[0], index%abreast + index/(abreast*lanes[0])*abreast
}
