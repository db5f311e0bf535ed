package blas

import (
	"github.com/vkblas/vkblas/internal/device"
)

// SetVector copies n elements from x on the host to y on the device, and leaves
// the elements between them alone. If n is 0 it does nothing. Otherwise n and
// both increments must be positive. The caller may change x at once.
//
// rocBLAS: rocblas_set_vector.
func SetVector[T Storable](h *Handle, n int, x []T, incx int, y Slice[T], incy int) error {
	return transfer(h, device.Strided{Vector: true, Cols: n}, x, incx, y, incy)
}

// GetVector is [SetVector] from the device to the host. It waits for all earlier calls.
//
// rocBLAS: rocblas_get_vector.
func GetVector[T Storable](h *Handle, n int, x Slice[T], incx int, y []T, incy int) error {
	return transfer(h, device.Strided{ToHost: true, Vector: true, Cols: n}, y, incy, x, incx)
}

// SetMatrix copies a column-major matrix from a on the host to b on the device,
// and leaves the padding rows alone. If rows or cols is 0 it does nothing.
// Otherwise lda and ldb must be at least rows. The caller may change a at once.
//
// rocBLAS: rocblas_set_matrix.
func SetMatrix[T Storable](h *Handle, rows, cols int, a []T, lda int, b Slice[T], ldb int) error {
	return transfer(h, device.Strided{Rows: rows, Cols: cols}, a, lda, b, ldb)
}

// GetMatrix is [SetMatrix] from the device to the host. It waits for all earlier calls.
//
// rocBLAS: rocblas_get_matrix.
func GetMatrix[T Storable](h *Handle, rows, cols int, a Slice[T], lda int, b []T, ldb int) error {
	return transfer(h, device.Strided{ToHost: true, Rows: rows, Cols: cols}, b, ldb, a, lda)
}

func transfer[T Storable](h *Handle, s device.Strided, host []T, hostStep int, device Slice[T], deviceStep int) error {
	s.ElementSize = sizeOf[T]()
	s.Host, s.HostStep = bytesOf(host), hostStep
	s.Device, s.DeviceStep = device.span, deviceStep
	return h.unwrap().Transfer(s)
}
