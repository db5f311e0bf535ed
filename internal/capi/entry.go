package capi

import (
	"slices"
	"strings"
	"sync"

	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

// API is one of the libraries that this one stands in for.
type API struct {
	Name string
	// Version is that of the release whose interface is followed: ROCm 6.4's.
	Version [3]int
	// Status is the C type of what its calls return, and code gives an error's number.
	Status string
	code   func(error) int
}

// The APIs. The vkblas_ calls count as rocBLAS's.
var (
	RocBLAS   = &API{"rocblas", [3]int{4, 4, 0}, "rocblas_status", rocblasCode}
	RocSOLVER = &API{"rocsolver", [3]int{3, 28, 0}, "rocblas_status", rocblasCode}
	HipBLAS   = &API{"hipblas", [3]int{2, 4, 0}, "hipblasStatus_t", hipblasCode}
	HIP       = &API{"hip", [3]int{6, 4, 0}, "hipError_t", hipCode}

	APIs = []*API{RocBLAS, RocSOLVER, HipBLAS, HIP}
)

func rocblasCode(err error) int { return int(status.Of(err)) }

// Entry is one exported C function.
type Entry struct {
	API    *API
	Name   string
	Params []Param
	// Result, if set, is the C type that it returns in place of a status. Go passes that back through one more argument.
	Result string
	// Call holds a routine's form and types. It is nil for the other entries.
	Call *routine.Call

	run body
	// releases marks a call that only gives something back, and so may do nothing while the process exits.
	releases bool
}

// body may change its arguments.
type body = func(l *Library, args []int) error

// tables holds the entries of each of APIs. Thousands take milliseconds to derive, so a program gets only those that it calls.
var tables = [...]func() []Entry{
	table(RocBLAS, func() [][]Entry {
		return [][]Entry{memoryEntries, libraryEntries, versionEntries(RocBLAS), handleEntries, modeEntries, workspaceEntries, blasEntries()}
	}),
	table(RocSOLVER, func() [][]Entry { return [][]Entry{versionEntries(RocSOLVER), routineEntries(RocSOLVER)} }),
	table(HipBLAS, func() [][]Entry { return [][]Entry{hipblasEntries(blasEntries()), hipblasSolverEntries()} }),
	table(HIP, func() [][]Entry {
		return [][]Entry{errorEntries, deviceEntries, allocationEntries, copyEntries(), streamEntries, eventEntries, graphEntries}
	}),
}

func blasEntries() []Entry {
	return slices.Concat(transferEntries(), routineEntries(RocBLAS), trsmExEntries())
}

func table(api *API, lists func() [][]Entry) func() []Entry {
	return sync.OnceValue(func() []Entry {
		entries := slices.Concat(lists()...)
		for i := range entries {
			entries[i].API = api
		}
		return entries
	})
}

// Entries yields what the headers, the forwards and the Fortran modules are generated from, with the numbers that Call takes.
func Entries(yield func(number int, e Entry) bool) {
	for t, entries := range tables {
		for i, e := range entries() {
			if !yield(i*len(tables)+t, e) {
				return
			}
		}
	}
}

func numbered(number int) *Entry { return &tables[number%len(tables)]()[number/len(tables)] }

// entry takes C declarations with commas between them.
func entry(name, params string, run body) Entry {
	e := Entry{Name: name, run: run}
	for text := range strings.FieldsFuncSeq(params, func(r rune) bool { return r == ',' }) {
		e.Params = append(e.Params, parseParam(text))
	}
	return e
}

// inC is an entry whose body is written by hand among the forwards.
func inC(result, name, params string) Entry { return entry(name, params, nil).returning(result) }

// IsForwarded reports whether the entry's body is in Go.
func (e Entry) IsForwarded() bool { return e.run != nil }

func (e Entry) returning(result string) Entry {
	e.Result = result
	return e
}

func (e Entry) releasing() Entry {
	e.releases = true
	return e
}

// index is the place of a parameter, or -1.
func (e Entry) index(name string) int {
	return slices.IndexFunc(e.Params, func(p Param) bool { return p.Name == name })
}

// Param is a parameter of a C function.
type Param struct {
	// Type is what is left without const and stars.
	Type, Name string
	// Default is C++'s default argument, if it has one.
	Default string
	Stars   int
	Const   bool
	// Table makes it an array of constant pointers.
	Table bool
}

// parseParam reads such as "const void *src" and "hipStream_t stream=0".
func parseParam(text string) (p Param) {
	text, p.Default, _ = strings.Cut(text, "=")
	text, p.Const = strings.CutPrefix(text, "const ")
	end := strings.LastIndexAny(text, " *") + 1
	p.Type, p.Name, p.Stars = strings.TrimRight(text[:end], " *"), text[end:], strings.Count(text, "*")
	return p
}

// String is the declaration in C.
func (p Param) String() string {
	text := p.Type + " " + strings.Repeat("*", p.Stars)
	if p.Const {
		text = "const " + text
	}
	if p.Table {
		return text + "const " + p.Name + "[]"
	}
	return text + p.Name
}
