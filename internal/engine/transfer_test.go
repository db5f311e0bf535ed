package engine_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/status"
)

func randomBytes(size, seed int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed)}).Read(data) // it cannot fail
	return data
}

func TestContiguousOperationsAtAnyOffsetAndSize(t *testing.T) {
	const margin = 8
	for _, h := range []*engine.Handle{shared(t), observedDevice(t).Handle} {
		for _, size := range []int{0, 1, 2, 3, 4, 5, 7, 8, 257, 128<<10 + 1, scaled(4, 9, 70)<<20 + 3} {
			want, data := randomBytes(2*(size+margin), 1), randomBytes(size, 2)
			all, got := uploadBytes(t, h, want), make([]byte, size)
			for at := size >> 20 % 4; at < 4; at += 1 + size>>20 {
				first, second := all.Slice(at, at+size, 1), all.Slice(size+margin+1, 2*size+margin+1, 1)
				require.NoError(t, cmp.Or(first.Write(t.Context(), data, 1), h.Copy(second, first), h.Zero(first), second.Read(t.Context(), got, 1)))
				clear(want[at:][:size])
				copy(want[size+margin+1:], data)
				requireSameBytes(t, [][]byte{data, want}, [][]byte{got, downloadBytes(t, all)})
			}
		}
	}
}

func TestAllocGivesZerosInReusedMemory(t *testing.T) {
	h := shared(t)
	for _, size := range []int{0, 1, 6, 1_001, 1 << 20} {
		require.NoError(t, uploadBytes(t, h, randomBytes(size, 1)).Free())
		s, err := h.Alloc(size, 1)
		require.NoError(t, err)
		assert.False(t, s.IsNull())
		requireSameBytes(t, [][]byte{make([]byte, size)}, [][]byte{downloadBytes(t, s)})
		require.NoError(t, s.Free())
	}
}

func TestContiguousOperationsRefuseOtherLengthsAndOverlap(t *testing.T) {
	h := shared(t)
	x := uploadFloats(t, h, 1, 2, 3)
	assertFails(t, x.Write(t.Context(), make([]byte, 4*word), word), status.InvalidSize, "3 elements and the host slice 4")
	assertFails(t, x.Read(t.Context(), make([]byte, 2*word), word), status.InvalidSize, "3 elements and the host slice 2")
	assertFails(t, h.Copy(x, withoutLast(x)), status.InvalidSize)
	assertFails(t, h.Copy(withoutLast(x), x.Slice(1, 3, word)), status.ErrOverlap)
	assertFails(t, h.Copy(x.Slice(1, 3, word), withoutLast(x)), status.ErrOverlap)
	require.NoError(t, cmp.Or(h.Copy(x, x), h.Copy(x.Slice(0, 1, word), x.Slice(1, 2, word))))
	assert.Equal(t, []float64{2, 2, 3}, downloadFloats(t, x))
}

// checkStrided sets and gets between random memory of exactly the right length, offset bytes into a buffer.
func checkStrided(t *testing.T, h *engine.Handle, s device.Strided, offset int) {
	width := s.Rows * s.ElementSize
	length := func(step int) int { return (s.Cols-1)*step*s.ElementSize + width }
	device, source, target := randomBytes(offset+length(s.DeviceStep), 1), randomBytes(length(s.HostStep), 2), randomBytes(length(s.HostStep), 3)
	all, want := uploadBytes(t, h, device), slices.Clone(target)
	for column := range s.Cols {
		at := column * s.HostStep * s.ElementSize
		copy(device[offset+column*s.DeviceStep*s.ElementSize:], source[at:][:width])
		copy(want[at:], source[at:][:width])
	}
	s.Device, s.Host = all.Slice(offset, all.Size(), 1), source
	require.NoError(t, h.Transfer(s))
	s.ToHost, s.Host = true, target
	require.NoError(t, h.Transfer(s))
	requireSameBytes(t, [][]byte{device, want}, [][]byte{downloadBytes(t, all), target})

	shortOnHost, shortOnDevice := s, s
	shortOnHost.Host, shortOnDevice.Device = target[1:], s.Device.Slice(1, s.Device.Size(), 1)
	assertFails(t, h.Transfer(shortOnHost), status.InvalidSize, "the host operand has")
	assertFails(t, h.Transfer(shortOnDevice), status.InvalidSize, "the device operand has")
}

func TestStridedTransfers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range scaled(50, 200, 5_000) {
		s := device.Strided{Rows: 1 + random.IntN(9), Cols: 1 + random.IntN(40), ElementSize: []int{1, 2, 3, 4, 8, 16}[random.IntN(6)]}
		if s.Vector = random.IntN(2) == 0; s.Vector {
			s.Rows = 1
		}
		s.DeviceStep, s.HostStep = s.Rows+random.IntN(3), s.Rows+random.IntN(3)
		offset := []int{0, 0, 1, 2, 4}[random.IntN(5)]
		t.Run(fmt.Sprintf("%dx%dx%d", s.Rows, s.Cols, s.ElementSize), func(t *testing.T) { checkStrided(t, shared(t), s, offset) })
	}
}

func TestStridedTransfersOfSeveralChunks(t *testing.T) {
	for name, s := range map[string]device.Strided{
		"short columns": {Rows: 5, Cols: 300_000, ElementSize: 4, DeviceStep: 6, HostStep: 7},
		"long columns":  {Rows: 600_001, Cols: 2, ElementSize: 8, DeviceStep: 600_002, HostStep: 600_001},
		"single bytes":  {Rows: 1, Cols: 2_500, ElementSize: 1, DeviceStep: 2, HostStep: 3},
	} {
		t.Run(name, func(t *testing.T) { checkStrided(t, shared(t), s, 0) })
	}
}

func TestStridedTransfersOfExtremeSizesAreRefused(t *testing.T) {
	h := shared(t)
	x := uploadFloats(t, h, repeated(1, 16)...)
	for field := range 5 {
		for _, value := range []int{math.MinInt, -1, 1 << 31, 1 << 32, 1 << 56, 1<<62 + 2, math.MaxInt} {
			s := device.Strided{Rows: 2, Cols: 5, ElementSize: word, DeviceStep: 2, HostStep: 2, Device: x, Host: make([]byte, 16*word)}
			*[]*int{&s.Rows, &s.Cols, &s.ElementSize, &s.DeviceStep, &s.HostStep}[field] = value
			assertFails(t, h.Transfer(s), status.InvalidSize)
		}
	}
}

// No kernel moves single bytes, so each takes a command.
func TestABytewiseTransferQueuesFewCommandsAtATime(t *testing.T) {
	const n = 1 << 20
	h, d := openWatched(t)
	s := device.Strided{Vector: true, Cols: n, ElementSize: 1, DeviceStep: 2, HostStep: 1, Host: make([]byte, n)}
	s.Device = uploadBytes(t, h, make([]byte, 2*n))
	require.NoError(t, h.Synchronize())
	before, asleep := liveHeap(), d.stall()
	done := inBackground(func() error { return h.Transfer(s) })
	<-asleep
	assert.Less(t, liveHeap()-before, 16<<20)
	require.NoError(t, h.Close())
	assert.ErrorIs(t, <-done, status.InvalidHandle)
}

func TestTransfersStageThroughAtMost64MiB(t *testing.T) {
	h, d := openWatched(t)
	mapped := 0
	d.set(func(call string, args []uintptr, forward func() uintptr) uintptr {
		if call == "vkMapMemory" {
			mapped += int(args[3])
		}
		return forward()
	})
	want := randomBytes(scaled(20, 100, 1<<10)<<20, 1)
	requireSameBytes(t, [][]byte{want}, [][]byte{downloadBytes(t, uploadBytes(t, h, want))})
	assert.Positive(t, mapped)
	assert.LessOrEqual(t, mapped, 63<<20, "1 MiB may have been mapped when the device opened")
}
