// Package spirv holds the compiled shaders. `make shaders` builds them from the
// sources in shaders/, following the descriptions in internal/kernel.
package spirv

import "embed"

//go:embed modules/*.spv
var modules embed.FS

// File is where one build of a kernel lies, relative to this package.
func File(kernel, typeName string) string { return "modules/" + kernel + "_" + typeName + ".spv" }

// Module returns one build of a kernel.
func Module(kernel, typeName string) ([]byte, error) { return modules.ReadFile(File(kernel, typeName)) }
