package kernel

import "github.com/vkblas/vkblas/internal/dtype"

// One matrix of a product may be a triangle. Every kernel can keep to that of C and D.
//
// Only the small kernel takes a mirrored input or adds D's other triangle, and only its fused build takes a triangular input.
// To the tiled kernel such an input is a staircase of whole blocks, as wide as stairOf says, and k is one chunk.

// The flags of shaders/skeleton/structure.glsl.
const (
	flagLowerTriangle Flags = 1 << iota
	flagUpperTriangle
	flagPartialA
	flagPartialB
	flagMirrored
	flagSpecialDiagonal Flags = 1 << 13
	flagConjugateAlpha  Flags = 1 << 14

	structureFlags = flagMirrored<<1 - 1 | flagSpecialDiagonal
)

// noOperand is past the places of a product's operands.
const noOperand = 4

// stairOf is a multiple of each side of the type's tiles.
func stairOf(t dtype.Type) int { return 128 >> (t.Size() / 16) }

// withTriangle says that an operand is m, as it is read.
func (g Gemm) withTriangle(operand int, m *Matrix) *Gemm {
	upper := (m.Above > 0) != m.Transposed
	g.structure = flagLowerTriangle.If(!upper) | flagUpperTriangle.If(upper) | flagSpecialDiagonal.If(m.Unit || m.Hermitian)
	if operand < opC {
		g.structure |= flagPartialA<<operand | flagMirrored.If(m.Mirrored)
	}
	return &g
}

// partial is the operand that is a triangle.
func (p *product) partial() int {
	switch {
	case p.flags&flagPartialA != 0:
		return opA
	case p.flags&flagPartialB != 0:
		return opB
	case p.flags&structureFlags != 0:
		return opD
	default:
		return noOperand
	}
}

// count is how many workgroups cover a D of m by n. A triangle takes squares of whole tiles.
func (t Tile) count(partial, m, n int) int {
	if partial != opD {
		return ceilDiv(m, t.M) * ceilDiv(n, t.N)
	}
	side := max(t.M, t.N)
	squares := ceilDiv(n, side)
	return squares * (squares + 1) / 2 * (side / min(t.M, t.N))
}

// halves cuts a triangle of D into two and a rectangle, at a multiple of unit.
func (p *product) halves(unit int) [3]product {
	half := ceilDiv(p.n, 2*unit) * unit
	rest := p.n - half
	between := p.part([3]int{half}, [3]int{rest, half, p.batch})
	if p.flags&flagUpperTriangle != 0 {
		between = p.part([3]int{1: half}, [3]int{half, rest, p.batch})
	}
	between.flags &^= structureFlags
	return [3]product{p.part([3]int{}, [3]int{half, half, p.batch}), between, p.part([3]int{half, half}, [3]int{rest, rest, p.batch})}
}

// isSmall reports whether the small kernel takes g, whatever its batch and layout.
func (l *Launcher) isSmall(g *Gemm) bool {
	p := g.product()
	p.k = g.K
	blank := l.blank(smallKernels.of(p.portable), p.input.String())
	return p.k > 0 && max(p.m, p.n, p.k) <= smallLongest && !blank.Guard && p.anyShapePlan(blank).perGroup > 0
}
