// Generate writes the C library's headers, forwards, Fortran modules and CMake packages under the given directory.
package main

import (
	"bytes"
	"embed"
	"errors"
	"io/fs"
	"log"
	"os"
	"path"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/vkblas/vkblas/internal/capi"
)

// sources holds the tree of files that is written, and the templates that serve every API.
//
//go:embed files *.tmpl
var sources embed.FS

// generator knows the enums of the headers that it has written, so that they are spelt out only there.
type generator struct {
	dir       string
	templates *template.Template
	enums     map[string][]enum // by the header's name
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: generate DIRECTORY")
	}
	g := &generator{dir: os.Args[1], enums: map[string][]enum{}}
	g.templates = template.Must(template.New("").Funcs(template.FuncMap{
		"api": apiNamed, "entries": entriesOf, "prototype": prototype, "words": words, "statuses": statuses,
		"enums": g.enumsOf, "members": g.members, "fortran": fortranType, "dummy": fortranDummy,
		"result": resultOf, "upper": strings.ToUpper, "split": strings.Fields,
	}).ParseFS(sources, "*.tmpl"))
	err := errors.Join(g.writeTree("include"), g.writeTree("rocm"), g.writeTree("forwards"))
	for _, api := range capi.APIs {
		config := path.Join("rocm/lib/cmake", api.Name, api.Name+"-config")
		err = errors.Join(err,
			g.render(path.Join("rocm/include", api.Name, api.Name+"_module.f90"), "module.f90.tmpl", api),
			g.render(config+".cmake", "config.cmake.tmpl", api),
			g.render(config+"-version.cmake", "config-version.cmake.tmpl", api))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (g *generator) writeTree(root string) error {
	return fs.WalkDir(sources, "files/"+root, func(source string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() {
			return err
		}
		text, err := sources.ReadFile(source)
		if err != nil {
			return err
		}
		name, isTemplate := strings.CutSuffix(strings.TrimPrefix(source, "files/"), ".tmpl")
		if !isTemplate {
			return g.write(name, text)
		}
		if _, err := g.templates.New(source).Parse(string(text)); err != nil {
			return err
		}
		return g.render(name, source, nil)
	})
}

func (g *generator) render(name, source string, data any) error {
	var text bytes.Buffer
	if err := g.templates.ExecuteTemplate(&text, source, data); err != nil {
		return err
	}
	return g.write(name, text.Bytes())
}

func (g *generator) write(name string, text []byte) error {
	if path.Ext(name) == ".h" {
		g.enums[path.Base(name)] = parseEnums(string(text))
	}
	target := filepath.Join(g.dir, name)
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	return os.WriteFile(target, text, 0o666)
}
