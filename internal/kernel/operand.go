package kernel

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"unsafe"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// packetBytes is what one load moves.
const packetBytes = 16

// Flags are the switches of a dispatch, as in shaders/lib/common.glsl.
type Flags uint32

const (
	flagTables Flags = 1 << iota
	flagOutputTable
	flagFold
	flagFinal
	flagSwappedGrid
	flagDeviceAlpha
	flagDeviceBeta
	flagNarrowAlpha
	flagNarrowBeta
	flagPackedOutput

	// WideOutput asks for int64 indices, or for f32 results from 16-bit inputs.
	WideOutput
	// Conjugate is for dot's x, gemv's A and ger's y.
	Conjugate
	conjugateSecond
	// Smallest turns a search round: Iamax into iamin, and so on.
	Smallest
	// HostParam says that Rotm's matrix is in Raw.
	HostParam
)

// Operand places an array's elements in the three dimensions of a job. The last is the batch.
type Operand struct {
	// Base is a device address: of the data, or with Table of one address per batch.
	Base  uint64
	Table bool
	// MemberBits is the OR of a table's addresses, all ones if they are unknown.
	MemberBits uint64
	// Offset and Steps are in bytes. A table has no use for Steps[2].
	Offset int
	Steps  [3]int
}

// at moves the operand's first element to the given indices.
func (o Operand) at(origin [3]int) Operand {
	o.Offset += origin[0]*o.Steps[0] + origin[1]*o.Steps[1]
	if o.Table {
		o.Base += 8 * uint64(origin[2])
	} else {
		o.Offset += origin[2] * o.Steps[2]
	}
	return o
}

// alignedAlong reports whether every line of elements along dimension d starts on a packet.
func (o *Operand) alignedAlong(d int) bool { return o.linesAligned(d, packetBytes) }

func (o *Operand) linesAligned(along, bytes int) bool {
	if o.Table {
		return (o.MemberBits|uint64(o.Offset|o.Steps[1-along]))%uint64(bytes) == 0
	}
	first := o.Base + uint64(o.Offset)
	return (first|uint64(o.Steps[1-along]|o.Steps[2]))%uint64(bytes) == 0
}

// start is shaders/lib/address.glsl's Start.
type start struct {
	base uint64
	// batch is the step between batches, or for a table the offset into each member.
	batch int64
}

// steppedOperand is a start and one step within a batch.
type steppedOperand struct {
	start
	step int64
}

func (l *Launcher) start(o *Operand) start {
	switch {
	case o.Base == 0:
		return start{base: l.zeros.Address()}
	case o.Table:
		return start{o.Base, int64(o.Offset)}
	default:
		return start{o.Base + uint64(o.Offset), int64(o.Steps[2])}
	}
}

// Across turns an operand so that its first two dimensions change places.
func (o Operand) Across() Operand {
	o.Steps[0], o.Steps[1] = o.Steps[1], o.Steps[0]
	return o
}

// Scalar is a value, or with an Address one in device memory for every Step bytes of a batch.
type Scalar struct {
	Value   complex128
	Address uint64
	Step    int
	// Narrow marks a real scalar of a complex kernel, or a 16-bit one of a 16-bit kernel.
	Narrow bool
}

// words encodes s for a kernel on t whose batch is dimension batchDim, starting at firstBatch.
func (s *Scalar) words(t dtype.Type, batchDim, firstBatch int) (words [16]byte) {
	if s.Address == 0 {
		t.Compute().Put(words[:], s.Value)
		return words
	}
	binary.LittleEndian.PutUint64(words[:], s.Address+uint64(firstBatch*s.Step))
	binary.LittleEndian.PutUint32(words[8:], uint32(s.Step))
	binary.LittleEndian.PutUint32(words[12:], uint32(batchDim))
	return words
}

func scalarFlags(s *[2]Scalar) Flags {
	return flagDeviceAlpha.If(s[0].Address != 0) | flagDeviceBeta.If(s[1].Address != 0) |
		flagNarrowAlpha.If(s[0].Narrow) | flagNarrowBeta.If(s[1].Narrow)
}

// If returns f if on, and otherwise no flags.
func (f Flags) If(on bool) Flags { return f * Flags(oneIf(on)) }

func oneIf(on bool) int {
	if on {
		return 1
	}
	return 0
}

// dispatch passes a struct of exactly vk.PushBytes as the arguments.
func dispatch[Arguments any](p vk.Pipeline, arguments *Arguments, x, y, cost int) vk.Command {
	push := (*[vk.PushBytes]byte)(unsafe.Slice((*byte)(unsafe.Pointer(arguments)), unsafe.Sizeof(*arguments)))
	return vk.Dispatch(p, push, x, y, cost)
}

// magic lets a shader divide numbers below 2^31 by d with one multiplication.
func magic(d int) uint32 {
	return uint32((1<<log2(d)-uint64(d))<<32/uint64(d) + 1)
}

// log2 rounds up.
func log2(n int) int { return bits.Len(uint(n - 1)) }

func powerOfTwo(atLeast int) int { return 1 << log2(max(atLeast, 1)) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func abs(n int) int { return max(n, -n) }

// traffic estimates the bytes moved for one element: a far step costs a cache line.
func traffic(size, step int) int { return min(max(size, abs(step)), 64) }

// gridLimits is the longest box of tiles for a grid with a matrix's tiles on one axis and the batch on the other.
func gridLimits(tilesDown int) [3]int {
	return [3]int{vk.MaxGroups, vk.MaxGroups / min(tilesDown, vk.MaxGroups), vk.MaxGroups}
}

// Boxes cuts a block of dims into boxes of at most volume, each no longer than
// longest in any dimension, and yields the origin and size of each.
func Boxes(dims, longest [3]int, volume int) iter.Seq2[[3]int, [3]int] {
	var box [3]int
	for d := range box {
		box[d] = max(1, min(dims[d], longest[d], volume))
		volume /= box[d]
	}
	return func(yield func(origin, size [3]int) bool) {
		for k := 0; k < dims[2]; k += box[2] {
			for j := 0; j < dims[1]; j += box[1] {
				for i := 0; i < dims[0]; i += box[0] {
					if !yield([3]int{i, j, k}, [3]int{min(box[0], dims[0]-i), min(box[1], dims[1]-j), min(box[2], dims[2]-k)}) {
						return
					}
				}
			}
		}
	}
}
