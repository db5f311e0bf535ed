package main

import (
	"regexp"
	"slices"
	"strings"
)

type enum struct {
	Type    string
	Members []member
}

// member has a number for its value, or the name of an earlier one.
type member struct{ Name, Value string }

// IsAlias reports a second name for a value.
func (m member) IsAlias() bool { return !strings.ContainsAny(m.Value[:1], "-0123456789") }

var (
	enumPattern   = regexp.MustCompile(`enum \w* ?\{([^}]*)\} ?(\w*);`)
	memberPattern = regexp.MustCompile(`(\w+) = (-?\w+)`)
)

// parseEnums needs every member to be given its value.
func parseEnums(header string) (enums []enum) {
	for _, found := range enumPattern.FindAllStringSubmatch(header, -1) {
		e := enum{Type: found[2]}
		for _, m := range memberPattern.FindAllStringSubmatch(found[1], -1) {
			e.Members = append(e.Members, member{m[1], m[2]})
		}
		enums = append(enums, e)
	}
	return enums
}

// enumHeaders holds the headers whose enums an API's Fortran module has.
var enumHeaders = map[string][]string{
	"rocblas": {"vkblas.h"}, "hipblas": {"library_types.h", "hipblas.h"}, "hip": {"hip_runtime_api.h"},
}

func (g *generator) enumsOf(api string) (enums []enum) {
	for _, header := range enumHeaders[api] {
		enums = append(enums, g.enums[header]...)
	}
	return enums
}

// members lists the values of an API's enum, each once.
func (g *generator) members(api, name string) []member {
	enums := g.enumsOf(api)
	i := slices.IndexFunc(enums, func(e enum) bool { return e.Type == name })
	return slices.DeleteFunc(slices.Clone(enums[i].Members), member.IsAlias)
}
