package main

import (
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/routine"
)

// probe is a call to count, at unit stride.
type probe struct {
	harness.Case
	memoryBound bool
}

// operandBytes is well above what the counts take to stay in the cache.
const operandBytes = 1 << 20

// probes gives sizes to cases that stand for the signatures and their orientations.
func (s *session) probes(signatures []harness.Case) (all []probe) {
	for _, c := range signatures {
		var probes []probe
		switch {
		case c.Routine.Solver && s.only == "counts":
			probes = solverProbes(c)
		case c.Routine.Fast:
			probes = s.productProbes(c)
		case !conjugates(c):
			probes = streamingProbes(c)
		}
		for _, p := range probes {
			if !slices.Contains(all, p) {
				all = append(all, p)
			}
		}
	}
	return all
}

func conjugates(c harness.Case) bool {
	return c.TransA == routine.ConjTrans || c.TransB == routine.ConjTrans
}

func resized(c harness.Case, m, n, k, batch int) harness.Case {
	c.M, c.N, c.K, c.KL, c.KU, c.Batch = m, n, k, k, k, batch
	c = harness.NewCase(c.Signature, routine.StridedBatched, c.Ints)
	c.Seed = 1 // for which rotm has work to do
	return c
}

// streamingProbes are one long problem and a batch of short ones, unless the routine has much arithmetic for its bytes.
func streamingProbes(c harness.Case) []probe {
	const shortVector, shortSide, depth, mostFlopsPerByte = 256, 32, 32, 2
	// Every formula but the first is there for its many operations.
	if !c.Routine.Has(routine.N) || c.Formula != routine.Formula.Default {
		return nil
	}
	square := func(side, batch int) harness.Case {
		if c.Routine.Selects && c.Routine.HasMatrix {
			return resized(c, side, side, side, batch) // so that each column is needed once
		}
		return resized(c, side, side, depth, batch)
	}
	largest := func(side int) int {
		_, bytes := new(square(side, 1)).Footprint()
		return int(bytes)
	}
	short := shortVector
	if c.Routine.HasKind(routine.Matrix) {
		short = shortSide
	}
	long := short
	for largest(long) < operandBytes/2 {
		long *= 2
	}
	probes := []probe{{square(long, 1), true}, {square(short, operandBytes/largest(short)), true}}
	if c.Routine.Has(routine.Winners) {
		return probes[:1] // to search a short vector is to sort it
	}
	call := probes[0].Shape()
	if bytes, _ := call.Bytes(); c.Routine.Flops != nil && c.Routine.Flops(call) > mostFlopsPerByte*bytes {
		return nil
	}
	return probes
}

// solverProbes are batches of small systems with one right-hand side. No limit is set for them.
func solverProbes(c harness.Case) (probes []probe) {
	for n := 4; n <= 32; n *= 2 {
		probes = append(probes, probe{resized(c.Orientations()[0], n, n, 1, 4096/n/n*4), true})
	}
	return probes
}

// productProbes are batches of the small products that memory bounds, and a larger product with each tile in each layout.
func (s *session) productProbes(c harness.Case) (probes []probe) {
	t := c.Type()
	if !c.IsEx() || !c.Routine.Has(routine.TransB) || c.Signature.Operands[2] != t && t != dtype.I8 {
		return nil // it launches nothing that another signature does not
	}
	layouts := slices.DeleteFunc(c.Orientations(), conjugates)
	for n := 4; n*n*t.Size() <= 1<<10 || n == 32 && t.Real() != dtype.F64; n *= 2 {
		probes = append(probes, probe{resized(layouts[0], n, n, n, operandBytes/4/(n*n*t.Size())), true})
	}
	const side, steps = 128, 4
	for i, tile := range s.usual.Launcher().Tiles(&kernel.Gemm{Input: t, M: side, N: side, K: side}) {
		for j, layout := range layouts {
			c := resized(layout, tile.M, tile.N, max(steps*tile.K, side/2), 1)
			if i+j == 0 {
				// This one is deep enough for its main loop to decide the instructions for each multiply-add.
				c = resized(layout, tile.M, tile.N, 8*side, 1)
			}
			c.Tile = 1 + i
			probes = append(probes, probe{c, false})
		}
	}
	return probes
}
