package main

import (
	"bufio"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/testenv"
)

// beProgram makes the test binary act as vkblas-check.
const beProgram = "VKBLAS_TEST_BE_PROGRAM"

// crashIn names a kernel whose compilation kills the worker.
const crashIn = "VKBLAS_TEST_CRASH_IN"

func TestMain(m *testing.M) {
	isWorker := slices.Contains(os.Args, "--worker")
	if fatal := os.Getenv(crashIn); fatal != "" && isWorker {
		crash := func(shader, _ string, module []byte) []byte {
			if self, _ := os.FindProcess(os.Getpid()); shader == fatal {
				_ = self.Kill()
			}
			return module
		}
		a := &app{config: engine.Config{Private: &device.Private{Options: kernel.Options{ReplaceModule: crash}}}}
		os.Exit(run(context.Background(), a, os.Args[1:], os.Stdout, os.Stderr))
	}
	if os.Getenv(beProgram) != "" || isWorker {
		main()
	}
	testenv.Main(m)
}

func program(t *testing.T, args ...string) *exec.Cmd {
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env = append(os.Environ(), beProgram+"=1")
	return cmd
}

func programWithoutADriver(t *testing.T, args ...string) *exec.Cmd {
	cmd, nothing := program(t, args...), filepath.Join(t.TempDir(), "none.json")
	cmd.Env = append(cmd.Env, "VK_ICD_FILENAMES="+nothing, "VK_DRIVER_FILES="+nothing)
	return cmd
}

// interrupt starts cmd, and sends it Ctrl-C after its first line.
func interrupt(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	require.True(t, bufio.NewScanner(stdout).Scan(), "it names the device once it is under way")
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	require.Error(t, cmd.Wait())
	assert.Equal(t, exitCannotRun, cmd.ProcessState.ExitCode())
}

func execute(t *testing.T, a *app, args ...string) (exitCode int, stdout, stderr string) {
	var out, errOut strings.Builder
	exitCode = run(t.Context(), a, args, &out, &errOut)
	return exitCode, out.String(), errOut.String()
}

// miswired runs the kernels of one shader in place of another's.
func miswired(right, wrong *kernel.Kernel) *app {
	replace := func(shader, typeName string, module []byte) []byte {
		if other, err := wrong.Module(typeName); shader == right.Name && err == nil {
			return other
		}
		return module
	}
	return &app{config: engine.Config{Private: &device.Private{Options: kernel.Options{ReplaceModule: replace}}}}
}

func TestCheckPassesAndReports(t *testing.T) {
	exitCode, stdout, stderr := execute(t, &app{}, "-f", "nrm2_batched,scal", "-r", "s", "--json", "-")
	require.Equal(t, exitPassed, exitCode, stderr)
	assert.Regexp(t, `(?s)^Device \d+: .*Driver: .*\nnrm2 +f32 +\d+ +0 +0 +[\d.]+ ulp.*\nscal +f32 .* exact\n.*overall +\w{16} +matches`, stderr)
	assert.NotContains(t, stderr, "\r", "progress is for terminals")

	var report map[string]any
	require.NoError(t, json.Unmarshal([]byte(stdout), &report))
	assert.Subset(t, report, map[string]any{"failed": 0.0, "skipped": 0.0, "level": "quick", "failures": []any{}})
	assert.Greater(t, report["passed"], 5.0)
	assert.Regexp(t, `^\w{16}$`, report["digest"])
	assert.Equal(t, report["expected_digest"], report["digest"])
	assert.Len(t, report["digests"], 2)
	assert.Len(t, report["rows"], 2)
	assert.Contains(t, report["device"], "driver")
	assert.Equal(t, report["device"].(map[string]any)["kind"] == "CPU", strings.Contains(stderr, "not a GPU"))
}

func TestWrongResultPrintsACommandThatRepeatsIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.json")
	exitCode, stdout, _ := execute(t, miswired(kernel.Nrm2.Kernel, kernel.Asum.Kernel), "-f", "nrm2", "-r", "f32_r", "--json", path)
	require.Equal(t, exitWrong, exitCode)
	assert.Contains(t, stdout, "DIFFERS")
	repeat := regexp.MustCompile(`repeat: vkblas-check (.*)`).FindStringSubmatch(stdout)
	require.NotNil(t, repeat, stdout)
	saved, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Contains(t, string(saved), repeat[1])

	exitCode, stdout, _ = execute(t, miswired(kernel.Nrm2.Kernel, kernel.Asum.Kernel), strings.Fields(repeat[1])...)
	assert.Equal(t, exitWrong, exitCode)
	assert.Contains(t, stdout, "0 passed, 1 failed")
	exitCode, stdout, _ = execute(t, &app{}, strings.Fields(repeat[1])...)
	assert.Equal(t, exitPassed, exitCode)
	assert.Contains(t, stdout, "1 passed, 0 failed")
}

func TestCheckThatCannotRunSaysWhyAndKeepsTheReport(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.json")
	require.NoError(t, os.WriteFile(path, []byte("earlier"), 0o666))
	for args, want := range map[string]string{
		"-f nosuch":                   "dgmm, div_or_zero, dot",
		"-f dgmm_ex":                  "dgmm has no _ex form",
		"-r f128":                     "f16, bf16, f32",
		"-f rotm -r c64":              "want one of f32, f64",
		"--level nightly":             "quick or full",
		"--device no-such-card":       "matches none of",
		"--case dot":                  "want a name such as",
		"--case=":                     "want a name such as",
		"--case dot/f32/plain -f dot": "case function",
		"--json " + path + "/report":  "--json",
		"--fast":                      "unknown flag",
		"device":                      "Did you mean this?",
		"--case dot/f32/plain/n=1e3":  "whole number",
	} {
		exitCode, _, stderr := execute(t, &app{}, append([]string{"--json", path}, strings.Fields(args)...)...)
		assert.Equal(t, exitCannotRun, exitCode, args)
		assert.Contains(t, stderr, want, args)
	}
	saved, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "earlier", string(saved))
}

func TestDevicesListsFeaturesAndLimits(t *testing.T) {
	exitCode, stdout, stderr := execute(t, &app{}, "devices")
	require.Equal(t, exitPassed, exitCode, stderr)
	assert.Regexp(t, `(?s)Device 0: .*types +f32 c64.*subgroup size +\d+.*largest buffer +\d+ MiB.*uses device \d`, stdout)
}

func TestWithoutADriverTheMessageNamesThePackage(t *testing.T) {
	for _, args := range [][]string{{}, {"devices"}, {"stress"}} {
		cmd := programWithoutADriver(t, args...)
		output, _ := cmd.CombinedOutput()
		assert.Equal(t, exitCannotRun, cmd.ProcessState.ExitCode(), args)
		assert.Contains(t, string(output), "install mesa-vulkan-drivers", args)
	}
}

func TestInterruptEndsCleanly(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.json")
	for _, args := range [][]string{{"--level", "full", "--json", path}, {"stress", "--duration", "1h"}} {
		cmd := program(t, args...)
		var stderr strings.Builder
		cmd.Stderr = &stderr
		interrupt(t, cmd)
		assert.Contains(t, stderr.String(), "vkblas-check: interrupted\n")
	}
	saved, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Contains(t, string(saved), `"not_run"`)
}

func TestACrashedDriverStillGivesAReportThatNamesTheCase(t *testing.T) {
	cmd := program(t, "-f", "asum,scal", "-r", "f32")
	cmd.Env = append(cmd.Env, crashIn+"=scal", "GOMAXPROCS=1")
	output, _ := cmd.CombinedOutput()
	assert.Equal(t, exitCannotRun, cmd.ProcessState.ExitCode())
	assert.Regexp(t, `(?s)WAS RUNNING scal/f32/.*repeat: vkblas-check --device \d+ --case scal/.*cut short.*died, most likely in the driver`, string(output))
}

func TestStress(t *testing.T) {
	exitCode, _, stderr := execute(t, &app{}, "stress", "--duration", "0s")
	assert.Equal(t, exitCannotRun, exitCode)
	assert.Contains(t, stderr, "not positive")
	if testing.Short() {
		t.Skip("builds dozens of pipelines")
	}

	exitCode, stdout, stderr := execute(t, &app{}, "stress", "--duration", "1ns", "--seed", "7")
	require.Equal(t, exitPassed, exitCode, stderr)
	assert.Contains(t, stdout, "--seed 7")
	assert.Regexp(t, `dependent chains +16 passed, 0 failed`, stdout)

	exitCode, _, stderr = execute(t, miswired(kernel.Amax.Kernel, kernel.Asum.Kernel), "stress", "--duration", "1ns", "--seed", "7")
	assert.Equal(t, exitWrong, exitCode, stderr)
}
