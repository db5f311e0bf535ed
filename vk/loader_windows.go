package vk

import "syscall"

const (
	installLoader = "install your card's graphics driver, which includes vulkan-1.dll"
	installDriver = "install your card's graphics driver"
)

func openLoader() (getInstanceProcAddr uintptr, err error) {
	library, err := syscall.LoadLibrary("vulkan-1.dll")
	if err != nil {
		return 0, err
	}
	return syscall.GetProcAddress(library, "vkGetInstanceProcAddr")
}
