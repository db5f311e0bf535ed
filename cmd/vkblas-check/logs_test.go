package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNoCommandTouchesTheUsersLog(t *testing.T) {
	const logged = "./rocblas-bench -f copy -r f32_r -n 7 --incx 1 --incy 1\n"
	path := filepath.Join(t.TempDir(), "bench.log")
	require.NoError(t, os.WriteFile(path, []byte(logged), 0o600))
	for args, variable := range map[string]string{
		"devices":                   "ROCBLAS_LOG_BENCH_PATH",
		"bench --replay -":          "ROCBLAS_LOG_BENCH_PATH",
		"bench --replay " + path:    "ROCBLAS_LOG_PATH",
		"--case copy/f32/plain/n=7": "ROCBLAS_LOG_TRACE_PATH",
		"sweep --bytes=65536 --sample=1us --set=startup": "ROCBLAS_LOG_PROFILE_PATH",
	} {
		cmd := program(t, strings.Fields(args)...)
		cmd.Env, cmd.Stdin = append(cmd.Env, "ROCBLAS_LAYER=7", variable+"="+path), strings.NewReader(logged)
		printed, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s: %s", args, printed)
		assert.Contains(t, string(printed), "ROCBLAS_LAYER is ignored", args)
		after, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, logged, string(after), args)
	}
}
