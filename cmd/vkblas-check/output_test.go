//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const savedSweep = `{"device": "Card", "rows": [{"set": "large", "routine": "dot", "type": "f32", "form": "plain", "n": 8, "us": 1, "gbps": 1}]}`

// inScratch moves to a new directory with those files.
func inScratch(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, contents := range files {
		require.NoError(t, os.WriteFile(name, []byte(contents), 0o600))
	}
}

func contentsOf(t *testing.T, path string) string {
	contents, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(contents)
}

func namesHere(t *testing.T) (names []string) {
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestAnOutputKeepsItsLinkAndPermissions(t *testing.T) {
	inScratch(t, map[string]string{"saved": savedSweep, "private": "old"})
	require.NoError(t, os.Symlink("private", "link"))
	require.NoError(t, os.Symlink("new", "dangling"))
	code, _, stderr := execute(t, &app{}, "sweep", "--from", "saved", "--json", "link", "--svg", "dangling")
	require.Equal(t, exitPassed, code, stderr)
	assert.Contains(t, contentsOf(t, "private"), `"device": "Card"`)
	assert.Contains(t, contentsOf(t, "new"), "</svg>")
	info, err := os.Stat("private")
	require.NoError(t, err)
	assert.EqualValues(t, 0o600, info.Mode())
}

func TestTwoSpellingsOfOnePathAreRefused(t *testing.T) {
	inScratch(t, map[string]string{"saved": savedSweep})
	here, err := os.Getwd()
	require.NoError(t, err)
	require.NoError(t, os.Symlink(".", "again"))
	require.NoError(t, os.Symlink("new", "dangling"))
	for _, paths := range [][2]string{{"new", here + "/new"}, {"new", "again/new"}, {"dangling", "new"}, {"new", "again/saved"}, {"-", "/dev/stdout"}} {
		code, _, stderr := execute(t, &app{}, "sweep", "--from", "saved", "--json", paths[0], "--svg", paths[1])
		assert.Equal(t, exitCannotRun, code, paths)
		assert.Contains(t, stderr, "is given twice", paths)
		assert.Equal(t, []string{"again", "dangling", "saved"}, namesHere(t), paths)
	}
}

func TestAFailedRunKeepsOldFilesAndStillWritesNewOnes(t *testing.T) {
	inScratch(t, map[string]string{"saved": strings.Replace(savedSweep, `"n"`, `"failure": "no memory", "n"`, 1), "old": "old"})
	for _, args := range []string{"sweep --from saved --json old --markdown new", "devices --device no-such-card --json old"} {
		code, _, stderr := execute(t, &app{}, strings.Fields(args)...)
		assert.Equal(t, exitCannotRun, code, args)
		assert.Contains(t, stderr, "--json old: the old file is kept", args)
		assert.Equal(t, "old", contentsOf(t, "old"), args)
	}
	assert.Contains(t, contentsOf(t, "new"), "no memory")
}

func TestAFailedWriteKeepsTheOldFile(t *testing.T) {
	cmd := program(t, "sweep", "--from", "saved", "--svg", "old")
	inScratch(t, map[string]string{"saved": savedSweep, "old": "old"})
	limited := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `ulimit -f 1 && exec "$@"`, "sh"}, cmd.Args...)...)
	limited.Env = cmd.Env
	printed, _ := limited.CombinedOutput()
	assert.Equal(t, exitCannotRun, limited.ProcessState.ExitCode())
	assert.Contains(t, string(printed), "file too large")
	assert.Equal(t, "old", contentsOf(t, "old"))
	assert.Equal(t, []string{"old", "saved"}, namesHere(t))
}

func TestAnOutputCanBeAPipeOrRedirectedStandardOutput(t *testing.T) {
	cmd := program(t, "sweep", "--from", "saved", "--json", "/dev/stdout", "--svg", "pipe")
	inScratch(t, map[string]string{"saved": savedSweep, "appended": "earlier\n"})
	require.NoError(t, syscall.Mkfifo("pipe", 0o600))
	appended, err := os.OpenFile("appended", os.O_WRONLY|os.O_APPEND, 0)
	require.NoError(t, err)
	defer appended.Close()
	cmd.Stdout = appended
	require.NoError(t, cmd.Start())
	assert.Contains(t, contentsOf(t, "pipe"), "</svg>")
	require.NoError(t, cmd.Wait())
	report, kept := strings.CutPrefix(contentsOf(t, "appended"), "earlier\n")
	assert.True(t, kept && json.Valid([]byte(report)), report)
}

func TestDevicesWritesJSON(t *testing.T) {
	code, stdout, stderr := execute(t, &app{}, "devices", "--json", "-")
	require.Equal(t, exitPassed, code, stderr)
	var devices []map[string]any
	require.NoError(t, json.Unmarshal([]byte(stdout), &devices))
	assert.Contains(t, devices[0], "memory_bytes")
}
