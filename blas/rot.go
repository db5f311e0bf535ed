package blas

import (
	"github.com/vkblas/vkblas/internal/routine"
)

// Rot applies a plane rotation, such as one from [Rotg]:
//
//	x[i], y[i] = c·x[i] + s·y[i], c·y[i] − conj(s)·x[i]
//
// c is real. For complex vectors, s is real or complex. If n <= 0 it does nothing.
// For 16-bit types, see [RotEx].
//
// rocBLAS: rocblas_{s,d,c,z,cs,zd}rot.
func Rot[T Number, C, S Scalar[T]](h *Handle, n int, x Slice[T], incx int, y Slice[T], incy int, c C, s S) error {
	return plain(routine.Rot).ints(n).scalars(&c, &s).run(h, x.operand(incx), y.operand(incy))
}

// RotEx is [Rot] with an execution type. c and s have one type, and only the real
// part of c counts. It takes:
//
//	x, y        c, s                 exec
//	Float16     Float16              F32
//	BFloat16    BFloat16             F32
//	float32     float32              F32
//	float64     float64              F64
//	complex64   float32, complex64   C64
//	complex128  float64, complex128  C128
//
// rocBLAS: rocblas_rot_ex.
func RotEx[T Element, C, S Scalar[T]](
	h *Handle, n int, x Slice[T], incx int, y Slice[T], incy int, c C, s S, exec Datatype,
) error {
	return plain(routine.Rot).ints(n).scalars(&c, &s).ex(exec).run(h, x.operand(incx), y.operand(incy))
}

// Rotg finds the rotation with which [Rot] takes (a, b) to (r, 0). It writes c, s,
// and r in place of a. c has the real type of the others.
//
// A real r has the sign of the larger input, of b in a tie, and b is replaced by
// the classic BLAS's z, which encodes c and s. Two zeros give c = 1, s = 0.
// A complex r has the phase of a, and b is kept. A zero a gives c = 0, s = 1, r = b.
// No step overflows or underflows where the results' magnitudes fit. Unlike in rocBLAS, host
// values are computed on the device too.
//
// rocBLAS: rocblas_{s,d,c,z}rotg.
func Rotg[V Variable, C RealVariable](h *Handle, a, b V, c C, s V) error {
	return plain(routine.Rotg).run(h, variable(&a), variable(&b), variable(&c), variable(&s))
}

// RotgBatched is [Rotg] for each member of a [Batch].
func RotgBatched[T Number, C Real](h *Handle, a, b Batch[T], c Batch[C], s Batch[T], batchCount int) error {
	return batched(routine.Rotg, batchCount).run(h, a.operand(0), b.operand(0), c.operand(0), s.operand(0))
}
