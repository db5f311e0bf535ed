package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/spirv"
)

// module is one build of a kernel. Its paths start at the repository's root.
type module struct {
	*kernel.Kernel
	typeName string
}

func (m module) file() string { return path.Join(packageDir, spirv.File(m.Name, m.typeName)) }

// stampFile has a line for each of a kernel's modules, so that changes to two kernels never conflict.
func stampFile(k *kernel.Kernel) string { return path.Join(packageDir, "stamps", k.Name+".txt") }

// recipe fingerprints what m is built from: the commands, and the source with all that it includes.
// The tools' versions are left out, so that another glslang breaks nothing.
func (m module) recipe(root fs.FS) (string, error) {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q by value\n", m.commands("draft"))
	err := hashSource(hash, root, m.Source, map[string]bool{})
	return fmt.Sprintf("%.16x", hash.Sum(nil)), err
}

var include = regexp.MustCompile(`(?m)^\s*#\s*include\s+"([^"]+)"`)

func hashSource(hash io.Writer, root fs.FS, name string, seen map[string]bool) error {
	if seen[name] {
		return nil
	}
	seen[name] = true
	text, err := fs.ReadFile(root, path.Join(sourceDir, name))
	if err != nil {
		return err
	}
	// A checkout on Windows may have changed the line ends.
	fmt.Fprintf(hash, "%q\n", bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
	for _, match := range include.FindAllSubmatch(text, -1) {
		if err := hashSource(hash, root, string(match[1]), seen); err != nil {
			return fmt.Errorf("%s: an include's path starts at %s/: %w", name, sourceDir, err)
		}
	}
	return nil
}

func (m module) stamp(recipe string, code []byte) string {
	return fmt.Sprintf("%s %s %.16x", m.typeName, recipe, sha256.Sum256(code))
}

// current returns m's recipe, and its stamp if the module is what that recipe built.
func (m module) current(root fs.FS) (recipe, stamp string, err error) {
	recipe, err = m.recipe(root)
	// A missing file is a stale one.
	code, _ := fs.ReadFile(root, m.file())
	stamps, _ := fs.ReadFile(root, stampFile(m.Kernel))
	if stamp = m.stamp(recipe, code); !strings.Contains(string(stamps), stamp) {
		stamp = ""
	}
	return recipe, stamp, err
}
