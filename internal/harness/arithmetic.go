package harness

import (
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/routine"
)

// arithmetic is how a device computes a call of the fast class. With the zero value, only the bound is held to.
type arithmetic struct {
	// model gives the bits, if it is set.
	model *kernel.Product
	// mayFlush says that subnormals may be taken as zero.
	mayFlush bool
}

// findArithmetic also gives a gemm the tile that its case asks for.
func (o *Ours) findArithmetic(b *Bound) (err error) {
	if info := o.Handle.Device(); b.Call.IsEmpty() || b.Call.K < 0 || b.Call.CheckFeatures(&info) != nil || b.Call.CheckLimits() != nil {
		return nil // the call itself says what becomes of it
	}
	l, placed := o.Handle.Launcher(), routine.Placed{Call: *b.Call}
	placed.Portable = placed.Portable || o.Handle.Portable()
	b.data.mayFlush = !placed.Portable && l.MayFlush(placed.Type())
	job, isGemm := b.Call.Routine.Plan(&placed).(*kernel.Gemm)
	if !isGemm {
		return nil
	}
	if choice := b.data.Case.Tile; choice > 0 {
		tiles := l.Tiles(job)
		b.Call.Tile = &tiles[(choice-1)%len(tiles)]
	}
	b.data.model = &kernel.Product{Input: job.Input, Output: job.Output, M: job.M, N: job.N, K: job.K}
	switch {
	case job.Portable || job.Input == dtype.I8:
	case l.UsesMatrixUnits(job):
		b.data.model, b.data.mayFlush = nil, true
	default:
		b.data.model.Fused, err = l.Fuses(job.Input)
	}
	return err
}
