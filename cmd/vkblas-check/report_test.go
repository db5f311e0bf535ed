package main

import (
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
	assert.Regexp(t, `(?s)^# vkblas \d.*## Device\n\n    Device \d.*Driver: .*## Validation.*WAS RUNNING scal/f32.*## Speed.*Roof: .*headline +gesv .* 0 failed`, string(page))
	assert.NotRegexp(t, `[ =]/\w`, string(page), "a path")

	exitCode, printed = report()
	assert.Equal(t, exitCannotRun, exitCode)
	assert.Contains(t, printed, "is here already")
}
