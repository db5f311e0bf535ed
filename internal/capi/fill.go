package capi

import (
	"slices"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/status"
)

const wordSize = 4

func fillEntries() []Entry {
	bytes := func(l *Library, args []int) (work, error) {
		return l.planMemset(rows{args[0], args[2], args[2], 1}, byte(args[1]))
	}
	return slices.Concat(
		blockingAndAsync("hipMemset", "void *dst,int value,size_t bytes", bytes),
		blockingAndAsync("hipMemsetD8", "void *dst,unsigned char value,size_t count", bytes),
		blockingAndAsync("hipMemsetD32", "void *dst,int value,size_t count", (*Library).planWords),
		blockingAndAsync("hipMemset2D", "void *dst,size_t pitch,int value,size_t width,size_t height", func(l *Library, args []int) (work, error) {
			return l.planMemset(rows{args[0], args[1], args[3], args[4]}, byte(args[2]))
		}),
	)
}

func (l *Library) planWords(args []int) (work, error) {
	word, size := uint32(args[1]), device.Times(length(args[2]), wordSize)
	if size == 0 {
		return work{}, nil
	}
	dst, err := l.deviceBytes("dst", args[0], size)
	if err == nil && dst.Address()%wordSize != 0 {
		err = fail(status.InvalidPointer, "dst is not aligned to %d bytes", wordSize)
	}
	return work{run: func(h *engine.Handle) error { return h.Fill(dst, word) }}, err
}

// planMemset sets the first row, and copies it to the others.
func (l *Library) planMemset(r rows, value byte) (work, error) {
	if r.isEmpty() {
		return work{}, nil
	}
	dst, err := l.locate("dst", r, true)
	if err != nil {
		return work{}, err
	}
	if dst.Pitch == r.width {
		r.width, r.count = dst.Size(), 1
	}
	first := dst.Slice(0, r.width, 1)
	return work{run: func(h *engine.Handle) error {
		if err := l.setBytes(h, first, value); err != nil || r.count == 1 {
			return err
		}
		rest := device.Pitched{Span: dst.Slice(dst.Pitch, dst.Size(), 1), Pitch: dst.Pitch}
		return h.CopyRuns(rest, device.Pitched{Span: first}, r.width, r.count-1)
	}}, nil
}

// setBytes fills the whole words of s, and copies the odd bytes at its ends.
func (l *Library) setBytes(h *engine.Handle, s device.Span, value byte) error {
	head := min(int(-s.Address()%wordSize), s.Size())
	tail := head + (s.Size()-head)&^(wordSize-1)
	for _, edge := range [...]device.Span{s.Slice(0, head, 1), s.Slice(tail, s.Size(), 1)} {
		if edge.Size() == 0 {
			continue
		}
		words, err := l.repeatedBytes()
		if err == nil {
			err = h.Copy(edge, words.Slice(int(value), int(value)+1, wordSize).Slice(0, edge.Size(), 1))
		}
		if err != nil {
			return err
		}
	}
	return h.Fill(s.Slice(head, tail, 1), uint32(value)*0x01010101)
}

// repeatedBytes is a word for each value of a byte, which holds it four times.
func (l *Library) repeatedBytes() (device.Span, error) {
	if words := l.byteWords.Load(); words != nil {
		return *words, nil
	}
	data := make([]byte, 256*wordSize)
	for i := range data {
		data[i] = byte(i / wordSize)
	}
	words, err := l.memory.Load().Upload(data)
	if err == nil {
		l.byteWords.Store(&words)
	}
	return words, err
}
