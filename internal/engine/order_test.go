package engine_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
)

func commandsOf(submissions []submission) (commands []string) {
	for _, s := range submissions {
		commands = append(commands, s.commands)
	}
	return commands
}

func TestBarriersOrderEveryRoutine(t *testing.T) {
	o := observedDevice(t)
	forEachRoutine(t, func(t *testing.T, r *routine.Routine) {
		p := smallProblem(t, o.Handle, r, routine.StridedBatched)
		recording := recordingOf(t, o.Handle, p.run)
		submissions := o.submissionsOf(t, func(h *engine.Handle) error {
			return cmp.Or(p.run(h), p.run(h), h.Replay(recording), p.run(h), h.Flush(), h.Replay(recording), h.Flush(), p.run(h), p.run(h))
		})
		one := strings.ReplaceAll(strings.Join(commandsOf(o.submissionsOf(t, smallProblem(t, o.Handle, r, routine.StridedBatched).run)), ""), "h", "")
		assert.Regexp(t, `^(\|d)+$`, one)
		assert.Equal(t, strings.Repeat(one, 7), strings.ReplaceAll(strings.Join(commandsOf(submissions), ""), "h", ""))
		assert.Regexp(t, `^((\|d)+h){3,}$`, strings.Join(commandsOf(submissions), ""))
		requireSameBytes(t, undisturbed(t, p.Call, 7), p.contents(t))
	})
}

func TestBarriersOrderTransfersPassesAndHostReads(t *testing.T) {
	o := observedDevice(t)
	data := bytesOf(dtype.F32, 1, 2, 3)
	x, long := uploadBytes(t, o.Handle, data), allocFloats(t, o.Handle, foldedLength)
	y := long.Slice(0, 3, word)
	submissions := o.submissionsOf(t, func(h *engine.Handle) error {
		return cmp.Or(h.Zero(x), x.Write(t.Context(), data, word), h.Copy(y, x), errorOf(hostSum(h, long)), y.Read(t.Context(), data, word))
	})
	assert.Equal(t, []string{"|f|c|c|d|dh", "|ch"}, commandsOf(submissions))
}

// Each link needs all of the one before, and reads it from the other end, so that any overlap in time shows.
func TestLongDependentChains(t *testing.T) {
	handles := map[string]*engine.Handle{"as the device likes": shared(t), "reversed between barriers": observedDevice(t).Handle}
	for name, h := range handles {
		t.Run(name, func(t *testing.T) {
			links := scaled(20, 50, 2_000)
			if !onCPU(h) {
				links = 2_000
				runChain(t, h, 1<<20, 15)
			}
			runChain(t, h, 3, links)
			runChain(t, h, foldedLength, min(links, 250))
		})
	}
}

// runChain counts to links in each of n elements. Sums stay below 2^24 and are exact.
func runChain(t *testing.T, h *engine.Handle, n, links int) {
	ones := uploadFloats(t, h, repeated(1, n)...)
	x, y := uploadFloats(t, h, repeated(0, n)...), uploadFloats(t, h, repeated(0, n)...)
	step, sum, sums := uploadFloats(t, h, 0), uploadFloats(t, h, 0), uploadFloats(t, h, repeated(0, links)...)
	link := func(h *engine.Handle) error {
		reversed, add := vectorCall(routine.Copy, 0, x, y), vectorCall(routine.Axpy, 0, ones, y)
		reversed.Operands[0].Inc = -1
		add.Scalars[0].OnDevice, add.Scalars[0].Span = true, step
		return cmp.Or(h.Run(reversed), h.Zero(x), h.Run(add), h.Zero(step), h.Copy(x, y), h.Run(vectorCall(routine.Asum, 0, x, sum)))
	}
	recording := recordingOf(t, h, link)
	var want []float64
	for i := range links {
		require.NoError(t, step.Write(t.Context(), bytesOf(dtype.F32, 1), word))
		if i%3 == 0 {
			require.NoError(t, link(h))
		} else {
			require.NoError(t, h.Replay(recording))
		}
		require.NoError(t, h.Copy(sums.Slice(i, i+1, word), sum))
		if i%7 == 0 {
			require.NoError(t, h.Flush())
		}
		want = append(want, float64((i+1)*n))
	}
	assert.Equal(t, want, downloadFloats(t, sums))
	assert.Equal(t, []float64{float64(links)}, slices.Compact(downloadFloats(t, x)))
}
