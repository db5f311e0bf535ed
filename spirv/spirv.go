// Package spirv holds the compiled shaders. `make shaders` builds them from the
// sources in shaders/, following the descriptions in internal/kernel.
package spirv

import (
	"compress/gzip"
	"embed"
	"io"
)

// Compressed, they take a third of the room in every program.
//
//go:embed modules/*.spv.gz
var modules embed.FS

// File is where one build of a kernel lies, relative to this package.
func File(kernel, typeName string) string { return "modules/" + kernel + "_" + typeName + ".spv.gz" }

// Module returns one build of a kernel.
func Module(kernel, typeName string) ([]byte, error) {
	file, err := modules.Open(File(kernel, typeName))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	code, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(code)
}
