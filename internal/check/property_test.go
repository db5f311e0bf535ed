package check

import (
	"bytes"
	"flag"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/overlap"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/testenv"
	"github.com/vkblas/vkblas/vk"
)

// forAll checks a property from a fixed seed, unless -rapid.seed gives another.
func forAll(t *testing.T, property func(*rapid.T, harness.Chooser)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		require.NoError(t, seed.Set("1"))
	}
	rapid.Check(t, func(t *rapid.T) {
		property(t, func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "choice") })
	})
}

func oneOf[T any](choose harness.Chooser, options ...T) T { return options[choose(len(options))] }

// drawCase draws among the signatures that keep accepts and the device has.
func drawCase(h *engine.Handle, choose harness.Chooser, keep func(harness.Case) bool) harness.Case {
	device := h.Device()
	families := slices.DeleteFunc(slices.Collect(harness.Families()), func(c harness.Case) bool {
		wide := c.Signature.Exec.Real() == dtype.F64 || c.Type().Real() == dtype.F64
		return !keep(c) || wide && !device.Float64 || c.Type().Is16Bit() && !device.Storage16
	})
	family := oneOf(choose, families...)
	return harness.RandomOf(choose, family.Signature, 1<<15)
}

// bitsOf verifies a case, and returns each batch's bits.
func bitsOf(t require.TestingT, h *engine.Handle, c harness.Case, run func(*routine.Call) error) (bits [][]byte) {
	output, err := harness.Execute(h, c, run)
	require.NoError(t, err, c)
	_, err = output.Verify()
	require.NoError(t, err, c)
	for b := range c.Batch {
		bits = append(bits, output.Bits(b))
	}
	return bits
}

func TestRandomCasesAreRightAlsoWhenReplayed(t *testing.T) {
	h := shared(t)
	forAll(t, func(t *rapid.T, choose harness.Chooser) {
		c := drawCase(h, choose, inSample)
		require.Equal(t, bitsOf(t, h, c, h.Run), bitsOf(t, h, c.OnDevice(), harness.Replayed(h)), c)
	})
}

func TestSequencesOfCallsWithoutWaits(t *testing.T) {
	h := shared(t)
	forAll(t, func(t *rapid.T, choose harness.Chooser) {
		sequence := make([]*harness.Bound, 2+choose(4))
		for i := range sequence {
			library := harness.NewOurs(h)
			defer func() { require.NoError(t, library.Close()) }()
			bound, err := harness.Generate(drawCase(h, choose, inSample).OnDevice()).Bind(library)
			require.NoError(t, err)
			sequence[i] = bound
		}
		for _, bound := range sequence {
			require.NoError(t, oneOf(choose, h.Run, harness.Replayed(h))(bound.Call))
		}
		for _, bound := range slices.Backward(sequence) {
			output, err := bound.Fetch()
			require.NoError(t, err)
			_, err = output.Verify()
			require.NoError(t, err, bound.Call.Name())
		}
	})
}

// rearranged is c's batches from first on, anywhere else in memory. No two elements share a place, so the data is the same.
func rearranged(choose harness.Chooser, c harness.Case, form routine.Form, first, count int) harness.Case {
	ints := c.Ints
	ints.Batch = count
	other := harness.NewCase(c.Signature, form, ints)
	other.Data = c.Data
	other.Vary(choose, choose(2) == 0)
	other.InPlace, other.Seed, other.Portable, other.Sweeps = "", c.Seed+first, c.Portable, c.Sweeps
	for i, spec := range c.Routine.Operands {
		rows, cols := other.Extent(i)
		if l := other.Shape().Layout(i); spec.Access == routine.Read && !isDistinct(l) {
			other.Space(i, 1, rows, rows*cols)
		}
	}
	for i, s := range c.Scalars[:len(c.Routine.Scalars)] {
		if s.Place != harness.PerBatch && !c.Routine.Solver {
			s.Place = oneOf(choose, harness.Host, harness.Device)
		}
		other.Scalars[i] = s
	}
	return other
}

func isDistinct(l routine.Layout) bool {
	return overlap.Distinct(&overlap.Region{Size: 1, Dims: l.Dims, Steps: l.Steps})
}

func TestSameBitsInEveryFormPlaceAndLayout(t *testing.T) {
	h := shared(t)
	forAll(t, func(t *rapid.T, choose harness.Chooser) {
		drawn := drawCase(h, choose, inSample)
		whole := rearranged(choose, drawn, routine.StridedBatched, 0, drawn.Batch+2)
		want := bitsOf(t, h, whole, h.Run)
		for _, form := range routine.Forms {
			first := choose(whole.Batch)
			part := rearranged(choose, whole, form, first, 1+choose(whole.Batch-first))
			require.Equal(t, want[first:][:part.Batch], bitsOf(t, h, part, h.Run), "%v\n%v", whole, part)
		}
	})
}

func TestSameBitsWithTheGuardAndInSplitCalls(t *testing.T) {
	// Each private device builds its own pipelines.
	keep := func(c harness.Case) bool {
		return isSampled(c) && (!testing.Short() || c.Routine == routine.Nrm2 || c.Routine == routine.Axpy)
	}
	for name, options := range map[string]device.Private{
		"guard": {Options: kernel.Options{ForceGuard: true}},
		"split": {MaxSubmission: 16 << 10},
	} {
		t.Run(name, func(t *testing.T) {
			h, varied := shared(t), private(t, options)
			requirePassed(t, runPlan(t, varied, Plan{Level: Full, Digested: slices.DeleteFunc(Full.digestCases(), func(c harness.Case) bool { return !keep(c) })}))
			forAll(t, func(t *rapid.T, choose harness.Chooser) {
				c := drawCase(h, choose, keep)
				c.Portable = c.Portable || c.Routine.Solver && options.ForceGuard // which stops it fusing
				require.Equal(t, bitsOf(t, h, c, h.Run), bitsOf(t, varied, c, varied.Run), c)
			})
		})
	}
}

func TestAddressesWithTheTopBitSet(t *testing.T) {
	if os.Getenv("VKBLAS_VALIDATION") == "gpu" {
		t.Skip("the layer takes such addresses for wild ones")
	}
	h := private(t, device.Private{Intercept: testenv.HighAddresses()})
	plan := Filter{}.Plan(Quick)
	plan.Cases, plan.Digested = slices.DeleteFunc(plan.Cases, func(c harness.Case) bool { return !isSampled(c) }), nil
	requirePassed(t, runPlan(t, h, plan))
}

func TestASolversOwnPipelineHasTheBitsOfTheOneForAnyShape(t *testing.T) {
	h, own := shared(t), private(t, device.Private{Options: kernel.Options{OwnPipelines: true}})
	for _, c := range OwnSolvers() {
		// Lavapipe takes seconds to compile each. The simulated Radeons run them all.
		if h.Device().Kind == vk.CPU && (c.N > 3 || c.Type() != dtype.F32) {
			continue
		}
		t.Run(c.String(), func(t *testing.T) {
			assert.True(t, slices.EqualFunc(bitsOf(t, h, c, h.Run), bitsOf(t, own, c, own.Run), bytes.Equal))
		})
	}
}
