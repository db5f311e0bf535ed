package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/sweep"
)

func runSweep(t *testing.T, args ...string) (exitCode int, stdout, stderr string) {
	var out, errOut bytes.Buffer
	exitCode = run(t.Context(), &app{}, append([]string{"sweep"}, args...), &out, &errOut)
	return exitCode, out.String(), errOut.String()
}

func TestSweepThenDrawFromItsReport(t *testing.T) {
	code, report, text := runSweep(t, "--bytes=65536", "--sample=1us", "--set=large", "-f", "dgmm", "-r", "f32_r", "--json=-")
	require.Equal(t, exitPassed, code, text)
	assert.Contains(t, text, "dgmm right")
	require.True(t, json.Valid([]byte(report)), report)

	saved, chart := filepath.Join(t.TempDir(), "sweep.json"), filepath.Join(t.TempDir(), "sweep.svg")
	require.NoError(t, os.WriteFile(saved, []byte(report), 0o600))
	code, tables, text := runSweep(t, "--from", saved, "--svg", chart, "--markdown=-")
	require.Equal(t, exitPassed, code, text)
	assert.Contains(t, tables, "| dgmm left |")
	svg, err := os.ReadFile(chart)
	require.NoError(t, err)
	assert.Contains(t, string(svg), "</svg>")

	wrong := strings.Replace(report, `"set":`, `"failure": "wrong result", "wrong": true, "set":`, 1)
	require.NoError(t, os.WriteFile(saved, []byte(wrong), 0o600))
	code, _, _ = runSweep(t, "--from", saved)
	assert.Equal(t, exitWrong, code)
}

func TestAnInterruptedSweepKeepsItsRows(t *testing.T) {
	saved, old := filepath.Join(t.TempDir(), "sweep.json"), filepath.Join(t.TempDir(), "old.md")
	require.NoError(t, os.WriteFile(old, []byte("kept"), 0o600))
	interrupt(t, program(t, "sweep", "--set=all", "--bytes=65536", "--json", saved, "--markdown", old))
	contents, err := os.ReadFile(old)
	require.NoError(t, err)
	assert.Equal(t, "kept", string(contents))

	code, tables, text := runSweep(t, "--from", saved, "--markdown=-")
	assert.Equal(t, exitCannotRun, code)
	assert.Regexp(t, `(?s)\| copy \|.* 0 failed.*; \d{4} more were not run`, tables)
	assert.Contains(t, text, "the sweep was cut short")
}

func TestSweepCanForceTheGuard(t *testing.T) {
	var a app
	var out bytes.Buffer
	args := []string{"sweep", "--guard", "--bytes=65536", "--sample=1us", "--set=zeros", "-f", "axpy", "-r", "f32"}
	require.Equal(t, exitPassed, run(t.Context(), &a, args, &out, &out), out.String())
	assert.Contains(t, out.String(), "guard is forced on")
	assert.True(t, a.config.Private.ForceGuard)
}

func TestSweepThatCannotRunLeavesFilesAlone(t *testing.T) {
	kept := filepath.Join(t.TempDir(), "kept")
	require.NoError(t, os.WriteFile(kept, []byte("kept"), 0o600))
	for message, args := range map[string][]string{
		"given twice":        {"--from", kept, "--svg", kept},
		"unknown type":       {"--json", kept, "-r", "f128"},
		"unknown set":        {"--markdown", kept, "--set", "huge"},
		"not a sweep's JSON": {"--from", kept},
		"chart.svg":          {"--json", kept, "--svg", filepath.Join(kept, "chart.svg")},
	} {
		code, _, stderr := runSweep(t, args...)
		assert.Equal(t, exitCannotRun, code, args)
		assert.Contains(t, stderr, message)
		contents, err := os.ReadFile(kept)
		require.NoError(t, err)
		assert.Equal(t, "kept", string(contents))
	}
}

func TestSweepTakesTheUsualSetsUnlessAskedForOthers(t *testing.T) {
	chosen := func(options sweep.Options, chart string) []string {
		return (&sweepFlags{Options: options, chart: &output{path: chart}}).chosenSets()
	}
	assert.Equal(t, []string{"headline", "large", "gemv"}, chosen(sweep.Options{}, ""))
	assert.Contains(t, chosen(sweep.Options{}, "-"), "ladder")
	assert.Equal(t, []string{"zeros"}, chosen(sweep.Options{Sets: []string{"zeros"}}, "-"))
	assert.Nil(t, chosen(sweep.Options{Sets: []string{"all"}}, ""))
	assert.Nil(t, chosen(sweep.Options{Routines: []string{"trsv"}}, ""))
	assert.Subset(t, sweep.Sets, chosen(sweep.Options{}, "-"))
}
