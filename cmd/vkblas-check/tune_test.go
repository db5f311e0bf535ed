package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
)

func TestTuneKeepsTheWinnersForLaterPrograms(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("MESA_SHADER_CACHE_DISABLE", "true") // or its writer would outlive the folder
	t.Setenv("XDG_CACHE_HOME", cache)
	kept := func() []string {
		files, err := filepath.Glob(filepath.Join(cache, "vkblas", "*"))
		require.NoError(t, err)
		return files
	}
	config := engine.Config{Private: &device.Private{HideFloat64: true, HideStorage16: true}}

	code, _, stderr := execute(t, &app{config: config}, "tune", "--sample", "0s")
	assert.Equal(t, exitCannotRun, code, stderr)
	assert.Empty(t, kept())

	code, stdout, stderr := execute(t, &app{config: config}, "tune", "--sample", "1us")
	require.Equal(t, exitPassed, code, stderr)
	require.Len(t, kept(), 1)
	assert.Contains(t, stdout, kept()[0])
	h, err := engine.New(config)
	require.NoError(t, err)
	defer h.Close()
	for _, trial := range h.Launcher().Trials()[:2] {
		assert.Regexp(t, `(?s)`+trial.Name+`, n = \d+ [^=]*\n`+regexp.QuoteMeta(fmt.Sprint(trial.InUse))+` +[\d.]+ +chosen`, stdout)
	}
}
