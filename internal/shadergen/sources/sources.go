// Package sources fingerprints what the committed SPIR-V is built from. The
// compiler's version is left out, so that another glslang breaks nothing.
package sources

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"

	"github.com/vkblas/vkblas/spirv"
)

// HashFile is where a full build leaves its Hash, relative to package spirv.
const HashFile = "modules/sources.sha256"

// Hash covers the GLSL files in dir and the list of builds.
func Hash(dir fs.FS, shaders []*spirv.Shader) (string, error) {
	hash := sha256.New()
	for _, pattern := range []string{"*.comp", "*.glsl"} {
		names, err := fs.Glob(dir, pattern)
		if err != nil {
			return "", err
		}
		for _, name := range names {
			text, err := fs.ReadFile(dir, name)
			if err != nil {
				return "", err
			}
			// A checkout on Windows may have changed the line ends.
			fmt.Fprintf(hash, "%q %q\n", name, bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
		}
	}
	for _, shader := range shaders {
		fmt.Fprintln(hash, shader.Name, shader.Types)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}
