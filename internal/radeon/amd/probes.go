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
		probes := streamingProbes(c)
		if c.Routine.Fast {
			probes = s.productProbes(c)
		}
		for _, p := range probes {
			if !slices.Contains(all, p) {
				all = append(all, p)
			}
		}
	}
	return all
}

func resized(c harness.Case, m, n, k, batch int) harness.Case {
	c.M, c.N, c.K, c.Batch = m, n, k, batch
	c = harness.NewCase(c.Signature, routine.StridedBatched, c.Ints)
	c.Seed = 1 // for which rotm has work to do
	return c
}

// streamingProbes are one long problem, and a batch of short ones.
func streamingProbes(c harness.Case) []probe {
	elements, shapes := operandBytes/c.Type().Size(), [][2]int{}
	switch {
	case c.Routine.Has(routine.M):
		shapes = [][2]int{{512, elements / 512}, {32, 32}}
	case c.Routine.Has(routine.N):
		shapes = [][2]int{{1, elements}, {1, 256}}
	}
	var probes []probe
	for _, shape := range shapes {
		probes = append(probes, probe{resized(c, shape[0], shape[1], 0, elements/shape[0]/shape[1]), true})
	}
	return probes
}

// productProbes are batches of the small products that memory bounds, and a larger product with each tile in each layout.
func (s *session) productProbes(c harness.Case) (probes []probe) {
	t := c.Type()
	if !c.IsEx() || c.Signature.Operands[2] != t && t != dtype.I8 {
		return nil // it launches nothing that another signature does not
	}
	layouts := slices.DeleteFunc(c.Orientations(), func(c harness.Case) bool { return c.TransA == routine.ConjTrans || c.TransB == routine.ConjTrans })
	for n := 4; n*n*t.Size() <= 1<<10 || n == 32 && t.Real() != dtype.F64; n *= 2 {
		probes = append(probes, probe{resized(layouts[0], n, n, n, operandBytes/4/(n*n*t.Size())), true})
	}
	const side = 128
	for tile := range s.handle.Launcher().Tiles(&kernel.Gemm{Input: t, M: side, N: side, K: side}) {
		for _, layout := range layouts {
			c := resized(layout, side, side, side, 1)
			if tile == 0 {
				c = resized(layout, 2*side, side, 4*side, 1)
			}
			c.Tile = 1 + tile
			probes = append(probes, probe{c, false})
		}
	}
	return probes
}
