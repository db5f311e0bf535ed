//go:build !windows

package vk

import "github.com/ebitengine/purego"

const (
	installLoader = "install libvulkan1 and mesa-vulkan-drivers (Debian, Ubuntu), " +
		"vulkan-loader and mesa-vulkan-drivers (Fedora), or vulkan-icd-loader and vulkan-radeon (Arch)"
	installDriver = "install mesa-vulkan-drivers (Debian, Ubuntu, Fedora) or vulkan-radeon (Arch)"
)

func openLoader() (getInstanceProcAddr uintptr, err error) {
	library, err := purego.Dlopen("libvulkan.so.1", purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return 0, err
	}
	return purego.Dlsym(library, "vkGetInstanceProcAddr")
}
