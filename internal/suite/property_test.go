package suite

import (
	"flag"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/overlap"
)

// forAll checks a property from a fixed seed, unless -rapid.seed gives another.
func forAll(t *testing.T, property func(*rapid.T, Chooser)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		require.NoError(t, seed.Set("1"))
	}
	rapid.Check(t, func(t *rapid.T) {
		property(t, func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "choice") })
	})
}

// drawCase draws among the signatures that keep accepts and the device has.
func drawCase(h *core.Handle, choose Chooser, keep func(Case) bool) Case {
	device := h.Device()
	families := slices.DeleteFunc(slices.Collect(everySignature()), func(c Case) bool {
		wide := c.Signature.Exec.Real() == dtype.F64 || c.Type().Real() == dtype.F64
		return !keep(c) || wide && !device.Float64 || c.Type().Is16Bit() && !device.Storage16
	})
	family := oneOf(choose, families...)
	return RandomOf(choose, family.Routine, family.Signature, 1<<15)
}

// bitsOf verifies a case, and returns each batch's bits.
func bitsOf(t require.TestingT, h *core.Handle, c Case, run func(*core.Call) error) (bits [][]byte) {
	output, err := Execute(h, c, run)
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
	forAll(t, func(t *rapid.T, choose Chooser) {
		c := drawCase(h, choose, inSample)
		require.Equal(t, bitsOf(t, h, c, h.Run), bitsOf(t, h, c.OnDevice(), Replayed(h)), c)
	})
}

func TestSequencesOfCallsWithoutWaits(t *testing.T) {
	h := shared(t)
	forAll(t, func(t *rapid.T, choose Chooser) {
		sequence := make([]*Bound, 2+choose(4))
		for i := range sequence {
			bound, err := Generate(drawCase(h, choose, inSample).OnDevice()).Bind(h)
			require.NoError(t, err)
			sequence[i] = bound
		}
		for _, bound := range sequence {
			require.NoError(t, oneOf(choose, h.Run, Replayed(h))(bound.Call))
		}
		for _, bound := range slices.Backward(sequence) {
			output, err := bound.Fetch()
			require.NoError(t, err)
			_, err = output.Verify()
			require.NoError(t, err, bound.data.Case)
			require.NoError(t, bound.Free())
		}
	})
}

// rearranged is c's batches from first on, anywhere else in memory. No two elements share a place, so the data is the same.
func rearranged(choose Chooser, c Case, form core.Form, first, count int) Case {
	other := NewCase(c.Routine, c.Signature, form, c.M, c.N, count)
	other.Side, other.Trans, other.Data = c.Side, c.Trans, c.Data
	other.vary(choose, choose(2) == 0)
	other.InPlace, other.Seed = "", c.Seed+first
	for i, spec := range c.Routine.Operands {
		rows, cols := other.extent(i)
		if l := other.shape().Layout(i); spec.Access == core.Read && !isDistinct(l) {
			other.space(i, 1, rows, rows*cols)
		}
	}
	for i, s := range c.Scalars[:len(c.Routine.Scalars)] {
		if s.Place != PerBatch {
			s.Place = oneOf(choose, Host, Device)
		}
		other.Scalars[i] = s
	}
	return other
}

func isDistinct(l core.Layout) bool {
	return overlap.Distinct(&overlap.Region{Size: 1, Dims: l.Dims, Steps: l.Steps})
}

func TestSameBitsInEveryFormPlaceAndLayout(t *testing.T) {
	h := shared(t)
	forAll(t, func(t *rapid.T, choose Chooser) {
		drawn := drawCase(h, choose, inSample)
		whole := rearranged(choose, drawn, core.StridedBatched, 0, drawn.Batch+2)
		want := bitsOf(t, h, whole, h.Run)
		for _, form := range Forms(whole.Signature) {
			first := choose(whole.Batch)
			part := rearranged(choose, whole, form, first, 1+choose(whole.Batch-first))
			require.Equal(t, want[first:][:part.Batch], bitsOf(t, h, part, h.Run), "%v\n%v", whole, part)
		}
	})
}

func TestSameBitsWithTheGuardAndInSplitCalls(t *testing.T) {
	// Each private device builds its own pipelines.
	keep := func(c Case) bool {
		return isSampled(c) && (!testing.Short() || c.Routine == core.Nrm2 || c.Routine == core.Axpy)
	}
	for name, options := range map[string]core.PrivateDevice{
		"guard": {Options: kernel.Options{ForceGuard: true}},
		"split": {MaxSubmission: 16 << 10},
	} {
		t.Run(name, func(t *testing.T) {
			h, varied := shared(t), private(t, options)
			requirePassed(t, runPlan(t, varied, Plan{Digested: slices.DeleteFunc(digestCases(), func(c Case) bool { return !keep(c) })}))
			forAll(t, func(t *rapid.T, choose Chooser) {
				c := drawCase(h, choose, keep)
				require.Equal(t, bitsOf(t, h, c, h.Run), bitsOf(t, varied, c, varied.Run), c)
			})
		})
	}
}
