//go:build toolchain

package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	fenced   = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```\n")
	indented = regexp.MustCompile(`\n\n    .*`)
)

// A page's blocks run in their order, in one new module beside an installed library. Only blocks of text, which show output, are left out.
func TestEveryCodeBlockOfTheDocs(t *testing.T) {
	repository, err := filepath.Abs(root)
	require.NoError(t, err)
	pages, _ := filepath.Glob(root + "/*.md")
	more, _ := filepath.Glob(root + "/docs/*.md")
	require.NotEmpty(t, more)
	for _, path := range append(pages, more...) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.Empty(t, indented.FindAllString(fenced.ReplaceAllString(string(text), ""), -1), "fence a block, and name its language")
			dir, script := t.TempDir(), ""
			for i, block := range fenced.FindAllStringSubmatch(string(text), -1) {
				if block[1] != "text" {
					name := fmt.Sprint("block", i)
					require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(block[2]), 0o600))
					script += fmt.Sprintf("try_%s %s\n", block[1], name)
				}
			}
			shell := command(t, "bash", "-ec", `. "$REPOSITORY/cmd/libvkblas/testdata/docs.sh"`+"\n"+script)
			shell.Dir, shell.Env = dir, append(shell.Env, "REPOSITORY="+repository, "INSTALLED="+prefix)
			printed, err := shell.CombinedOutput()
			require.NoError(t, err, string(printed))
			if strings.HasSuffix(path, "README.md") {
				assert.Contains(t, string(printed), "[1 2] <nil>\n")
			}
		})
	}
}
