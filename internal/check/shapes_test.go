package check

import (
	"bytes"
	"flag"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/routine"
)

var everyShape = flag.Bool("every-shape", false, "try the pipelines for one shape in every type and orientation")

// sameBits also verifies both results.
func sameBits(t *testing.T, other *engine.Handle, c harness.Case) {
	t.Run(c.Routine.Name, func(t *testing.T) {
		h := shared(t)
		if !h.Device().Float64 && c.Type().Real().Size() == 8 {
			t.Skip("the device has no f64")
		}
		assert.True(t, slices.EqualFunc(bitsOf(t, h, c, h.Run), bitsOf(t, other, c, other.Run), bytes.Equal), c)
	})
}

func TestPipelinesForOneShapeKeepTheBits(t *testing.T) {
	own := private(t, device.Private{Options: kernel.Options{OwnPipelines: true}})
	for _, c := range OfOneShape(*everyShape) {
		sameBits(t, own, c)
	}
	built := func(name string) bool {
		return slices.ContainsFunc(own.Launcher().Built(), func(v kernel.Variant) bool { return v.Kernel.Name == name })
	}
	assert.True(t, built("solve_small"))
	assert.True(t, built("matvec_staged") || own.Launcher().Guards(routine.Symv.Signatures[0].All))
}

func TestTrianglesOfProductsAreSplitAlongTheirDiagonal(t *testing.T) {
	split := private(t, device.Private{MaxSubmission: 16 << 10})
	for _, name := range []string{
		"syrk/f32/strided/uplo=L/n=270/k=9/batch=2",
		"gemmt/f32/batched/uplo=U/transA=T/n=140/k=700/batch=2",
		"trmm/f32/strided/side=L/uplo=U/m=400/n=140/batch=2",
		"trmm/f32/batched/side=R/uplo=U/m=140/n=400/batch=2",
	} {
		sameBits(t, split, named(t, name))
	}
}
