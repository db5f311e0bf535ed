package blas

import (
	"github.com/vkblas/vkblas/internal/routine"
)

// Scal scales x:
//
//	x[i] = alpha·x[i]
//
// If n <= 0 or incx <= 0 it does nothing. A zero alpha multiplies like any other,
// so a NaN survives: to clear x, use [Zero]. For a complex x, alpha may be real,
// and then multiplies each part. For 16-bit types, see [ScalEx].
//
// rocBLAS: rocblas_{s,d,c,z,cs,zd}scal.
func Scal[T Number, A Scalar[T]](h *Handle, n int, alpha A, x Slice[T], incx int) error {
	return plain(routine.Scal).ints(n).scalars(&alpha).run(h, x.operand(incx))
}

// ScalEx is [Scal] with an execution type. It takes the types of [AxpyEx], and
// also a real alpha with a complex x.
//
// rocBLAS: rocblas_scal_ex.
func ScalEx[T Element, A Scalar[T]](h *Handle, n int, alpha A, x Slice[T], incx int, exec Datatype) error {
	return plain(routine.Scal).ints(n).scalars(&alpha).ex(exec).run(h, x.operand(incx))
}
