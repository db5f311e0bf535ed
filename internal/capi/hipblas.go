package capi

import (
	"errors"
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/status"
)

// hipblasError is a hipblasStatus_t that no rocBLAS status maps to.
type hipblasError struct {
	code int
	text string
}

func (e *hipblasError) Error() string { return e.text }

var hipblasNullHandle, hipblasInvalidEnum = &hipblasError{9, "null handle"}, &hipblasError{10, "invalid enum"}

var hipblasCodes = map[status.Status]int{
	status.SizeIncreased: 0, status.SizeUnchanged: 0, status.InvalidHandle: 1, status.MemoryError: 2,
	status.InvalidPointer: 3, status.InvalidSize: 3, status.InvalidValue: 3, status.InternalError: 6, status.NotImplemented: 7,
}

func hipblasCode(err error) int {
	const unknown = 11
	if exact, ok := errors.AsType[*hipblasError](err); ok {
		return exact.code
	}
	if code, found := hipblasCodes[status.Of(err)]; found {
		return code
	}
	return unknown
}

// hipblasEntries are the handle's calls and those of rocBLAS's entries, under hipBLAS's names and with its types.
func hipblasEntries(rocblas []Entry) []Entry {
	entries := []Entry{
		inC("const char *", "hipblasStatusToString", "hipblasStatus_t status"),
		entry("hipblasCreate", "hipblasHandle_t *handle", func(l *Library, args []int) error {
			if args[0] == 0 {
				return fail(hipblasNullHandle, "the place for the handle is null")
			}
			return l.createHandle(args)
		}),
		entry("hipblasDestroy", "hipblasHandle_t handle", (*Library).destroyHandle).releasing(),
	}
	for _, e := range slices.Concat(modeEntries, rocblas) {
		if e.index("handle") == 0 {
			e.run = growingWorkspace(e.run)
		}
		if e.index("solution_index") >= 0 {
			entries = append(entries, gemmExEntries(e)...)
		} else {
			entries = append(entries, withV2(inHipblasTerms(e))...)
		}
	}
	return entries
}

// hipblasName turns rocblas_sdot_batched_64 into hipblasSdotBatched_64.
func hipblasName(rocblas string) string {
	name := []byte("hipblas")
	for _, word := range strings.Split(rocblas, "_")[1:] {
		if word == "64" {
			name = append(name, "_64"...)
		} else {
			name = append(append(name, word[0]&^('a'-'A')), word[1:]...)
		}
	}
	return string(name)
}

// insertBefore64 adds to a name, whose _64 stays last.
func insertBefore64(name, part string) string {
	stem := strings.TrimSuffix(name, "_64")
	return stem + part + name[len(stem):]
}

func inHipblasTerms(e Entry) Entry {
	e.Name, e.Params = hipblasName(e.Name), slices.Clone(e.Params)
	type conversion struct {
		index   int
		convert converter
	}
	var conversions []conversion
	for i := range e.Params {
		p := &e.Params[i]
		t, found := hipblasTypes[p.Type]
		if !found {
			continue
		}
		if p.Type = t.name; t.convert != nil && p.Stars == 0 {
			conversions = append(conversions, conversion{i, t.convert})
		}
	}
	params, run := e.Params, e.run
	e.run = func(l *Library, args []int) error {
		for _, c := range conversions {
			value, refusal := c.convert(args[c.index])
			if refusal != nil {
				return fail(refusal, "%s %d", params[c.index].Name, args[c.index])
			}
			args[c.index] = value
		}
		return run(l, args)
	}
	return e
}

// withV2 adds the second name of an entry that takes complex numbers or data types. It is declared with ROCm 7's types alone.
func withV2(e Entry) []Entry {
	if !slices.ContainsFunc(e.Params, func(p Param) bool { return v2Types[p.Type] != "" }) {
		return []Entry{e}
	}
	v2 := e
	v2.Name, v2.Params = insertBefore64(e.Name, "_v2"), slices.Clone(e.Params)
	for i, p := range v2.Params {
		if strict := v2Types[p.Type]; strict != "" {
			v2.Params[i].Type = strict
		}
	}
	return []Entry{e, v2}
}

// growingWorkspace gives up a fixed workspace that is too small, as hipBLAS does, and tries again.
func growingWorkspace(run body) body {
	return func(l *Library, args []int) error {
		err := run(l, args)
		if err == nil || status.Of(err) != status.MemoryError {
			return err
		}
		h := l.handles.find(args[0])
		if h == nil || !h.manageWorkspace() {
			return err
		}
		return run(l, args)
	}
}

// manageWorkspace reports whether the handle's was fixed.
func (h *handle) manageWorkspace() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	_, managed := h.Workspace()
	h.useWorkspace(device.Span{})
	return !managed
}
