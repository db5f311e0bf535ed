package cublas

import (
	"unsafe"
)

// HoldClocks keeps a CUDA context on each NVIDIA card until the process ends. Without one, the
// driver takes short kernels for idling and lowers the clocks. It needs the driver, not the toolkit.
func HoldClocks() error {
	driver, err := openFile(driverFile)
	if err != nil {
		return err
	}
	l := &Library{}
	var count, device int32
	var context uintptr
	if err = l.call(driver, "cuInit", 0); err == nil {
		err = l.call(driver, "cuDeviceGetCount", uintptr(unsafe.Pointer(&count)))
	}
	for i := 0; i < int(count) && err == nil; i++ {
		if err = l.call(driver, "cuDeviceGet", uintptr(unsafe.Pointer(&device)), uintptr(i)); err == nil {
			err = l.call(driver, "cuDevicePrimaryCtxRetain", uintptr(unsafe.Pointer(&context)), uintptr(device))
		}
	}
	return err
}
