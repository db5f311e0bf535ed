package kernel_test

import (
	"math"
	"math/bits"
	"slices"
)

// This file is the order of operations of docs/arithmetic.md, bit for bit. It knows
// nothing of workgroups, subgroups, dispatches or memory.

type float interface{ float32 | float64 }

func mul[F float](a, b F) F { return F(a * b) } //nolint:unconvert // it keeps Go from fusing the product with a sum

const tilePackets = 4

// order deals packets to lanes, each of which takes up to tiles tiles of a segment.
type order struct{ lanes, tiles int }

func ceilDiv(a, b int) int { return (a + b - 1) / b }
func powerAbove(n int) int { return 1 << bits.Len(uint(n-1)) }
func powerBelow(n int) int { return 1 << bits.Len(uint(n)) / 2 }

func vectorOrder(packets, inputs int) order {
	if packets >= 8192 {
		return order{256, 4}
	}
	return order{max(powerBelow(packets/16), min(powerAbove(ceilDiv(packets, 4)), 2*inputs)), 8}
}

func columnOrder(packets int) order {
	if packets <= 8 {
		return order{1, 8}
	}
	return order{min(max(powerBelow(packets/16), 2), 32), 8}
}

func rowOrder(columns int) order { return order{min(powerAbove(ceilDiv(columns, 64)), 32), 16} }

// leaves returns the tiles of each leaf. A tile is the numbers of four packets, padded with zeros.
func leaves[F float](o order, numbers []F, perPacket int) (all [][][]F) {
	packets := slices.Collect(slices.Chunk(numbers, perPacket))
	for segment := range slices.Chunk(packets, o.lanes*o.tiles*tilePackets) {
		for lane := range o.lanes {
			var tiles [][]F
			for first := lane; first < len(segment); first += tilePackets * o.lanes {
				tile := make([]F, tilePackets*perPacket)
				for k := 0; k < tilePackets && first+k*o.lanes < len(segment); k++ {
					copy(tile[k*perPacket:], segment[first+k*o.lanes])
				}
				tiles = append(tiles, tile)
			}
			all = append(all, tiles)
		}
	}
	return all
}

// tree merges neighbours, then neighbouring pairs, and so on.
func tree[T any](items []T, merge func(left, right T) T) T {
	if len(items) == 1 {
		return items[0]
	}
	half := powerAbove(len(items)) / 2
	return merge(tree(items[:half], merge), tree(items[half:], merge))
}

func pairwise[F float](terms []F) F { return tree(terms, func(a, b F) F { return a + b }) }

// compensated keeps the rounding errors of high in low.
type compensated[F float] struct{ high, low F }

func (s compensated[F]) plus(term F) compensated[F] {
	high := s.high + term
	fromTerm := high - s.high
	return compensated[F]{high, s.low + ((s.high - (high - fromTerm)) + (term - fromTerm))}
}

func (s compensated[F]) merged(right compensated[F]) compensated[F] {
	return compensated[F]{s.high, s.low + right.low}.plus(right.high)
}

// sum is dot, asum and gemv, given their rounded terms. Complex parts are summed apart.
func sum[F float](o order, terms []F, perPacket int) F {
	var totals []compensated[F]
	for _, leaf := range leaves(o, terms, perPacket) {
		var total compensated[F]
		for _, tile := range leaf {
			total = total.plus(pairwise(tile))
		}
		totals = append(totals, total)
	}
	total := tree(totals, compensated[F].merged)
	return total.high + total.low
}

// format has the exponents by which nrm2 scales.
type format struct{ fraction, highest, negligible int }

func formatOf[F float]() format {
	if _, single := any(F(0)).(float32); single {
		return format{23, 127, 30}
	}
	return format{52, 1023, 60}
}

// floor is a power of two that swallows any subnormal in a sum.
func (f format) floor() int { return f.fraction + 4 - f.highest }

func ldexp[F float](x F, exponent int) F { return F(math.Ldexp(float64(x), exponent)) }

// squares is a sum of squares, to be multiplied by 4^exponent.
type squares[F float] struct {
	compensated[F]
	exponent int
}

func (s squares[F]) merged(right squares[F]) squares[F] {
	if s.exponent != right.exponent {
		if right.high != 0 && (s.high == 0 || s.exponent < right.exponent) {
			s, right = right, s
		}
		shift := -2 * max(s.exponent-right.exponent, right.exponent-s.exponent)
		for _, x := range []*F{&right.high, &right.low} {
			if *x = ldexp(*x, shift); math.Ilogb(float64(*x)) < formatOf[F]().floor() {
				*x = 0
			}
		}
	}
	return squares[F]{s.compensated.merged(right.compensated), s.exponent}
}

func plainSquares[F float](leaf [][]F) (total squares[F]) {
	floor := ldexp(F(1), formatOf[F]().floor())
	for _, tile := range leaf {
		var terms []F
		for pair := range slices.Chunk(tile, 2) {
			terms = append(terms, mul(pair[0], pair[0])+floor+mul(pair[1], pair[1]))
		}
		total.compensated = total.plus(pairwise(terms))
	}
	return total
}

func scaledSquares[F float](packet []F) (total squares[F]) {
	f, largest := formatOf[F](), max(slices.Max(packet), -slices.Min(packet))
	if largest == 0 {
		return total
	}
	total.exponent = math.Ilogb(float64(largest))
	var terms []F
	for _, x := range packet {
		near1 := max(ldexp(max(x, -x), -total.exponent), ldexp(F(1), -f.negligible))
		terms = append(terms, mul(near1, near1))
	}
	total.high = pairwise(terms)
	return total
}

// norm is nrm2 of finite real numbers, short of overflow. A complex element counts as two.
func norm[F float](o order, parts []F, perPacket int) F {
	f := formatOf[F]()
	var totals []squares[F]
	for _, leaf := range leaves(o, parts, perPacket) {
		total := plainSquares(leaf)
		if size := math.Ilogb(float64(total.high)); size < f.floor()+f.fraction+17 || size > f.highest-37 {
			total = squares[F]{}
			for packet := range slices.Chunk(slices.Concat(leaf...), perPacket) {
				total = total.merged(scaledSquares(packet))
			}
		}
		totals = append(totals, total)
	}
	total := tree(totals, squares[F].merged)
	return ldexp(F(math.Sqrt(float64(total.high+total.low))), total.exponent)
}
