package blas

import (
	"cmp"
	"context"
	"unsafe"

	"github.com/vkblas/vkblas/internal/device"
)

// Slice is device memory. Like a Go slice it is a small value, and its copies
// and sub-slices share their elements. The zero Slice is rocBLAS's null
// pointer; an empty one from [Alloc] or [Slice.Slice] is not.
type Slice[T Storable] struct {
	_    [0]T // forbids conversion to a Slice of another type
	span device.Span
}

// Alloc returns n zeros on h's device.
func Alloc[T Storable](h *Handle, n int) (Slice[T], error) {
	span, err := h.unwrap().Alloc(n, sizeOf[T]())
	return Slice[T]{span: span}, err
}

// Upload returns a copy of data on h's device. The caller may change data at once.
func Upload[T Storable](h *Handle, data []T) (Slice[T], error) {
	span, err := h.unwrap().Upload(bytesOf(data))
	return Slice[T]{span: span}, err
}

// Len returns the number of elements.
func (s Slice[T]) Len() int { return s.span.Size() / sizeOf[T]() }

// Slice returns s[from:to]. A range outside s gives a Slice of length 0 that is an
// [ErrInvalidSize] wherever it is passed, even to a call that has nothing to do.
func (s Slice[T]) Slice(from, to int) Slice[T] {
	return Slice[T]{span: s.span.Slice(from, to, sizeOf[T]())}
}

// Upload replaces the elements of s by those of src, which must be as long.
// Earlier calls see the old elements. The caller may change src at once.
func (s Slice[T]) Upload(src []T) error { return s.UploadContext(context.Background(), src) }

// UploadContext is [Slice.Upload] that gives up when ctx is done. A part of s may then have been replaced.
func (s Slice[T]) UploadContext(ctx context.Context, src []T) error {
	return s.span.Write(cmp.Or(ctx, context.Background()), bytesOf(src), sizeOf[T]())
}

// Download waits for all earlier calls on the device, and copies s to dst, which
// must be as long.
func (s Slice[T]) Download(dst []T) error { return s.DownloadContext(context.Background(), dst) }

// DownloadContext is [Slice.Download] that gives up when ctx is done. dst is not touched once it has returned.
func (s Slice[T]) DownloadContext(ctx context.Context, dst []T) error {
	return s.span.Read(cmp.Or(ctx, context.Background()), bytesOf(dst), sizeOf[T]())
}

// Free releases what [Alloc] or [Upload] returned. Work that is already queued
// still runs. Any later use of s or of its sub-slices, a second Free, and freeing
// only a part give [ErrInvalidPointer]. Freeing the zero Slice does nothing.
//
// The garbage collector frees a Slice that is unreachable, and runs before an
// allocation fails. Free gives the memory back sooner, to other programs too.
func (s Slice[T]) Free() error { return s.span.Free() }

// Zero queues the setting of every element of s to 0.
func Zero[T Storable](h *Handle, s Slice[T]) error { return h.unwrap().Zero(s.span) }

// CopySlice queues a copy of src to dst, which must be as long. Slices that overlap in part give [ErrOverlap].
func CopySlice[T Storable](h *Handle, dst, src Slice[T]) error {
	return h.unwrap().Copy(dst.span, src.span)
}

// Batch is rocBLAS's array of device pointers: the operand of a Batched routine,
// whose members may lie anywhere on the device. The zero Batch is the null pointer.
type Batch[T Storable] struct {
	_     [0]T // forbids conversion to a Batch of another type
	table *device.Table
}

// NewBatch uploads the addresses of members. Make a Batch once and use it often:
// this visits every member, so that the checks of each call need not.
func NewBatch[T Storable](h *Handle, members ...Slice[T]) (Batch[T], error) {
	table, err := h.unwrap().NewTable(len(members), func(i int) device.Span { return members[i].span })
	return Batch[T]{table: table}, err
}

// Len returns the number of members.
func (b Batch[T]) Len() int { return b.table.Len() }

// Free releases the array, not its members. Freeing the zero Batch does nothing.
func (b Batch[T]) Free() error { return b.table.Free() }

func sizeOf[T Storable]() int { return int(unsafe.Sizeof(*new(T))) }

// bytesOf views data as bytes. Only nil gives nil.
func bytesOf[T Storable](data []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), len(data)*sizeOf[T]())
}
