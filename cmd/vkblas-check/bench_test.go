package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func runBench(t *testing.T, commandLine string, more ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, remarks bytes.Buffer
	code = run(t.Context(), &app{}, append(strings.Fields("bench "+commandLine), more...), &out, &remarks)
	return code, out.String(), remarks.String()
}

func TestBenchTakesRocblasBenchsCommandLine(t *testing.T) {
	code, stdout, stderr := runBench(t, "-f dot_batched -r s -n 4096 --incy -2 --batch 10 -k 5 --atomics_not_allowed --log_function_name -i 3 -v 1")
	require.Equal(t, exitPassed, code, stderr)
	assert.Regexp(t, `^function,N,incx,incy,batch_count,algo,cold_iters,hot_iters,rocblas-Gflops,rocblas-GB/s,us,CPU-Gflops,CPU-us,norm_error_1,norm_error_2
dot_batched,4096,1,-2,10,0, 2, 3(, [-+.e\d]+){3}(,[-+.e\d]+){4}
$`, stdout)
}

func TestBenchReplaysWhatItLogged(t *testing.T) {
	logging := program(t, "bench", "-f", "copy", "-n", "7", "--incx", "-3")
	logging.Env = append(logging.Env, "ROCBLAS_LAYER=6")
	everything, err := logging.CombinedOutput()
	require.NoError(t, err, "%s", everything)
	path := filepath.Join(t.TempDir(), "output")
	require.NoError(t, os.WriteFile(path, everything, 0o600))

	for _, flag := range []string{"--replay", "--yaml"} {
		code, stdout, stderr := runBench(t, "-i 1 "+flag, path)
		require.Equal(t, exitPassed, code, stderr)
		assert.Regexp(t, `^function,.*,call_count\ncopy,(f32_r,){5}7,-3,1, 2, 1, .*,12\n$`, stdout)
	}
}

func TestBenchRefusesBadInput(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("bad.log", []byte("./rocblas-bench -f dot\n./rocblas-bench -f dot -n x\n"), 0o600))
	for commandLine, want := range map[string]string{
		"":                                "function replay yaml",
		"-f gemm_ex3":                     `vkblas has no "gemm_ex3"`,
		"-f dot -n 1k":                    `-n "1k" is not a whole number`,
		"-f dgmm -m 4 --lda 3":            "lda 3 < m 4",
		"-f dot -n 9000000000000":         "the call needs 72000000000004 bytes",
		"--replay bad.log":                `bad.log: line 2: -n "x"`,
		"--replay bad.log -n 5":           "-n describes one call",
		"--replay bad.log -v 2":           `-v "2" is not one of`,
		"--replay bad.log --yaml bad.log": "replay yaml",
		"--yaml missing.yaml":             "missing.yaml: no such file",
	} {
		code, stdout, stderr := runBench(t, commandLine)
		assert.Equal(t, exitCannotRun, code, commandLine)
		assert.Contains(t, stderr, want)
		assert.Empty(t, stdout)
	}
}
