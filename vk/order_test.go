package vk

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Lavapipe gives right results without barriers, so these tests read what the driver was told.

// trace makes the rig note what each submission holds, with recorded buffers spelled out.
// "|" is a barrier between any two commands, "/" one between dispatches, and "host" one that lets the host read their writes.
func (r *rig) trace() *[]string {
	var submissions []string
	buffers := map[uintptr][]string{}
	r.all = func(call string, args []uintptr, forward func() uintptr) uintptr {
		note := func(words ...string) { buffers[args[0]] = append(buffers[args[0]], words...) }
		switch call {
		case "vkBeginCommandBuffer":
			buffers[args[0]] = nil
		case "vkCmdBindPipeline", "vkCmdDispatch", "vkCmdCopyBuffer", "vkCmdFillBuffer":
			note(strings.ToLower(call[len("vkCmd"):][:4]))
		case "vkCmdPipelineBarrier":
			note(barrierName(args))
		case "vkCmdExecuteCommands":
			note(buffers[*argument[uintptr](args, 2)]...)
		case "vkQueueSubmit":
			submissions = append(submissions, strings.Join(buffers[*argument[submitInfo](args, 2).pCommandBuffers], " "))
		}
		return forward()
	}
	return &submissions
}

func barrierName(args []uintptr) string {
	const (
		stages = pipelineStageComputeShaderBit | pipelineStageTransferBit
		reads  = accessShaderReadBit | accessTransferReadBit
		writes = accessShaderWriteBit | accessTransferWriteBit
	)
	before, after, count, barrier := args[1], args[2], args[4], argument[memoryBarrier](args, 5)
	switch {
	case count == 1 && before|after == pipelineStageComputeShaderBit && barrier.srcAccessMask == accessShaderWriteBit && barrier.dstAccessMask == accessShaderReadBit|accessShaderWriteBit:
		return "/"
	case count != 1 || before != stages || barrier.srcAccessMask != writes:
		return "weak"
	case after == stages && barrier.dstAccessMask == reads|writes:
		return "|"
	case after == pipelineStageHostBit && barrier.dstAccessMask == accessHostReadBit:
		return "host"
	default:
		return "weak"
	}
}

func TestBarriersOrderCommandsWithinAndAcrossSubmissions(t *testing.T) {
	r := newRig(t, 0)
	a, b, submissions := r.alloc(affineBytes), r.alloc(affineBytes), r.trace()
	beside := affine(r.pipeline, b, 2, 1, 1)
	beside.Concurrent = true
	r.run(Zero(a), Copy(b, a), affine(r.pipeline, a, 1, 1, 1), beside)
	r.run(affine(r.pipeline, b, 1, 1, 1), affine(r.pipeline, a, 1, 1, 1))
	assert.EqualValues(t, 2*affineFactor+1, r.lastWord(b))
	assert.Equal(t, []string{"| fill | copy | bind disp disp host", "| bind disp / disp host", "| copy host"}, *submissions)
}

func TestReplaysAreOrderedByOneBarrierAndEncodedAgainOnOldRADV(t *testing.T) {
	for _, c := range []struct {
		major, minor uint32
		secondaries  int
	}{{22, 3, 0}, {23, 0, 0}, {23, 1, 2}, {25, 0, 2}} {
		r := posingAs(t, c.major, c.minor)
		a, submissions := r.alloc(affineBytes), r.trace()
		direct := []Command{affine(r.pipeline, a, 1, 1, 1)}
		recorded := []Command{Zero(a), direct[0]}
		recorded[0].Concurrent = true // with nothing, since it is the first
		sequence, err := r.NewSequence(recorded)
		require.NoError(t, err)
		clear(recorded)
		r.run(slices.Concat(direct, sequence.Commands(), sequence.Commands(), direct)...)
		assert.Equal(t, "| bind disp | fill | bind disp | fill | bind disp | bind disp host", (*submissions)[0], c)
		assert.Equal(t, c.secondaries, r.count("vkCmdExecuteCommands"), c)
		assert.EqualValues(t, affineFactor+1, r.lastWord(a), c)
	}
}

// A GPU starts a short dispatch before a long one has reached its end, unless a barrier holds.
func TestAReplayOvertakesNothingAndIsNotOvertaken(t *testing.T) {
	const side = 128
	r := newRig(t, 0)
	whole := r.alloc(side * side * affineBytes)
	long, short := affine(r.pipeline, whole, 1, side, side), affine(r.pipeline, whole.Slice(whole.Size()-affineBytes, affineBytes), 2, 1, 1)
	sequence, err := r.NewSequence([]Command{short, long})
	require.NoError(t, err)
	replay, want := sequence.Commands()[0], uint32(0)
	r.enqueue(Zero(whole))
	for range 5 {
		r.enqueue(long, replay, replay, short)
		for _, addend := range []uint32{1, 2, 1, 2, 1, 2} {
			want = want*affineFactor + addend
		}
	}
	assert.Equal(t, want, r.lastWord(whole))
}

func TestTheBoundOnASubmissionSuitsTheDevice(t *testing.T) {
	const gib, nvidia = 1 << 30, 0x10de
	for info, want := range map[Info]int{
		{Kind: Discrete, VendorID: vendorAMD, Memory: 24 * gib}:   gib,
		{Kind: Discrete, VendorID: vendorAMD, Memory: 2 * gib}:    gib / 2,
		{Kind: Integrated, VendorID: vendorAMD, Memory: 24 * gib}: gib / 4,
		{Kind: Discrete, VendorID: nvidia, Memory: 24 * gib}:      6 * gib,
	} {
		assert.Equal(t, want, (&Adapter{Info: info}).defaultMaxSubmission(), info)
	}
}

func TestSubmissionsAreBounded(t *testing.T) {
	const perSubmission, total = 10, 95
	for _, recorded := range []bool{false, true} {
		r := newRig(t, perSubmission*(launchCost+2*affineBytes))
		submissions := r.trace()
		data := r.zeros()
		r.run()
		*submissions = nil
		commands, want := r.chain(data, 0, total)
		if recorded {
			sequence, err := r.NewSequence(commands)
			require.NoError(t, err)
			commands = sequence.Commands()
		}
		r.run(commands...)
		require.Len(t, *submissions, 10)
		for _, submission := range *submissions {
			assert.LessOrEqual(t, strings.Count(submission, "disp"), perSubmission)
			assert.True(t, strings.HasPrefix(submission, "| ") && strings.HasSuffix(submission, " host"), submission)
		}
		assert.Equal(t, want, r.lastWord(data))
	}
}

func TestOneSubmission(t *testing.T) {
	for _, c := range []struct {
		name  string
		costs []int
		want  int
	}{
		{"all fit", []int{1, 2, 3}, 3},
		{"the third does not", []int{400 << 20, 400 << 20, 400 << 20}, 2},
		{"one too large goes alone", []int{2 << 30, 1}, 1},
		{"free commands are limited too", make([]int, 1000), 256},
	} {
		commands := make([]Command, len(c.costs))
		for i, cost := range c.costs {
			commands[i].Cost = cost
		}
		count, _ := oneSubmission(commands, 1<<30)
		assert.Equal(t, c.want, count, c.name)
	}
}
