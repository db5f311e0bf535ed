//go:build !windows

package cublas

import "github.com/ebitengine/purego"

// The toolkit's installer does not always tell the dynamic loader where it put its libraries.
var fileFormats = []string{"lib%s.so.%d", "/usr/local/cuda/lib64/lib%s.so.%d"}

const driverFile = "libcuda.so.1"

func openFile(name string) (uintptr, error) {
	return purego.Dlopen(name, purego.RTLD_LAZY|purego.RTLD_LOCAL)
}

func lookUp(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }
