package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/vkblas/vkblas/internal/sweep"
)

// page is a hand-written file with its generated parts, each between two marks, made anew.
func page(path string, parts map[string]func() string) func() []byte {
	return func() []byte {
		text := string(must(os.ReadFile(filepath.Join(root, path))))
		for name, part := range parts {
			begin, end := "<!-- generated: "+name+" -->\n", "<!-- end -->"
			before, rest, _ := strings.Cut(text, begin)
			_, after, _ := strings.Cut(rest, end)
			text = before + begin + part() + end + after
		}
		return []byte(text)
	}
}

var measured = sync.OnceValue(func() *sweep.Report { return must(sweep.Load(filepath.Join(root, "docs/sweep.json"))) })

func headline(routines ...string) func() string {
	return func() string { return measured().Headline(routines...) }
}

func misses() string { return measured().Misses() }

func chart() []byte {
	var svg bytes.Buffer
	must(0, measured().WriteSVG(&svg))
	return svg.Bytes()
}
