package kernel

import "iter"

// from is the product of count batches from first on.
func (g Gemm) from(first, count int) Gemm {
	at := [3]int{2: first}
	g.Batch, g.A, g.B, g.C, g.D = count, g.A.at(at), g.B.at(at), g.C.at(at), g.D.at(at)
	g.Scalars = [2]Scalar{g.Scalars[0].fromBatch(first), g.Scalars[1].fromBatch(first)}
	return g
}

// lacksInputs is false of a size query, which has no output either.
func (g *Gemm) lacksInputs() bool { return g.K == 0 || g.A.Base == 0 && g.D.Base != 0 }

// SymmetricProduct is g with a mirrored matrix as its A, or if right as its B.
func SymmetricProduct(g Gemm, a Matrix, right bool) Job {
	if right {
		g.B = a.origin(g.Input)
	} else {
		g.A = a.origin(g.Input)
	}
	return chosen(func(l *Launcher) Job {
		switch {
		case g.lacksInputs():
			return &g
		case l.isSmall(&g):
			return g.withTriangle(oneIf(right), &a)
		default:
			return g.byPanels(a, right)
		}
	})
}

// byPanels spreads the mirrored matrix out in the workspace, so many columns of so many problems at a time.
// The width decides the bits, and so is free of the batch count.
func (g Gemm) byPanels(a Matrix, right bool) Job {
	t, width := g.Input, panelWidth(g.Input, g.K, g.K)
	// Either way round, as a product on the right side has it.
	each := max(scratchMatrices(t, 0, g.K, width).Steps[2], scratchMatrices(t, 0, width, g.K).Steps[2])
	// A smaller slab is still in the cache when it is read back.
	problems := min(g.Batch, max(maxShared/4/each, 1))
	return Steps{problems * each, func(shared uint64) iter.Seq[Job] {
		return func(yield func(Job) bool) {
			for origin, size := range Boxes([3]int{g.K, 1, g.Batch}, [3]int{width, 1, problems}, width*problems) {
				part, first := g.from(origin[2], size[2]), origin[0]
				panel := &spread{typ: t, dims: [3]int{g.K, size[0], size[2]}, source: a, corner: [2]int{0, first}}
				if panel.source.Operand = a.at([3]int{2: origin[2]}); right {
					panel.dims, panel.corner = [3]int{size[0], g.K, size[2]}, [2]int{first, 0}
				}
				panel.d = scratchMatrices(t, shared, panel.dims[0], panel.dims[1])
				if part.K = size[0]; right {
					part.A, part.B = part.A.at([3]int{1: first}), panel.d.origin(t)
				} else {
					part.A, part.B = panel.d.origin(t), part.B.at([3]int{first})
				}
				if first > 0 {
					part.C, part.Scalars[1] = part.D, Scalar{Value: 1}
				}
				if !yield(panel) || !yield(&part) {
					return
				}
			}
		}
	}}
}

// TriangleOfProducts sets the triangle that c stores to alpha·(the first product) + beta·C. A second product is the first's
// transpose, and is added times alpha. For a Hermitian c it is the conjugate of both. The scalars and the outputs are the first's.
func TriangleOfProducts(c Matrix, products ...Gemm) Job {
	return chosen(func(l *Launcher) Job {
		first := products[0].withTriangle(opD, &c)
		if len(products) == 1 || first.lacksInputs() {
			return first
		}
		// That sums in another order, so the portable class cannot have it on some devices only.
		if !first.Portable && l.isSmall(first) {
			first.structure |= flagMirrored
			return first
		}
		second := *first
		second.A, second.B, second.C, second.Scalars[1] = products[1].A, products[1].B, first.D, Scalar{Value: 1}
		second.structure |= flagConjugateAlpha.If(c.Hermitian)
		return InOrder(first, &second)
	})
}
