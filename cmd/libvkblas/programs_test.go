//go:build toolchain

package main_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These programs make their own checks, and fail with the line that did not hold.
func TestPrograms(t *testing.T) {
	for source, flags := range map[string][]string{
		"handles.c":     nil,
		"faults.c":      {"-pthread"},
		"handlers.c":    nil,
		"interrupted.c": nil,
		"pointers.c":    nil,
		"signals.c":     nil,
		"transfers.c":   nil,
		"trsm_ex.c":     nil,
		"threads.c":     {"-pthread"},
		"process.c":     {"-ffast-math", "-lm"},
	} {
		t.Run(source, func(t *testing.T) {
			t.Parallel()
			t.Log(output(t, compile(t, "testdata/"+source, flags...)))
		})
	}
}

func TestVkblasHKeepsItsPlainStructsInCPlusPlus(t *testing.T) {
	complaints, err := diagnose(t, "#include <type_traits>\n#include <vkblas.h>\n"+
		"static_assert(std::is_aggregate_v<rocblas_half> && std::is_aggregate_v<rocblas_float_complex>);", "g++", "-xc++", "-std=c++17")
	assert.NoError(t, err, complaints)
}

func TestABadPointerInFortranGivesAStatus(t *testing.T) {
	assert.Equal(t, "3 3 0\n", output(t, compile(t, "testdata/bad_pointer.f90")))
}

func TestACallFromAConstructorUnderDlopenGivesAStatus(t *testing.T) {
	plugin := compile(t, "testdata/plugin.c", "-shared", "-fPIC").Path
	for name, before := range map[string]string{"first call": "", "open device": "ctypes.CDLL(library).vkblas_synchronize()"} {
		script := "import ctypes, sys\nlibrary, plugin = sys.argv[1:]\n" + before + "\nctypes.CDLL(plugin).after_loading()"
		assert.Equal(t, "5\n", output(t, command(t, "python3", "-c", script, prefix+"/lib/libvkblas.so", plugin)), name)
	}
}

// With only the first kernels in its cache, lavapipe starts LLVM late, and LLVM then registers exit handlers.
func TestExitWithWorkThatTheDriverHasYetToCompile(t *testing.T) {
	cache := "MESA_SHADER_CACHE_DIR=" + t.TempDir()
	output(t, command(t, "python3", "-c", "import ctypes; ctypes.CDLL('"+prefix+"/lib/libvkblas.so').vkblas_synchronize()"), cache)
	output(t, compile(t, "testdata/process.c", "-ffast-math", "-lm"), cache)
}

func TestExamples(t *testing.T) {
	assert.Equal(t, "30 174 446\n", output(t, compile(t, root+"/examples/c/dot_batched.c")))
	python := command(t, "python3", root+"/examples/python/largest_entries.py")
	assert.Equal(t, "2 1 4\n", output(t, python, "LD_LIBRARY_PATH="+prefix+"/lib:"+os.Getenv("LD_LIBRARY_PATH")))
}

func TestLogsOfAHandleThatIsNeverDestroyed(t *testing.T) {
	const nrm2Trace = "rocblas_snrm2_strided_batched,3,X,1,3,2,atomics_not_allowed\n"
	const nrm2Bench = "./rocblas-bench -f nrm2_strided_batched -r f32_r -n 3 --incx 1 --stride_x 3 --batch_count 2 --atomics_not_allowed\n"
	expected := map[string]string{
		"TRACE": "rocblas_create_handle,atomics_allowed\n" +
			"rocblas_set_pointer_mode,1,atomics_allowed\n" +
			"rocblas_set_atomics_mode,atomics_not_allowed,atomics_allowed\n" +
			nrm2Trace + "rocblas_isamax_64,0,0,1,atomics_not_allowed\n" + nrm2Trace,
		"BENCH": nrm2Bench + "./rocblas-bench --api 1 -f iamax -r f32_r -n 0 --incx 1 --atomics_not_allowed\n" + nrm2Bench,
		"PROFILE": `- { rocblas_function: "rocblas_isamax_64", atomics_mode: atomics_not_allowed, N: 0, incx: 1, call_count: 1 }` + "\n" +
			`- { rocblas_function: "rocblas_snrm2_strided_batched", atomics_mode: atomics_not_allowed, ` +
			"N: 3, incx: 1, stride_x: 3, batch_count: 2, call_count: 2 }\n",
	}
	dir, env := t.TempDir(), []string{"ROCBLAS_LAYER=7"}
	for layer := range expected {
		env = append(env, "ROCBLAS_LOG_"+layer+"_PATH="+filepath.Join(dir, layer))
	}
	x := output(t, compile(t, "testdata/logged.c"), env...)
	for layer, text := range expected {
		logged, err := os.ReadFile(filepath.Join(dir, layer))
		require.NoError(t, err)
		assert.Equal(t, text, strings.ReplaceAll(string(logged), x, "X"), layer)
	}
}

func TestTheCheckerIsInstalledAndKnowsItsVersion(t *testing.T) {
	release := strings.TrimSpace(output(t, command(t, "pkg-config", "--modversion", "vkblas")))
	assert.Regexp(t, `^vkblas-check version `+release+`( \(v.*\))?\n$`, output(t, command(t, prefix+"/bin/vkblas-check", "--version")))
	changes, err := os.ReadFile(root + "/CHANGELOG.md")
	require.NoError(t, err)
	assert.Equal(t, "## "+release, regexp.MustCompile(`(?m)^## [\d.]+`).FindString(string(changes)))
}

func TestTheSweepTimesTheInstalledLibrary(t *testing.T) {
	t.Parallel()
	rows := output(t, command(t, prefix+"/bin/vkblas-check", "sweep", "--set", "latency", "--bytes", "65536", "--sample", "1ms"))
	assert.Regexp(t, `dot host-c +f32 +plain +1024 +1 +\d+\.\d\d `, rows)
}

func TestCapturedCallsAreLoggedWhenTheyAreMade(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "trace")
	output(t, compileForROCm(t, "testdata/hip_graphs.c"), "ROCBLAS_LAYER=1", "ROCBLAS_LOG_TRACE_PATH="+path)
	logged, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, 3, strings.Count(string(logged), "rocblas_saxpy,"))
}
