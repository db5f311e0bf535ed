package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheGeneratedFilesAreCurrent(t *testing.T) {
	for path, generate := range outputs {
		saved, err := os.ReadFile(filepath.Join(root, path))
		require.NoError(t, err)
		assert.Equal(t, string(generate()), string(saved), "run go generate ./internal/harness")
	}
}

func TestComplexGeruIsListedUnderAFunctionThatTakesIt(t *testing.T) {
	assert.Contains(t, namesTable(), "| `Ger` | `sger`, `dger` |\n| `Geru` | `sger`, `dger`, `cgeru`, `zgeru` |\n")
}
