// Package blas is rocBLAS's BLAS on any Vulkan 1.2 GPU, without ROCm or cgo.
//
//	h, err := blas.New()
//	defer h.Close()
//	x, err := blas.Upload(h, []float32{3, 4})
//	var norm float32
//	err = blas.Nrm2(h, 2, x, 1, &norm)
//
// Routines have rocBLAS's names and argument order. Type parameters replace the
// precision letter and are always inferred, and int covers the _64 forms. A
// routine's Ex form adds an execution type, and takes more types of operand.
//
// The bits of a result depend on the routine, the types, the sizes and the data
// alone: not on the batch form or the increments, nor on the device, except that
// [Gemm] and the other products of matrices use the device's own multiply-add unless [WithPortable] is given. Elementwise routines
// round each operation of their formula once. [Float16] and [BFloat16] are widened
// to float32, and rounded once at the end.
//
// # Vectors and matrices
//
// Operands are a [Slice] of device memory. Element i of a vector of n elements
// with increment inc is
//
//	x[i·inc]           if inc >= 0
//	x[(n-1-i)·(-inc)]  if inc < 0
//
// so a negative increment starts from the far end, and 0 repeats x[0]. To start at
// an offset, pass a sub-slice.
//
// Matrices are column-major: element (i, j) is a[i + j·lda]. A row-major matrix
// of r rows and c columns, as in gonum, is its own transpose in this layout: pass
// m = c, n = r and its row stride as lda. Then:
//
//	Gemv       exchange NoTrans with Trans
//	Dgmm       exchange Left with Right
//	Ger, Geru  exchange x with y; for Gerc, conjugate y yourself and use Geru
//	Geam       nothing more
//	Gemm       exchange A with B, and transA with transB
//	triangles  also exchange Upper with Lower, and Left with Right
//
// Of a symmetric, Hermitian or triangular matrix, only the triangle that uplo names is
// read or written. It may also be a band or packed, with element (i, j) at
//
//	a[ku + i-j + j·lda]       in a band with ku diagonals above the main one: k for Upper, 0 for Lower
//	ap[i + j·(j+1)/2]         in a packed Upper triangle
//	ap[i + j·(2·n-j-1)/2]     in a packed Lower one
//
// A Slice need only reach the last element that is stored.
//
// # Batches
//
// Each routine has three forms, such as [Dot], [DotBatched] and [DotStridedBatched].
// The last two solve batchCount problems of one size in one call, which is much
// faster than a call for each.
//
// In the Batched form an operand is a [Batch], and problem b uses member b. In the
// StridedBatched form problem b starts at element b·stride of a Slice. A stride of
// 0 shares an input among all problems, and with a negative one problem b starts
// at (batchCount-1-b)·(-stride). Problems may interleave: a stride of 1 and an
// increment of lda take the rows of a matrix.
//
// Results are packed, one for each problem. With a batchCount of 0 nothing is
// written, nor with a negative one, which Dot, Dotc and the routines on matrices refuse.
//
// # Host and device arguments
//
// The type of an argument says where it is; a handle has no pointer mode. A
// [Result] is a []T or a *T on the host, or a Slice on the device. A [Scalar] is a
// number on the host, a Slice of one element, or [PerBatch] of a Slice.
//
// A call with a host result waits for the device. Any other is checked, queued,
// and returns at once. For speed, keep results on the device and download only
// what you need; to repeat a sequence of small calls, see [Handle.Record].
//
// A zero Slice or Batch and a nil slice or pointer are rocBLAS's null pointer. An
// empty slice is not. An operand that a call does not use, as when n is 0, may be
// null; a result may not.
//
// # Errors
//
// No argument makes a call panic or reach outside its operands. A call makes
// rocBLAS's checks in rocBLAS's order, then checks that each operand is long
// enough, alive and on the handle's device. If a check fails, nothing is written:
//
//	blas: dgmm: lda 3 < m 4: invalid size
//
// Test errors with [errors.Is] and the Err variables; [StatusOf] gives rocBLAS's status.
//
// A call whose result would depend on a race, because an output overlaps itself or another argument, gives
// [ErrOverlap]. Disjoint blocks and interleaved rows of one Slice are fine. Where a
// routine says that one operand may be another, both must have the same start,
// increment and stride.
//
// # Concurrency
//
// Handles, Slices, Batches and Recordings are safe for concurrent use. All handles
// on one device share its memory and its one queue, which runs calls in the order
// that they were made: a call or a download sees the work of every call that has
// returned, with no need for [Handle.Synchronize]. Several devices can be open at once.
//
// # Environment
//
// [New] reads VKBLAS_DEVICE, VKBLAS_PORTABLE and rocBLAS's ROCBLAS_LAYER, ROCBLAS_LOG_PATH,
// ROCBLAS_LOG_{TRACE,BENCH,PROFILE}_PATH, ROCBLAS_CHECK_NUMERICS and
// ROCBLAS_DEVICE_MEMORY_SIZE. Each has an [Option] that overrides it.
package blas
