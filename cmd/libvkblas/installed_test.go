//go:build toolchain

package main_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const root = "../.."

// prefix is where the library is installed, once for all tests.
var prefix string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "vkblas")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	prefix = filepath.Join(dir, "prefix")
	if output, err := exec.Command("make", "-C", root, "install", "PREFIX="+prefix, "BUILD="+dir).CombinedOutput(); err != nil {
		panic(fmt.Sprintf("make install: %v\n%s", err, output))
	}
	m.Run()
}

// command stops a program that hangs, well before the whole test run would be stopped.
func command(t *testing.T, name string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = append(os.Environ(), "PKG_CONFIG_PATH="+filepath.Join(prefix, "lib/pkgconfig"))
	return cmd
}

// output runs cmd, which must write nothing to standard error: that is where the validation layer speaks.
func output(t *testing.T, cmd *exec.Cmd, env ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr, cmd.Env = &stderr, append(cmd.Env, env...)
	stdout, err := cmd.Output()
	require.NoError(t, err, "%s\n%s", cmd, &stderr)
	assert.Empty(t, stderr.String())
	return string(stdout)
}

var compilers = map[string][]string{".c": {"gcc", "-std=c99"}, ".cpp": {"g++", "-std=c++11"}, ".f90": {"gfortran", "-std=f2008"}}

var strict = []string{"-Wall", "-Wextra", "-Werror", "-pedantic"}

// compile builds a program as a user of vkblas.h would, and returns the command that runs it.
func compile(t *testing.T, source string, flags ...string) *exec.Cmd {
	t.Helper()
	return build(t, source, append(strings.Fields(output(t, command(t, "pkg-config", "--cflags", "--libs", "vkblas"))), flags...)...)
}

func build(t *testing.T, source string, flags ...string) *exec.Cmd {
	t.Helper()
	program, compiler := filepath.Join(t.TempDir(), "program"), compilers[filepath.Ext(source)]
	output(t, command(t, compiler[0], slices.Concat(compiler[1:], strict, []string{"-o", program, source}, flags)...))
	return command(t, program)
}
