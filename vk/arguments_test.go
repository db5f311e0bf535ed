package vk

import (
	_ "embed"
	"encoding/binary"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

//go:generate glslangValidator --quiet -g0 --target-env vulkan1.2 testdata/block.comp -o testdata/block.spv
//go:embed testdata/block.spv
var blockModule []byte

// summer makes dispatches of block.comp on one region, and follows what they make of it.
type summer struct {
	*rig
	sums Pipeline
	data Region
	want uint32
}

func newSummer(r *rig) *summer {
	pipeline, err := r.NewPipeline(blockModule)
	require.NoError(r.t, err)
	return &summer{rig: r, sums: pipeline, data: r.zeros()}
}

// dispatch fills block with new words, and also returns their sum.
func (s *summer) dispatch(block []byte) (Command, uint32) {
	var sum uint32
	for at := 0; at < len(block); at += 4 {
		word := rand.Uint32()
		binary.LittleEndian.PutUint32(block[at:], word)
		sum += word
	}
	var arguments [PushBytes]byte
	binary.LittleEndian.PutUint64(arguments[8:], s.data.Address())
	binary.LittleEndian.PutUint32(arguments[16:], uint32(len(block)/4))
	return DispatchWithBlock(s.sums, &arguments, block, 1, 1, 0), sum
}

func (s *summer) enqueueOne(block []byte) Ticket {
	command, sum := s.dispatch(block)
	s.want = 3*s.want + sum
	return s.enqueue(command)
}

func TestEachQueuedDispatchReadsItsOwnBlock(t *testing.T) {
	s := newSummer(newRig(t, 0))
	s.hook("vkCmdPushConstants", after(func(args []uintptr) { assert.Zero(t, *argument[uint64](args, 5)%16) }))
	// Most of the commands wait behind the stalled ones, long after their caller has reused its block.
	_, resume := s.stall()
	block := make([]byte, MaxBlockBytes)
	for i := range 1000 {
		s.enqueueOne(block[:[]int{4, 132, MaxBlockBytes, 1000}[i%4]])
	}
	resume()
	assert.Equal(t, s.want, s.lastWord(s.data))
}

func TestBlocksCostNoBarrierAndNoAllocation(t *testing.T) {
	s, block := newSummer(newRig(t, 0)), make([]byte, MaxBlockBytes)
	s.enqueueOne(block)
	s.run()
	submissions, allocations := s.trace(), s.count("vkAllocateMemory")
	for range 2 * argumentChunk / MaxBlockBytes {
		s.enqueueOne(block)
		require.NoError(t, s.Wait(t.Context(), s.enqueueOne(block)))
	}
	assert.Equal(t, "| bind disp / disp host", (*submissions)[1])
	assert.Equal(t, allocations, s.count("vkAllocateMemory"))

	command, _ := s.dispatch(block)
	assert.Zero(t, testing.AllocsPerRun(gatherCommands/2, func() { _, _ = s.Enqueue(command) }))
	assert.LessOrEqual(t, int(unsafe.Sizeof(command)), 224)
}

func TestASequenceKeepsItsBlocksUntilItsLastRun(t *testing.T) {
	for _, mesa := range []uint32{22, 25} {
		s := newSummer(posingAs(t, mesa, 0))
		commands, sums := make([]Command, maxCommands+10), make([]uint32, maxCommands+10)
		for i := range commands {
			commands[i], sums[i] = s.dispatch(make([]byte, 200))
		}
		sequence, err := s.NewSequence(commands)
		require.NoError(t, err)
		for i := range commands {
			clear(commands[i].blockBytes())
		}
		for round := range 4 {
			s.enqueue(sequence.Commands()...)
			for _, sum := range sums {
				s.want = 3*s.want + sum
			}
			if round == 3 {
				sequence.Free()
			}
			s.enqueueOne(make([]byte, MaxBlockBytes))
		}
		assert.Equal(t, s.want, s.lastWord(s.data), mesa)
		assert.Equal(t, argumentChunk, s.arguments.free.gaps()[0].size, "all was given back")
	}
}

func TestFreedSequencesGiveTheirArgumentMemoryBack(t *testing.T) {
	s := newSummer(newRig(t, 0))
	s.run()
	commands := make([]Command, 10*maxCommands)
	block := make([]byte, MaxBlockBytes)
	for i := range commands {
		commands[i], _ = s.dispatch(block)
	}
	before := s.alive("Memory")
	sequence, err := s.NewSequence(commands)
	require.NoError(t, err)
	assert.Equal(t, before+10, s.alive("Memory"))
	sequence.Free()
	assert.Equal(t, before+maxInFlight, s.alive("Memory"))
}

func TestABlockOutlastsAFailedSubmission(t *testing.T) {
	for _, call := range []string{"vkAllocateMemory", "vkEndCommandBuffer", "vkQueueSubmit"} {
		s := newSummer(newRig(t, 0))
		s.hook(call, failWith(ErrorOutOfDeviceMemory))
		require.ErrorIs(t, s.Wait(t.Context(), s.enqueueOne(make([]byte, 160))), ErrOutOfMemory, call)
		s.hook(call, nil)
		s.enqueueOne(make([]byte, 160))
		assert.Equal(t, s.want, s.lastWord(s.data), call)
		assert.Equal(t, argumentChunk, s.arguments.free.gaps()[0].size, call)
	}
}

func TestABlockOfAWrongSizePanics(t *testing.T) {
	for _, size := range []int{0, MaxBlockBytes + 1} {
		assert.Panics(t, func() { DispatchWithBlock(Pipeline{}, new([PushBytes]byte), make([]byte, size), 1, 1, 0) })
	}
}
