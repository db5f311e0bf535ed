//go:build toolchain

package main_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/capi"
)

func inROCm(path string) string { return filepath.Join(prefix, "lib/vkblas/rocm", path) }

// compileForROCm builds a program with nothing but ROCm's names.
func compileForROCm(t *testing.T, source string, flags ...string) *exec.Cmd {
	t.Helper()
	return build(t, source, append(flags, "-I"+inROCm("include"), "-L"+inROCm("lib"), "-Wl,-rpath,"+inROCm("lib"), "-lrocblas", "-lhipblas", "-lrocsolver", "-lamdhip64")...)
}

// diagnose compiles text without output.
func diagnose(t *testing.T, text string, compiler ...string) (string, error) {
	cmd := command(t, compiler[0], slices.Concat(compiler[1:], strict, []string{"-fsyntax-only", "-I" + inROCm("include"), "-"})...)
	cmd.Stdin = strings.NewReader(text)
	complaints, err := cmd.CombinedOutput()
	return string(complaints), err
}

var everyCompiler = [][]string{
	{"gcc", "-xc", "-std=c99"}, {"clang", "-xc", "-std=c99"}, {"g++", "-xc++", "-std=c++17"}, {"clang++", "-xc++", "-std=c++17"},
}

func TestEachROCmHeaderCompilesAloneAndWithTheOthers(t *testing.T) {
	t.Parallel()
	headers := []string{"rocblas/rocblas.h", "hipblas/hipblas.h", "rocsolver/rocsolver.h", "hip/hip_runtime.h", "hip/hip_runtime_api.h", "hip/hip_complex.h"}
	include := func(names ...string) string { return "#include <" + strings.Join(names, ">\n#include <") + ">\n" }
	options := "#define HIPBLAS_V2\n#define HIPBLAS_USE_HIP_HALF\n#define HIPBLAS_USE_HIP_BFLOAT16\n#define ROCM_MATHLIBS_API_USE_HIP_COMPLEX\n"
	texts := []string{options + include(headers...) + "__host__ __device__ int f(void);\n", include("vkblas.h") + include(headers...)}
	for _, header := range headers {
		texts = append(texts, include(header))
	}
	for _, compiler := range everyCompiler {
		for _, text := range texts {
			complaints, err := diagnose(t, text, compiler...)
			assert.NoError(t, err, "%s\n%s%s", compiler, text, complaints)
		}
	}
}

func TestAKernelLaunchDoesNotCompile(t *testing.T) {
	for _, compiler := range everyCompiler {
		complaints, err := diagnose(t, "#include <hip/hip_runtime.h>\n__global__ void k(void);\nvoid f(void) { hipLaunchKernelGGL(k, 1, 1, 0, 0); }\n", compiler...)
		assert.Error(t, err)
		assert.Contains(t, complaints, "cannot launch a kernel")
	}
}

// These programs make their own checks.
func TestROCmPrograms(t *testing.T) {
	for _, line := range []string{"hip_memory.c", "hip_runtime.c -pthread", "hip_graphs.c", "hipblas.cpp", "hipblas.cpp -DHIPBLAS_V2", "numbers.cpp", "solvers.cpp"} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			words := strings.Fields(line)
			output(t, compileForROCm(t, "testdata/"+words[0], words[1:]...))
		})
	}
}

func TestTheOperatorsWithClangThroughHipcc(t *testing.T) {
	t.Parallel()
	program := filepath.Join(t.TempDir(), "program")
	output(t, command(t, inROCm("bin/hipcc"), append([]string{"--offload-arch=gfx1030", "-std=c++17", "-o", program, "testdata/numbers.cpp"}, strict...)...), "VKBLAS_CXX=clang++")
	output(t, command(t, program))
}

// modules compiles Fortran modules, and returns the flag that finds them.
func modules(t *testing.T, names ...string) string {
	dir := t.TempDir()
	for _, name := range names {
		output(t, command(t, "gfortran", append([]string{"-std=f2008", "-fsyntax-only", "-J" + dir, inROCm("include/" + name + "/" + name + "_module.f90")}, strict...)...))
	}
	return "-I" + dir
}

func TestNrm2BatchedAsHipBLASTestsIt(t *testing.T) {
	t.Parallel()
	wrappers := filepath.Join(t.TempDir(), "wrappers.o")
	output(t, command(t, "gfortran", "-c", "-ffree-line-length-none", modules(t, "hipblas"), "-o", wrappers, "testdata/nrm2_batched.F90"))
	t.Log(output(t, compileForROCm(t, "testdata/nrm2_batched.cpp", wrappers)))
}

func TestTheFortranExample(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "5.0 13.0 17.0\n", output(t, compileForROCm(t, root+"/examples/fortran/column_norms.f90", modules(t, "hip", "rocblas", "rocsolver"))))
}

func TestEveryNameLinksOneCopyOfTheLibrary(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "1\n", output(t, compileForROCm(t, "testdata/cmake/main.c", "-Wl,--no-as-needed")))
	dir := t.TempDir()
	output(t, command(t, "cmake", "-S", "testdata/cmake", "-B", dir, "-DCMAKE_PREFIX_PATH="+inROCm("")))
	output(t, command(t, "cmake", "--build", dir))
	for _, program := range []string{"host", "rocblas", "hipblas", "rocsolver"} {
		assert.Equal(t, "1\n", output(t, command(t, filepath.Join(dir, program))))
	}
}

func TestNothingOutsideTheRootHasROCmsNames(t *testing.T) {
	for dir, want := range map[string][]string{"bin": {"vkblas-check"}, "include": {"vkblas.h"}, "lib": {"libvkblas.so", "pkgconfig", "vkblas"}} {
		assert.Equal(t, want, strings.Fields(output(t, command(t, "ls", filepath.Join(prefix, dir)))))
	}
}

// Debian 12 has HIP 5.2. What that lacks, and what ROCm 6 numbered or laid out anew, cannot be compared.
func TestConstantsAndPrototypesAreThoseOfHIP(t *testing.T) {
	t.Parallel()
	const theirs = "#define __HIP_PLATFORM_AMD__\n#include <hip/hip_runtime_api.h>\n#include <hip/library_types.h>\n"
	if _, err := os.Stat("/usr/include/hip/hip_runtime_api.h"); err != nil {
		t.Skip("HIP's own headers are not installed: scripts/require.sh hip")
	}
	gcc := func(text string, flags ...string) string {
		cmd := command(t, "gcc", append(flags, "-w", "-xc", "-")...)
		cmd.Stdin = strings.NewReader(text)
		return output(t, cmd)
	}
	known := regexp.MustCompile(`\w+`).FindAllString(gcc(theirs, "-E", "-dD"), -1)
	slices.Sort(known)
	has := func(name string) bool { _, found := slices.BinarySearch(known, name); return found }

	var checks []string
	renumbered := regexp.MustCompile(`^hipMemoryType|^hipDeviceLmemResizeToMax`)
	ours := gcc("#include <hip/hip_runtime.h>", "-E", "-dD", "-I"+inROCm("include"))
	for _, m := range regexp.MustCompile(`(?:#define )?\b(hip[A-Z]\w+|HIP_[RC]_\w+)(?: =)? (\d\w*|hipError\w+)[,\s]`).FindAllStringSubmatch(ours, -1) {
		if has(m[1]) && !renumbered.MatchString(m[1]) {
			checks = append(checks, fmt.Sprintf("_Static_assert(%s == %s, %[1]q);", m[1], m[2]))
		}
	}
	// A second declaration that differs is an error. HIP's copies with a direction in their name take a source that is not const.
	for _, e := range capi.Entries {
		if e.API == capi.HIP && has(e.Name) && !regexp.MustCompile(`[HD]to[HD]`).MatchString(e.Name) {
			checks = append(checks, regexp.MustCompile(`(?m)^.*\b`+e.Name+`\(.*;$`).FindString(ours))
		}
	}
	assert.Greater(t, len(checks), 200)
	require.Empty(t, gcc(theirs+strings.Join(checks, "\n"), "-fsyntax-only"))
}
