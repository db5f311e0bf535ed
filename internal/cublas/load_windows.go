package cublas

import "syscall"

var fileFormats = []string{"%s64_%d.dll"}

const driverFile = "nvcuda.dll"

func openFile(name string) (uintptr, error) {
	library, err := syscall.LoadLibrary(name)
	return uintptr(library), err
}

func lookUp(library uintptr, name string) (uintptr, error) {
	return syscall.GetProcAddress(syscall.Handle(library), name)
}
