package engine_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/status"
)

// oldLog returns the path of a file from an earlier run, and sets the variable to it.
func oldLog(t *testing.T, variable string) string {
	t.Helper()
	shared(t) // so that it opens without logs
	path := filepath.Join(t.TempDir(), "old.log")
	require.NoError(t, os.WriteFile(path, []byte("old\n"), 0o600))
	t.Setenv(variable, path)
	return path
}

// lineStarts returns the first word of each line of a file.
func lineStarts(t *testing.T, path string) (starts []string) {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	for _, line := range logLines(string(text)) {
		starts = append(starts, strings.Fields(strings.ReplaceAll(line, ",", " "))[0])
	}
	return starts
}

func logOneCall(t *testing.T, config engine.Config) {
	t.Helper()
	h := openHandle(t, config)
	require.NoError(t, h.Run(emptyScal(1, 2)))
	require.NoError(t, h.Close())
}

func TestEachLayerHasItsOwnPathOrTheCommonOne(t *testing.T) {
	common, bench := oldLog(t, "ROCBLAS_LOG_PATH"), oldLog(t, "ROCBLAS_LOG_BENCH_PATH")
	trace := oldLog(t, "ROCBLAS_LOG_TRACE_PATH")
	t.Setenv("ROCBLAS_LAYER", "0x6")
	logOneCall(t, engine.Config{})
	assert.Equal(t, []string{"./rocblas-bench"}, lineStarts(t, bench))
	assert.Equal(t, []string{"-"}, lineStarts(t, common))
	assert.Equal(t, []string{"old"}, lineStarts(t, trace), "that layer is off")
}

func TestAWriterTakesThePlaceOfAPath(t *testing.T) {
	path := oldLog(t, "ROCBLAS_LOG_BENCH_PATH")
	t.Setenv("ROCBLAS_LAYER", "2")
	var bench bytes.Buffer
	logOneCall(t, engine.Config{Bench: &bench})
	assert.Len(t, logLines(bench.String()), 1)
	assert.Equal(t, []string{"old"}, lineStarts(t, path))
}

func TestStandardErrorIsTheDefaultAndIsNeverEmptied(t *testing.T) {
	path := oldLog(t, "ROCBLAS_LOG_PROFILE_PATH")
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	require.NoError(t, err)
	defer file.Close()
	defer func(stderr *os.File) { os.Stderr = stderr }(os.Stderr)
	os.Stderr = file
	t.Setenv("ROCBLAS_LAYER", "6")
	logOneCall(t, engine.Config{})
	assert.Equal(t, []string{"old", "./rocblas-bench", "-"}, lineStarts(t, path))
}

func TestAFileIsEmptiedOnceUnderAnySpelling(t *testing.T) {
	path := oldLog(t, "ROCBLAS_LOG_TRACE_PATH")
	link := filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(path, link))
	t.Chdir(filepath.Dir(path))
	t.Setenv("ROCBLAS_LOG_BENCH_PATH", "./old.log")
	t.Setenv("ROCBLAS_LAYER", "3")
	first := openHandle(t, engine.Config{})
	t.Setenv("ROCBLAS_LOG_TRACE_PATH", link)
	logOneCall(t, engine.Config{})
	require.NoError(t, first.Close())
	logOneCall(t, engine.Config{})

	const create, destroy = "rocblas_create_handle", "rocblas_destroy_handle"
	assert.Equal(t, []string{
		create, create, "rocblas_sscal", "./rocblas-bench", destroy, destroy, create, "rocblas_sscal", "./rocblas-bench", destroy,
	}, lineStarts(t, path))
}

func TestAFailedNewNamesTheVariableAndEmptiesNoLog(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing", "profile.yaml")
	for variable, values := range map[string][]string{
		"ROCBLAS_LOG_PROFILE_PATH":     {missing, t.TempDir()},
		"ROCBLAS_LAYER":                {"trace", "8", "-1", "1.0"},
		"ROCBLAS_DEFAULT_ATOMICS_MODE": {"2", "on"},
		"ROCBLAS_CHECK_NUMERICS":       {"16", "fail"},
		"ROCBLAS_DEVICE_MEMORY_SIZE":   {"-1", "32M", "99999999999999999999"},
	} {
		for _, value := range values {
			t.Run(variable, func(t *testing.T) {
				path := oldLog(t, "ROCBLAS_LOG_PATH")
				t.Setenv("ROCBLAS_LAYER", "7")
				t.Setenv(variable, value)
				_, err := engine.New(engine.Config{})
				assertFails(t, err, status.InvalidValue, variable, value)
				assert.Equal(t, value == missing, errors.Is(err, fs.ErrNotExist))
				assert.Equal(t, []string{"old"}, lineStarts(t, path))
			})
		}
	}
}
