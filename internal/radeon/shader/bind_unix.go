//go:build unix

package shader

import "github.com/ebitengine/purego"

// Bind sets Go functions, given by pointers, to those of their names in a shared library or in one that it needs. The library stays loaded.
func Bind(library string, functions map[string]any) error {
	handle, err := purego.Dlopen(library, purego.RTLD_NOW)
	if err != nil {
		return err
	}
	for name, function := range functions {
		address, err := purego.Dlsym(handle, name)
		if err != nil {
			return err
		}
		purego.RegisterFunc(function, address)
	}
	return nil
}
