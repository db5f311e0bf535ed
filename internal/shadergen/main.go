// Shadergen compiles the kernels that internal/kernel describes into spirv/modules,
// unless they are up to date. Run it from the repository root, as `make shaders` does.
package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/vkblas/vkblas/internal/kernel"
)

const (
	sourceDir  = "shaders"
	packageDir = "spirv"
	target     = "vulkan1.2"
)

// passes unrolls the hinted loops, two deep, and leaves inlining to the driver.
// NVIDIA does not unroll them all, and then keeps the arrays in memory at half
// the speed. spirv-opt -O would do it after inlining, and drop `precise` from the copies.
// Its --merge-return is left out too: it costs RADV registers.
// So is --eliminate-dead-const, which drops a workgroup size that is a specialization constant.
var passes = strings.Fields(`
	--eliminate-dead-functions --eliminate-dead-branches --ssa-rewrite --eliminate-dead-code-aggressive
	--loop-unroll --simplify-instructions --eliminate-dead-code-aggressive --loop-unroll
	--ccp --simplify-instructions --eliminate-dead-branches --merge-blocks --unify-const --redundancy-elimination
	--eliminate-dead-code-aggressive --merge-blocks --eliminate-dead-functions --strip-debug`)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "shadergen:", err)
		os.Exit(1)
	}
}

func run() error {
	var running errgroup.Group
	running.SetLimit(runtime.NumCPU())
	for _, k := range kernel.All {
		running.Go(func() error { return update(k) })
	}
	return errors.Join(running.Wait(), removeUnlisted())
}

// update stops at a kernel's first failure: its other types mostly repeat it.
func update(k *kernel.Kernel) error {
	var stamps strings.Builder
	for _, typeName := range k.Types {
		m := module{k, typeName}
		// The recipe is taken first, so that an edit during the build shows as stale.
		recipe, stamp, err := m.current(os.DirFS("."))
		if err == nil && stamp == "" {
			stamp, err = m.build(recipe)
		}
		if err != nil {
			return fmt.Errorf("%s as %s: %w", k.Name, typeName, err)
		}
		fmt.Fprintln(&stamps, stamp)
	}
	return os.WriteFile(stampFile(k), []byte(stamps.String()), 0o644)
}

func (m module) commands(draft string) [][]string {
	compile := []string{"glslangValidator", "--quiet", "--target-env", target, "-I" + sourceDir, sourceDir + "/" + m.Source, "-o", draft}
	for _, macro := range append([]string{"TYPE_" + strings.ToUpper(m.typeName)}, m.Defines...) {
		compile = append(compile, "-D"+macro)
	}
	return [][]string{
		compile,
		append([]string{"spirv-opt", "--target-env=" + target, draft, "-o", draft}, passes...),
		{"spirv-val", "--target-env", target, draft},
	}
}

// build replaces a module only with one that is valid, and returns its stamp. byValue follows the first command.
func (m module) build(recipe string) (string, error) {
	draft := m.file() + ".draft"
	defer os.Remove(draft)
	var code []byte
	for i, step := range m.commands(draft) {
		if output, err := exec.CommandContext(context.Background(), step[0], step[1:]...).CombinedOutput(); err != nil {
			return "", fmt.Errorf("%s: %w\n%s", step[0], err, output)
		}
		var err error
		if code, err = os.ReadFile(draft); err == nil && i == 0 {
			err = os.WriteFile(draft, byValue(code), 0o644)
		}
		if err != nil {
			return "", err
		}
	}
	if err := checkArithmetic(code, m.Allowed(m.typeName)); err != nil {
		return "", err
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := packer.Write(code)
	if err := cmp.Or(err, packer.Close(), os.WriteFile(draft, packed.Bytes(), 0o644)); err != nil {
		return "", err
	}
	return m.stamp(recipe, packed.Bytes()), os.Rename(draft, m.file())
}

func removeUnlisted() error {
	listed := map[string]bool{}
	for _, k := range kernel.All {
		listed[stampFile(k)] = true
		for _, typeName := range k.Types {
			listed[module{k, typeName}.file()] = true
		}
	}
	files, err := filepath.Glob(filepath.Join(packageDir, "*", "*"))
	for _, file := range files {
		if !listed[filepath.ToSlash(file)] {
			err = errors.Join(err, os.Remove(file))
		}
	}
	return err
}
