package kernel

import (
	"iter"

	"github.com/vkblas/vkblas/internal/dtype"
)

// panels is how a square matrix is worked through in the workspace: so many columns of so many problems at a time.
type panels struct{ width, problems, bytes int }

// panelsOf keeps the width, which decides the bits, free of the batch count.
func panelsOf(t dtype.Type, order, widest, batch int) (p panels) {
	const unit = 128
	p.width = min(widest, max(maxShared/((order+perPacket(t))*t.Size())/unit*unit, unit))
	// Either way round, as a product on the right side has it.
	each := max(scratchMatrices(t, 0, order, p.width).Steps[2], scratchMatrices(t, 0, p.width, order).Steps[2])
	// A smaller slab is still in the cache when it is read back.
	p.problems = min(batch, max(maxShared/4/each, 1))
	p.bytes = p.problems * each
	return p
}

// from is the product of count batches from first on.
func (g Gemm) from(first, count int) Gemm {
	at := [3]int{2: first}
	g.Batch, g.A, g.B, g.C, g.D = count, g.A.at(at), g.B.at(at), g.C.at(at), g.D.at(at)
	g.Scalars = [2]Scalar{g.Scalars[0].fromBatch(first), g.Scalars[1].fromBatch(first)}
	return g
}

// SymmetricProduct is g with a mirrored matrix as its A, or if right as its B. Panels of that are spread out in the workspace first.
func SymmetricProduct(g Gemm, a Matrix, right bool) Job {
	if g.A.Base == 0 && g.B.Base == 0 && g.D.Base != 0 {
		return &g
	}
	p := panelsOf(g.Input, g.K, g.K, g.Batch)
	return Steps{p.bytes, func(shared uint64) iter.Seq[Job] {
		return func(yield func(Job) bool) {
			for origin, size := range Boxes([3]int{g.K, 1, g.Batch}, [3]int{p.width, 1, p.problems}, p.width*p.problems) {
				part, first := g.from(origin[2], size[2]), origin[0]
				spread := &blend{typ: g.Input, dims: [3]int{g.K, size[0], size[2]}, source: a, sourceCorner: [2]int{0, first}, scalars: [2]Scalar{{Value: 1}}}
				if spread.source.Operand = a.at([3]int{2: origin[2]}); right {
					spread.dims, spread.sourceCorner = [3]int{size[0], g.K, size[2]}, [2]int{first, 0}
				}
				spread.d = scratchMatrices(g.Input, shared, spread.dims[0], spread.dims[1])
				if part.K = size[0]; right {
					part.A, part.B = part.A.at([3]int{1: first}), spread.d.origin(g.Input)
				} else {
					part.A, part.B = spread.d.origin(g.Input), part.B.at([3]int{first})
				}
				if first > 0 {
					part.C, part.Scalars[1] = part.D, Scalar{Value: 1}
				}
				if !yield(spread) || !yield(&part) {
					return
				}
			}
		}
	}}
}

// TriangleOfProducts sets the triangle that c stores to alpha·(the first product) + beta·C. A second product is added
// times alpha, or for a Hermitian c its conjugate. The scalars are the first's. Each panel is made in the workspace, and blended in.
func TriangleOfProducts(c Matrix, products ...Gemm) Job {
	g, n := products[0], c.Rows
	if g.K == 0 || g.A.Base == 0 && c.Base != 0 {
		return &blend{typ: g.Input, dims: [3]int{n, n, g.Batch}, d: c, scalars: g.Scalars}
	}
	// Half of each diagonal block is wasted, and a narrow panel would leave a large device idle.
	const narrowest, count = 512, 8
	p := panelsOf(g.Input, n, min(n, max(narrowest, powerOfTwo(n/count))), g.Batch)
	return Steps{p.bytes, func(shared uint64) iter.Seq[Job] {
		return func(yield func(Job) bool) {
			for origin, size := range Boxes([3]int{1, n, g.Batch}, [3]int{1, p.width, p.problems}, p.width*p.problems) {
				if origin[0], size[0] = origin[1], n-origin[1]; c.Above > 0 {
					origin[0], size[0] = 0, origin[1]+size[1]
				}
				merge := blend{typ: g.Input, dims: size, source: scratchMatrices(g.Input, shared, size[0], size[1]), d: c, corner: [2]int(origin[:2])}
				merge.d.Operand, merge.scalars = c.at([3]int{2: origin[2]}), g.from(origin[2], size[2]).Scalars
				for _, product := range products {
					part := product.from(origin[2], size[2])
					part.M, part.N, part.A, part.B = size[0], size[1], part.A.at([3]int{origin[0]}), part.B.at([3]int{1: origin[1]})
					part.C, part.D, part.Scalars = Operand{}, merge.source.origin(g.Input), [2]Scalar{{Value: 1}}
					if !yield(&part) || !yield(new(merge)) {
						return
					}
					merge.scalars[1], merge.conjugateAlpha = Scalar{Value: 1}, c.Hermitian
				}
			}
		}
	}}
}
