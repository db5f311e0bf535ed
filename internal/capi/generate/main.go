// Generate writes the C library's header and forwards under the given directory.
package main

import (
	"bytes"
	"embed"
	"log"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/vkblas/vkblas/internal/capi"
	"github.com/vkblas/vkblas/internal/status"
)

//go:embed *.tmpl
var sources embed.FS

var templates = template.Must(template.New("").
	Funcs(template.FuncMap{"prototype": prototype, "word": word}).ParseFS(sources, "*.tmpl"))

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: generate DIRECTORY")
	}
	for _, name := range []string{"include/vkblas.h", "forwards.c"} {
		if err := write(filepath.Join(os.Args[1], name)); err != nil {
			log.Fatal(err)
		}
	}
}

func write(path string) error {
	var statuses []status.Status
	for s := range status.ArchMismatch + 1 {
		statuses = append(statuses, s)
	}
	data := map[string]any{"Entries": capi.Entries, "Statuses": statuses, "Undefined": status.Status(-1)}
	var text bytes.Buffer
	if err := templates.ExecuteTemplate(&text, filepath.Base(path)+".tmpl", data); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o666)
}

func prototype(e capi.Entry) string {
	result, params := "rocblas_status", "void"
	if e.Predicate {
		result = "bool"
	}
	if len(e.Params) > 0 {
		params = strings.Join(e.Params, ", ")
	}
	return result + " " + e.Name + "(" + params + ")"
}

// word is the expression that passes a declared parameter as a word.
func word(declaration string) string {
	return "(intptr_t)" + strings.TrimSuffix(declaration[strings.LastIndexAny(declaration, " *")+1:], "[]")
}
