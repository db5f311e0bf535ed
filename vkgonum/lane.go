package vkgonum

import (
	"cmp"
	"math"
	"unsafe"

	"golang.org/x/sync/errgroup"

	"github.com/vkblas/vkblas/blas"
)

// While the device works on one lane's tile, the host copies for the other.
const lanes = 2

// Tiles of longestSide have work enough to hide their transfers. Halving one below shortestHalf gains too little.
const longestSide, shortestHalf = 2048, 1024

// tileSide cuts the longest size in two at least, so that transfers and products overlap, and leaves the device room to spare.
func (t *typed[T]) tileSide(longest int) int {
	// A lane has three tiles at a time. Those that it has freed stay until their product is done, and routines have workspace.
	const tilesInMemory = 8 * lanes
	side := min(t.longestSide, max((longest+31)/32*16, shortestHalf))
	_, free, err := t.h.Memory()
	if err != nil {
		panic(err)
	}
	elements := min(free/tilesInMemory, t.h.Device().MaxAllocation) / int(unsafe.Sizeof(T(0)))
	return min(side, max(int(math.Sqrt(float64(elements)))&^15, 16))
}

func tiles(length, side int) int { return (length + side - 1) / side }

// inLanes does count pieces of work, none of which touches what another writes.
func (t *typed[T]) inLanes(count int, work func(l *lane[T], nth int)) {
	var running errgroup.Group
	failed := make(chan struct{}, count)
	for nth := 0; nth < count && len(failed) == 0; nth++ {
		t.lanes <- struct{}{}
		running.Go(func() error {
			defer func() { <-t.lanes }()
			l := lane[T]{h: t.h}
			if work(&l, nth); l.err != nil {
				failed <- struct{}{}
			}
			return l.err
		})
	}
	if err := running.Wait(); err != nil {
		panic(err)
	}
}

// lane updates one tile of the output at a time. It keeps the first error, after which it writes nothing to the host.
type lane[T blas.Number] struct {
	h   *blas.Handle
	err error
	c   resident[T]
	// beta has yet to multiply c.
	beta T
}

// resident is a matrix with a packed copy on the device.
type resident[T blas.Number] struct {
	matrix[T]
	copy blas.Slice[T]
	// pitch is the copy's leading dimension.
	pitch int
}

func (l *lane[T]) note(err error) { l.err = cmp.Or(l.err, err) }

func (l *lane[T]) reserve(m matrix[T]) resident[T] {
	rows, cols := m.stored()
	room, err := blas.Alloc[T](l.h, rows*cols)
	l.note(err)
	return resident[T]{m, room, rows}
}

func (l *lane[T]) upload(m matrix[T]) resident[T] {
	r := l.reserve(m)
	rows, cols := m.stored()
	l.note(blas.SetMatrix(l.h, rows, cols, m.data, m.ld, r.copy, r.pitch))
	return r
}

func (l *lane[T]) open(c matrix[T], beta T) {
	if l.beta = beta; beta == 0 {
		l.c = l.reserve(c)
	} else {
		l.c = l.upload(c)
	}
}

// started takes the result of a call that has used beta, and sets the device going.
func (l *lane[T]) started(err error, inputs ...resident[T]) {
	l.note(cmp.Or(err, l.h.Flush()))
	for _, input := range inputs {
		l.note(input.copy.Free())
	}
	l.beta = 1
}

// whole stands in a triangle's place for all of a matrix.
const whole blas.Fill = 0

// addProduct adds alpha·a·b to a part of the tile.
func (l *lane[T]) addProduct(alpha T, left, right matrix[T], part blas.Fill) {
	a, b, c := l.upload(left), l.upload(right), l.c
	if part == whole {
		l.started(blas.Gemm(l.h, a.op, b.op, c.rows, c.cols, a.cols, alpha, a.copy, a.pitch, b.copy, b.pitch, l.beta, c.copy, c.pitch), a, b)
	} else {
		l.started(blas.Gemmt(l.h, part, a.op, b.op, c.rows, a.cols, alpha, a.copy, a.pitch, b.copy, b.pitch, l.beta, c.copy, c.pitch), a, b)
	}
}

// close writes a part of the tile to the host.
func (l *lane[T]) close(part blas.Fill) {
	switch c := l.c; {
	case l.err != nil:
	case part == whole:
		l.note(blas.GetMatrix(l.h, c.rows, c.cols, c.copy, c.pitch, c.data, c.ld))
	default:
		square := make([]T, c.copy.Len())
		l.note(c.copy.Download(square))
		for j := 0; j < c.cols && l.err == nil; j++ {
			first, end := j, c.rows
			if part == blas.Upper {
				first, end = 0, j+1
			}
			copy(c.data[j*c.ld+first:], square[j*c.pitch:][first:end])
		}
	}
	l.note(l.c.copy.Free())
}
