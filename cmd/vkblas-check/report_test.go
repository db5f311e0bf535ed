package main

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReportHasTheDeviceItsFaultsAndItsSpeeds(t *testing.T) {
	here := t.TempDir()
	report := func() (exitCode int, printed string) {
		cmd := program(t, "report", "-f", "asum,scal", "-r", "f32")
		cmd.Dir, cmd.Env = here, append(cmd.Env, crashIn+"=scal", "GOMAXPROCS=1")
		output, _ := cmd.CombinedOutput()
		return cmd.ProcessState.ExitCode(), string(output)
	}
	exitCode, printed := report()
	assert.Equal(t, exitCannotRun, exitCode, printed)
	page, err := os.ReadFile(filepath.Join(here, defaultReport))
	require.NoError(t, err, printed)
	assert.Regexp(t, `(?s)^# vkblas \d.*## Device\n\n    Device \d.*Driver: .*## Validation\n\n    Only asum, scal, f32:.*WAS RUNNING scal/f32.*`+
		`## Speed.*Roof: .*headline +gesv .* 0 failed.*## Outcome\n\n    FAILED: .*died, most likely in the driver`, string(page))
	assert.NotRegexp(t, `[ =]/\w`, string(page), "a path")

	exitCode, printed = report()
	assert.Equal(t, exitCannotRun, exitCode)
	assert.Contains(t, printed, "is here already")
}

func TestAReportWithoutADriverSaysSoAndReplacesNoOlderOne(t *testing.T) {
	const outcome = `## Outcome\n\n    FAILED: .*install mesa-vulkan-drivers`
	path := filepath.Join(t.TempDir(), "page.md")
	report := func() (printed, page string) {
		cmd := programWithoutADriver(t, "report", "--markdown", path)
		output, _ := cmd.Output()
		assert.Equal(t, exitCannotRun, cmd.ProcessState.ExitCode())
		saved, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(output), string(saved)
	}
	_, page := report()
	assert.Regexp(t, outcome, page)

	require.NoError(t, os.WriteFile(path, []byte("older"), 0o600))
	printed, page := report()
	assert.Equal(t, "older", page)
	assert.Regexp(t, outcome, printed)
}

func TestAReportLeavesOutThePathsInAnError(t *testing.T) {
	var page ownersPage
	page.addOutcome(errors.New("dot/f32: /home/a b/libvulkan.so.1: invalid ELF header\nC:\\Users\\a\\check.exe: denied"), false)
	assert.Equal(t, "\n## Outcome\n\n    FAILED: dot/f32: (a file): invalid ELF header\n    (a file): denied\n", page.text.String())
}
