//go:build toolchain

package vk

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

type unsafeImporter struct{}

func (unsafeImporter) Import(string) (*types.Package, error) { return types.Unsafe, nil }

// declarations type-checks the files that mirror the header, so that nothing in them can be missed.
func declarations(t *testing.T, newestHeader bool) *types.Scope {
	t.Helper()
	fileSet := token.NewFileSet()
	var files []*ast.File
	sources := map[string]any{"structs.go": nil, "constants.go": nil, "result.go": "package vk; type Result int32"}
	if newestHeader {
		sources["matrixstructs.go"] = nil
	} else {
		t.Log("matrixstructs.go is not checked: CPATH can name a newer header")
	}
	for name, source := range sources {
		file, err := parser.ParseFile(fileSet, name, source, 0)
		require.NoError(t, err)
		files = append(files, file)
	}
	pkg, err := (&types.Config{Importer: unsafeImporter{}}).Check("vk", fileSet, files, nil)
	require.NoError(t, err)
	return pkg.Scope()
}

// headerNames maps each name in the header, in lower case without underscores, to its spelling.
func headerNames(t *testing.T) map[string]string {
	t.Helper()
	preprocess := exec.CommandContext(t.Context(), "cc", "-E", "-")
	preprocess.Stdin = strings.NewReader("#include <vulkan/vulkan_core.h>")
	header, err := preprocess.Output()
	require.NoError(t, err, "this test needs a C compiler and libvulkan-dev")
	names := map[string]string{}
	for _, name := range regexp.MustCompile(`\b(VK_|Vk)\w+`).FindAllString(string(header), -1) {
		names[strings.ToLower(strings.ReplaceAll(name[2:], "_", ""))] = name
	}
	return names
}

func TestStructsAndConstantsMatchTheHeader(t *testing.T) {
	names := headerNames(t)
	scope, sizes := declarations(t, names["componenttypebfloat16khr"] != ""), types.SizesFor("gc", runtime.GOARCH)
	program := []string{"#include <stddef.h>", "#include <vulkan/vulkan_core.h>"}
	expect := func(expression string, value any) {
		program = append(program, fmt.Sprintf("_Static_assert(%s == %v, %q);", expression, value, expression))
	}
	for _, goName := range scope.Names() {
		name := names[strings.ToLower(goName)]
		require.NotEmpty(t, name, "the header has nothing named like %s", goName)
		object := scope.Lookup(goName)
		if constant, ok := object.(*types.Const); ok {
			expect(name, constant.Val())
			continue
		}
		expect("sizeof("+name+")", sizes.Sizeof(object.Type()))
		structure, ok := object.Type().Underlying().(*types.Struct)
		if !ok {
			continue
		}
		var fields []*types.Var
		for field := range structure.Fields() {
			fields = append(fields, field)
		}
		for i, offset := range sizes.Offsetsof(fields) {
			if field := fields[i]; field.Name() != "_" {
				expect(fmt.Sprintf("offsetof(%s, %s)", name, field.Name()), offset)
				expect(fmt.Sprintf("sizeof(((%s *)0)->%s)", name, field.Name()), sizes.Sizeof(field.Type()))
			}
		}
	}
	require.Greater(t, len(program), 400)

	source := filepath.Join(t.TempDir(), "abi.c")
	require.NoError(t, os.WriteFile(source, []byte(strings.Join(program, "\n")), 0o600))
	output, err := exec.CommandContext(t.Context(), "cc", "-fsyntax-only", source).CombinedOutput()
	require.NoError(t, err, "%s", output)
}
