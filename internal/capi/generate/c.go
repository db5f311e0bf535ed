package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/capi"
	"github.com/vkblas/vkblas/internal/status"
)

func apiNamed(name string) *capi.API {
	return capi.APIs[slices.IndexFunc(capi.APIs, func(api *capi.API) bool { return api.Name == name })]
}

// entriesOf returns an API's entries, by their numbers.
func entriesOf(name string) map[int]capi.Entry {
	entries := maps.Collect(capi.Entries)
	maps.DeleteFunc(entries, func(_ int, e capi.Entry) bool { return e.API.Name != name })
	return entries
}

func statuses() (all []status.Status) {
	for s := range status.ArchMismatch + 1 {
		all = append(all, s)
	}
	return all
}

// resultOf describes what an entry returns, as if it were a parameter.
func resultOf(e capi.Entry) capi.Param {
	result := cmp.Or(e.Result, e.API.Status)
	return capi.Param{Type: strings.TrimSuffix(result, " *"), Name: e.Name, Stars: strings.Count(result, "*")}
}

// prototype has default arguments only in a header.
func prototype(e capi.Entry, inHeader bool) string {
	params := make([]string, len(e.Params))
	for i, p := range e.Params {
		if params[i] = p.String(); inHeader && p.Default != "" {
			params[i] += " VKBLAS_DEFAULT(" + p.Default + ")"
		}
	}
	return resultOf(e).String() + "(" + cmp.Or(strings.Join(params, ", "), "void") + ")"
}

// words are the expressions that pass an entry's arguments to Go.
func words(e capi.Entry) (words []string) {
	for _, p := range e.Params {
		if p.Stars == 0 && (p.Type == "float" || p.Type == "double") {
			words = append(words, "bits_of("+p.Name+")")
		} else {
			words = append(words, "(intptr_t)"+p.Name)
		}
	}
	if e.Result != "" {
		words = append(words, "(intptr_t)&answer")
	}
	return words
}
