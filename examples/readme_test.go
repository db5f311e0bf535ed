package examples_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheReadmesProgramRunsAsPrinted(t *testing.T) {
	readme, err := os.ReadFile("../README.md")
	require.NoError(t, err)
	program := regexp.MustCompile("(?s)```go\n(.*?)```").FindSubmatch(readme)
	require.NotNil(t, program)
	source := filepath.Join(t.TempDir(), "main.go")
	require.NoError(t, os.WriteFile(source, program[1], 0o600))

	run := exec.CommandContext(t.Context(), "go", "run", source)
	run.Stderr = os.Stderr
	printed, err := run.Output()
	require.NoError(t, err)
	assert.Equal(t, "[1 2] <nil>\n", string(printed))
}
