// Shadergen compiles shaders/*.comp into spirv/modules, following the list in
// package spirv. Run it from the repository root, as `make shaders` does.
// Shader names as arguments limit it to those; only a full build records the
// sources' hash.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/vkblas/vkblas/internal/shadergen/floatops"
	"github.com/vkblas/vkblas/internal/shadergen/sources"
	"github.com/vkblas/vkblas/spirv"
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
var passes = strings.Fields(`
	--eliminate-dead-functions --eliminate-dead-branches --ssa-rewrite --eliminate-dead-code-aggressive
	--loop-unroll --simplify-instructions --eliminate-dead-code-aggressive --loop-unroll
	--ccp --simplify-instructions --eliminate-dead-branches --merge-blocks --eliminate-dead-code-aggressive --strip-debug`)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "shadergen:", err)
		os.Exit(1)
	}
}

func run(names []string) error {
	if len(names) > 0 {
		shaders, err := find(names)
		if err != nil {
			return err
		}
		return buildAll(shaders)
	}
	// Taken first, so that an edit during the build shows as stale.
	hash, err := sources.Hash(os.DirFS(sourceDir), spirv.All)
	if err != nil {
		return err
	}
	if err := errors.Join(buildAll(spirv.All), removeUnlisted()); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(packageDir, sources.HashFile), []byte(hash+"\n"), 0o644)
}

func find(names []string) (shaders []*spirv.Shader, err error) {
	for _, name := range names {
		i := slices.IndexFunc(spirv.All, func(s *spirv.Shader) bool { return s.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("spirv/spirv.go lists no shader named %q", name)
		}
		shaders = append(shaders, spirv.All[i])
	}
	return shaders, nil
}

// buildAll reports each shader's first failure: its other types mostly repeat it.
func buildAll(shaders []*spirv.Shader) error {
	scratch, err := os.MkdirTemp("", "shadergen")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	var running sync.WaitGroup
	cores := make(chan struct{}, runtime.NumCPU())
	failures := make([]error, len(shaders))
	for i, shader := range shaders {
		running.Go(func() {
			cores <- struct{}{}
			defer func() { <-cores }()
			for _, typeName := range shader.Types {
				if failures[i] = build(shader, typeName, scratch); failures[i] != nil {
					return
				}
			}
		})
	}
	running.Wait()
	return errors.Join(failures...)
}

// build replaces a module only with one that is valid.
func build(shader *spirv.Shader, typeName, scratch string) error {
	source := filepath.Join(sourceDir, shader.Name+".comp")
	draft := filepath.Join(scratch, filepath.Base(shader.File(typeName)))
	for _, step := range [][]string{
		{"glslangValidator", "--quiet", "--target-env", target, "-DTYPE_" + strings.ToUpper(typeName), "-I" + sourceDir, source, "-o", draft},
		append([]string{"spirv-opt", "--target-env=" + target, draft, "-o", draft}, passes...),
		{"spirv-val", "--target-env", target, draft},
	} {
		if output, err := exec.CommandContext(context.Background(), step[0], step[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("%s as %s: %s: %w\n%s", source, typeName, step[0], err, output)
		}
	}
	module, err := os.ReadFile(draft)
	if err != nil {
		return err
	}
	if loose := floatops.Fusable(module); loose > 0 {
		return fmt.Errorf("%s as %s: %d float operations are not precise, so a driver may fuse or reorder them", source, typeName, loose)
	}
	return os.WriteFile(filepath.Join(packageDir, shader.File(typeName)), module, 0o644)
}

func removeUnlisted() error {
	listed := map[string]bool{}
	for _, shader := range spirv.All {
		for _, typeName := range shader.Types {
			listed[filepath.Join(packageDir, shader.File(typeName))] = true
		}
	}
	files, err := filepath.Glob(filepath.Join(packageDir, "modules", "*.spv"))
	for _, file := range files {
		if !listed[file] {
			err = errors.Join(err, os.Remove(file))
		}
	}
	return err
}
