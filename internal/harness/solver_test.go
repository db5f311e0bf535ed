package harness

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
)

func TestAnErrorInAnyOutputOfASolverIsCaught(t *testing.T) {
	for family := range Families() {
		if !family.Routine.Solver || family.Type() != dtype.C64 {
			continue
		}
		for _, c := range NewCase(family.Signature, routine.Plain, Sizes(4, 3, 1)).Orientations() {
			output, err := Execute(shared(t), c, shared(t).Run)
			require.NoError(t, err)
			_, err = output.Verify()
			require.NoError(t, err, c)
			for _, i := range output.written() {
				// Nothing follows from these.
				if name := c.Routine.Operands[i].Name; name == "E" || name == "n_sweeps" {
					continue
				}
				of := c.Signature.Operands[i]
				first := output.after[i][output.data.batchStart(i, 0):]
				right := of.Get(first)
				of.Put(first, right+map[bool]complex128{false: 1e-2, true: 1}[of == dtype.I32])
				_, err = output.Verify()
				assert.ErrorIs(t, err, ErrWrong, "%s of %v", c.Routine.Operands[i].Name, c)
				of.Put(first, right)
			}
		}
	}
}

func TestATallSolveThatDoesNothingIsCaught(t *testing.T) {
	for _, name := range []string{"gels/f32/plain/m=2100/n=5/nrhs=1", "gels/f32/plain/m=300000/n=3/nrhs=1", "ormqr/f32/plain/m=300000/n=1/k=3"} {
		output, err := Execute(shared(t), named(t, name), shared(t).Run)
		require.NoError(t, err)
		before, after := output.batch(0)
		b := len(output.data.Case.Routine.Operands) - 1
		if name[0] == 'g' {
			b--
		}
		copy(after[b], before[b])
		_, err = output.Verify()
		assert.ErrorIs(t, err, ErrWrong, name)
	}
}

func TestASolutionThatIsNotTheShortestIsCaught(t *testing.T) {
	c := named(t, "gels/f32/plain/m=1/n=2/nrhs=1")
	output, err := Execute(shared(t), c, shared(t).Run)
	require.NoError(t, err)
	before, after := output.batch(0)
	// A step at right angles to the one row keeps the residual.
	dtype.F32.Put(after[1], dtype.F32.Get(after[1])+dtype.F32.Get(before[0][4:]))
	dtype.F32.Put(after[1][4:], dtype.F32.Get(after[1][4:])-dtype.F32.Get(before[0]))
	_, err = output.Verify()
	assert.ErrorIs(t, err, ErrWrong)
}

func TestAWrongTermInALargeFactorizationIsCaught(t *testing.T) {
	const n = largestJudgedWhole + 1
	for _, r := range []*routine.Routine{routine.Getrf, routine.Potrf} {
		c := NewCase(r.Signatures[0], routine.Plain, routine.Ints{M: n, N: n, Batch: 1})
		c.Tiled, c.Data = true, Steady
		ours := NewOurs(shared(t))
		b, err := Generate(c).Bind(ours)
		require.NoError(t, err)
		worst, err := b.Timed(func() error { return nil })
		require.NoError(t, err)
		assert.Equal(t, "eps", worst.Unit)
		require.NoError(t, ours.Write(Location{0, 4 * (n*n - 1)}, []byte{0, 0, 0, 0x3f}))
		_, err = b.Verify()
		assert.ErrorIs(t, err, ErrWrong, r.Name)
		require.NoError(t, ours.Close())
	}
}
